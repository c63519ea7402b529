package spread

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/inbox"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/kube"
)

// gathering lets a burst of pod changes share one count.
const gathering = 100 * time.Millisecond

// nodeLabels, among the names of changed pods, says that some node has new labels.
const nodeLabels = ""

type controller struct {
	*spreads
	queue  *kube.Controller
	pods   *kube.Store[*corev1.Pod]
	podsIn func(namespace string) []*corev1.Pod
	nodes  *kube.Store[*corev1.Node]
	news   inbox.Inboxes[string]
	// censuses holds a *census for each spread.
	censuses sync.Map
	// departed holds the places of pods that are gone, which may not have lived to be counted.
	departed *cache.Expiring
}

// Lead declares the controller.
func Lead(c *kube.Cluster, s settings.Settings) {
	ctl := &controller{spreads: shared(c, s), pods: kube.Watch[*corev1.Pod](c), nodes: kube.Watch[*corev1.Node](c), departed: cache.NewExpiring()}
	ctl.podsIn = ctl.pods.InNamespace()
	ctl.queue = kube.NewController(c, "workloadspread", 4, ctl.reconcile)
	recount := func(namespace string) {
		for _, ws := range ctl.inNamespace(namespace) {
			ctl.news.Close(kube.KeyOf(ws))
			ctl.queue.EnqueueAfter(kube.KeyOf(ws), gathering)
		}
	}
	ctl.owners.OnChange(recount)
	ctl.pods.OnChange(func(old, pod *corev1.Pod) {
		if pod == nil {
			for _, ws := range ctl.inNamespace(old.Namespace) {
				if index, place := matchOf(ws, old); index >= 0 {
					ctl.departed.Set(old.Namespace+"/"+place, time.Now(), placeHeld)
				}
			}
		}
		pod = kube.Either(old, pod)
		for _, ws := range ctl.inNamespace(pod.Namespace) {
			ctl.news.Tell(kube.KeyOf(ws), pod.Name)
			ctl.queue.EnqueueAfter(kube.KeyOf(ws), gathering)
		}
	})
	ctl.nodes.OnChange(func(old, node *corev1.Node) {
		if node != nil && (old == nil || !maps.Equal(old.Labels, node.Labels)) {
			for _, ws := range ctl.store.List() {
				ctl.news.Tell(kube.KeyOf(ws), nodeLabels)
				ctl.queue.EnqueueAfter(kube.KeyOf(ws), gathering)
			}
		}
	})
	ctl.store.OnChange(func(old, ws *spread) {
		key := kube.KeyOf(kube.Either(old, ws))
		if old == nil || ws == nil || old.Generation != ws.Generation {
			recount(key.Namespace)
		}
		if ws != nil && ws.Status.ObservedGeneration == ws.Generation {
			ctl.queue.EnqueueAfter(key, gathering)
		} else {
			ctl.queue.Enqueue(key)
		}
	})
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	ws, ok := c.store.Get(key)
	if !ok || len(ws.Spec.Subsets) == 0 {
		c.news.Close(key)
		c.censuses.Delete(key)
		return nil
	}
	census, err := c.census(ctx, ws)
	if err != nil {
		c.news.Close(key)
		return err
	}
	// The marks go first, since admission's own recount knows a pod's subset only by them.
	// A pod that cannot be marked must not keep the others from being counted.
	marking := kube.Each(ctx, slices.Collect(maps.Values(census.unmarked)), func(ctx context.Context, m *member) error { return c.mark(ctx, census, m) })
	if marking == nil {
		census.unmarked = map[string]*member{}
	}
	clock := &subset.Clock{Now: time.Now()}
	stuck := census.stuck(clock)
	if err := c.report(ctx, census, stuck, clock); apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return errors.Join(marking, err)
	}
	if !clock.Next.IsZero() {
		c.queue.EnqueueAfter(key, time.Until(clock.Next))
	}
	// Only now will their replacements go elsewhere.
	return errors.Join(marking, kube.Each(ctx, stuck, func(ctx context.Context, m *member) error {
		c.cluster.Warn(ws, "Rescheduling", "deleting the unschedulable pods of subset "+ws.Spec.Subsets[m.index].Name)
		return c.pods.Delete(ctx, m.Pod)
	}))
}

func (c *controller) report(ctx context.Context, census *census, stuck []*member, clock *subset.Clock) error {
	defer c.turns.Take(census.spread)()
	// Places may have been taken since the pods were read.
	ws, ok := c.store.Get(kube.KeyOf(census.spread))
	if !ok || ws.UID != census.spread.UID || ws.Generation != census.spread.Generation {
		return apierrors.NewConflict(v1alpha1.SchemeGroupVersion.WithResource("workloadspreads").GroupResource(), census.spread.Name, errUncounted)
	}
	status := v1alpha1.WorkloadSpreadStatus{ObservedGeneration: ws.Generation, VersionedSubsetStatuses: map[string][]subsetStatus{}}
	blank := func() (statuses []subsetStatus) {
		for _, d := range census.domains {
			statuses = append(statuses, subsetStatus{Name: d.Name, CreatingPods: map[string]metav1.Time{}})
		}
		return statuses
	}
	of := func(version string, index int) *subsetStatus {
		if status.VersionedSubsetStatuses[version] == nil {
			status.VersionedSubsetStatuses[version] = blank()
		}
		return &status.VersionedSubsetStatuses[version][index]
	}
	status.SubsetStatuses = blank()
	for at, pods := range census.slots {
		of(at.version, at.index).Replicas = int32(pods.Len())
		status.SubsetStatuses[at.index].Replicas += int32(pods.Len())
	}
	for i, d := range census.domains {
		overall := &status.SubsetStatuses[i]
		for version, stored := range ws.Status.VersionedSubsetStatuses {
			for place, since := range statusOf(stored, d.Name).CreatingPods {
				if census.seen[place] == 0 && !c.hasDeparted(ws, place, since) && !clock.Past(since, placeHeld) {
					of(version, i).CreatingPods[place], overall.CreatingPods[place] = since, since
				}
			}
		}
		overall.MissingReplicas = missing(*overall, d)
		if _, adaptive := patience(ws); adaptive {
			stored := statusOf(ws.Status.SubsetStatuses, d.Name).Conditions
			overall.Conditions = clock.Conditions(stored, i < len(census.domains)-1 && (clock.Resting(stored, rest) || anyIn(stuck, i)))
		}
	}
	for _, statuses := range status.VersionedSubsetStatuses {
		for i, d := range census.domains {
			statuses[i].MissingReplicas = missing(statuses[i], d)
		}
	}
	if equality.Semantic.DeepEqual(status, ws.Status) {
		return nil
	}
	ws = ws.DeepCopy()
	ws.Status = status
	_, err := c.store.UpdateStatus(kube.InLane(ctx, kube.Awaited), ws) // new pods wait for this turn
	return err
}

func (c *controller) hasDeparted(ws *spread, place string, held metav1.Time) bool {
	at, ok := c.departed.Get(ws.Namespace + "/" + place)
	return ok && at.(time.Time).After(held.Time)
}
