package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/core"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/resources"
)

// followWorkload adds the links from a LocalQueue to an admission.
func (q *inquiry) followWorkload(wl *kueue.Workload) {
	q.waitsAs(twin.JobOf(twin.WorkloadKind, wl))
	w := q.twin.Workloads.Workload(kube.KeyOf(wl).String())
	switch held := q.twin.Core.Held(wl); {
	case !state.Active(wl):
		q.block(answer.Job, "waiting to be activated: its Workload has spec.active: false", "Workload "+wl.Name+" is deactivated", said(wl, kueue.WorkloadEvicted)...)
		q.suggest("activate Workload "+wl.Name, change{answer.Patch, twin.Name(twin.WorkloadKind, kube.KeyOf(wl)), func(obj fields) { set(obj, true, "spec", "active") }})
	case state.Reserved(wl):
		q.followReservation(wl)
	case held != nil && held.Message != "":
		q.block(answer.Queue, "waiting for its queue: "+held.Message, held.Message)
		q.suggestReopening(wl)
		q.suggestMoving(wl)
	case w == nil || w.Wait() == nil:
		q.backOff(wl)
	default:
		q.followLine(wl, w)
	}
}

// said returns the message of a condition, if it has one.
func said(wl *kueue.Workload, kind string) []string {
	if c := state.Condition(wl, kind); c != nil && c.Message != "" {
		return []string{c.Message}
	}
	return nil
}

func (q *inquiry) backOff(wl *kueue.Workload) {
	text := "it is kept out of line by its controller"
	if backoff := wl.Status.RequeueState; backoff != nil && backoff.RequeueAt != nil {
		text = "it was evicted, and gets back in line at " + answer.Clock(backoff.RequeueAt.Time, q.Now) + " UTC"
	}
	q.block(answer.Order, "waiting to get back in line: "+text, text, said(wl, kueue.WorkloadQuotaReserved)...)
}

func (q *inquiry) followReservation(wl *kueue.Workload) {
	var total corev1.ResourceList
	for _, set := range wl.Status.Admission.PodSetAssignments {
		total = quotav1.Add(total, set.ResourceUsage)
	}
	queue := wl.Status.Admission.ClusterQueue
	q.pass(answer.Quota, fmt.Sprintf("ClusterQueue %s holds %s for it", queue, explain.Amounts(resources.Vector(q.twin.Space, total), q.twin.Space)))
	var names, details []string
	for _, check := range wl.Status.AdmissionChecks {
		if check.State != kueue.CheckStateReady {
			names, details = append(names, check.Name), append(details, strings.TrimSuffix(fmt.Sprintf("%s  %s: %s", check.Name, check.State, check.Message), ": "))
		}
	}
	switch {
	case state.Evicted(wl):
		q.block(answer.Preempt, "waiting for its pods to stop: it was evicted, and will then get back in line", "it was evicted", said(wl, kueue.WorkloadEvicted)...)
	case len(names) > 0:
		q.block(answer.Checks, "waiting for admission checks: "+strings.Join(names, ", "), explain.Count(len(names), "check")+" not Ready", details...)
		q.suggestMoving(wl)
	case !state.Admitted(wl):
		q.block(answer.Placement, "waiting for nodes: its pods have yet to be placed in the topology", "its pods have yet to be placed", said(wl, kueue.WorkloadAdmitted)...)
	case len(wl.Status.AdmissionChecks) > 0:
		q.pass(answer.Checks, "all are Ready")
	}
}

func (q *inquiry) followLine(wl *kueue.Workload, w *admission.Workload) {
	wait, text, queue := w.Wait(), explain.Workload(w, q.twin.Space), w.Spec().Queue
	block := func(step answer.Step, details ...string) { q.block(step, string(text), text.Details(), details...) }
	defer q.suggestMoving(wl)
	if wait.Cause == admission.Halted || wait.Cause == admission.Cycle {
		block(answer.Queue, q.twin.Core.Activity(queue))
		q.suggestReopening(wl)
		return
	}
	q.pass(answer.Queue, fmt.Sprintf("LocalQueue %s leads to ClusterQueue %s", wl.Spec.QueueName, queue))
	place, of, first := q.twin.Workloads.Turn(w)
	switch wait.Cause {
	case admission.Victims:
		block(answer.Preempt)
	case admission.Blocked, admission.Shielded:
		block(answer.Order)
	case admission.Behind:
		job := q.jobOf(first)
		q.block(answer.Order, string(text), turn(place, of)+"; "+text.Details(), "first in line: "+q.name(job))
		if first != w && q.sees(job) {
			q.suggestStopping(job)
		}
		q.suggest("have ClusterQueue "+queue+" let later jobs pass", change{answer.Patch, clusterQueue(queue), func(obj fields) {
			set(obj, string(kueue.BestEffortFIFO), "spec", "queueingStrategy")
		}}).dependents = of
		q.suggestRank(wl, first.Spec().Priority)
	case admission.NoFlavor:
		q.misfits(wl, w, text)
	}
}

