// Package lifecycle decides what a Job does next. It has no client and no clock,
// and reads only what is stored, so it decides the same after a crash as before.
package lifecycle

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/engine/moment"
)

// Turn is about how many pods one Plan creates or deletes, so that a huge Job
// takes turns with the others.
const Turn = 512

// State is a Job and what surrounds it. Decide changes none of it.
type State struct {
	Job      *batchv1alpha1.Job // with its defaults
	Pods     []Pod              // in any order
	Group    *schedulingv1beta1.PodGroup
	Admitted bool
	Command  *busv1alpha1.Command
	// Workload is the one under which a ClusterQueue lets the Job run, and Withheld
	// says why it does not. Both are empty for a Job that needs no such leave.
	Workload types.UID
	Withheld string
	// Released says that the plugins' objects were removed at the Job's present version.
	Released bool
	// Hopeless is a refusal of the Job's pods that no retry will mend.
	Hopeless string
	// PausedUntil delays the replacement of pods that a kubelet rejected.
	PausedUntil time.Time
	Now         time.Time
}

// Plan is the next step. Either it is Binding, or it has work to do, and that
// work follows from the stored status alone. So no pod is ever created or
// deleted ahead of the decision that calls for it.
type Plan struct {
	Status batchv1alpha1.JobStatus
	// Binding means that Status must be stored, and the Job then decided anew.
	// Otherwise Status holds only observations, which may be written late or never.
	Binding bool
	// Announce means that the reason and message in Status deserve an Event.
	Announce bool
	// ByPolicy means that one of the Job's policies took the action.
	ByPolicy bool
	// Rejected is one of the rejected pods that Status writes off, if any.
	Rejected *corev1.Pod
	// Ignored says why the Command has no effect.
	Ignored string

	// Active means that the Job needs its plugins' objects, its claims and its
	// PodGroup, in that order, before any pod is created.
	Active bool
	// Queued means that the PodGroup exists and waits to be admitted.
	Queued bool
	// Excused counts, by task, the pods that succeeded and have been deleted.
	// The gang must do without them.
	Excused   map[string]int32
	Create    []Slot
	Delete    []*corev1.Pod
	DropGroup bool
	Release   bool // remove the plugins' objects
	Expired   bool // delete the Job
	// Wake is when to decide again even if nothing changes, or zero.
	Wake time.Time
}

// decision is the working state of one call to Decide.
type decision struct {
	State
	spec   *batchv1alpha1.JobSpec
	plan   Plan
	status *batchv1alpha1.JobStatus // of plan
	ledger
}

// Decide returns the next step for a Job.
func Decide(state State) Plan {
	d := &decision{State: state, spec: &state.Job.Spec, plan: Plan{Status: *state.Job.Status.DeepCopy()}}
	d.status = &d.plan.Status
	if d.phase() == "" {
		d.enter(batchv1alpha1.JobPending, d.Job.CreationTimestamp.Time)
	}
	d.load()
	d.observe()
	if d.active() || d.phase() == batchv1alpha1.JobRestarting {
		d.raiseEvents()
	}
	d.advance()
	d.followQuota()
	d.report()
	d.store()
	if !d.plan.Binding {
		d.planWork()
	}
	return d.plan
}

func (d *decision) wakeAt(t time.Time) {
	d.plan.Wake = moment.Sooner(d.plan.Wake, t)
}

func (d *decision) planWork() {
	plan := &d.plan
	plan.Active, plan.Queued = d.active() && d.Withheld == "", d.Group != nil && !d.Admitted
	plan.DropGroup = d.Group != nil && (d.stopped() || d.progress.Requeue)
	plan.Release = d.stopped() && d.holdsPluginObjects()
	if ttl := d.spec.TTLSecondsAfterFinished; ttl != nil && d.finished() {
		if end := d.status.State.LastTransitionTime.Add(time.Duration(*ttl) * time.Second); end.After(d.Now) {
			d.wakeAt(end)
		} else {
			plan.Expired = true
		}
	}
	for _, t := range d.tasks {
		for _, p := range t.pods {
			if d.doomed(t, p) && !p.departing() && len(plan.Delete) < Turn {
				plan.Delete = append(plan.Delete, p.Object)
			}
		}
		if plan.Active {
			d.planPods(t)
		}
	}
}

func (d *decision) planPods(t *task) {
	for index := range t.succeeded {
		if p := t.at[index]; p == nil || p.departing() {
			if d.plan.Excused == nil {
				d.plan.Excused = map[string]int32{}
			}
			d.plan.Excused[t.Name]++
		}
	}
	if d.Group == nil || !d.Admitted || len(d.awaited(t)) > 0 {
		return
	}
	// Each task has its share of the turn, so one that is refused holds up no other.
	share := max(Turn/len(d.tasks), 1)
	for index := 0; index < int(t.Replicas) && share > 0; index++ {
		if t.at[index] == nil && !t.succeeded.Has(index) {
			d.plan.Create = append(d.plan.Create, Slot{t.Name, index})
			share--
		}
	}
}

// awaited names the tasks that keep t's pods from being created.
func (d *decision) awaited(t *task) (names []string) {
	if t.DependsOn == nil {
		return nil
	}
	for _, name := range t.DependsOn.Name {
		if other := d.named[name]; other != nil && other.ready+other.counts.succeeded < *other.MinAvailable {
			names = append(names, name)
		} else if t.DependsOn.Iteration == batchv1alpha1.IterationAny {
			return nil
		}
	}
	return names
}
