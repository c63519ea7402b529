// Package united serves UnitedDeployment: one workload for each subset, sized by the divide engine.
package united

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/engine/divide"
	"fairlead.dev/fairlead/internal/kube"
)

type united = v1alpha1.UnitedDeployment

// gathering lets a burst of pod changes share one pass, and one write of the status.
const gathering = 200 * time.Millisecond

type controller struct {
	cluster   *kube.Cluster
	store     *kube.Store[*united]
	queue     *kube.Controller
	drivers   map[string]driver // by the kind's field in spec.template
	revisions *revision.Keeper
	pods      *kube.Store[*corev1.Pod]
	// podsOf takes a namespace, a slash and a subset's name.
	podsOf func(string) []*corev1.Pod
}

// Lead declares the controller.
func Lead(cluster *kube.Cluster) {
	c := &controller{
		cluster: cluster, store: kube.Watch[*united](cluster), pods: kube.Watch[*corev1.Pod](cluster),
		drivers: map[string]driver{}, revisions: revision.NewKeeper(cluster),
	}
	c.queue = kube.NewController(cluster, "uniteddeployment", 8, c.reconcile)
	inNamespace := c.store.InNamespace()
	workloadChanged := func(namespace string) {
		for _, ud := range inNamespace(namespace) {
			c.queue.EnqueueAfter(kube.KeyOf(ud), gathering)
		}
	}
	drive[*appsv1.Deployment](cluster, c.drivers, workloadChanged)
	drive[*appsv1.StatefulSet](cluster, c.drivers, workloadChanged)
	drive[*v1alpha1.CloneSet](cluster, c.drivers, workloadChanged)
	drive[*v1beta1.StatefulSet](cluster, c.drivers, workloadChanged)
	c.podsOf = c.pods.Index("subset", func(pod *corev1.Pod) []string {
		if name := pod.Labels[v1alpha1.SubsetNameLabelKey]; name != "" {
			return []string{pod.Namespace + "/" + name}
		}
		return nil
	})
	c.pods.OnChange(func(old, current *corev1.Pod) {
		pod := cmp.Or(old, current)
		if pod.Labels[v1alpha1.SubsetNameLabelKey] == "" {
			return
		}
		for _, ud := range inNamespace(pod.Namespace) {
			if selector, err := metav1.LabelSelectorAsSelector(ud.Spec.Selector); err == nil && selector.Matches(labels.Set(pod.Labels)) {
				c.queue.EnqueueAfter(kube.KeyOf(ud), gathering)
			}
		}
	})
	c.store.OnChange(func(_, ud *united) {
		if ud != nil {
			c.queue.Enqueue(kube.KeyOf(ud))
		}
	})
}

// pass is one look at one UnitedDeployment.
type pass struct {
	*controller
	ud       *united
	selector labels.Selector
	template workload
	history  *revision.History
	clock    subset.Clock
	parts    []*part
	// spare holds the workloads that no subset needs.
	spare []workload
}

// part is a subset as it stands, and as it should be.
type part struct {
	spec *v1alpha1.Subset
	// stored has no Object if the subset has no workload yet.
	stored           workload
	pods             []*corev1.Pod
	conditions       []v1alpha1.SubsetCondition
	share, partition int32
	// reserving says that it is full, and that other subsets run stand-ins for it.
	reserving bool
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	ud, ok := c.store.Get(key)
	if !ok || ud.DeletionTimestamp != nil {
		return nil
	}
	p := &pass{controller: c, ud: ud, clock: subset.Clock{Now: time.Now()}}
	// One that was stored without admission may be anything, and must not cost it its workloads.
	if problems := validateShape(ud); len(problems) > 0 {
		return p.reportInvalid(ctx, problems.ToAggregate())
	}
	if err := p.observe(ctx); err != nil {
		return err
	}
	domains, err := p.weigh(ctx)
	if !p.clock.Next.IsZero() {
		c.queue.EnqueueAfter(key, time.Until(p.clock.Next))
	}
	if err != nil {
		return err
	}
	for i, share := range shares(ud, domains) {
		p.parts[i].share = int32(share)
		p.parts[i].partition = min(int32(share), partitionOf(ud, domains[i].Name))
	}
	// Moving replicas removes the evidence that a subset is full, so that is recorded first.
	if p.newlyFull() {
		return p.reportSubsets(ctx)
	}
	provisioning, updating := p.apply(ctx)
	if provisioning == nil {
		provisioning = p.prune(ctx)
	}
	return errors.Join(provisioning, updating, p.report(ctx, provisioning, updating))
}

// Revisions says what a UnitedDeployment's revisions are made from.
func Revisions(ud *v1alpha1.UnitedDeployment) (revision.Workload, error) {
	template, err := templateOf(ud)
	return revisionsOf(ud, template), err
}

func revisionsOf(ud *united, template workload) revision.Workload {
	return revision.Workload{
		Owner: ud, Template: template.pods, Whole: &ud.Spec.Template, Collisions: ud.Status.CollisionCount,
		Current: ud.Status.CurrentRevision, Update: cmp.Or(ud.Status.UpdateStatus, &v1alpha1.UpdateStatus{}).UpdatedRevision,
	}
}

