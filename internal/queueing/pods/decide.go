package pods

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/moment"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// Reasons of a pod's TerminationTarget, of WaitingForReplacementPods and of Events.
const (
	reasonEvicted         = "WorkloadEvictedDueTo"
	reasonNotAdmitted     = "NotAdmitted"
	reasonNoWorkload      = "NoMatchingWorkload"
	reasonWorkloadDeleted = "WorkloadDeleted"
	reasonPodsFailed      = "PodsFailed"
	reasonCompose         = "ErrWorkloadCompose"
	reasonNameConflict    = "WorkloadNameConflict"
)

// decision works out one plan. It visits traits, and only those pods that it acts on.
type decision struct {
	unit
	plan
	config *config.Config
	now    time.Time
	// wl is the unit's Workload with the status that it should have.
	wl *kueue.Workload
	// active says that some pod may be using what the Workload pays for.
	active bool
}

// decide returns a unit's next step. Each write leads to another call.
func decide(u unit, c *config.Config, now time.Time) plan {
	d := &decision{unit: u, config: c, now: now}
	if u.form == group {
		// An ended pod that was released has been replaced, or is left from an earlier run.
		d.pods = u.pods.where(func(t trait) bool { return t.finalizer || t.parented || t.stage < succeeded })
	} else {
		d.releaseAll(u.pods.where(func(t trait) bool { return t.deleted || t.stage >= succeeded }))
	}
	d.active = len(d.pods.at(starting, ready)) > 0 || d.lingering(d.pods, 1) > 0

	switch {
	case u.foreign:
		d.releaseAll(d.pods.at(leaving, succeeded, failed))
		d.complain(reasonNameConflict, "The Workload of this name belongs to another job")
	case u.workload == nil:
		d.withoutWorkload()
	default:
		d.wl = state.Edit(u.workload)
		d.withWorkload()
		if !d.discard && !equality.Semantic.DeepEqual(d.wl.Status, u.workload.Status) {
			d.status = d.wl
		}
	}
	return d.plan
}

func (d *decision) withoutWorkload() {
	if d.form == replica && d.order == nil {
		return // its pods are being orphaned or collected
	}
	d.stopAll(d.pods.at(starting, ready), reasonNoWorkload, "The pod has no Workload")
	d.releaseAll(d.pods.at(starting, ready, leaving, succeeded, failed))
	d.pods = d.pods.at(waiting)
	if d.prebuilt() {
		d.complain(reasonCompose, "The prebuilt Workload does not exist")
	} else if !d.retired() && !d.scaledToZero() && (d.order == nil || !sent(d.order.parent)) {
		if d.sets = d.compose(); d.form == replica {
			d.lead = d.order.parent
		} else if d.sets != nil {
			chosen, _, _ := spokesmen(d.pods)
			d.lead, d.owners, d.reown = chosen.oldest(1)[0], d.pods.oldest(min(maxOwners, total(d.sets))), true
		}
	}
}

func (d *decision) withWorkload() {
	if d.wl.DeletionTimestamp != nil {
		d.workloadDeleted()
		return
	}
	d.finish()
	if state.Finished(d.wl) {
		d.stopAll(d.pods.at(starting, ready), reasonNotAdmitted, "The Workload has finished")
		d.releaseAll(d.pods.where(func(t trait) bool { return t.stage != waiting || d.form != group }))
		d.complain(reasonCompose, "The Workload has finished; delete it to queue these pods again")
		d.unpin, d.discard = true, d.retired()
		return
	}
	if d.retired() || d.deserted() {
		// It is unpinned only once deleted, or a crash could leave it in use with no finalizer.
		d.discard = true
		return
	}

	if evicted := state.True(d.wl, kueue.WorkloadEvicted); evicted != nil {
		d.stopAll(d.pods.at(starting, ready), reasonEvicted+evicted.Reason, evicted.Message)
		if !d.active && !state.Away(d.wl) {
			state.Release(d.wl, d.now)
		}
	} else if !state.Admitted(d.wl) {
		d.stopAll(d.pods.at(starting, ready), reasonNotAdmitted, "The Workload is not admitted")
	}
	current := d.keepCurrent()
	if current && d.form == group {
		d.settleGroup()
	}
	if current && state.MayRun(d.wl) && !state.Away(d.wl) {
		d.fill()
	}
	// Only once the wait is on record, since pods that start are labelled by that write.
	if current && d.form == replica && state.False(d.wl, kueue.WorkloadQuotaReserved) != nil {
		d.relabel = d.pods.where(func(t trait) bool { return t.stage == waiting && t.terms.queue != d.wl.Spec.QueueName }).list()
	}
	if d.form == group {
		d.releaseAll(d.pods.where(spent))
	}
	d.keepOwned()
	d.expire()
	// MultiKueue reports on a replica that is away, whose pods there are not these.
	if d.config.WaitForPodsReady != nil && (d.form != replica || !state.Away(d.wl)) {
		d.reportReady()
	}
}