func (q *inquiry) jobOf(w *admission.Workload) answer.Subject {
	wl, _ := q.twin.Workload(w.ID)
	return twin.JobOf(twin.WorkloadKind, wl)
}

// misfits blames placement if some flavor has the quota and lacks only room.
func (q *inquiry) misfits(wl *kueue.Workload, w *admission.Workload, text explain.Text) {
	wait, step, d := w.Wait(), answer.Quota, vector.CPU
	var reasons, flavors []string
	for _, m := range wait.Misfits {
		reasons = append(reasons, string(explain.Misfit(m, q.twin.Space)))
		switch {
		case m.Room != nil:
			if step = answer.Placement; !m.Room.Never {
				flavors = append(flavors, m.Flavor)
			}
			if i := slices.IndexFunc(m.Room.Obstacles, func(o placement.Obstacle) bool { return o.Refusal == "" }); i >= 0 {
				d = m.Room.Obstacles[i].Resource
			}
		case m.Flavor != "" && m.Refusal == "" && m.Asked <= m.Capacity:
			flavors, d = append(flavors, m.Flavor), m.Resource
		}
	}
	place, of, first := q.twin.Workloads.Turn(w)
	if step == answer.Placement {
		q.pass(answer.Quota, "ClusterQueue "+w.Spec().Queue+" has enough for it")
		q.note(answer.Order, turn(place, of))
		q.suggestLoosening(wl)
	}
	rivals, total, strongest := q.reservations(w, flavors, d)
	q.block(step, string(text), strings.Join(reasons, "; "), q.list(rivals, total)...)
	if step == answer.Quota {
		q.note(answer.Order, turn(place, of))
		q.suggestQuota(w, of)
	}
	if total > 0 {
		q.whyNotPreempt(wl, w)
		q.suggestRank(wl, max(first.Spec().Priority, strongest))
	}
}

// reservations returns the largest holders of a resource of some flavors, the subject's neighbours first.
func (q *inquiry) reservations(w *admission.Workload, flavors []string, d vector.Dim) (rivals []rival, total int, strongest int32) {
	type holder struct {
		id      string
		foreign int
		amount  int64
	}
	var all []holder
	strongest = w.Spec().Priority
	for _, other := range q.twin.Workloads.Rivals(w, flavors) {
		h := holder{id: other.ID}
		for _, set := range other.Spec().Reservation.PodSets {
			for _, use := range set.Uses {
				if use.Resource == d {
					h.amount += use.Amount
				}
			}
		}
		if !strings.HasPrefix(h.id, q.Subject.Namespace+"/") {
			h.foreign = 1
		}
		all, strongest = append(all, h), max(strongest, other.Spec().Priority)
	}
	slices.SortFunc(all, func(a, b holder) int {
		return cmp.Or(cmp.Compare(a.foreign, b.foreign), cmp.Compare(b.amount, a.amount), cmp.Compare(a.id, b.id))
	})
	for _, h := range all[:min(len(all), maxShown)] {
		if wl, ok := q.twin.Workload(h.id); ok {
			r := rival{job: twin.JobOf(twin.WorkloadKind, wl), where: q.amount(d, h.amount)}
			r.ends, r.usual = q.trial.WorkloadEnds(wl)
			rivals = append(rivals, r)
		}
	}
	return rivals, len(all), strongest
}

func (q *inquiry) whyNotPreempt(wl *kueue.Workload, w *admission.Workload) {
	spec := core.QueueSpec(q.twin.Space, q.twin.Core.Setting(wl).ClusterQueue)
	switch wait := w.Wait(); {
	case spec.Within == admission.Never && spec.Reclaim == admission.Never:
		q.note(answer.Preempt, "no: ClusterQueue "+w.Spec().Queue+" has no preemption policy")
	case wait.Spared:
		q.note(answer.Preempt, "not now: "+explain.Spared)
	case wait.Protected:
		q.note(answer.Preempt, "not yet: those that it could preempt are within their minimum run time")
	case wait.Restrained:
		q.note(answer.Preempt, "not yet: it keeps being preempted in its turn")
	case wait.Budget != "":
		q.note(answer.Preempt, "no: those that it could preempt are protected")
		q.note(answer.Budgets, explain.Budget(wait.Budget, w.ID)+" allows no further disruption")
	default:
		q.note(answer.Preempt, "no: those of lower priority, or that borrow, hold too little")
	}
}
