// Package chart renders the embedded Helm chart with Helm's own engine. It needs no cluster.
package chart

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/engine"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	versions "k8s.io/apimachinery/pkg/util/version"

	"fairlead.dev/fairlead/charts"
	"fairlead.dev/fairlead/internal/sandbox/manifest"
	"fairlead.dev/fairlead/internal/version"
)

// The kinds that others must wait for.
const (
	NamespaceKind  = "Namespace"
	DefinitionKind = "CustomResourceDefinition"
)

// first is the order in which kinds can be applied. All others follow.
var first = []string{NamespaceKind, DefinitionKind, "ServiceAccount", "ClusterRole", "Role", "ClusterRoleBinding", "RoleBinding", "ConfigMap", "Service"}

// Render returns the objects of a release in namespace, in an order in which
// they can be applied. Helm's hooks are left out.
func Render(namespace string, values Values) ([]*unstructured.Unstructured, error) {
	if problems := validation.IsDNS1123Label(namespace); len(problems) > 0 {
		return nil, fmt.Errorf("the namespace %q: %s", namespace, problems[0])
	}
	loaded, err := load()
	if err != nil {
		return nil, err
	}
	values = Values(loaded.Values).With(values).withoutNulls()
	if err := values.check(loaded.Schema); err != nil {
		return nil, err
	}
	texts, err := engine.Render(loaded, common.Values{
		"Values": map[string]any(values), "Capabilities": common.DefaultCapabilities,
		"Release": map[string]any{"Name": loaded.Name(), "Namespace": namespace, "Service": "Helm"},
	})
	if err != nil {
		if _, refusal, own := strings.Cut(err.Error(), "): "); own && strings.HasPrefix(err.Error(), "execution error") {
			return nil, errors.New(refusal)
		}
		return nil, err
	}
	var objects []*unstructured.Unstructured
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if path.Ext(name) != ".yaml" {
			continue
		}
		parsed, err := manifest.Parse(texts[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		objects = append(objects, parsed...)
	}
	objects = slices.DeleteFunc(objects, func(obj *unstructured.Unstructured) bool { return obj.GetAnnotations()["helm.sh/hook"] != "" })
	slices.SortStableFunc(objects, func(a, b *unstructured.Unstructured) int { return cmp.Compare(Stage(a), Stage(b)) })
	return objects, nil
}

// RenderWithNamespace also returns the namespace, which Helm leaves to its caller.
func RenderWithNamespace(namespace string, values Values) ([]*unstructured.Unstructured, error) {
	objects, err := Render(namespace, values)
	home := &unstructured.Unstructured{}
	home.SetGroupVersionKind(metav1.Unversioned.WithKind(NamespaceKind))
	home.SetName(namespace)
	// It may hold what users stored, such as a hub's volumes.
	home.SetAnnotations(map[string]string{"argocd.argoproj.io/sync-options": "Prune=false,Delete=false", "kustomize.toolkit.fluxcd.io/prune": "disabled"})
	return slices.Insert(objects, 0, home), err
}

// Stage is the same for objects that can be applied together, and lower for those that go earlier.
func Stage(obj *unstructured.Unstructured) int {
	if i := slices.Index(first, obj.GetKind()); i >= 0 {
		return i
	}
	return len(first)
}

// CheckKubernetes returns an error if the chart does not support a version.
func CheckKubernetes(server string) error {
	loaded, err := load()
	if err != nil {
		return err
	}
	oldest := strings.TrimSuffix(strings.TrimPrefix(loaded.Metadata.KubeVersion, ">="), ".0-0")
	running, err := versions.ParseGeneric(server)
	if err == nil && running.LessThan(versions.MustParseGeneric(oldest)) {
		return fmt.Errorf("this cluster runs Kubernetes %s, and Fairlead needs %s or later", server, oldest)
	}
	return err
}

func load() (*helm.Chart, error) {
	var files []*archive.BufferedFile
	folder := charts.Fairlead()
	if err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		files = append(files, &archive.BufferedFile{Name: name, Data: data})
		return err
	}); err != nil {
		return nil, err
	}
	loaded, err := loader.LoadFiles(files)
	if err == nil {
		loaded.Metadata.AppVersion = cmp.Or(version.Released(), loaded.Metadata.AppVersion)
	}
	return loaded, err
}
