// Package sets is what the controllers of StatefulSet and DaemonSet share: it
// finds a set's revisions and pods, carries out steps on them, and writes status.
package sets

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/flowcontrol"

	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/inbox"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/podowner"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/kube"
)

// Object is a kind of set.
type Object interface {
	kube.Object
	comparable
}

// Spec is what the two kinds say alike.
type Spec struct {
	revision.Workload
	Selector     *metav1.LabelSelector
	Hooks        rollout.Hooks
	MinReady     time.Duration
	HistoryLimit *int32
	// Names reports whether a pod of this name can be the set's.
	Names func(pod string) bool
}

// Census is what one kind knows of one generation of a set. It hears of pods one by
// one, so that the work for a pod's change does not depend on how many others there are.
type Census[T Object] interface {
	// Note takes in a change to a member. Either may be nil.
	Note(p *Pass[T], was, is *Member)
	// Act is called whenever the set may have something to do.
	Act(context.Context, *Pass[T]) error
}

// Part names a pod or a node.
type Part struct{ Pod, Node string }

// Controller runs one kind of set.
type Controller[T Object] struct {
	*kube.Controller
	Store *kube.Store[T]

	cluster   *kube.Cluster
	settings  settings.Settings
	describe  func(T) Spec
	begin     func(T) Census[T]
	pods      *kube.Store[*corev1.Pod]
	owned     func(metav1.Object) []*corev1.Pod
	orphans   func(namespace string) []*corev1.Pod
	revisions *revision.Keeper
	driver    inplace.Driver
	// failures slows the replacement of pods that keep ending.
	failures *flowcontrol.Backoff
	news     inbox.Inboxes[Part]
	// memories holds a *memory for each key.
	memories sync.Map
	// adopters holds the keys of sets that may have an orphan to adopt.
	adopters sync.Map
}

// memory spares a set's passes repeated work. It lasts for one generation, and can be lost at any time.
type memory[T Object] struct {
	uid        types.UID
	generation int64
	spec       Spec
	selector   labels.Selector
	history    *revision.History
	census     Census[T]
	members    map[string]*Member
	inUse      map[string]int // members by revision
	// untended are the members that have changed since they were last tended, and nodes the nodes that the census has not been shown.
	untended, nodes sets.Set[string]
	alarms          *inbox.Alarms
	reported        time.Time
}

// NewController declares the controller of T. begin returns a Census with no pods.
func NewController[T Object](cluster *kube.Cluster, s settings.Settings, describe func(T) Spec, begin func(T) Census[T]) *Controller[T] {
	ledger := budget.NewLedger(cluster, s)
	c := &Controller[T]{
		Store: kube.Watch[T](cluster), cluster: cluster, settings: s, describe: describe, begin: begin,
		pods: kube.Watch[*corev1.Pod](cluster), revisions: revision.NewKeeper(cluster), failures: flowcontrol.NewBackOff(time.Second, 5*time.Minute),
	}
	c.Controller = kube.NewController(cluster, "advanced-"+c.Store.Name(), 8, c.reconcile)
	c.driver = inplace.Driver{Pods: c.pods, Ask: ledger.Take, Now: time.Now}
	c.owned = c.pods.ByController()
	c.orphans = podowner.Orphans(c.pods)

	var none T
	c.Store.OnChange(func(old, set T) {
		if old == none || set == none || old.GetGeneration() != set.GetGeneration() {
			c.Enqueue(kube.KeyOf(kube.Either(old, set)))
		} else {
			// Someone else may have written the status.
			c.EnqueueAfter(kube.KeyOf(set), kube.ReportDelay)
		}
	})
	podowner.Follow(cluster, func(set T) *metav1.LabelSelector { return describe(set).Selector },
		func(set kube.Key, pod string) { c.Tell(set, Part{Pod: pod}) },
		func(set kube.Key, _ string) {
			c.adopters.Store(set, true)
			c.Enqueue(set)
		})
	inNamespace := c.Store.InNamespace()
	ledger.OnEased(func(namespace string) {
		for _, set := range inNamespace(namespace) {
			c.Enqueue(kube.KeyOf(set))
		}
	})
	return c
}

// Tell has a set look at one of its parts again.
func (c *Controller[T]) Tell(key kube.Key, part Part) {
	c.news.Tell(key, part)
	c.Enqueue(key)
}

func (c *Controller[T]) reconcile(ctx context.Context, key kube.Key) error {
	set, exists := c.Store.Get(key)
	if !exists || set.GetDeletionTimestamp() != nil {
		c.memories.Delete(key)
		c.news.Close(key)
		c.adopters.Delete(key)
		return nil
	}
	m, err := c.recall(ctx, key, set)
	if err != nil {
		c.cluster.Warn(set, "InvalidSet", err.Error())
		return err
	}
	if _, due := c.adopters.LoadAndDelete(key); due {
		if err := c.adopt(ctx, set, m); err != nil {
			c.adopters.Store(key, true)
			return err
		}
	}
	p := &Pass[T]{Set: set, History: m.history, Now: time.Now(), c: c, m: m}
	defer func() { p.wakeAt(m.alarms.Next()) }()
	if err := p.catchUp(ctx); err != nil {
		return err
	}
	return errors.Join(m.census.Act(ctx, p), c.revisions.Prune(ctx, m.history, m.spec.HistoryLimit, func(hash string) bool { return m.inUse[hash] > 0 }))
}

func (c *Controller[T]) recall(ctx context.Context, key kube.Key, set T) (*memory[T], error) {
	if stored, ok := c.memories.Load(key); ok {
		if m := stored.(*memory[T]); m.uid == set.GetUID() && m.generation == set.GetGeneration() {
			return m, nil
		}
	}
	m := &memory[T]{
		uid: set.GetUID(), generation: set.GetGeneration(), spec: c.describe(set),
		members: map[string]*Member{}, inUse: map[string]int{}, untended: sets.New[string](), nodes: sets.New[string](), alarms: inbox.NewAlarms(),
	}
	var err error
	if m.selector, err = metav1.LabelSelectorAsSelector(m.spec.Selector); err != nil {
		return nil, err
	} else if m.selector.Empty() || !m.selector.Matches(labels.Set(m.spec.Template.Labels)) {
		// Only one stored past admission gets here. It would make pods without end.
		return nil, errors.New("spec.selector must not be empty, and must match spec.template.metadata.labels")
	} else if m.history, err = c.revisions.Sync(ctx, m.spec.Workload); err != nil {
		return nil, err
	}
	m.census = c.begin(set)
	c.news.Close(key)
	c.memories.Store(key, m)
	c.adopters.Store(key, true)
	return m, nil
}

func (m *memory[T]) selects(pod *corev1.Pod) bool {
	return m.selector.Matches(labels.Set(pod.Labels)) && m.spec.Names(pod.Name)
}

func (c *Controller[T]) adopt(ctx context.Context, set T, m *memory[T]) error {
	orphans := slices.DeleteFunc(c.orphans(set.GetNamespace()), func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil || !m.selects(pod) })
	if len(orphans) == 0 {
		return nil
	}
	if may, err := podowner.MayAdopt(ctx, c.Store, set); !may {
		return cmp.Or(err, errors.New("the set is being deleted"))
	}
	return kube.Each(ctx, orphans, func(ctx context.Context, pod *corev1.Pod) error { return podowner.Adopt(ctx, c.pods, pod, c.ref(set)) })
}

func (c *Controller[T]) ref(set T) metav1.OwnerReference {
	return *metav1.NewControllerRef(set, c.cluster.KindOf(set))
}
