// Package owners reads the workloads that pods belong to, whatever their kind.
// A kind is cached from the first time that a policy needs it.
package owners

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/internal/kube"
)

// maxDepth reaches from a pod over a ReplicaSet and a Deployment to what made that.
const maxDepth = 4

// replicaPaths lists Kubernetes' workloads, and any that keep their size elsewhere than in spec.replicas.
var replicaPaths = map[schema.GroupKind]string{
	{Kind: "ReplicationController"}:              "spec.replicas",
	{Group: "apps", Kind: "Deployment"}:          "spec.replicas",
	{Group: "apps", Kind: "ReplicaSet"}:          "spec.replicas",
	{Group: "apps", Kind: "StatefulSet"}:         "spec.replicas",
	{Group: "apps", Kind: "DaemonSet"}:           "status.desiredNumberScheduled",
	{Group: "batch", Kind: "Job"}:                "spec.parallelism",
	{Group: "apps.kruise.io", Kind: "DaemonSet"}: "status.desiredNumberScheduled",
}

// Ref names a workload within a namespace.
type Ref struct{ APIVersion, Kind, Name string }

// RefOf returns the Ref of an owner.
func RefOf(owner *metav1.OwnerReference) Ref { return Ref{owner.APIVersion, owner.Kind, owner.Name} }

// RefTo returns the Ref of a workload.
func RefTo(w *kube.Unstructured) Ref { return Ref{w.GetAPIVersion(), w.GetKind(), w.GetName()} }

// Validate reports what keeps r from naming a workload.
func (r Ref) Validate(path *field.Path) (problems field.ErrorList) {
	if version, err := schema.ParseGroupVersion(r.APIVersion); err != nil || version.Version == "" {
		problems = append(problems, field.Invalid(path.Child("apiVersion"), r.APIVersion, "must be a group and a version, such as apps/v1"))
	} else if r.Kind == "" || !r.Workload() {
		problems = append(problems, field.Invalid(path.Child("kind"), r.Kind, "is not a kind of workload in "+r.APIVersion))
	}
	for _, why := range validation.IsDNS1123Subdomain(r.Name) {
		problems = append(problems, field.Invalid(path.Child("name"), r.Name, why))
	}
	return problems
}

func (r Ref) kind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
}

// GroupKind is the kind without its version.
func (r Ref) GroupKind() schema.GroupKind { return r.kind().GroupKind() }

// Same reports whether both name one workload, in whichever version.
func (r Ref) Same(other Ref) bool { return r.Name == other.Name && r.GroupKind() == other.GroupKind() }

// Workload reports whether the kind may have pods: it is one of Kubernetes'
// workloads, or a custom kind. No other is ever read.
func (r Ref) Workload() bool {
	group := r.kind().Group
	return replicaPaths[r.GroupKind()] != "" || strings.Contains(group, ".") && !kube.ResourceOf(r.kind()).BuiltIn()
}

// Reader finds workloads.
type Reader struct {
	cluster *kube.Cluster

	mu       sync.Mutex
	stores   map[schema.GroupVersionKind]*kube.Store[*kube.Unstructured]
	handlers []func(namespace string)
}

// For returns the cluster's one Reader.
func For(c *kube.Cluster) *Reader {
	c = c.Origin()
	return kube.Shared(c, func() *Reader {
		return &Reader{cluster: c, stores: map[schema.GroupVersionKind]*kube.Store[*kube.Unstructured]{}}
	})
}

// OnChange calls handle when a workload of a cached kind comes, goes or is resized. It must not block.
func (r *Reader) OnChange(handle func(namespace string)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.handlers = append(r.handlers, handle)
}

func (r *Reader) changed(old, current *kube.Unstructured) {
	if old != nil && current != nil && old.GetGeneration() == current.GetGeneration() && reflect.DeepEqual(old.GetOwnerReferences(), current.GetOwnerReferences()) {
		before, _ := Replicas(old)
		if after, _ := Replicas(current); before == after {
			return
		}
	}
	r.mu.Lock()
	handlers := r.handlers
	r.mu.Unlock()
	for _, handle := range handlers {
		handle(kube.Either(old, current).GetNamespace())
	}
}

func (r *Reader) cached(kind schema.GroupVersionKind) *kube.Store[*kube.Unstructured] {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stores[kind]
}

// plural returns "" for a kind that the cluster does not serve in namespaces.
func (r *Reader) plural(ctx context.Context, kind schema.GroupVersionKind) (string, error) {
	served, err := kube.Discover(ctx, r.cluster, kind)
	if served == nil || !served.Namespaced {
		return "", err
	}
	return served.Plural, nil
}

