// Package pods queues the pods themselves, by holding them behind a scheduling
// gate: plain pods, pod groups, and the pods of parents that cannot be suspended.
//
// The pods that share a Workload are a unit. A census sorts each unit's pods as
// they change, decide turns a unit into a plan, and the controller writes the plan.
package pods

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/tools/cache"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/queueing/topology"
)

type controller struct {
	cluster   *kube.Cluster
	rules     *claim.Rules
	queue     *kube.Controller
	pods      *kube.Store[*corev1.Pod]
	workloads *claim.Workloads
	usher     topology.Usher
	census    census
	// claimed finds the Workloads that lead to a unit.
	claimed func(key string) []*kueue.Workload
	// parents finds an object of each kind that has replicas and is on, or returns nil.
	parents map[*parent]func(kube.Key) *kube.Unstructured
	// blocked holds the keys of units that wait for a priority class or a flavor.
	blocked sync.Map
	stepped func(*kueue.Workload)
}

// Setup declares the controller. It runs whichever frameworks are on, because
// pods queued under an earlier configuration still have gates and finalizers.
func Setup(cluster *kube.Cluster, rules *claim.Rules) Delegator {
	c := &controller{
		cluster: cluster, rules: rules, pods: kube.Watch[*corev1.Pod](cluster), workloads: claim.NewWorkloads(rules),
		usher: topology.NewUsher(cluster), census: census{rosters: map[kube.Key]roster{}}, parents: map[*parent]func(kube.Key) *kube.Unstructured{},
	}
	c.queue = kube.NewController(cluster, "queued-pods", kube.Parallelism, c.reconcile)
	c.pods.OnChange(func(old, pod *corev1.Pod) { c.census.observe(old, pod, c.queue.Enqueue) })
	c.watchWorkloads()
	for _, p := range parents {
		if p.replicas != nil && rules.Config.Integrations.Enabled(p.framework) {
			c.watchParents(p)
		}
	}
	c.workloads.OnFound(func() {
		for key := range c.blocked.Range {
			c.queue.Enqueue(key.(kube.Key))
		}
	})
	return Delegator{c}
}

func (c *controller) watchWorkloads() {
	c.claimed = c.workloads.Index("queued-pods", UnitsOf)
	adopters := c.pods.Index("prebuilt-workload", func(pod *corev1.Pod) []string {
		if name := claim.Prebuilt(pod); name != "" && groupOf(pod) == "" {
			return []string{pod.Namespace + "/" + name}
		}
		return nil
	})
	c.workloads.OnChange(func(old, current *kueue.Workload) {
		for _, wl := range [...]*kueue.Workload{old, current} {
			if wl == nil {
				continue
			} else if a, ok := addressOf(wl); ok {
				c.queue.Enqueue(a.key())
			}
		}
		// Pods may be waiting for a Workload by name: for it to come, or to get out of their way.
		wl := kube.Either(old, current)
		namesake := address{namespace: wl.Namespace, form: group, name: wl.Name}.key()
		if c.census.has(namesake) {
			c.queue.Enqueue(namesake)
		}
		for _, pod := range adopters(kube.KeyOf(wl).String()) {
			if a, _, queued := placeOf(pod); queued {
				c.queue.Enqueue(a.key())
			}
		}
	})
}

func (c *controller) watchParents(p *parent) {
	changed := func(old, current metav1.Object, view func(metav1.Object) *kube.Unstructured) {
		if old != nil && current != nil && old.GetUID() == current.GetUID() && old.GetGeneration() == current.GetGeneration() &&
			maps.Equal(old.GetLabels(), current.GetLabels()) && maps.Equal(old.GetAnnotations(), current.GetAnnotations()) {
			return
		}
		for _, side := range [...]metav1.Object{old, current} {
			if side == nil {
				continue
			} else if obj := view(side); obj != nil && p.holder(obj) == p.framework {
				count, _ := p.count(obj)
				for index := range count {
					c.queue.Enqueue(address{obj.GetNamespace(), replica, obj.GetName(), p, index}.key())
				}
			}
		}
	}
	if p.resource != statefulSets {
		store := kube.Follow(c.cluster, p.resource)
		view := func(obj metav1.Object) *kube.Unstructured { return obj.(*kube.Unstructured) }
		store.OnChange(func(old, current *kube.Unstructured) {
			if old == nil || current == nil {
				changed(nil, kube.Either(old, current), view)
			} else {
				changed(old, current, view)
			}
		})
		c.parents[p] = func(key kube.Key) *kube.Unstructured {
			obj, _ := store.Get(key)
			return obj
		}
		return
	}

	// The scheduler caches StatefulSets already, as typed objects.
	informer := c.cluster.Informers.Apps().V1().StatefulSets()
	kube.Listen(informer.Informer(), cache.ResourceEventHandlerFuncs{
		AddFunc:    func(set any) { changed(nil, set.(metav1.Object), viewStatefulSet) },
		UpdateFunc: func(old, set any) { changed(old.(metav1.Object), set.(metav1.Object), viewStatefulSet) },
	})
	lister := informer.Lister()
	c.parents[p] = func(key kube.Key) *kube.Unstructured {
		if set, err := lister.StatefulSets(key.Namespace).Get(key.Name); err == nil {
			return viewStatefulSet(set)
		}
		return nil
	}
}

