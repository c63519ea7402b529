package why

import (
	"cmp"

	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// Standing says in one line why a job waits in a settled trial, and how many are behind it.
func Standing(t *twin.Trial, waiter twin.Waiter) (reason string, behind int) {
	if g := waiter.Gang; g != nil {
		place, of, _ := g.Turn()
		return string(explain.Wait(g, t.Space)), of - place
	}
	wl := waiter.Workload
	w := t.Workloads.Workload(kube.KeyOf(wl).String())
	switch held := t.Core.Held(wl); {
	case state.Reserved(wl):
		return "it has quota, and waits for its admission checks", 0
	case held != nil:
		return cmp.Or(held.Message, "it is kept out of line"), 0
	case w == nil:
		return "its Workload is not active", 0
	}
	place, of, _ := t.Workloads.Turn(w)
	return string(explain.Workload(w, t.Space)), of - place
}
