package schedule

import "time"

// Remains counts what the engine still keeps about gangs and pods, by kind.
func (e *Engine) Remains() map[string]int {
	return map[string]int{
		"gangs": len(e.gangs), "pods": len(e.pods), "claims": len(e.claims), "backfills": len(e.backfilled), "classes": len(e.classes),
		"nominees": len(e.nominees), "leaving": len(e.leaving), "debts": len(e.debts), "promises": btoi(!e.owed.Equal(nil)),
		"charges": btoi(!e.pool.Used().Equal(nil)), "load": btoi(!e.nodes.Used().Equal(nil)),
	}
}

// Estimate returns when a waiting gang would start, or zero if the run times do not say.
func (e *Engine) Estimate(gang string, now time.Time, script Script) time.Time {
	r := e.Rehearse(now, script)
	defer r.End()
	if g := e.gangs[gang]; g != nil && r.Await(func() bool { return g.Phase() >= Started }) {
		return r.Now
	}
	return time.Time{}
}
