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
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/inbox"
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

// part is what has changed for a set: one of its pods, or else a budget that has eased.
type part struct{ pod string }

var budgetEased part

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

	news     inbox.Inboxes[part]
	trackers sync.Map // of *tracker, by key
}

// Setup declares the controller.
func Setup(cluster *kube.Cluster, s settings.Settings) {
	ledger := budget.NewLedger(cluster, s)
	c := &controller{
		cluster: cluster, settings: s, revisions: revision.NewKeeper(cluster),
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
	podowner.Follow(cluster, func(set *cloneSet) *metav1.LabelSelector { return set.Spec.Selector }, c.podChanged, c.podChanged)
	c.claims.OnChange(func(old, current *claim) {
		for _, pvc := range []*claim{old, current} {
			if pvc != nil && ownerOf(pvc) != nil {
				name := ownerOf(pvc).Name
				c.podChanged(kube.Key{Namespace: pvc.Namespace, Name: name}, name+"-"+pvc.Labels[v1alpha1.CloneSetInstanceID])
			}
		}
	})
	setsIn := c.sets.InNamespace()
	ledger.OnEased(func(namespace string) {
		for _, set := range setsIn(namespace) {
			c.tell(kube.KeyOf(set), budgetEased)
		}
	})
}

func ownerOf(pvc *claim) *metav1.OwnerReference { return kube.ControllerOf(pvc, kind.GroupKind()) }

func ended(pod *corev1.Pod) bool { return podutil.IsPodTerminal(pod) }

func (c *controller) podChanged(set kube.Key, pod string) { c.tell(set, part{pod}) }

func (c *controller) tell(set kube.Key, changed part) {
	c.news.Tell(set, changed)
	c.queue.Enqueue(set)
}

func (c *controller) trackerFor(set *cloneSet) *tracker {
	key := kube.KeyOf(set)
	if known, ok := c.trackers.Load(key); ok && known.(*tracker).uid == set.UID {
		return known.(*tracker)
	}
	t := newTracker(c, set)
	c.trackers.Store(key, t)
	return t
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	set, found := c.sets.Get(key)
	if !found || set.DeletionTimestamp != nil {
		c.trackers.Delete(key)
		c.news.Close(key)
		return nil
	}
	t := c.trackerFor(set)
	t.wake = time.Time{}
	err := t.pass(ctx, set)
	if !t.wake.IsZero() {
		c.queue.EnqueueAfter(key, time.Until(t.wake))
	}
	return err
}