// Resource returns the name that a workload's kind goes by in RBAC, or is likely to once it is defined.
func (r *Reader) Resource(ctx context.Context, ref Ref) (string, error) {
	plural, err := r.plural(ctx, ref.kind())
	return cmp.Or(plural, kube.ResourceOf(ref.kind()).Plural), err
}

// store returns nil for a kind that the cluster does not serve.
func (r *Reader) store(ctx context.Context, kind schema.GroupVersionKind) (*kube.Store[*kube.Unstructured], error) {
	store := r.cached(kind)
	if store != nil {
		return store, nil
	}
	plural, err := r.plural(ctx, kind)
	if plural == "" {
		return nil, err
	}
	store = kube.Mirror(r.cluster, kube.Resource{GroupVersionKind: kind, Plural: plural})
	store.OnChange(r.changed)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stores[kind] == nil {
		r.stores[kind] = store
		go store.Run(context.WithoutCancel(ctx))
	}
	return r.stores[kind], nil
}

// Get returns a workload, or nil if the API server has none. fresh bypasses the cache.
func (r *Reader) Get(ctx context.Context, namespace string, ref Ref, fresh bool) (*kube.Unstructured, error) {
	if !ref.Workload() {
		return nil, nil
	}
	var workload *kube.Unstructured
	store, err := r.store(ctx, ref.kind())
	if store != nil {
		if cached, ok := store.Get(kube.Key{Namespace: namespace, Name: ref.Name}); ok && !fresh {
			return cached, nil
		}
		workload, err = store.Fetch(ctx, namespace, ref.Name)
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("reading %s %s: %w", ref.Kind, ref.Name, err)
	}
	return workload, nil
}

// Lineage is the workloads above a pod, nearest first.
type Lineage struct {
	Workloads []*kube.Unstructured
	// Abandoned says that one of them is gone or on its way out.
	Abandoned bool
}

// Includes reports whether ref names one of the workloads.
func (l Lineage) Includes(ref Ref) bool {
	return slices.ContainsFunc(l.Workloads, func(w *kube.Unstructured) bool { return ref.Same(RefTo(w)) })
}

// Trace follows obj's controllers upwards, as far as Fairlead may read them.
func (r *Reader) Trace(ctx context.Context, obj metav1.Object) (lineage Lineage, err error) {
	namespace := obj.GetNamespace()
	for range maxDepth {
		owner := metav1.GetControllerOfNoCopy(obj)
		if owner == nil || !RefOf(owner).Workload() {
			break
		}
		workload, err := r.Get(ctx, namespace, RefOf(owner), false)
		if workload != nil && workload.GetUID() != owner.UID {
			workload, err = r.Get(ctx, namespace, RefOf(owner), true)
		}
		if apierrors.IsForbidden(err) {
			break
		} else if err != nil {
			return lineage, err
		}
		if workload == nil || workload.GetUID() != owner.UID {
			// Of a kind that could not be read, such as a cluster-scoped one, nothing is known.
			lineage.Abandoned = lineage.Abandoned || r.cached(RefOf(owner).kind()) != nil
			break
		}
		lineage.Abandoned = lineage.Abandoned || workload.GetDeletionTimestamp() != nil
		lineage.Workloads, obj = append(lineage.Workloads, workload), workload
	}
	return lineage, nil
}

// Tracer returns a Trace for one pass over many pods, which asks once about each controller.
func (r *Reader) Tracer(ctx context.Context) func(metav1.Object) (Lineage, error) {
	known := map[string]Lineage{}
	return func(obj metav1.Object) (lineage Lineage, err error) {
		owner := metav1.GetControllerOfNoCopy(obj)
		if owner == nil {
			return lineage, nil
		}
		lineage, ok := known[string(owner.UID)]
		if !ok {
			if lineage, err = r.Trace(ctx, obj); err == nil {
				known[string(owner.UID)] = lineage
			}
		}
		return lineage, err
	}
}

// Replicas returns how many pods a workload asks for, if it says.
func Replicas(workload *kube.Unstructured) (int, bool) {
	if path := replicaPaths[workload.GroupVersionKind().GroupKind()]; path != "" {
		return Number(workload, path)
	}
	return Number(workload, "spec.replicas")
}

// Number reads the integer at a dotted path, in which numbers index lists.
func Number(workload *kube.Unstructured, path string) (int, bool) {
	var value any = workload.Object
	for step := range strings.SplitSeq(path, ".") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(parent) {
				return 0, false
			}
			value = parent[i]
		default:
			return 0, false
		}
	}
	n, ok := value.(int64)
	return int(n), ok
}
