package core

import (
	"fmt"
	"time"

	"k8s.io/client-go/tools/cache"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

// treeName names a tree by its root, which outlives the engine's nodes.
type treeName struct {
	root   string
	cohort bool
}

func treeOf(n *quota.Node) treeName {
	if n == nil {
		return treeName{}
	}
	n = rootOf(n)
	return treeName{n.Name, n.Cohort}
}

func rootOf(n *quota.Node) *quota.Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

var grounds = map[admission.Ground]struct{ reason, words string }{
	admission.InQueue:               {kueue.ReasonInClusterQueue, "which goes first in their ClusterQueue"},
	admission.Reclamation:           {kueue.ReasonInCohortReclamation, "which takes back quota that was lent"},
	admission.ReclaimWhileBorrowing: {kueue.ReasonInCohortReclaimWhileBorrowing, "which borrows at a higher priority"},
	admission.FairShare:             {kueue.ReasonInCohortFairSharing, "which has a smaller share of the cohort"},
}

// decided hands the engine's decisions to those who write them.
func (c *core) decided(s scheduler.State, all schedule.Outcome) {
	outcome, now := all.Workloads, time.Now()
	c.arrivals = max(c.arrivals, 1)
	if outcome.Reshaped {
		c.reshaped(now)
	}
	for _, a := range outcome.Admissions {
		r := c.records[a.Workload.ID]
		key := kube.KeyOf(r.workload)
		r.granted, c.moved[treeOf(s.Workloads.Node(a.Workload.Spec().Queue))] = now, now
		c.preemptions.Delete(key) // it was of an earlier run
		c.grants.Store(key, &grant{seen: r.workload, admission: describe(s.Space, a)})
		c.committer.Enqueue(key)
	}
	c.revised(s.Space, outcome)
	for _, p := range outcome.Preemptions {
		victim, preemptor := c.records[p.Victim.ID].workload, c.records[p.Preemptor.ID].workload
		// One tenant is not told the names of another's jobs.
		who := fmt.Sprintf("a workload (UID %s)", preemptor.UID)
		if preemptor.Namespace == victim.Namespace {
			who = "workload " + preemptor.Name
		}
		queue, ground := p.Preemptor.Spec().Queue, grounds[p.Ground]
		c.preemptions.Store(kube.KeyOf(victim), &preemption{
			victim: victim.UID, queue: queue, reason: ground.reason,
			message: fmt.Sprintf("Preempted to make room for %s of ClusterQueue %s, %s", who, queue, ground.words),
		})
		c.committer.Enqueue(kube.KeyOf(victim))
	}
	for _, w := range outcome.Waiting {
		if r := c.records[w.ID]; r != nil {
			c.waitChanged(r, now)
		}
	}
	for _, name := range outcome.Queues {
		c.queueChanged(s, name, now)
	}
	for _, id := range outcome.LocalQueues {
		if key, err := cache.ParseObjectName(id); err == nil {
			c.localReports.changed(key, now)
		}
	}
	if !c.fedAt.IsZero() {
		c.metrics.attempted(len(outcome.Admissions), len(outcome.Waiting), now.Sub(c.fedAt))
	}
	c.fedAt = time.Time{}
}

func (c *core) queueChanged(s scheduler.State, name string, now time.Time) {
	v, declared := c.verdicts[name]
	if !declared {
		return
	}
	c.queueReports.changed(kube.Key{Name: name}, now)
	if v.reason == kueue.ReasonTerminating {
		c.queueGuard.Enqueue(kube.Key{Name: name})
	}
	if c.config.FairSharing != nil {
		for n := s.Workloads.Node(name).Parent; n != nil; n = n.Parent {
			c.cohortReports.changed(kube.Key{Name: n.Name}, now)
		}
	}
}

// reshaped has every status looked at that a change to the trees could alter.
func (c *core) reshaped(now time.Time) {
	for name, last := range c.moved {
		if now.Sub(last) > lull {
			delete(c.moved, name)
		}
	}
	for name := range c.verdicts {
		c.queueReports.review(kube.Key{Name: name})
	}
	for _, lq := range c.localQueues.List() {
		c.localReports.review(kube.KeyOf(lq))
	}
	for _, cohort := range c.cohorts.List() {
		c.cohortReports.review(kube.KeyOf(cohort))
	}
}
