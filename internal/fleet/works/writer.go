package works

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
)

// Store is the hub's cache of Works: kube.Watch[*v1alpha1.Work].
type Store = kube.Store[*v1alpha1.Work]

// ErrTaken says that an object's Work is someone else's.
var ErrTaken = errors.New("already carries another object of this name and kind")

// Order asks for one object to be in one member.
type Order struct {
	Cluster string
	// Object is the copy, ready but for its marks. Put changes it.
	Object *kube.Unstructured
	// Marks go on the Work. Those of a binding make it the binding's.
	Marks             Marks
	Owners            []metav1.OwnerReference
	Suspend, Preserve bool
	// Adopt takes over a Work that no binding has.
	Adopt bool
}

var replaced = append([]string{"policy.karmada.io/applied-"}, BindingKeys...)

// Put makes the Work for an order, or brings it up to date, in at most one
// write. While an earlier Work of its name is being deleted it does nothing, so
// callers must come back when a Work is gone.
func Put(ctx context.Context, store *Store, order Order) error {
	key := Key(order.Cluster, order.Object.GetKind(), kube.KeyOf(order.Object))
	next, write := &v1alpha1.Work{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}, store.Create
	stored, exists := store.Get(key)
	if exists {
		if store.Deleting(stored) {
			return nil
		}
		next, write = new(*stored), store.Update
	}
	order.Marks.Put(next, replaced...)
	if exists {
		had, _ := Binding.Named(stored)
		if has, _ := Binding.Named(next); had != has && (had.Name != "" || !order.Adopt) {
			return fmt.Errorf("the Work %s %w", key, ErrTaken)
		}
	}
	Identify(next)
	Mark(order.Object, next)
	manifest, err := json.Marshal(order.Object.Object)
	if err != nil {
		return err
	}
	next.OwnerReferences = order.Owners
	next.Spec = v1alpha1.WorkSpec{
		Workload:           v1alpha1.WorkloadTemplate{Manifests: []v1alpha1.Manifest{{RawExtension: runtime.RawExtension{Raw: manifest}}}},
		SuspendDispatching: flag(order.Suspend), PreserveResourcesOnDeletion: flag(order.Preserve),
	}
	if exists && same(stored, next) {
		return nil
	}
	_, err = write(ctx, next)
	return err
}

// Identify gives a Work the id and the finalizer that it lacks.
func Identify(w *v1alpha1.Work) {
	if w.Labels[work.WorkPermanentIDLabel] == "" {
		Marks{Labels: map[string]string{work.WorkPermanentIDLabel: cmp.Or(string(w.UID), string(uuid.NewUUID()))}}.Put(w)
	}
	if w.DeletionTimestamp == nil && !slices.Contains(w.Finalizers, v1alpha1.ExecutionFinalizer) {
		w.Finalizers = append(slices.Clone(w.Finalizers), v1alpha1.ExecutionFinalizer)
	}
}

// Remove deletes a Work. preserve says whether its objects stay in the member.
func Remove(ctx context.Context, store *Store, w *v1alpha1.Work, preserve bool) (err error) {
	if !store.Deleting(w) && IsSet(w.Spec.PreserveResourcesOnDeletion) != preserve {
		w = new(*w)
		w.Spec.PreserveResourcesOnDeletion = flag(preserve)
		if w, err = store.Update(ctx, w); err != nil {
			return kube.UnlessGone(err)
		}
	}
	return store.Delete(ctx, w)
}

// IsSet reads an optional flag.
func IsSet(flag *bool) bool { return flag != nil && *flag }

func flag(set bool) *bool {
	if !set {
		return nil
	}
	return &set
}

func same(a, b *v1alpha1.Work) bool {
	return SameMarks(a, b) && slices.Equal(a.Finalizers, b.Finalizers) && reflect.DeepEqual(a.OwnerReferences, b.OwnerReferences) &&
		IsSet(a.Spec.SuspendDispatching) == IsSet(b.Spec.SuspendDispatching) &&
		IsSet(a.Spec.PreserveResourcesOnDeletion) == IsSet(b.Spec.PreserveResourcesOnDeletion) &&
		slices.EqualFunc(a.Spec.Workload.Manifests, b.Spec.Workload.Manifests, func(a, b v1alpha1.Manifest) bool {
			return SameJSON(&a.RawExtension, &b.RawExtension)
		})
}

// SameJSON compares values that the API server may have spelt anew.
func SameJSON(a, b *runtime.RawExtension) bool {
	if a == nil || b == nil {
		return a == b
	}
	var x, y kube.Unstructured
	return bytes.Equal(a.Raw, b.Raw) || kube.Decode(a.Raw, &x) == nil && kube.Decode(b.Raw, &y) == nil && reflect.DeepEqual(x.Object, y.Object)
}

// Objects decodes the manifests of a Work.
func Objects(w *v1alpha1.Work) ([]*kube.Unstructured, error) {
	objects := make([]*kube.Unstructured, len(w.Spec.Workload.Manifests))
	for i, manifest := range w.Spec.Workload.Manifests {
		obj := &kube.Unstructured{}
		if err := kube.Decode(manifest.Raw, obj); err != nil || obj.GroupVersionKind().Version == "" || obj.GetKind() == "" || obj.GetName() == "" {
			return nil, field.Required(field.NewPath("spec", "workload", "manifests").Index(i), "a manifest needs an apiVersion, a kind and a metadata.name")
		}
		objects[i] = obj
	}
	return objects, nil
}
