package sidecarset

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/podhook"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	// batch bounds one round, so that an edit or a pause takes effect soon.
	batch = 10 * kube.Parallelism
	// holdFor is how long a pod that could not be changed lets the others go first.
	holdFor = 10 * time.Second
)

type controller struct {
	*catalog
	pods     *kube.Store[*corev1.Pod]
	injected func(set string) []*corev1.Pod
	ledger   *budget.Ledger
	queue    *kube.Controller
	reporter *kube.Reporter

	mu    sync.Mutex
	works map[string]*work
}

// work is the leader's memory of one set. All of it can be rebuilt from the cache.
type work struct {
	// Only reconcile uses these.
	roster     *roster
	revision   string
	collisions int32

	// These need the controller's lock.
	changed map[kube.Key]bool
	held    map[kube.Key]time.Time
	recount bool
	since   time.Time // when the current generation was first seen
	uid     types.UID
	status  v1beta1.SidecarSetStatus
}

// Setup declares the controller that records revisions, upgrades pods and reports.
func Setup(cluster *kube.Cluster, s settings.Settings) {
	c := &controller{catalog: catalogOf(cluster, s), pods: kube.Watch[*corev1.Pod](cluster), ledger: budget.NewLedger(cluster, s), works: map[string]*work{}}
	c.injected = c.pods.Index("sidecarsets", injectedSets)
	c.queue = kube.NewController(cluster, "sidecarset", 4, c.reconcile)
	c.reporter = kube.NewReporter(c.store, "sidecarset-status", c.report)
	c.store.OnChange(c.setChanged)
	c.pods.OnChange(c.podChanged)
	c.ledger.OnEased(func(namespace string) {
		c.forEach(func(w *work) bool {
			return w.release(func(key kube.Key, _ time.Time) bool { return key.Namespace == namespace })
		})
	})
	kube.Watch[*appsv1.ControllerRevision](cluster).OnChange(func(old, current *appsv1.ControllerRevision) {
		if current == nil && old.Namespace == s.Namespace && old.Labels[NameLabel] != "" {
			c.forEach(func(w *work) bool {
				w.recount = w.recount || w.status.LatestRevision == old.Name
				return w.recount
			})
		}
	})
	kube.Listen(cluster.Informers.Core().V1().Namespaces().Informer(), cache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { c.namespaceChanged(&corev1.Namespace{}, obj.(*corev1.Namespace)) },
		UpdateFunc: func(old, current any) { c.namespaceChanged(old.(*corev1.Namespace), current.(*corev1.Namespace)) },
	})
}

// forEach reconciles the sets for which touch returns true.
func (c *controller) forEach(touch func(*work) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name, w := range c.works {
		if touch(w) {
			c.queue.Enqueue(kube.Key{Name: name})
		}
	}
}

func (w *work) release(due func(kube.Key, time.Time) bool) (some bool) {
	for key, until := range w.held {
		if due(key, until) {
			delete(w.held, key)
			w.changed[key], some = true, true
		}
	}
	return some
}

func (c *controller) setChanged(old, current *v1beta1.SidecarSet) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case current == nil:
		delete(c.works, old.Name)
	case old == nil || old.Generation != current.Generation || old.Annotations[hashKey] != current.Annotations[hashKey]:
		c.works[current.Name] = &work{changed: map[kube.Key]bool{}, held: map[kube.Key]time.Time{}, recount: true, since: time.Now(), uid: current.UID}
		c.queue.Enqueue(kube.KeyOf(current))
	default:
		c.reporter.Touch(kube.KeyOf(current))
	}
}

func (c *controller) namespaceChanged(old, current *corev1.Namespace) {
	if maps.Equal(old.Labels, current.Labels) {
		return
	}
	for _, stored := range c.store.List() {
		if s := c.compile(stored); s.namespaces.Matches(labels.Set(old.Labels)) != s.namespaces.Matches(labels.Set(current.Labels)) {
			c.tell(s.Name, func(w *work) { w.recount = true })
		}
	}
}

// tell leaves news for a set, if it exists, and has it reconciled.
func (c *controller) tell(name string, news func(*work)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if w := c.works[name]; w != nil {
		news(w)
		c.queue.Enqueue(kube.Key{Name: name})
	}
}

func (c *controller) podChanged(old, current *corev1.Pod) {
	for _, pod := range []*corev1.Pod{old, current} {
		if pod != nil {
			for _, name := range injectedSets(pod) {
				c.tell(name, func(w *work) { w.changed[kube.KeyOf(pod)] = true })
			}
		}
	}
	if old == nil {
		c.reportEscape(current)
	}
}

