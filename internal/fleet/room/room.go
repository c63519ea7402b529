// Package room says how many more pods a member could run, by asking the placement
// engine about its nodes. It follows a member only from the first question about it.
package room

import (
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

const (
	// patience is how long decisions wait for a member's nodes and pods, once.
	patience = 3 * time.Second
	// ClaimLife ends a claim whose pods never come, or come in another size, unless they are still awaited.
	ClaimLife = 30 * time.Second
	// claimRenewals bounds the wait for them, to five minutes in all.
	claimRenewals = 9
)

// Part is some like pods. Count is above zero.
type Part struct {
	Count    int
	Requests corev1.ResourceList
	Nodes    *work.NodeClaim
}

// Ticket names a decision: a binding, and the generation that it started from.
type Ticket struct {
	Binding    kube.Key
	Generation int64
}

// Gauge measures members.
type Gauge struct {
	pool   *member.Pool
	gained func()

	mu     sync.Mutex
	sites  map[string]*site
	claims map[Ticket][]*claim
}

// claim is the room that one decision keeps in one cluster.
type claim struct {
	floor    *floor
	awaited  func() bool
	renewals int
}

// site is what is known of one cluster.
type site struct {
	member *member.Member
	began  time.Time
	nodes  *member.Watched[*corev1.Node]
	pods   *member.Watched[*corev1.Pod]
	quotas *member.Watched[*corev1.ResourceQuota]
	actual *floor
	// quotasIn lists those of a namespace.
	quotasIn func(string) []*corev1.ResourceQuota

	summary  *cluster.ResourceSummary
	estimate *floor
}

// New returns a Gauge that calls gained, which must not block, whenever an answer may have risen.
func New(pool *member.Pool, gained func()) *Gauge {
	return &Gauge{pool: pool, gained: gained, sites: map[string]*site{}, claims: map[Ticket][]*claim{}}
}

// Reading is one answer.
type Reading struct {
	// Times is how often the parts would fit.
	Times int
	// Pending says that a better answer is moments away.
	Pending bool

	floor *floor
}

// Read measures a cluster, for the pods of a namespace. A whole gang is never promised room on nodes that could be read but have not been.
func (g *Gauge) Read(c *cluster.Cluster, namespace string, parts []Part, whole bool) Reading {
	s := g.site(c)
	push := c.Spec.SyncMode == cluster.Push
	patient := time.Since(s.began) < patience
	switch {
	case push && s.member != nil && s.nodes.Err() == nil && s.pods.Err() == nil && (s.quotas.Err() == nil || !patient):
		return Reading{Times: min(s.actual.free(parts), s.actual.allowed(namespace, s.quotasIn(namespace), parts)), floor: s.actual}
	case push && patient:
		return Reading{Pending: true}
	case push && whole:
		return Reading{}
	}
	return Reading{Times: min(s.estimate.free(parts), modelled(c, parts)), floor: s.estimate}
}

func (g *Gauge) site(c *cluster.Cluster) site {
	g.mu.Lock()
	defer g.mu.Unlock()
	s := g.sites[c.Name]
	if s == nil {
		s = &site{began: time.Now()}
		g.sites[c.Name] = s
		time.AfterFunc(patience, g.gained)
	}
	if m, _ := g.pool.Get(c.Name); m != s.member {
		if s.member = m; m != nil {
			g.follow(s)
		}
	}
	if summary := c.Status.ResourceSummary; s.estimate == nil || summary != s.summary && !equality.Semantic.DeepEqual(summary, s.summary) {
		s.estimate = summarize(summary)
	}
	s.summary = c.Status.ResourceSummary
	return *s
}

func (g *Gauge) follow(s *site) {
	f := newFloor()
	s.actual = f
	s.nodes = member.Observe(s.member, kube.Selection{}, func(old, node *corev1.Node) {
		if node != nil {
			node.Status = corev1.NodeStatus{Allocatable: node.Status.Allocatable}
		}
		g.gainedIf(f.setNode(old, node))
	})
	s.pods = member.Observe(s.member, kube.Selection{Fields: "status.phase!=Succeeded,status.phase!=Failed"}, func(old, pod *corev1.Pod) {
		// The floor keeps what it needs, and a hub cannot hold every pod of a fleet.
		if g.gainedIf(f.setPod(old, pod)); pod != nil {
			*pod = corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion},
				Spec:       corev1.PodSpec{NodeName: pod.Spec.NodeName},
			}
		}
	})
	s.quotas = member.Observe(s.member, kube.Selection{}, func(old, _ *corev1.ResourceQuota) { g.gainedIf(old != nil) })
	s.quotasIn = s.quotas.InNamespace()
	s.quotas.OnSync(g.gained)
	s.nodes.OnSync(g.gained)
	s.pods.OnSync(g.gained)
}

func (g *Gauge) gainedIf(gained bool) {
	if gained {
		g.gained()
	}
}

// Forget drops a cluster that has left the fleet.
func (g *Gauge) Forget(name string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.sites, name)
}

// Claim keeps room that a Reading found until the pods arrive, so that the next
// decisions do not count on it too. awaited is asked now and then whether they may still come.
func (g *Gauge) Claim(ticket Ticket, found Reading, parts []Part, awaited func() bool) {
	if found.floor == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	c := &claim{floor: found.floor, awaited: awaited}
	g.claims[ticket] = append(g.claims[ticket], c)
	c.floor.claim(ticket, parts)
	g.reviewLater(ticket, c)
}

func (g *Gauge) reviewLater(ticket Ticket, c *claim) {
	time.AfterFunc(ClaimLife, func() {
		if g.review(ticket, c) {
			g.reviewLater(ticket, c)
		}
	})
}

// review renews a claim or ends it, and reports whether it stands.
func (g *Gauge) review(ticket Ticket, c *claim) bool {
	awaited := c.awaited()
	g.mu.Lock()
	defer g.mu.Unlock()
	i := slices.Index(g.claims[ticket], c)
	if i < 0 {
		return false
	}
	if c.renewals++; awaited && c.renewals <= claimRenewals {
		return true
	}
	if g.claims[ticket] = slices.Delete(g.claims[ticket], i, i+1); len(g.claims[ticket]) == 0 {
		delete(g.claims, ticket)
	}
	g.gainedIf(c.floor.release(ticket))
	return false
}

// Release ends the claims of a decision that is being made again.
func (g *Gauge) Release(ticket Ticket) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, c := range g.claims[ticket] {
		c.floor.release(ticket)
	}
	delete(g.claims, ticket)
}
