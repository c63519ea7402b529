package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fairlead.dev/fairlead/internal/crds"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/sandbox/manifest"
)

// Recorded reads a file of objects as some cluster held them.
func Recorded(t *testing.T, file string) []*kube.Unstructured {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	objects, err := manifest.Parse(string(text))
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return objects
}

// Replay starts a sandbox for this test alone, with no manager, that has held the
// objects all along: their UIDs and statuses are as given. Those of a custom kind
// appear once it has a CRD. The Env is in the given namespace.
func Replay(t *testing.T, namespace string, objects []*kube.Unstructured) *Env {
	t.Helper()
	return ReplayFleet(t, namespace, objects).Env
}

// ReplayFleet is Replay for a hub and its members, which are not joined. With no members it is a single cluster.
func ReplayFleet(t *testing.T, namespace string, hub []*kube.Unstructured, members ...[]*kube.Unstructured) *Fleet {
	t.Helper()
	dir, flags := folder.Path(filepath.Join(t.TempDir(), "sandbox")), []string{"--no-manager", "--no-fsync", "--nodes=0"}
	preload(t, string(dir), hub)
	names := folder.Members(len(members))
	for i, name := range names {
		preload(t, dir.File(name), members[i])
	}
	if len(members) > 0 {
		flags = append(flags, fmt.Sprint("--clusters=", len(members)))
	}
	f := &Fleet{Env: Launch(t, string(dir), flags...).Env(t, namespace)}
	for _, name := range names {
		site := &Sandbox{Process: f.Sandbox.Process, Dir: folder.Path(dir.File(name))}
		f.Members = append(f.Members, &Member{Env: site.visit(t, namespace), Name: name, hub: f.Env})
	}
	return f
}

func preload(t *testing.T, dir string, objects []*kube.Unstructured) {
	t.Helper()
	type entry struct {
		Key   string
		Value *kube.Unstructured
	}
	var entries []entry
	for _, obj := range objects {
		resource := kube.ResourceOf(obj.GroupVersionKind())
		prefix := path.Join(resource.Group, resource.Plural)
		if resource.BuiltIn() {
			prefix = cmp.Or(map[string]string{"nodes": "minions", "services": "services/specs"}[resource.Plural], resource.Plural)
		}
		entries = append(entries, entry{path.Join("/registry", prefix, obj.GetNamespace(), obj.GetName()), obj})
	}
	text, err := json.Marshal(entries)
	if err != nil {
		t.Fatal(err)
	}
	opened, err := folder.Open(dir)
	if err == nil {
		err = cmp.Or(opened.Write(folder.Preload, text), opened.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
}

// WantKept fails the test unless each recorded object is still there, and has all that it had at or below some dotted paths.
func (e *Env) WantKept(recorded []*kube.Unstructured, paths ...string) {
	e.T.Helper()
	for _, was := range recorded {
		is, err := kube.ClientOf(e.Cluster, kube.ResourceOf(was.GroupVersionKind())).Fetch(e.Ctx, was.GetNamespace(), was.GetName())
		if err != nil || is.GetUID() != was.GetUID() || is.GetDeletionTimestamp() != nil {
			e.T.Errorf("%s %s is gone: %v", was.GetKind(), was.GetName(), err)
			continue
		}
		for _, path := range paths {
			before, _, _ := unstructured.NestedFieldNoCopy(was.Object, strings.Split(path, ".")...)
			after, _, _ := unstructured.NestedFieldNoCopy(is.Object, strings.Split(path, ".")...)
			if missing := lost(before, after, path); missing != nil {
				e.T.Errorf("%s %s has lost %v", was.GetKind(), was.GetName(), missing)
			}
		}
	}
}

// StandInCRDs defines the kinds of some groups as another system might: with any fields, and no conversion.
func (e *Env) StandInCRDs(groups ...string) (stored []*apiextensionsv1.CustomResourceDefinition) {
	e.T.Helper()
	for _, crd := range crds.For(groups...) {
		stored = append(stored, e.StandInCRD(crd))
	}
	return stored
}

// StandInCRD is StandInCRDs for one kind. It returns once the kind is served.
func (e *Env) StandInCRD(crd *apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.CustomResourceDefinition {
	e.T.Helper()
	for i := range crd.Spec.Versions {
		crd.Spec.Versions[i].Schema.OpenAPIV3Schema = &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
		crd.Spec.Versions[i].SelectableFields = nil
	}
	return Await(e, Create(e, crd).Name, "to be established", func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		return apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established)
	})
}

// lost lists the values that was has, and is lacks or has changed.
func lost(was, is any, path string) (paths []string) {
	switch was := was.(type) {
	case nil:
	case map[string]any:
		is, _ := is.(map[string]any)
		for key, value := range was {
			paths = append(paths, lost(value, is[key], path+"."+key)...)
		}
	case []any:
		is, _ := is.([]any)
		if len(is) != len(was) {
			return []string{fmt.Sprintf("%s (%v, now %v)", path, was, is)}
		}
		for i, item := range was {
			paths = append(paths, lost(item, is[i], fmt.Sprintf("%s[%d]", path, i))...)
		}
	default:
		if was != is {
			return []string{fmt.Sprintf("%s (%v, now %v)", path, was, is)}
		}
	}
	return paths
}

// StartManagerWith starts a private sandbox's manager with further flags, and waits until it is ready.
func (e *Env) StartManagerWith(flags ...string) {
	e.T.Helper()
	e.Sandbox.flags = flags
	e.StartManager()
}
