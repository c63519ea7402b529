package propagation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/eviction"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// A binding's status waits for Works that have yet to report, so that it is written once:
// for a moment in any case, and for longer while other Works' reports keep coming in.
const (
	shortWait = 2 * time.Second
	longWait  = 30 * time.Second
)

// report writes the status of one binding, and then that of its template.
func (p *propagator) report(ctx context.Context, key kube.Key) error {
	b, ok := p.bindings.Get(key)
	d := p.dispatches.get(key)
	// Until the Works are those of this generation, their health would vouch for the wrong shares.
	if !ok || b.DeletionTimestamp != nil || d == nil || d.uid != b.UID || d.generation != b.Generation {
		return nil
	}
	items, awaited := p.gather(b, d)
	if waited := time.Since(d.at); awaited && (waited < shortWait || waited < longWait && (p.hub.Busy() || since(&p.lastReport) < kube.ReportDelay)) {
		p.touch(key)
		return nil
	}
	next := new(*b)
	next.Status.Conditions, next.Status.AggregatedStatus = slices.Clone(b.Status.Conditions), nil
	before := next.Status
	before.Conditions = b.Status.Conditions
	p.scheduler.Report(&next.ObjectMeta, &next.Spec, &next.Status)
	meta.SetStatusCondition(&next.Status.Conditions, fullyApplied(b, items, d))
	if !equality.Semantic.DeepEqual(before, next.Status) || !slices.EqualFunc(b.Status.AggregatedStatus, items, sameItem) {
		next.Status.AggregatedStatus = items
		if _, err := p.bindings.UpdateStatus(ctx, next); err != nil {
			return err
		}
	}
	if d.problem != nil {
		return nil
	}
	return p.aggregate(ctx, b, items)
}

func sameItem(a, b work.AggregatedStatusItem) bool {
	same := works.SameJSON(a.Status, b.Status)
	a.Status, b.Status = nil, nil
	return same && a == b
}

// gather returns the state of each copy, and whether a Work has yet to report on its spec.
func (p *propagator) gather(b *binding, d *dispatch) (items []work.AggregatedStatusItem, awaited bool) {
	s, names := boundBy(b), slices.Concat(targetsOf(b), eviction.Lingering(&b.Spec))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		item := work.AggregatedStatusItem{ClusterName: name, Health: work.ResourceUnknown}
		if w, ok := p.works.Get(works.Key(name, s.kind.Kind, s.Key)); ok && w.DeletionTimestamp == nil {
			if holder, _ := holderOf(w); holder == kube.KeyOf(b) {
				awaited = !read(w, &item) || awaited
			}
		}
		if problem := d.problems[name]; problem != nil {
			item.Applied, item.AppliedMessage, item.Health = false, fmt.Sprintf("%.2000s", problem), work.ResourceUnknown
		}
		items = append(items, item)
	}
	return items, awaited
}

// read fills in item from its Work, and reports whether no more is to be expected for now.
func read(w *v1alpha1.Work, item *work.AggregatedStatusItem) bool {
	applied := meta.FindStatusCondition(w.Status.Conditions, v1alpha1.WorkApplied)
	suspended := works.IsSet(w.Spec.SuspendDispatching)
	if applied == nil {
		if suspended {
			item.AppliedMessage = "dispatching is suspended"
		}
		return suspended
	}
	current := applied.ObservedGeneration == w.Generation || applied.ObservedGeneration == 0 // Karmada's own agent states none
	if item.Applied = applied.Status == metav1.ConditionTrue; !item.Applied {
		item.AppliedMessage = applied.Message
	}
	for _, status := range w.Status.ManifestStatuses {
		if item.Status = status.Status; item.Applied && (current || suspended) && status.Health != "" {
			item.Health = status.Health
		}
	}
	return current || suspended
}

func fullyApplied(b *binding, items []work.AggregatedStatusItem, d *dispatch) metav1.Condition {
	targets := targetsOf(b)
	condition := metav1.Condition{Type: work.FullyApplied, Status: metav1.ConditionFalse, Reason: work.FullyAppliedFailedReason}
	lacking := slices.IndexFunc(items, func(item work.AggregatedStatusItem) bool {
		return !item.Applied && slices.Contains(targets, item.ClusterName)
	})
	switch {
	case d.problem != nil:
		condition.Message = fmt.Sprintf("%.2000s", d.problem)
	case len(targets) == 0 && b.Spec.Placement != nil && !scheduling.Handles(&b.Spec):
		condition.Message = fmt.Sprintf("waiting for the scheduler %q to choose its clusters; Fairlead's is %s", b.Spec.SchedulerName, policy.DefaultScheduler)
	case len(targets) == 0:
		condition.Message = "it has no cluster"
	case lacking < 0:
		condition.Status, condition.Reason, condition.Message = metav1.ConditionTrue, work.FullyAppliedSuccessReason, "every cluster has its copy"
	case items[lacking].AppliedMessage == "":
		condition.Message = "waiting for " + items[lacking].ClusterName
	default:
		condition.Message = items[lacking].ClusterName + ": " + items[lacking].AppliedMessage
	}
	return condition
}

// aggregate sums up the copies in the template's own status.
func (p *propagator) aggregate(ctx context.Context, b *binding, items []work.AggregatedStatusItem) error {
	kind := p.templates.Kind(kindOf(b))
	if kind == nil || !kind.HasStatus {
		return nil
	}
	template, ok := kind.Get(boundBy(b).Key)
	if !ok || !metav1.IsControlledBy(b, template) {
		return nil
	}
	summed, err := p.interpreter.Aggregate(ctx, template, items)
	if err != nil {
		p.hub.Complain(template, "AggregateStatusFailed", err.Error())
	} else if summed != nil {
		template, err = kind.UpdateStatus(ctx, summed)
	}
	if err == nil && p.autoscaled(template) {
		return p.adoptTotal(ctx, b, template, items)
	}
	return err
}
