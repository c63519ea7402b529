package jobs

import (
	"context"
	"encoding/json"

	"gomodules.xyz/jsonpatch/v2"
	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
)

// source is the cache of one kind, whatever its Go type.
type source interface {
	get(kube.Key) (kube.Object, bool)
	fetch(context.Context, kube.Key) (kube.Object, error)
	all() []kube.Object
	// controlledBy returns the objects whose controller has this UID.
	controlledBy(types.UID) []kube.Object
	onChange(func(kube.Object))
	patch(ctx context.Context, obj kube.Object, kind types.PatchType, patch []byte, subresource ...string) error
	remove(context.Context, kube.Object) error
}

// sourceOf shares the typed cache of a kind that has one. Jobs then travel as protobuf.
func sourceOf(c *kube.Cluster, row *workload.Row) source {
	switch row.Name() {
	case workload.BatchJob:
		return cache(kube.Watch[*batchv1.Job](c))
	case workload.VolcanoJob:
		return cache(kube.Watch[*batchv1alpha1.Job](c))
	}
	return cache(kube.Follow(c, claim.ResourceOf(row)))
}

type object interface {
	kube.Object
	comparable
}

type cached[T object] struct {
	store    *kube.Store[T]
	children func(uid string) []T
}

func cache[T object](store *kube.Store[T]) source { return cached[T]{store, byControllerUID(store)} }

func byControllerUID[T kube.Object](store *kube.Store[T]) func(uid string) []T {
	return store.Index("controller-uid", func(obj T) []string {
		if ref := metav1.GetControllerOfNoCopy(obj); ref != nil {
			return []string{string(ref.UID)}
		}
		return nil
	})
}

func (c cached[T]) get(key kube.Key) (kube.Object, bool) { return c.store.Get(key) }

func (c cached[T]) fetch(ctx context.Context, key kube.Key) (kube.Object, error) {
	return c.store.Fetch(ctx, key.Namespace, key.Name)
}

func (c cached[T]) all() []kube.Object { return untyped(c.store.List()) }

func (c cached[T]) controlledBy(uid types.UID) []kube.Object { return untyped(c.children(string(uid))) }

func untyped[T kube.Object](items []T) []kube.Object {
	objects := make([]kube.Object, len(items))
	for i, item := range items {
		objects[i] = item
	}
	return objects
}

func (c cached[T]) onChange(handle func(kube.Object)) {
	c.store.OnChange(func(old, current T) { handle(kube.Either(old, current)) })
}

func (c cached[T]) patch(ctx context.Context, obj kube.Object, kind types.PatchType, patch []byte, subresource ...string) error {
	_, err := c.store.Patch(ctx, obj.(T), kind, patch, subresource...)
	return err
}

func (c cached[T]) remove(ctx context.Context, obj kube.Object) error {
	return c.store.Delete(ctx, obj.(T))
}

// treeOf returns obj as the engine reads it. The result may be shared.
func treeOf(obj kube.Object) (workload.Object, error) {
	if job, ok := obj.(*batchv1alpha1.Job); ok {
		job = job.DeepCopy()
		job.Default()
		obj = job
	}
	return runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
}

// rewrite stores the difference between a job and an edited copy, unless its spec
// or labels have changed since. The resource version would also move with the
// status, which the job's own controller writes at just the moment that it starts.
func (j *job) rewrite(ctx context.Context, edited workload.Object) error {
	var texts [2][]byte
	var err error
	for i, tree := range []workload.Object{j.tree, edited} {
		if texts[i], err = json.Marshal(tree); err != nil {
			return err
		}
	}
	changes, err := jsonpatch.CreatePatch(texts[0], texts[1])
	if err != nil {
		return err
	}
	patch := []jsonpatch.Operation{
		jsonpatch.NewOperation("test", "/metadata/uid", j.object.GetUID()),
		jsonpatch.NewOperation("test", "/metadata/generation", j.object.GetGeneration()),
	}
	if labels := j.object.GetLabels(); len(labels) > 0 {
		patch = append(patch, jsonpatch.NewOperation("test", "/metadata/labels", labels))
	}
	body, err := json.Marshal(append(patch, changes...))
	if err == nil {
		err = j.source.patch(ctx, j.object, types.JSONPatchType, body)
	}
	// A failed test is reported like any other invalid change.
	if apierrors.IsInvalid(err) && j.outdated(ctx) {
		return apierrors.NewConflict(schema.GroupResource{Resource: j.row.Kind}, j.object.GetName(), err)
	}
	return err
}

func (j *job) outdated(ctx context.Context) bool {
	stored, err := j.source.fetch(ctx, kube.KeyOf(j.object))
	return err != nil || stored.GetResourceVersion() != j.object.GetResourceVersion()
}
