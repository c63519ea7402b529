// Package sets is what the controllers of StatefulSet and DaemonSet share: it
// finds a set's revisions and pods, carries out steps on them, and writes status.
package sets

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/flowcontrol"

	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/podowner"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/kube"
)

// restPerPod spaces a set's passes by its size. A pass visits every pod, so this
// keeps the share of CPU that pod events can take the same for any size.
const restPerPod = 20 * time.Microsecond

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

// Controller runs one kind of set.
type Controller[T Object] struct {
	*kube.Controller
	Store *kube.Store[T]

	cluster     *kube.Cluster
	settings    settings.Settings
	describe    func(T) Spec
	act         func(context.Context, *Pass[T]) error
	pods        *kube.Store[*corev1.Pod]
	owned       func(metav1.Object) []*corev1.Pod
	orphans     func(namespace string) []*corev1.Pod
	inNamespace func(string) []T
	revisions   *revision.Keeper
	driver      inplace.Driver
	// failures slows the replacement of pods that keep ending.
	failures *flowcontrol.Backoff
	// memories holds a *memory for each key, and sizes how many pods it had.
	memories, sizes sync.Map
	// adopters holds the keys of sets that may have an orphan to adopt.
	adopters sync.Map
}

// memory spares a set's passes repeated work. It lasts for one generation, and can be lost at any time.
type memory struct {
	uid        types.UID
	generation int64
	spec       Spec
	selector   labels.Selector
	history    *revision.History
	members    map[types.UID]*Member
	reported   time.Time
}

// NewController declares the controller of T. act is called with a Pass whenever a set may have something to do.
func NewController[T Object](cluster *kube.Cluster, s settings.Settings, describe func(T) Spec, act func(context.Context, *Pass[T]) error) *Controller[T] {
	ledger := budget.NewLedger(cluster, s)
	c := &Controller[T]{
		Store: kube.Watch[T](cluster), cluster: cluster, settings: s, describe: describe, act: act,
		pods: kube.Watch[*corev1.Pod](cluster), revisions: revision.NewKeeper(cluster), failures: flowcontrol.NewBackOff(time.Second, 5*time.Minute),
	}
	c.Controller = kube.NewController(cluster, "advanced-"+c.Store.Name(), 8, c.reconcile)
	c.driver = inplace.Driver{Pods: c.pods, Ask: ledger.Take, Now: time.Now}
	c.owned = c.pods.ByController()
	c.orphans = podowner.Orphans(c.pods)
	c.inNamespace = c.Store.Index("sets-by-namespace", func(set T) []string { return []string{set.GetNamespace()} })

	var none T
	c.Store.OnChange(func(old, set T) {
		if old == none || set == none || old.GetGeneration() != set.GetGeneration() {
			c.Enqueue(kube.KeyOf(kube.Either(old, set)))
		} else {
			// Someone else may have written the status.
			c.EnqueueAfter(kube.KeyOf(set), kube.ReportDelay)
		}
	})
	c.watchPods()
	ledger.OnEased(func(namespace string) {
		for _, set := range c.inNamespace(namespace) {
			c.Nudge(kube.KeyOf(set))
		}
	})
	return c
}

// Nudge asks for a pass because of a change to one of the set's many parts.
func (c *Controller[T]) Nudge(key kube.Key) {
	stored, _ := c.sizes.Load(key)
	size, _ := stored.(int)
	c.EnqueueAfter(key, time.Duration(size)*restPerPod)
}

// NudgeAll is Nudge for every set.
func (c *Controller[T]) NudgeAll() {
	for _, set := range c.Store.List() {
		c.Nudge(kube.KeyOf(set))
	}
}

func (c *Controller[T]) watchPods() {
	kind := c.cluster.KindOf(kube.New[T]()).GroupKind()
	c.pods.OnChange(func(old, current *corev1.Pod) {
		for _, pod := range [...]*corev1.Pod{old, current} {
			if pod == nil {
				continue
			} else if ref := metav1.GetControllerOfNoCopy(pod); ref != nil && ref.Kind == kind.Kind && strings.HasPrefix(ref.APIVersion, kind.Group+"/") {
				c.Nudge(kube.Key{Namespace: pod.Namespace, Name: ref.Name})
			}
		}
		if current == nil || metav1.GetControllerOfNoCopy(current) != nil ||
			old != nil && metav1.GetControllerOfNoCopy(old) == nil && labels.Equals(old.Labels, current.Labels) {
			return
		}
		for _, set := range c.inNamespace(current.Namespace) {
			if selector, err := metav1.LabelSelectorAsSelector(c.describe(set).Selector); err == nil && selector.Matches(labels.Set(current.Labels)) {
				c.adopters.Store(kube.KeyOf(set), true)
				c.Nudge(kube.KeyOf(set))
			}
		}
	})
}

func (c *Controller[T]) reconcile(ctx context.Context, key kube.Key) error {
	set, exists := c.Store.Get(key)
	if !exists || set.GetDeletionTimestamp() != nil {
		c.memories.Delete(key)
		c.sizes.Delete(key)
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
	if err := p.gather(ctx); err != nil {
		return err
	}
	c.sizes.Store(key, len(p.Members))
	return errors.Join(c.act(ctx, p), p.prune(ctx))
}

func (c *Controller[T]) recall(ctx context.Context, key kube.Key, set T) (*memory, error) {
	if stored, ok := c.memories.Load(key); ok {
		if m := stored.(*memory); m.uid == set.GetUID() && m.generation == set.GetGeneration() {
			return m, nil
		}
	}
	m := &memory{uid: set.GetUID(), generation: set.GetGeneration(), spec: c.describe(set)}
	var err error
	if m.selector, err = metav1.LabelSelectorAsSelector(m.spec.Selector); err != nil {
		return nil, err
	} else if m.selector.Empty() || !m.selector.Matches(labels.Set(m.spec.Template.Labels)) {
		// Only one stored past admission gets here. It would make pods without end.
		return nil, errors.New("spec.selector must not be empty, and must match spec.template.metadata.labels")
	} else if m.history, err = c.revisions.Sync(ctx, m.spec.Workload); err != nil {
		return nil, err
	}
	c.memories.Store(key, m)
	c.adopters.Store(key, true)
	return m, nil
}

func (m *memory) selects(pod *corev1.Pod) bool {
	return m.selector.Matches(labels.Set(pod.Labels)) && m.spec.Names(pod.Name)
}

func (c *Controller[T]) adopt(ctx context.Context, set T, m *memory) error {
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
