package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/storage/names"

	batchadmission "fairlead.dev/fairlead/internal/batch/admission"
	"fairlead.dev/fairlead/internal/crds"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/snapshot"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/jobs"
	"fairlead.dev/fairlead/internal/queueing/validation"
)

var configMapKind = schema.GroupKind{Kind: "ConfigMap"}

// stage is a manifest on its way to being supposed.
type stage struct {
	Manifest
	subject answer.Subject
}

// prepare names the manifests' objects, and sets aside those of kinds that have no bearing.
func prepare(s *snapshot.Snapshot, manifests []Manifest, namespace string, p *Plan) (stages []stage, err error) {
	for _, m := range manifests {
		obj := m.Object.DeepCopy()
		kind := obj.GroupVersionKind().GroupKind()
		known := s.Find(kind)
		if obj.GetName() == "" && obj.GetGenerateName() != "" {
			obj.SetName(names.SimpleNameGenerator.GenerateName(obj.GetGenerateName()))
		} else if obj.GetName() == "" {
			return nil, fmt.Errorf("%s: a %s has no metadata.name", m.Source, kind.Kind)
		}
		if known != nil && !known.Namespaced {
			obj.SetNamespace("")
		} else if known != nil && obj.GetNamespace() == "" {
			obj.SetNamespace(namespace)
		}
		subject := twin.Name(kind, kube.KeyOf(obj))
		switch {
		case known == nil && snapshot.Stored(kind) != "":
			return nil, fmt.Errorf("%s: %s: the cluster does not have this kind, or it could not be read", m.Source, subject)
		case known == nil || kind == configMapKind && snapshot.KeptKey(kube.KeyOf(obj)) == "":
			p.Ignored = append(p.Ignored, Ignored{subject, twin.ErrNoBearing.Error()})
			continue
		}
		if err := snapshot.Normalize(obj); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", m.Source, subject, err)
		} else if obj.GroupVersionKind() != known.Resource().GroupVersionKind {
			return nil, fmt.Errorf("%s: %s: apiVersion: %s is not served; use %s", m.Source, subject, obj.GetAPIVersion(), known.Resource().GroupVersion())
		}
		// A manifest may have been saved from a cluster. Only a Node brings its own status.
		if obj.SetUID(""); kind.String() != "Node" {
			delete(obj.Object, "status")
		}
		stages = append(stages, stage{Manifest{m.Source, obj}, subject})
	}
	return stages, nil
}

// admitter is the API server's part in applying an object.
type admitter struct {
	snapshot *snapshot.Snapshot
	twin     *twin.Twin
	hooks    []webhook.Hook
	queueing []webhook.Hook // for the namespaces whose jobs are queued
	applied  map[answer.Subject]*kube.Unstructured
	schemas  map[schema.GroupVersionKind]*apiextensionsv1.JSONSchemaProps
}

func newAdmitter(s *snapshot.Snapshot, t *twin.Twin) *admitter {
	a := &admitter{snapshot: s, twin: t, applied: map[answer.Subject]*kube.Unstructured{}, schemas: map[schema.GroupVersionKind]*apiextensionsv1.JSONSchemaProps{}}
	if t.Groups != nil {
		a.hooks = batchadmission.Hooks(t.Shadow.Cluster)
	}
	if t.Rules != nil {
		a.hooks, a.queueing = append(a.hooks, validation.Hooks(t.Shadow.Cluster)...), jobs.Hooks(t.Shadow.Cluster, t.Rules)
	}
	for _, crd := range crds.For() {
		for _, version := range crd.Spec.Versions {
			a.schemas[schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}] = version.Schema.OpenAPIV3Schema
		}
	}
	return a
}

// admit returns the object as it would be stored, or nil if that would change nothing.
func (a *admitter) admit(ctx context.Context, s stage) (obj *kube.Unstructured, err error) {
	old := a.applied[s.subject]
	if old == nil {
		old = a.snapshot.Find(twin.KindOf(s.subject)).Get(twin.KeyOf(s.subject))
	}
	if obj, err = merge(old, s.Object); err != nil {
		return nil, err
	}
	if err := a.fill(obj); err != nil {
		return nil, err
	}
	hooks := a.hooks
	if len(a.queueing) > 0 {
		if covered, _ := a.twin.Rules.Covers(ctx, obj.GetNamespace()); covered { // a snapshot always answers
			hooks = slices.Concat(hooks, a.queueing)
		}
	}
	for _, hook := range hooks {
		if err := hook.Review(ctx, old, obj); err != nil {
			return nil, err
		}
	}
	if twin.KindOf(s.subject) == configMapKind && obj.GetName() != evictions.ConfigMap {
		err = snapshot.CheckConfigMap(obj)
	}
	if a.applied[s.subject] = obj; old != nil && equality.Semantic.DeepEqual(old, obj) {
		return nil, err
	}
	return obj, err
}

// merge lays a manifest over the stored object, if there is one. Lists are replaced whole.
func merge(old, manifest *kube.Unstructured) (*kube.Unstructured, error) {
	if old == nil {
		return manifest.DeepCopy(), nil
	}
	base, err := old.MarshalJSON()
	patch, failure := manifest.MarshalJSON()
	if err = errors.Join(err, failure); err == nil {
		base, err = jsonpatch.MergePatch(base, patch)
	}
	if err != nil {
		return nil, err
	}
	merged := &kube.Unstructured{}
	return merged, merged.UnmarshalJSON(base)
}

// fill sets the defaults of the kind's CRD.
func (a *admitter) fill(obj *kube.Unstructured) error {
	declared := a.schemas[obj.GroupVersionKind()]
	if declared == nil {
		return nil
	}
	var internal apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(declared, &internal, nil); err != nil {
		return err
	}
	shape, err := structural.NewStructural(&internal)
	if err == nil {
		defaulting.PruneNonNullableNullsWithoutDefaults(obj.Object, shape)
		defaulting.Default(obj.Object, shape)
	}
	return err
}

// background are the kinds that scheduling reads through Kubernetes' own caches, in which nothing can be supposed.
var background = []string{
	"Namespace", "LimitRange", "PersistentVolume", "PersistentVolumeClaim", "PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io", "StorageClass.storage.k8s.io",
	"DeviceClass.resource.k8s.io", "ResourceClaim.resource.k8s.io", "ResourceClaimTemplate.resource.k8s.io", "ResourceSlice.resource.k8s.io",
}

func inBackground(s stage) bool { return slices.Contains(background, twin.KindOf(s.subject).String()) }

// amend returns a snapshot that has the stages' background objects from the start.
func amend(s *snapshot.Snapshot, stages []stage) (*snapshot.Snapshot, error) {
	amended := *s
	amended.Kinds = slices.Clone(s.Kinds)
	for _, stage := range stages {
		if !inBackground(stage) {
			continue
		}
		kind := amended.Find(twin.KindOf(stage.subject))
		old := kind.Get(twin.KeyOf(stage.subject))
		obj, err := merge(old, stage.Object)
		if err != nil {
			return nil, err
		}
		if kind.Kind == "Namespace" {
			obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{corev1.LabelMetadataName: obj.GetName()}))
		}
		kind.Items = append(slices.DeleteFunc(slices.Clone(kind.Items), func(other *kube.Unstructured) bool { return other == old }), obj)
	}
	return &amended, nil
}
