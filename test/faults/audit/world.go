package audit

import (
	"iter"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/internal/kube"
)

// world is a cluster's objects at one revision.
type world struct {
	byKind map[reflect.Type]map[kube.Key]kube.Object
	byUID  map[types.UID]kube.Object
}

func (w world) put(obj kube.Object) {
	kind := reflect.TypeOf(obj)
	if w.byKind[kind] == nil {
		w.byKind[kind] = map[kube.Key]kube.Object{}
	}
	w.byKind[kind][kube.KeyOf(obj)], w.byUID[obj.GetUID()] = obj, obj
}

func (w world) drop(obj kube.Object) {
	delete(w.byKind[reflect.TypeOf(obj)], kube.KeyOf(obj))
	delete(w.byUID, obj.GetUID())
}

// get returns nil for an object that does not exist.
func get[T kube.Object](w world, namespace, name string) T {
	obj, _ := w.byKind[reflect.TypeFor[T]()][kube.Key{Namespace: namespace, Name: name}].(T)
	return obj
}

// all yields a namespace's objects of a kind, or with "" every one.
func all[T kube.Object](w world, namespace string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for key, obj := range w.byKind[reflect.TypeFor[T]()] {
			if (namespace == "" || key.Namespace == namespace) && !yield(obj.(T)) {
				return
			}
		}
	}
}

func present(obj kube.Object) bool {
	return obj != nil && !reflect.ValueOf(obj).IsNil() && obj.GetDeletionTimestamp() == nil
}

// abandoned objects are going with their namespace or an owner, and nothing protects them.
func (w world) abandoned(obj kube.Object) bool {
	if ref := metav1.GetControllerOfNoCopy(obj); ref != nil {
		owner := w.byUID[ref.UID]
		return !present(owner) || w.abandoned(owner)
	}
	return !present(get[*corev1.Namespace](w, "", obj.GetNamespace()))
}

func ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}
