// Package cloneset serves CloneSet. Each set has a tracker, which hears of pods
// one by one and keeps them in a rollout.Set, so that the work for a pod's change
// does not depend on how many others there are. A tracker holds nothing that
// cannot be rebuilt from the API server.
package cloneset

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/podowner"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/kube"
)

type (
	cloneSet = v1alpha1.CloneSet
	claim    = corev1.PersistentVolumeClaim
)

var kind = v1alpha1.SchemeGroupVersion.WithKind("CloneSet")

const workers = 16

type controller struct {
	cluster   *kube.Cluster
	settings  settings.Settings
	queue     *kube.Controller
	sets      *kube.Store[*cloneSet]
	pods      *kube.Store[*corev1.Pod]
	claims    *kube.Store[*claim]
	nodes     *kube.Store[*corev1.Node]
	revisions *revision.Keeper
	driver    *inplace.Driver

	podsOf     func(metav1.Object) []*corev1.Pod
	orphansIn  func(namespace string) []*corev1.Pod
	claimsOf   func(metav1.Object) []*claim
	claimsWith func(setAndID string) []*claim

	mu       sync.Mutex // guards trackers, and their inboxes
	trackers map[string]map[string]*tracker
}

// Setup declares the controller.
func Setup(cluster *kube.Cluster, s settings.Settings) {
	ledger := budget.NewLedger(cluster, s)
	c := &controller{
		cluster: cluster, settings: s, revisions: revision.NewKeeper(cluster), trackers: map[string]map[string]*tracker{},
		sets: kube.Watch[*cloneSet](cluster), pods: kube.Watch[*corev1.Pod](cluster),
		claims: kube.Watch[*claim](cluster), nodes: kube.Watch[*corev1.Node](cluster),
	}
	c.driver = &inplace.Driver{Pods: c.pods, Ask: ledger.Take, Now: time.Now}
	c.queue = kube.NewController(cluster, "cloneset", workers, c.reconcile)
	c.podsOf, c.claimsOf = c.pods.ByController(), c.claims.ByController()
	c.orphansIn = podowner.Orphans(c.pods)
	c.claimsWith = c.claims.Index("cloneset-instance", func(pvc *claim) []string {
		if owner := ownerOf(pvc); owner != nil {
			return []string{instance(pvc.Namespace, owner.UID, pvc.Labels[v1alpha1.CloneSetInstanceID])}
		}
		return nil
	})

	c.sets.OnChange(func(old, current *cloneSet) { c.queue.Enqueue(kube.KeyOf(kube.Either(old, current))) })
	c.pods.OnChange(c.podChanged)
	c.claims.OnChange(func(old, current *claim) {
		for _, pvc := range []*claim{old, current} {
			if pvc != nil && ownerOf(pvc) != nil {
				name := ownerOf(pvc).Name
				c.tell(pvc.Namespace, name, name+"-"+pvc.Labels[v1alpha1.CloneSetInstanceID])
			}
		}
	})
	ledger.OnEased(func(namespace string) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, t := range c.trackers[namespace] {
			t.inbox.eased = true
			c.queue.Enqueue(t.key)
		}
	})
}

func ownerOf(obj metav1.Object) *metav1.OwnerReference {
	if ref := metav1.GetControllerOfNoCopy(obj); ref != nil && ref.Kind == kind.Kind && ref.APIVersion == kind.GroupVersion().String() {
		return ref
	}
	return nil
}

func ended(pod *corev1.Pod) bool { return podutil.IsPodTerminal(pod) }

func (c *controller) podChanged(old, current *corev1.Pod) {
	for _, pod := range []*corev1.Pod{old, current} {
		if pod != nil && ownerOf(pod) != nil {
			c.tell(pod.Namespace, ownerOf(pod).Name, pod.Name)
		}
	}
	if current == nil || metav1.GetControllerOfNoCopy(current) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range c.trackers[current.Namespace] {
		if t.inbox.selector.Matches(labels.Set(current.Labels)) {
			t.inbox.changed.Insert(current.Name)
			c.queue.Enqueue(t.key)
		}
	}
}

// tell does nothing for a set without a tracker: a new one starts by reading every pod.
func (c *controller) tell(namespace, set, pod string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t := c.trackers[namespace][set]; t != nil {
		t.inbox.changed.Insert(pod)
		c.queue.Enqueue(t.key)
	}
}

// trackerFor returns the tracker of set, or forgets the one at key if set is nil.
func (c *controller) trackerFor(key kube.Key, set *cloneSet) *tracker {
	c.mu.Lock()
	defer c.mu.Unlock()
	if set == nil {
		if delete(c.trackers[key.Namespace], key.Name); len(c.trackers[key.Namespace]) == 0 {
			delete(c.trackers, key.Namespace)
		}
		return nil
	}
	if c.trackers[key.Namespace] == nil {
		c.trackers[key.Namespace] = map[string]*tracker{}
	}
	if t := c.trackers[key.Namespace][key.Name]; t == nil || t.uid != set.UID {
		c.trackers[key.Namespace][key.Name] = newTracker(c, set)
	}
	return c.trackers[key.Namespace][key.Name]
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	set, found := c.sets.Get(key)
	if !found || set.DeletionTimestamp != nil {
		c.trackerFor(key, nil)
		return nil
	}
	t := c.trackerFor(key, set)
	t.wake = time.Time{}
	err := t.pass(ctx, set)
	if !t.wake.IsZero() {
		c.queue.EnqueueAfter(key, time.Until(t.wake))
	}
	return err
}