func (p *pass) observe(ctx context.Context) (err error) {
	ud := p.ud
	if p.selector, err = metav1.LabelSelectorAsSelector(ud.Spec.Selector); err != nil {
		return err
	}
	if p.template, err = templateOf(ud); err != nil {
		return err
	}
	if p.history, err = p.revisions.Sync(ctx, revisionsOf(ud, p.template)); err != nil {
		return err
	}
	byName := map[string]*part{}
	for i := range ud.Spec.Topology.Subsets {
		s := &part{spec: &ud.Spec.Topology.Subsets[i]}
		s.pods = slices.DeleteFunc(p.podsOf(ud.Namespace+"/"+s.spec.Name), func(pod *corev1.Pod) bool {
			return !kube.Live(pod) || !p.selector.Matches(labels.Set(pod.Labels))
		})
		p.parts, byName[s.spec.Name] = append(p.parts, s), s
	}
	var all []workload
	for _, d := range p.drivers {
		all = append(all, d.in(ud.Namespace)...)
	}
	// An orphan may fill a gap, but must not make a running subset spare.
	foreign := func(w workload) int {
		if metav1.IsControlledBy(w, ud) {
			return 0
		}
		return 1
	}
	slices.SortFunc(all, func(a, b workload) int {
		return cmp.Or(cmp.Compare(foreign(a), foreign(b)), a.meta.CreationTimestamp.Compare(b.meta.CreationTimestamp.Time), cmp.Compare(a.meta.Name, b.meta.Name))
	})
	for _, w := range all {
		owned := metav1.IsControlledBy(w, ud)
		orphan := metav1.GetControllerOfNoCopy(w) == nil && p.selector.Matches(labels.Set(w.pods.Labels))
		if s := byName[w.subset()]; (owned || orphan) && s != nil && s.stored.Object == nil && w.field == p.template.field {
			s.stored = w
		} else if owned {
			p.spare = append(p.spare, w)
		}
	}
	return nil
}

// weigh describes the subsets to the engine.
func (p *pass) weigh(ctx context.Context) (domains []divide.Domain, err error) {
	how, total := strategyOf(p.ud), totalOf(p.ud)
	for _, s := range p.parts {
		d := domainOf(*s.spec, total)
		if s.stored.Object != nil {
			d.Current = int(s.stored.size())
		}
		stored := p.storedStatus(s.spec.Name).Conditions
		if err := p.reserve(ctx, s, how, stored); err != nil {
			return nil, err
		}
		if how.reserving {
			d.Working = count(s.pods, func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" && !reserved(pod) })
			// A reserved pod that is being replaced has not found a node either.
			_, was := subset.FullSince(stored)
			d.Full = slices.ContainsFunc(s.pods, reserved) || was && d.Working < d.Current
			s.reserving = d.Full
		} else if how.adaptive {
			d.Working = count(s.pods, ready)
			d.Full = p.clock.Resting(stored, how.rest) || slices.ContainsFunc(s.pods, func(pod *corev1.Pod) bool { return p.clock.Stuck(pod, how.patience) })
		}
		if how.adaptive {
			s.conditions = p.clock.Conditions(stored, d.Full)
		}
		domains = append(domains, d)
	}
	return domains, nil
}

// apply gives every subset its workload. One subset's trouble holds up no other.
func (p *pass) apply(ctx context.Context) (provisioning, updating error) {
	lacking := p.lacking()
	for _, s := range p.parts {
		err := p.applyTo(ctx, s, s.excused(lacking))
		if err != nil {
			err = fmt.Errorf("subset %s: %w", s.spec.Name, err)
		}
		if s.stored.Object == nil {
			provisioning = errors.Join(provisioning, err)
		} else {
			updating = errors.Join(updating, err)
		}
	}
	return provisioning, updating
}

func (p *pass) applyTo(ctx context.Context, s *part, excused int) error {
	w, err := render(p.ud, p.template, s.spec, p.history.Update.Name)
	if err != nil {
		return err
	}
	changed := true
	if s.stored.Object != nil {
		w, changed = w.succeed(s.stored)
		changed = changed || s.stored.size() != s.share || s.stored.excused() != excused || w.hold != nil && s.stored.partition != s.partition
	}
	if metav1.GetControllerOfNoCopy(w) == nil {
		// The cache may not show yet that the garbage collector is orphaning the workloads.
		live, err := p.store.Fetch(ctx, p.ud.Namespace, p.ud.Name)
		if err != nil || live.UID != p.ud.UID || live.DeletionTimestamp != nil {
			return err
		}
		w.meta.OwnerReferences, changed = append(w.meta.OwnerReferences, *metav1.NewControllerRef(p.ud, p.cluster.KindOf(p.ud))), true
	}
	if !changed {
		return nil
	}
	w.resize(s.share, s.partition)
	w.excuse(p.template, excused)
	w.setDefaults()
	return p.drivers[w.field].save(ctx, w)
}

func (p *pass) prune(ctx context.Context) error {
	for _, w := range p.spare {
		if err := p.drivers[w.field].remove(ctx, w); err != nil {
			return fmt.Errorf("removing subset %s: %w", w.subset(), err)
		}
	}
	return p.revisions.Prune(ctx, p.history, p.ud.Spec.RevisionHistoryLimit, func(hash string) bool {
		return slices.ContainsFunc(p.parts, func(s *part) bool {
			return slices.ContainsFunc(s.pods, func(pod *corev1.Pod) bool {
				return revision.Hash(pod.Labels[v1alpha1.ControllerRevisionHashLabelKey]) == hash
			})
		})
	})
}
