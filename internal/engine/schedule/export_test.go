package schedule

// Remains counts what the engine still keeps about gangs and pods, by kind.
func (e *Engine) Remains() map[string]int {
	return map[string]int{
		"gangs": len(e.gangs), "pods": len(e.pods), "claims": len(e.claims), "backfills": len(e.backfilled), "classes": len(e.classes),
		"nominees": len(e.nominees), "leaving": len(e.leaving), "debts": len(e.debts), "promises": btoi(!e.owed.Equal(nil)),
		"charges": btoi(!e.pool.Used().Equal(nil)), "load": btoi(!e.nodes.Used().Equal(nil)),
	}
}
