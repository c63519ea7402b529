package schedule

import (
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
)

// Policy is how gangs are scheduled.
type Policy struct {
	Scoring placement.Scoring
	Sharing quota.Sharing
	// Overcommit is how many times the cluster may be admitted; 0 sets no such limit.
	Overcommit float64
	// AdmitAll admits every gang of an open queue.
	AdmitAll bool
	// Order says how a queue's gangs are compared, before age. Each may appear once.
	Order []Criterion
	// Reserve holds nodes for the first gang that lacks them.
	Reserve bool

	// Preempt evicts lower priorities of the same queue, and of the same gang.
	// Reclaim evicts from other queues that have more than they deserve.
	Preempt, Reclaim bool
	// MinimumOnly keeps a gang that has its minimum from preempting other gangs.
	MinimumOnly bool
	// WholeGangs lets either evict a whole gang when spare pods are not enough.
	WholeGangs bool
	// MaxDomains is how many domains to compare, for a gang with a hard bound.
	MaxDomains int
	// Ancestors is how many levels above a queue reclaiming also looks at what is deserved.
	Ancestors int
}

// Criterion is one way to compare gangs.
type Criterion int

// The criteria.
const (
	ByPriority   Criterion = iota
	MinimumFirst           // gangs below their minimum, before others' spare pods
	ByShare                // the smaller part of the cluster held
	ByDeadline
	criteria
)

// DefaultPolicy is Volcano's shipped configuration, with reservation. It evicts
// nothing but a backfilled gang that overruns.
func DefaultPolicy() Policy {
	return Policy{
		Scoring: placement.DefaultScoring(), Sharing: quota.Proportion, Overcommit: 1.2,
		Order: []Criterion{ByPriority, MinimumFirst, ByShare}, Reserve: true, WholeGangs: true, MaxDomains: 8,
	}
}

// Configure changes the policy. Nothing that runs is disturbed by that alone.
func (e *Engine) Configure(policy Policy) {
	for _, g := range e.gangs {
		e.touch(g)
	}
	e.policy, e.news.nodesChanged = policy, true
	e.nodes.SetScoring(policy.Scoring)
	e.pool.Configure(policy.Sharing, policy.Overcommit)
}

// StopEvictions keeps the engine from choosing any pod or workload to go, or lets it again.
func (e *Engine) StopEvictions(stopped bool) {
	e.sparing = stopped
	e.Configure(e.policy)
	e.Workloads.StopEvictions(stopped)
}

// Budget limits how many of some pods may be evicted now.
type Budget struct {
	Name    string
	Allowed int
}

// SetBudgets says how to find the budgets that cover a pod. Call Disturb when they ease.
func (e *Engine) SetBudgets(of func(pod string) []Budget) { e.budgetsOf = of }

// SetTopology describes the domains that gangs' bounds speak of.
func (e *Engine) SetTopology(domains []placement.DomainSpec) {
	e.topology = e.nodes.NewTopology(domains, true)
	for _, g := range e.gangs {
		if g.spec.Bound.Set || len(g.spec.Units) > 0 {
			e.touch(g)
		}
	}
}
