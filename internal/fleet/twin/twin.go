// Package twin makes a namespaced kind and its cluster-scoped twin look like one
// kind, in which the twin's objects are those that have no namespace.
package twin

import (
	"context"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
)

// Store is the caches of N and of its twin C.
type Store[N, C kube.Object] struct {
	namespaced *kube.Store[N]
	cluster    *kube.Store[C]
	in         func(C) N
	out        func(N) C
}

// Bindings holds both kinds of binding.
type Bindings = Store[*work.ResourceBinding, *work.ClusterResourceBinding]

// Policies holds both kinds of propagation policy.
type Policies = Store[*policy.PropagationPolicy, *policy.ClusterPropagationPolicy]

// WatchBindings returns a view of the hub's bindings.
func WatchBindings(hub *kube.Cluster) Bindings {
	return Watch(hub,
		func(b *work.ClusterResourceBinding) *work.ResourceBinding { return (*work.ResourceBinding)(b) },
		func(b *work.ResourceBinding) *work.ClusterResourceBinding { return (*work.ClusterResourceBinding)(b) })
}

// WatchPolicies returns a view of the hub's propagation policies.
func WatchPolicies(hub *kube.Cluster) Policies {
	return Watch(hub,
		func(p *policy.ClusterPropagationPolicy) *policy.PropagationPolicy {
			return (*policy.PropagationPolicy)(p)
		},
		func(p *policy.PropagationPolicy) *policy.ClusterPropagationPolicy {
			return (*policy.ClusterPropagationPolicy)(p)
		})
}

// Watch joins the cluster's Stores of N and C. in and out convert pointers, nil too.
func Watch[N, C kube.Object](c *kube.Cluster, in func(C) N, out func(N) C) Store[N, C] {
	return Store[N, C]{kube.Watch[N](c), kube.Watch[C](c), in, out}
}

// Actual returns obj as the kind that it is, for Events and owner references.
func (s Store[N, C]) Actual(obj N) kube.Object {
	if obj.GetNamespace() == "" {
		return s.out(obj)
	}
	return obj
}

// Get is kube.Store's.
func (s Store[N, C]) Get(key kube.Key) (N, bool) {
	if key.Namespace != "" {
		return s.namespaced.Get(key)
	}
	obj, ok := s.cluster.Get(key)
	return s.in(obj), ok
}

// List is kube.Store's.
func (s Store[N, C]) List() []N { return s.join(s.namespaced.List(), s.cluster.List()) }

func (s Store[N, C]) join(objects []N, twins []C) []N {
	for _, obj := range twins {
		objects = append(objects, s.in(obj))
	}
	return objects
}

// Index is kube.Store's.
func (s Store[N, C]) Index(name string, keys func(N) []string) func(value string) []N {
	namespaced, cluster := s.namespaced.Index(name, keys), s.cluster.Index(name, func(obj C) []string { return keys(s.in(obj)) })
	return func(value string) []N { return s.join(namespaced(value), cluster(value)) }
}

// OnChange is kube.Store's, except that handle may hear of both kinds at once.
func (s Store[N, C]) OnChange(handle func(old, current N)) {
	s.namespaced.OnChange(handle)
	s.cluster.OnChange(func(old, current C) { handle(s.in(old), s.in(current)) })
}

// Deleting is kube.Store's.
func (s Store[N, C]) Deleting(obj N) bool {
	return s.namespaced.Deleting(obj) || s.cluster.Deleting(s.out(obj))
}

// Create is kube.Store's.
func (s Store[N, C]) Create(ctx context.Context, obj N) (N, error) {
	return s.write(ctx, obj, s.namespaced.Create, s.cluster.Create)
}

// Update is kube.Store's.
func (s Store[N, C]) Update(ctx context.Context, obj N) (N, error) {
	return s.write(ctx, obj, s.namespaced.Update, s.cluster.Update)
}

// UpdateStatus is kube.Store's.
func (s Store[N, C]) UpdateStatus(ctx context.Context, obj N) (N, error) {
	return s.write(ctx, obj, s.namespaced.UpdateStatus, s.cluster.UpdateStatus)
}

func (s Store[N, C]) write(ctx context.Context, obj N, namespaced func(context.Context, N) (N, error), cluster func(context.Context, C) (C, error)) (N, error) {
	if obj.GetNamespace() != "" {
		return namespaced(ctx, obj)
	}
	stored, err := cluster(ctx, s.out(obj))
	return s.in(stored), err
}

// DeleteUnchanged is kube.Store's.
func (s Store[N, C]) DeleteUnchanged(ctx context.Context, obj N) error {
	if obj.GetNamespace() != "" {
		return s.namespaced.DeleteUnchanged(ctx, obj)
	}
	return s.cluster.DeleteUnchanged(ctx, s.out(obj))
}

// SetFinalizer is kube.Store's.
func (s Store[N, C]) SetFinalizer(ctx context.Context, obj N, finalizer string, wanted bool) error {
	if obj.GetNamespace() != "" {
		return s.namespaced.SetFinalizer(ctx, obj, finalizer, wanted)
	}
	return s.cluster.SetFinalizer(ctx, s.out(obj), finalizer, wanted)
}