// reportEscape warns of a new pod that should have been injected, as when the webhook's registration was removed.
func (c *controller) reportEscape(pod *corev1.Pod) {
	if _, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]; mirror || podhook.For(c.cluster).Spares(pod.Namespace) {
		return
	}
	for _, s := range c.selecting(pod) {
		c.mu.Lock()
		w := c.works[s.Name]
		c.mu.Unlock()
		if w != nil && pod.CreationTimestamp.After(w.since) && c.covers(s, pod.Namespace) && !slices.Contains(injectedSets(pod), s.Name) {
			c.cluster.Warn(s.stored, "PodEscaped", fmt.Sprintf("pod %s was created without this set's sidecars; recreate it to get them", kube.KeyOf(pod)))
		}
	}
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	// In this order, the set is never older than the work, and an edit in between brings new work.
	c.mu.Lock()
	w := c.works[key.Name]
	c.mu.Unlock()
	stored, ok := c.store.Get(key)
	if w == nil || !ok || stored.DeletionTimestamp != nil {
		return nil
	}
	if err := c.refresh(ctx, w, c.compile(stored)); err != nil {
		c.cluster.Warn(stored, "FailedRevision", err.Error())
		return err
	}
	c.reporter.Touch(key)

	r := w.roster
	// Chores get a round of their own, so that no pod is written twice from one reading.
	todo, change := slices.Collect(maps.Values(r.chores)), c.tend
	if len(todo) == 0 {
		todo, change = r.next(batch), c.upgrade
	}
	if len(todo) == 0 {
		return c.prune(ctx, r)
	}
	// The round may end early, with pods that the roster takes for changed.
	todo = todo[:min(len(todo), batch)]
	c.mu.Lock()
	for _, m := range todo {
		w.changed[kube.KeyOf(m.pod)] = true
	}
	c.mu.Unlock()
	err := kube.Each(ctx, todo, func(ctx context.Context, m *member) error { return c.settle(w, m.pod, change(ctx, w, m)) })
	if err == nil {
		c.queue.Enqueue(key)
	}
	return err
}

// refresh brings the roster and the status up to date with the cache.
func (c *controller) refresh(ctx context.Context, w *work, s *set) error {
	c.mu.Lock()
	recount := w.recount
	w.recount = false
	w.release(func(_ kube.Key, until time.Time) bool { return !until.After(time.Now()) })
	for _, until := range w.held {
		c.queue.EnqueueAfter(kube.KeyOf(s), time.Until(until))
	}
	changed, held := w.changed, maps.Clone(w.held)
	w.changed = map[kube.Key]bool{}
	c.mu.Unlock()

	if recount || w.roster == nil {
		w.roster, w.collisions = nil, max(w.collisions, *cmp.Or(s.Status.CollisionCount, new(int32)))
		revision, err := c.record(ctx, s, &w.collisions)
		if err != nil {
			return err
		}
		w.roster, w.revision = newRoster(s), revision.Name
		for _, pod := range c.injected(s.Name) {
			changed[kube.KeyOf(pod)] = true
		}
	}
	s = w.roster.set
	for key := range changed {
		pod, ok := c.pods.Get(key)
		if ok && !c.pods.Deleting(pod) && !podutil.IsPodTerminal(pod) && slices.Contains(injectedSets(pod), s.Name) &&
			s.pods.Matches(labels.Set(pod.Labels)) && c.covers(s, pod.Namespace) {
			w.roster.put(pod, !held[key].IsZero())
		} else {
			w.roster.drop(key.String())
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	w.status = w.roster.counts
	w.status.ObservedGeneration, w.status.LatestRevision, w.status.CollisionCount = s.Generation, w.revision, new(w.collisions)
	return nil
}

func (c *controller) report(ctx context.Context, stored *v1beta1.SidecarSet) error {
	var status v1beta1.SidecarSetStatus
	c.mu.Lock()
	if w := c.works[stored.Name]; w != nil && w.uid == stored.UID {
		status = w.status
	}
	c.mu.Unlock()
	if status.LatestRevision == "" || equality.Semantic.DeepEqual(status, stored.Status) {
		return nil
	}
	// A patch leaves the spec alone, with whatever it holds that these types do not know.
	_, err := c.store.Patch(ctx, stored, types.JSONPatchType, fmt.Appendf(nil,
		`[{"op":"test","path":"/metadata/uid","value":%q},{"op":"add","path":"/status","value":%s}]`, stored.UID, encode(status)), "status")
	return err
}
