package harness

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/internal/sandbox/manifest"
)

// made lists what a test has created.
type made struct {
	mu      sync.Mutex
	objects []reference
	nodes   int
}

type reference struct {
	kind schema.GroupVersionKind
	kube.Key
}

func (m *made) add(kind schema.GroupVersionKind, obj metav1.Object) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.objects = append(m.objects, reference{kind, kube.KeyOf(obj)})
}

// tidy starts the removal of what the test made, without waiting for it. Names
// are unique, so what cannot be deleted is in no other test's way.
func (e *Env) tidy() {
	_ = e.Clientset.CoreV1().Namespaces().Delete(e.Ctx, e.Namespace, metav1.DeleteOptions{})
	for _, obj := range slices.Backward(e.made.objects) {
		_ = e.manifests.Delete(e.Ctx, obj.kind, obj.Namespace, obj.Name)
	}
	// Their nodes are gone, so no kubelet would finish deleting these.
	_ = e.Clientset.CoreV1().Pods(e.Namespace).DeleteCollection(e.Ctx, *metav1.NewDeleteOptions(0), metav1.ListOptions{})
}

// Apply creates the objects in some YAML documents, in order, or merges them
// into those that exist. "$NS" stands for the test's namespace. It stops at
// the first refusal and returns it.
func (e *Env) Apply(yaml string) error {
	e.T.Helper()
	objects, err := manifest.Parse(strings.ReplaceAll(yaml, "$NS", e.Namespace))
	e.Must(err)
	for _, obj := range objects {
		created, err := e.manifests.Apply(e.Ctx, e.Namespace, obj)
		if err != nil {
			return err
		}
		if created != nil {
			e.made.add(created.GroupVersionKind(), created)
		}
	}
	return nil
}

// MustApply is Apply for manifests that should be accepted.
func (e *Env) MustApply(yaml string) {
	e.T.Helper()
	e.Must(e.Apply(yaml))
}

// Client returns the uncached client of a kind, whose methods return errors.
func Client[T kube.Object](e *Env) *kube.Client[T] { return kube.ClientFor[T](e.Cluster) }

// Create stores obj, in the test's namespace unless it names another.
func Create[T kube.Object](e *Env, obj T) T {
	e.T.Helper()
	if obj.GetNamespace() == "" {
		obj.SetNamespace(e.namespaceOf(obj))
	}
	created, err := Client[T](e).Create(e.Ctx, obj)
	e.Must(err)
	e.made.add(e.Cluster.KindOf(obj), created)
	return created
}

// Find reads an object that may not exist.
func Find[T kube.Object](e *Env, name string) (T, error) {
	e.T.Helper()
	return Client[T](e).Fetch(e.Ctx, e.namespaceOf(kube.New[T]()), name)
}

// Get reads an object that must exist.
func Get[T kube.Object](e *Env, name string) T {
	e.T.Helper()
	obj, err := Find[T](e, name)
	e.Must(err)
	return obj
}

// List reads, in order of name, the objects that match all the label selectors.
func List[T kube.Object](e *Env, selectors ...string) []T {
	e.T.Helper()
	objects, err := Client[T](e).FetchAll(e.Ctx, e.namespaceOf(kube.New[T]()), metav1.ListOptions{LabelSelector: strings.Join(selectors, ",")})
	e.Must(err)
	return objects
}

// Update changes an object, starting over after a conflict, and returns the API
// server's refusal if there is one.
func Update[T kube.Object](e *Env, name string, change func(T)) error {
	e.T.Helper()
	return rewrite(e, name, change, Client[T](e).Update)
}

// UpdateStatus is Update on the status subresource.
func UpdateStatus[T kube.Object](e *Env, name string, change func(T)) error {
	e.T.Helper()
	return rewrite(e, name, change, Client[T](e).UpdateStatus)
}

func rewrite[T kube.Object](e *Env, name string, change func(T), write func(context.Context, T) (T, error)) (err error) {
	e.T.Helper()
	e.Eventually("an update of "+name+" without a conflict", func() error {
		obj := Get[T](e, name)
		change(obj)
		if _, err = write(e.Ctx, obj); apierrors.IsConflict(err) {
			return err
		}
		return nil
	})
	return err
}

// Annotate sets annotations, given as keys and values by turns.
func Annotate[T kube.Object](e *Env, name string, pairs ...string) {
	e.T.Helper()
	annotations := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		annotations[pair[0]] = pair[1]
	}
	_, err := Client[T](e).Annotate(e.Ctx, Get[T](e, name), annotations)
	e.Must(err)
}

// Delete asks for an object to be deleted, and returns the refusal if there is one.
func Delete[T kube.Object](e *Env, name string) error {
	e.T.Helper()
	return Client[T](e).Delete(e.Ctx, Get[T](e, name))
}

// Exit makes a pod's containers exit with code, now and whenever they restart.
func (e *Env) Exit(pod string, code int) {
	e.T.Helper()
	Annotate[*corev1.Pod](e, pod, kubelet.RunFor, "0s", kubelet.ExitCode, strconv.Itoa(code))
}