// viewStatefulSet returns nil for one that is not queued.
func viewStatefulSet(obj metav1.Object) *kube.Unstructured {
	set := obj.(*appsv1.StatefulSet)
	if set.Spec.Template.Annotations[kueue.PodSuspendingParentAnnotation] == "" {
		return nil
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(set)
	utilruntime.Must(err) // API types always convert
	view := &kube.Unstructured{Object: fields}
	view.SetGroupVersionKind(statefulSets.GroupVersionKind)
	return view
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	c.blocked.Delete(key)
	a := addressAt(key)
	s := &step{controller: c, address: a, unit: unit{form: a.form}}
	if a.form == replica {
		if err := s.findReplica(ctx); err != nil {
			return err
		}
	}
	c.census.read(key, func(pods roster) {
		if s.unit.pods = pods; a.form != replica {
			s.findWorkload()
		}
		if pod := pods.at(waiting).sample(); s.subject == nil && pod != nil {
			s.subject = pod
		} else if pod = pods.sample(); s.subject == nil && pod != nil {
			s.subject = pod
		}
		s.plan = decide(s.unit, c.rules.Config, time.Now())
		s.unit.pods = nil // it is the census's
	})
	if !s.recheck.IsZero() {
		c.queue.EnqueueAfter(key, time.Until(s.recheck))
	}
	if wl := s.workload; wl != nil && len(wl.Status.AdmissionChecks) > 0 && c.stepped != nil {
		defer c.stepped(wl)
	}
	return s.apply(ctx)
}

// findReplica finds a replica's parent and Workload.
func (s *step) findReplica(ctx context.Context) (err error) {
	p, claimed := s.parent, s.claimed(s.key().String())
	slices.SortFunc(claimed, func(a, b *kueue.Workload) int { return strings.Compare(a.Name, b.Name) })
	var obj *kube.Unstructured
	if find := s.parents[p]; find != nil {
		obj = find(kube.Key{Namespace: s.namespace, Name: s.name})
	}
	if obj == nil || obj.GetDeletionTimestamp() != nil || p.holder(obj) != p.framework {
		if len(claimed) > 0 {
			s.workload = claimed[0]
		}
		return nil
	}
	for _, wl := range claimed {
		ownerless := len(wl.OwnerReferences) == 0 // a manager has sent it ahead of its parent
		switch {
		case ownerless && sent(obj), metav1.IsControlledBy(wl, obj):
			adopted := wl.DeepCopy()
			p.own(adopted, obj)
			s.workload, err = s.workloads.Update(ctx, adopted)
		case ownedBy(wl, obj):
			s.workload = wl
		case !ownerless: // it is an earlier namesake's
			err = s.workloads.Discard(ctx, wl)
		}
		if err != nil {
			return err
		}
	}
	// A template's marks stay when its namespace is no longer queued, but then no pod is gated.
	if covered, err := s.rules.Covers(ctx, s.namespace); !covered {
		return err
	}
	s.subject = obj
	if s.order, err = p.order(obj, s.index); err != nil {
		s.cluster.Warn(obj, reasonCompose, err.Error())
	}
	return nil
}

// findWorkload finds the Workload of a lone pod or a group. One that pods have never used is not theirs to remove.
func (s *step) findWorkload() {
	pods, name := s.unit.pods, s.name
	if s.address.form == lone {
		claimed := s.claimed(s.key().String())
		if len(claimed) > 0 {
			wl := slices.MinFunc(claimed, func(a, b *kueue.Workload) int { return strings.Compare(a.Name, b.Name) })
			owner := metav1.GetControllerOfNoCopy(wl)
			if len(pods) > 0 || wl.DeletionTimestamp != nil || wl.Name == claim.Name(podKind.GroupKind(), owner.Name, owner.UID) {
				s.workload = wl
			}
			return
		} else if len(pods) == 0 {
			return
		}
		name = claim.Prebuilt(pods.sample())
	}
	wl, exists := s.workloads.Get(kube.Key{Namespace: s.namespace, Name: name})
	if !exists {
		return
	}
	at, ours := addressOf(wl)
	prebuilt := len(pods.where(func(t trait) bool { return t.terms.prebuilt })) > 0
	switch {
	case ours && at != s.address, !ours && (!prebuilt || metav1.GetControllerOfNoCopy(wl) != nil):
		s.foreign = true
	case len(pods) > 0, slices.ContainsFunc(wl.OwnerReferences, isPod), state.Condition(wl, kueue.WorkloadWaitingForReplacementPods) != nil:
		s.workload = wl
	}
}
