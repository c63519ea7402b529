package core

import (
	"fmt"
	"slices"
	"time"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/queueing/topology"
)

// readPlacement adds to the spec of a reserved Workload where its pods go, and what is still to be worked out.
func (c *core) readPlacement(space *vector.Space, r *record, spec *admission.WorkloadSpec) {
	wl, reservation := r.workload, spec.Reservation
	if !slices.ContainsFunc(reservation.PodSets, func(set admission.Assignment) bool {
		return slices.ContainsFunc(set.Uses, func(use admission.Use) bool { return c.sited(use.Flavor) })
	}) {
		return
	}
	spec.PodSets = make([]admission.PodSet, len(wl.Spec.PodSets))
	delayed := false
	for i := range spec.PodSets {
		set, got := &spec.PodSets[i], &reservation.PodSets[i]
		set.Name, set.Count = wl.Spec.PodSets[i].Name, got.Count
		// A request that would be refused now is no reason to forget where it runs.
		set.Topology, _ = topology.TermsOf(wl.Spec.PodSets, i)
		c.locate(space, wl, i, set)
		if assigned := state.Assignment(wl, set.Name); assigned != nil {
			got.Lots, got.Delayed = topology.Lots(assigned.TopologyAssignment), state.AwaitsTopology(*assigned)
			delayed = delayed || got.Delayed
		}
	}
	if r.refusal != nil || c.verdicts[spec.Queue].remote {
		return
	}
	reservation.Due = delayed && state.ChecksReady(wl) && !state.Admitted(wl)
	if failed := wl.Status.UnhealthyNodes; len(failed) == 1 && state.MayRun(wl) {
		reservation.Failed = failed[0].Name
	}
}

// writePlacement records where the engine has put a pod set, if it has or will.
func writePlacement(set admission.Assignment, assigned *kueue.PodSetAssignment) {
	if set.Delayed {
		assigned.DelayedTopologyRequest = kueue.DelayedTopologyRequestPending
	} else if len(set.Levels) > 0 {
		if assigned.TopologyAssignment = topology.Assign(set.Levels, set.Lots); assigned.DelayedTopologyRequest != "" {
			assigned.DelayedTopologyRequest = kueue.DelayedTopologyRequestReady
		}
	}
}

// revised has what the engine decided about reservations recorded.
func (c *core) revised(space *vector.Space, outcome admission.Outcome) {
	revise := func(w *admission.Workload, edit func(*kueue.Workload)) {
		seen := c.records[w.ID].workload
		c.grants.Store(kube.KeyOf(seen), &grant{seen: seen, revise: edit})
		c.committer.Enqueue(kube.KeyOf(seen))
	}
	for _, w := range outcome.Stranded {
		message := fmt.Sprintf("Node %s has failed, and no other within its topology has room for the pods", w.Spec().Reservation.Failed)
		revise(w, func(wl *kueue.Workload) { state.Evict(wl, kueue.ReasonNodeFailures, "", message, time.Now()) })
	}
	for _, u := range outcome.Unplaced {
		why, seen := string(explain.Misfit(u.Misfit, space)), c.records[u.Workload.ID].workload
		if said := state.False(seen, kueue.WorkloadAdmitted); said == nil || !sameButForNumbers(said.Message, why) {
			revise(u.Workload, func(wl *kueue.Workload) {
				state.Set(wl, kueue.WorkloadAdmitted, false, kueue.ReasonPendingDelayedTopologyRequests, why, time.Now())
			})
		}
	}
	for _, a := range outcome.Placed {
		names := a.Workload.Spec().PodSets
		revise(a.Workload, func(wl *kueue.Workload) {
			for i, set := range a.PodSets {
				if assigned := state.Assignment(wl, names[i].Name); assigned != nil {
					writePlacement(set, assigned)
				}
			}
			wl.Status.UnhealthyNodes = nil
		})
	}
}