// workloadDeleted takes the pods down with their Workload, which keeps its quota until they have stopped.
func (d *decision) workloadDeleted() {
	const message = "The Workload was deleted"
	d.stopAll(d.pods.at(starting, ready), reasonWorkloadDeleted, message)
	if d.form != replica && !state.Finished(d.wl) {
		rest := d.pods.where(func(t trait) bool { return !t.deleted && t.stage != starting && t.stage != ready })
		// Later pods are a new run under the same name.
		d.stop = append(d.stop, slices.DeleteFunc(rest.list(), func(pod *corev1.Pod) bool {
			return d.form == group && !pod.CreationTimestamp.Before(d.wl.DeletionTimestamp) && !ownedBy(d.wl, pod)
		})...)
		d.stopReason, d.stopMessage = reasonWorkloadDeleted, message
	}
	d.releaseAll(d.pods.where(func(t trait) bool { return t.deleted }))
	d.unpin = !d.active && len(d.stop) == 0
}

func (d *decision) finish() {
	switch d.form {
	case lone:
		if pod := d.pods.where(func(t trait) bool { return t.stage >= succeeded && !t.deleted }).sample(); pod != nil {
			reason := kueue.ReasonFailed
			if pod.Status.Phase == corev1.PodSucceeded {
				reason = kueue.ReasonSucceeded
			}
			state.Finish(d.wl, reason, cmp.Or(pod.Status.Message, "The pod has ended"), d.now)
		}
	case group:
		done, all := d.pods.at(succeeded).count(), total(d.wl.Spec.PodSets)
		message := fmt.Sprintf("Pods succeeded: %d/%d.", done, all)
		final := len(d.pods.where(func(t trait) bool { return t.unretriable && !t.terms.serving })) > 0
		if done >= all {
			state.Finish(d.wl, kueue.ReasonSucceeded, message, d.now)
		} else if final && !d.active && len(d.pods.at(waiting)) == 0 {
			state.Finish(d.wl, kueue.ReasonFailed, message, d.now)
		}
	}
}

// keepCurrent makes the Workload ask for what the pods need, and for nothing
// while there are none. It reports whether the Workload's pod sets stand.
func (d *decision) keepCurrent() bool {
	if !d.active && d.scaledToZero() {
		d.hold("Its owner is scaled to zero")
		return false
	}
	if d.order != nil {
		d.lead = d.order.parent
	} else if d.form != replica && !d.prebuilt() {
		if chosen, _, _ := spokesmen(d.pods.at(waiting, starting, ready)); len(chosen) > 0 {
			d.lead = chosen.sample()
		}
	}

	sets, stale := d.wl.Spec.PodSets, d.stale()
	switch {
	case d.active, state.Away(d.wl):
		if stale && d.form == replica && !d.scaledToZero() {
			d.complain(reasonCompose, "The Workload cannot change while its pods run; scale to zero first")
		}
		return true
	case stale && d.prebuilt():
		state.Finish(d.wl, kueue.ReasonOutOfSync, "The prebuilt Workload does not match its pods", d.now)
		return false
	case stale:
		if sets = d.compose(); sets == nil {
			sets = d.wl.Spec.PodSets
		}
	}
	if stale && !samePodSets(sets, d.wl.Spec.PodSets) || d.lead != nil && !claim.SameTerms(d.wl, d.lead) {
		// These are fixed while quota is held, and the hold keeps it from being granted again in between.
		if state.Reserved(d.wl) {
			d.hold("Its pods have changed")
		}
		d.sets = sets
		return false
	}
	if state.OnHold(d.wl) {
		state.Unreserve(d.wl, kueue.ReasonPending, "No longer on hold", d.now)
	}
	return true
}

func (d *decision) hold(why string) {
	state.Unreserve(d.wl, kueue.ReasonOnHold, why, d.now)
	state.ResetChecks(d.wl, d.now)
}

// stale reports whether the Workload's pod sets may no longer describe the pods that wait.
func (d *decision) stale() bool {
	sets := d.wl.Spec.PodSets
	switch {
	case d.form == replica:
		return d.order != nil && !samePodSets(d.order.sets, sets)
	case d.form == group:
		resized := func(t trait) bool { return t.stage == waiting && t.terms.total != total(sets) }
		return len(d.misfits().at(waiting)) > 0 || len(d.pods.where(resized)) > 0
	case len(d.pods.at(waiting)) == 0:
		return false
	case d.prebuilt():
		return len(sets) != 1 || len(d.misfits()) > 0
	}
	return !samePodSets(d.compose(), sets)
}

