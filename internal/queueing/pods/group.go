package pods

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
)

const (
	// maxOwners bounds the pods that own a group's Workload. Every write of the Workload carries them all.
	maxOwners = 100
	// replacementPatience is how long an evicted group with no pod left keeps its place in the queue.
	replacementPatience = time.Hour
)

// spent reports whether a group has nothing more to learn from a pod, whose name a replacement may need.
func spent(t trait) bool { return t.deleted && t.stage == failed && !t.unretriable }

// deserted reports whether every pod has been deleted and no other is expected.
func (d *decision) deserted() bool {
	if d.form == replica || d.active || len(d.pods.where(func(t trait) bool { return !t.deleted })) > 0 {
		return false
	}
	if evicted := state.True(d.wl, kueue.WorkloadEvicted); evicted != nil && d.form == group {
		if due := evicted.LastTransitionTime.Add(replacementPatience); d.now.Before(due) {
			d.recheckAt(due)
			return false
		}
	}
	return true
}

// settleGroup squares each role's pods with its count: it gives back the quota of
// those that succeeded, removes the surplus and releases those that were replaced.
func (d *decision) settleGroup() {
	var absent int32
	var reclaimable []kueue.ReclaimablePod
	for i := range d.wl.Spec.PodSets {
		set := &d.wl.Spec.PodSets[i]
		members := d.members(set)
		done := min(set.Count, max(members.at(succeeded).count(), state.Reclaimable(d.wl, set.Name)))
		if done > 0 {
			reclaimable = append(reclaimable, kueue.ReclaimablePod{Name: set.Name, Count: done})
		}
		missing := set.Count - done - members.at(waiting, starting, ready).count()
		d.remove = append(d.remove, members.at(waiting).newest(-missing)...)
		missing = max(0, missing)

		held := members.where(func(t trait) bool { return t.stage == failed && t.finalizer && !t.deleted && !t.unretriable })
		d.release = append(d.release, held.oldest(held.count()-missing)...)
		absent += missing
	}
	// The stored order is another writer's, and changing it alone would be a write for nothing.
	if slices.ContainsFunc(reclaimable, func(r kueue.ReclaimablePod) bool { return r.Count != state.Reclaimable(d.wl, r.Name) }) {
		d.wl.Status.ReclaimablePods = reclaimable
	}

	if misfits := d.misfits().at(waiting); absent == 0 {
		d.remove = append(d.remove, misfits.list()...)
	} else if len(misfits) > 0 && d.problem == "" {
		d.complain(reasonCompose, "Some pods match no role of the group's Workload, and replace nothing")
	}
	// With fast admission, a pod that is missing may just not have been created yet.
	if len(d.pods.where(func(t trait) bool { return t.terms.fast && t.stage < leaving })) > 0 {
		absent = 0
	}
	d.reportAbsent(absent > 0)
}

func (d *decision) reportAbsent(absent bool) {
	const kind = kueue.WorkloadWaitingForReplacementPods
	switch evicted := state.True(d.wl, kueue.WorkloadEvicted); {
	case absent && evicted != nil:
		state.Set(d.wl, kind, true, evicted.Reason, evicted.Message, d.now)
	case absent && state.True(d.wl, kind) == nil:
		state.Set(d.wl, kind, true, reasonPodsFailed, "Pods have failed or been deleted, and their quota is kept for replacements", d.now)
	case !absent && state.Condition(d.wl, kind) != nil:
		state.Set(d.wl, kind, false, kueue.WorkloadPodsReady, "The group has all its pods", d.now)
	}
}

// keepOwned makes the Workload last exactly as long as its pods. An evicted
// group's must outlast them, so it is left with no owner until replacements come.
func (d *decision) keepOwned() {
	if d.form == replica {
		return
	}
	staying := d.pods.where(func(t trait) bool { return d.form == lone || !t.deleted || t.finalizer && !spent(t) })
	var owners, kept int32
	for _, ref := range d.wl.OwnerReferences {
		if isPod(ref) {
			owners++
			if staying.has(ref.UID) {
				kept++
			}
		}
	}
	// Waiting until half have gone spares a large group a write for each.
	if kept < min(maxOwners/2, staying.count()-int32(len(d.remove))) || kept == 0 && owners > 0 {
		d.owners, d.reown = staying.oldest(maxOwners), true
	}
}

func ownedBy(wl *kueue.Workload, owner metav1.Object) bool {
	return slices.ContainsFunc(wl.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID == owner.GetUID() })
}

func isPod(ref metav1.OwnerReference) bool { return ref.APIVersion == "v1" && ref.Kind == "Pod" }
