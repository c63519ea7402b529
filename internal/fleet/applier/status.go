package applier

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// report writes a Work's conditions and what its copies say, all in one write.
func (a *applier) report(ctx context.Context, key kube.Key) error {
	w, ok := a.works.Get(key)
	p := a.last(key)
	if !ok || w.DeletionTimestamp != nil || p == nil || p.uid != w.UID || p.generation != w.Generation || !p.decided {
		return nil
	}
	next := new(*w)
	next.Status = v1alpha1.WorkStatus{Conditions: slices.Clone(w.Status.Conditions)}
	changed := false
	for _, condition := range conditions(w, p) {
		changed = meta.SetStatusCondition(&next.Status.Conditions, condition) || changed
	}
	var failures error
	for i, t := range p.targets {
		status, err := a.collect(ctx, w, i, t)
		if failures = errors.Join(failures, err); status != nil {
			next.Status.ManifestStatuses = append(next.Status.ManifestStatuses, *status)
		}
	}
	if changed || !slices.EqualFunc(w.Status.ManifestStatuses, next.Status.ManifestStatuses, func(a, b v1alpha1.ManifestStatus) bool {
		return a.Identifier == b.Identifier && a.Health == b.Health && works.SameJSON(a.Status, b.Status)
	}) {
		_, err := a.works.UpdateStatus(kube.InLane(ctx, kube.Background), next)
		if failures = errors.Join(failures, kube.UnlessGone(err)); err == nil && changed {
			a.announce(w, next, p)
		}
	}
	return failures
}

// announce tells of what is out of the ordinary in the conditions just written. A copy that simply arrives has no Event.
func (a *applier) announce(old, w *v1alpha1.Work, p *pass) {
	held := func(w *v1alpha1.Work) bool {
		return meta.IsStatusConditionFalse(w.Status.Conditions, v1alpha1.WorkDispatching)
	}
	if held(old) != held(w) {
		a.hub.Note(w, "WorkDispatching", meta.FindStatusCondition(w.Status.Conditions, v1alpha1.WorkDispatching).Message)
	}
	// A copy may well come a moment before its namespace or its kind.
	if lasting(p.err) && !apierrors.IsNotFound(p.err) && !errors.Is(p.err, errNotServed) {
		a.hub.Warn(w, "SyncFailed", p.err.Error())
	}
}

func conditions(w *v1alpha1.Work, p *pass) []metav1.Condition {
	dispatching := metav1.Condition{Type: v1alpha1.WorkDispatching, Status: metav1.ConditionTrue, Reason: v1alpha1.DispatchingReason, Message: "Changes reach the cluster"}
	if works.IsSet(w.Spec.SuspendDispatching) {
		dispatching.Status, dispatching.Reason, dispatching.Message = metav1.ConditionFalse, v1alpha1.SuspendDispatchingReason, "Changes are held back from the cluster"
		return []metav1.Condition{dispatching}
	}
	applied := metav1.Condition{
		Type: v1alpha1.WorkApplied, Status: metav1.ConditionTrue, ObservedGeneration: w.Generation,
		Reason: v1alpha1.AppliedSuccessfulReason, Message: "The cluster has every manifest",
	}
	if p.err != nil {
		applied.Status, applied.Reason, applied.Message = metav1.ConditionFalse, v1alpha1.AppliedFailedReason, fmt.Sprintf("%.2000s", p.err)
	}
	return []metav1.Condition{applied, dispatching}
}

// collect returns the state of one copy, or nil if there is no copy.
func (a *applier) collect(ctx context.Context, w *v1alpha1.Work, ordinal int, t target) (*v1alpha1.ManifestStatus, error) {
	if t.kind == nil {
		return nil, nil
	}
	status := &v1alpha1.ManifestStatus{Health: work.ResourceUnknown, Identifier: v1alpha1.ResourceIdentifier{
		Ordinal: ordinal, Group: t.kind.Group, Version: t.kind.Version, Kind: t.kind.Kind, Resource: t.kind.Plural, Namespace: t.key.Namespace, Name: t.key.Name,
	}}
	if t.kind.objects.Err() != nil {
		// The last word stands while the kind cannot be read, unless it was about another spec.
		for _, known := range w.Status.ManifestStatuses {
			if known.Identifier == status.Identifier && verdict(w) {
				return &known, nil
			}
		}
		return status, nil
	}
	observed, ok := t.kind.objects.Get(t.key)
	if !ok || holder(observed) != kube.KeyOf(w) {
		return nil, nil
	}
	complain := func(reason string, err error) error {
		if ctx.Err() == nil {
			a.hub.Complain(w, reason, err.Error())
		}
		return err
	}
	var err error
	if status.Status, err = a.interpreter.Reflect(ctx, observed); err != nil {
		return status, complain("ReflectStatusFailed", err)
	}
	healthy, err := a.interpreter.Healthy(ctx, observed)
	if err != nil {
		return status, complain("InterpretHealthFailed", err)
	}
	if status.Health = work.ResourceUnhealthy; healthy {
		status.Health = work.ResourceHealthy
	}
	return status, nil
}