func (d *decision) compose() []kueue.PodSet {
	switch d.form {
	case replica:
		return d.order.sets
	case group:
		sets, problem := composeGroup(d.pods.at(waiting, succeeded))
		d.complain(reasonCompose, problem)
		return sets
	}
	if pod := d.pods.at(waiting).sample(); pod != nil {
		return []kueue.PodSet{podSetOf(kueue.DefaultPodSetName, 1, pod)}
	}
	return nil
}

// fill lets through as many waiting pods as the Workload has room for.
func (d *decision) fill() {
	for i := range d.wl.Spec.PodSets {
		set := &d.wl.Spec.PodSets[i]
		members, granted := d.members(set), state.Assignment(d.wl, set.Name)
		if granted == nil || len(members.at(waiting)) == 0 {
			continue
		}
		room := min(ptr.Deref(granted.Count, set.Count), set.Count-state.Reclaimable(d.wl, set.Name)) - members.at(starting, ready).count()
		room -= d.lingering(members, room)
		for _, pod := range members.at(waiting).oldest(room) {
			d.start = append(d.start, launch{pod, set.Name})
		}
	}
	d.stopAll(d.misfits().at(starting, ready), reasonNoWorkload, "The pod asks for more than its Workload pays for")
}

// members returns the pods that one pod set pays for.
func (d *decision) members(set *kueue.PodSet) roster {
	return d.pods.where(func(t trait) bool {
		if t.role != set.Name && (d.form == group || len(d.wl.Spec.PodSets) > 1) {
			return false
		}
		// A replica's pods are taken as its template describes them, whatever admission has added.
		return d.form == replica || t.stage >= leaving || fits(roster{t: d.pods[t]}.sample(), set)
	})
}

// misfits returns the pods that no pod set pays for.
func (d *decision) misfits() roster {
	rest := d.pods.at(waiting, starting, ready)
	for i := range d.wl.Spec.PodSets {
		for t := range d.members(&d.wl.Spec.PodSets[i]) {
			delete(rest, t)
		}
	}
	return rest
}

// lingering counts, up to limit, the deleted pods that may still be running. One
// that has outstayed its grace period twice over is taken to be on a lost node.
func (d *decision) lingering(pods roster, limit int32) (n int32) {
	for pod := range pods.at(leaving).all() {
		if n >= limit {
			break
		}
		lost := pod.DeletionTimestamp.Add(time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second)
		if d.now.Before(lost) {
			d.recheckAt(lost)
			n++
		}
	}
	return n
}

func (d *decision) reportReady() {
	sets := d.wl.Spec.PodSets
	if d.order != nil && total(d.order.sets) > 0 && total(d.order.sets) < total(sets) {
		sets = d.order.sets // scaled down past the webhook, through the scale subresource
	}
	up := d.pods.where(func(t trait) bool { return t.stage == ready || t.stage == succeeded || t.readyAway })
	claim.ReportReady(d.wl, up.count() >= total(sets), d.now)
	if admitted := state.True(d.wl, kueue.WorkloadAdmitted); admitted != nil && state.Condition(d.wl, kueue.WorkloadPodsReady) == nil {
		d.recheckAt(admitted.LastTransitionTime.Add(claim.StartPatience))
	}
}

// expire deletes a Workload that was deactivated long enough ago, and so its pods. A parent would only make more.
func (d *decision) expire() {
	since, keep := state.DeactivatedByKueue(d.wl), d.config.ObjectRetentionPolicies.Workloads.AfterDeactivatedByKueue
	if since == nil || keep == nil || d.form == replica {
		return
	}
	due := since.LastTransitionTime.Add(keep.Duration)
	if d.discard = !d.now.Before(due); !d.discard {
		d.recheckAt(due)
	}
}

func (d *decision) prebuilt() bool {
	return d.form != replica && len(d.pods.where(func(t trait) bool { return t.terms.prebuilt })) > 0
}

func (d *decision) scaledToZero() bool { return d.order != nil && total(d.order.sets) == 0 }

// retired reports whether a replica has outlived its parent's need for it.
func (d *decision) retired() bool {
	return d.order != nil && d.order.spare && !d.active && len(d.pods.at(waiting)) == 0
}

func (d *decision) stopAll(pods roster, reason, message string) {
	if len(pods) > 0 {
		d.stop, d.stopReason, d.stopMessage = append(d.stop, pods.list()...), reason, message
	}
}

func (d *decision) releaseAll(pods roster) {
	released := sets.New(d.release...)
	for _, pod := range pods.where(func(t trait) bool { return t.finalizer }).list() {
		if !released.Has(pod) {
			d.release = append(d.release, pod)
		}
	}
}

// complain notes a problem, if some pod is kept waiting by it.
func (d *decision) complain(reason, problem string) {
	if problem != "" && len(d.pods.at(waiting)) > 0 {
		d.problemReason, d.problem = reason, problem
	}
}

func (d *decision) recheckAt(t time.Time) {
	d.recheck = moment.Sooner(d.recheck, t)
}
