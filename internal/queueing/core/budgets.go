package core

import (
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/scheduler"
)

func (c *core) honourBudgets(s scheduler.State) {
	s.Workloads.SetBudgets(func(id string) []admission.Stake {
		if r := c.records[id]; r != nil {
			return c.scheduler.Stakes(r.workload)
		}
		return nil
	})
}
