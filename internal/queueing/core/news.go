package core

import (
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/scheduler"
)

// news is what has changed since the engine was last fed. It holds only names:
// feeding reads the caches, so a burst of changes to one object costs one look.
type news struct {
	sync.Mutex
	changes *changes
}

type changes struct {
	flavors, cohorts, clusterQueues, localQueues, workloads keys
	// namespaces holds metav1.NamespaceAll for a change that bears on every one.
	namespaces keys
	// nodes has each as it was and as it is, since a site may have lost it.
	nodes []*corev1.Node
}

// keys is a set that remembers the order of arrival.
type keys struct {
	list []kube.Key
	has  map[kube.Key]bool
}

func (k *keys) add(key kube.Key) {
	if k.has == nil {
		k.has = map[kube.Key]bool{}
	}
	if !k.has[key] {
		k.has[key], k.list = true, append(k.list, key)
	}
}

func addAll[T kube.Object](k *keys, objects []T) {
	for _, obj := range objects {
		k.add(kube.KeyOf(obj))
	}
}

// hear notes a change, and has the engine fed before its next pass.
func (c *core) hear(note func(*changes)) {
	c.news.Lock()
	defer c.news.Unlock()
	if c.news.changes == nil {
		c.news.changes = &changes{}
		c.scheduler.Update(c.feed)
	}
	note(c.news.changes)
}

func (c *core) refeed(workload kube.Key) { c.hear(func(n *changes) { n.workloads.add(workload) }) }

// respecified reports whether a change is to more than an object's status.
func respecified[T interface {
	kube.Object
	comparable
}](old, current T) bool {
	var none T
	return old == none || current == none || old.GetGeneration() != current.GetGeneration() ||
		!old.GetDeletionTimestamp().Equal(current.GetDeletionTimestamp()) || !maps.Equal(old.GetAnnotations(), current.GetAnnotations())
}

func (c *core) listen() {
	c.workloads.OnChange(func(old, wl *kueue.Workload) {
		key := kube.KeyOf(kube.Either(old, wl))
		if old != nil && !state.Finished(old) || wl != nil && !state.Finished(wl) {
			c.refeed(key)
		}
		if wl != nil {
			c.life.Enqueue(key)
		}
		if old != nil && wl != nil && !c.cluster.IsShadow() {
			c.announce(old, wl)
		}
	})
	follow(c, c.clusterQueues, c.queueReports, func(n *changes) *keys { return &n.clusterQueues })
	follow(c, c.localQueues, c.localReports, func(n *changes) *keys { return &n.localQueues })
	follow(c, c.cohorts, c.cohortReports, func(n *changes) *keys { return &n.cohorts })
	c.flavors.OnChange(func(old, flavor *kueue.ResourceFlavor) {
		if respecified(old, flavor) {
			c.hear(func(n *changes) { n.flavors.add(kube.KeyOf(kube.Either(old, flavor))) })
		}
	})
	c.followNodes()
	c.checks.OnChange(func(old, check *kueue.AdmissionCheck) {
		c.hear(func(n *changes) { addAll(&n.clusterQueues, c.usingCheck(kube.Either(old, check).Name)) })
	})

	// A cluster-scoped object's namespace is NamespaceAll.
	for _, informer := range append(c.pricer.Namespaced, c.pricer.Global...) {
		c.followNamespace(informer, func(key kube.Key) string { return key.Namespace })
	}
	namespaces := c.cluster.Informers.Core().V1().Namespaces().Informer()
	c.followNamespace(namespaces, func(key kube.Key) string { return key.Name })
}

// follow feeds a kind's specs to the engine, and puts right a status that someone else has written.
func follow[T interface {
	kube.Object
	comparable
}](c *core, store *kube.Store[T], status *reports, changed func(*changes) *keys) {
	store.OnChange(func(old, current T) {
		key := kube.KeyOf(kube.Either(old, current))
		if respecified(old, current) {
			c.hear(func(n *changes) { changed(n).add(key) })
		}
		status.review(key)
	})
}

func (c *core) followNamespace(informer cache.SharedIndexInformer, namespace func(kube.Key) string) {
	changed := func(obj any) {
		if key, err := cache.DeletionHandlingObjectToName(obj); err == nil {
			c.hear(func(n *changes) { n.namespaces.add(kube.Key{Name: namespace(key)}) })
		}
	}
	kube.Listen(informer, cache.ResourceEventHandlerFuncs{AddFunc: changed, UpdateFunc: func(_, obj any) { changed(obj) }, DeleteFunc: changed})
}

// feed brings the engine up to date: each kind, then the kinds that depend on it.
func (c *core) feed(s scheduler.State) {
	c.news.Lock()
	n := c.news.changes
	c.news.changes = nil
	c.news.Unlock()
	c.fedAt = time.Now()

	for _, key := range n.flavors.list {
		c.feedFlavor(s, key)
		addAll(&n.clusterQueues, c.usingFlavor(key.Name))
	}
	c.feedNodes(s, n.nodes)
	for _, key := range n.cohorts.list {
		c.feedCohort(s, key)
	}
	var affected keys
	for _, key := range n.clusterQueues.list {
		c.feedClusterQueue(s, key)
		addAll(&n.localQueues, c.leadingTo(key.Name))
		addAll(&affected, c.reservedIn(key.Name))
	}
	for _, key := range n.localQueues.list {
		c.feedLocalQueue(s, key)
		addAll(&affected, c.inLocalQueue(key.String()))
	}
	for _, key := range affected.list {
		n.workloads.add(key)
		c.life.Enqueue(key)
	}
	for _, key := range n.namespaces.list {
		locals := c.inNamespace(key.Name)
		if key.Name == corev1.NamespaceAll {
			locals = c.localQueues.List()
		}
		for _, local := range locals {
			addAll(&n.workloads, c.inLocalQueue(kube.KeyOf(local).String()))
		}
	}
	for _, key := range n.workloads.list {
		c.feedWorkload(s, key)
	}
}
