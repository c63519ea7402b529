package jobs

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/topology"
)

// admitter checks queued jobs and keeps them from starting themselves.
type admitter struct {
	rules      *claim.Rules
	rows       map[schema.GroupKind]*workload.Row
	reads      map[schema.GroupVersionKind]*kube.Client[*kube.Unstructured]
	delegation delegation
}

func newAdmitter(c *kube.Cluster, rules *claim.Rules) admitter {
	a := admitter{rules, map[schema.GroupKind]*workload.Row{}, map[schema.GroupVersionKind]*kube.Client[*kube.Unstructured]{}, delegation{}}
	for i := range rules.Rows {
		row := &rules.Rows[i]
		a.rows[row.GroupVersionKind().GroupKind()] = row
		for _, kind := range row.Reads {
			a.reads[kind] = kube.ClientOf(c, kube.ResourceOf(kind))
		}
	}
	return a
}

// Hooks returns one hook for all rows. It is registered for kinds that have no CRD
// yet too, so no job is ever stored unseen.
func Hooks(c *kube.Cluster, rules *claim.Rules) []webhook.Hook {
	a := newAdmitter(c, rules)
	a.delegation = newDelegation(c, rules)
	var resources []kube.Resource
	for i := range rules.Rows {
		resources = append(resources, claim.ResourceOf(&rules.Rows[i]))
	}
	if len(resources) == 0 {
		return nil
	}
	return []webhook.Hook{rules.Select(webhook.ForResources("queued-jobs", resources, a.admit, webhook.Create, webhook.Update))}
}

func (a admitter) read(ctx context.Context, obj *kube.Unstructured) (*view, error) {
	v, err := read(a.rows[obj.GroupVersionKind().GroupKind()], obj, func(kind schema.GroupVersionKind, namespace, name string) workload.Object {
		// What cannot be read now is checked by the controller, before the job gets a Workload.
		if other, err := a.reads[kind].Fetch(ctx, namespace, name); err == nil {
			return other.Object
		}
		return nil
	})
	return &v, err
}

func (a admitter) admit(ctx context.Context, request webhook.Request[*kube.Unstructured]) (problems field.ErrorList, err error) {
	obj, created := request.Object, request.Old == nil
	row := a.rows[obj.GroupVersionKind().GroupKind()]
	if obj.GetDeletionTimestamp() != nil || row.Ignored.Holds(obj.Object) {
		return nil, nil
	}
	managed, err := a.rules.Intake(ctx, obj, created)
	if err != nil {
		return nil, err
	}
	var old *view
	if !created {
		if owner, err := a.rules.Ancestor(ctx, obj); owner != nil || err != nil {
			return nil, err
		}
		if old, err = a.read(ctx, request.Old); err != nil {
			return nil, err
		}
	}
	// Only the manager, whose writes skip this, resumes a queued job.
	if managed && (created || old.suspended()) {
		row.SetSuspended(obj.Object, true)
	}
	if !created {
		waiting := row.Suspended(obj.Object) || row.Suspend == "" && !old.active() && !row.PodsReady.Holds(old.tree)
		if problems, err = a.rules.CheckChange(ctx, request.Old, obj, waiting); err != nil {
			return nil, err
		}
	}
	if !managed {
		return problems, nil
	}
	if created {
		if err := a.delegation.hand(ctx, row, obj); err != nil {
			return nil, err
		}
	}
	v, err := a.read(ctx, obj)
	if err != nil {
		return nil, err
	}
	problems = slices.Concat(problems, claim.Check(obj, row.Elastic), row.Check(v.tree, claim.Elastic(obj)))
	if bad, ok := errors.AsType[*field.Error](v.unreadable); ok {
		return append(problems, bad), nil
	} else if v.unreadable != nil {
		return problems, nil
	}
	// A running job's counts may be those of a partial admission.
	if created || !v.marked() {
		problems = append(problems, topology.CheckJob(v.sets, v.podSets(), claim.Elastic(obj))...)
	}
	gated := make([]workload.Directives, len(v.sets))
	for i := range v.sets {
		gated[i] = v.directives(i).Overlay(workload.Directives{SchedulingGates: []corev1.PodSchedulingGate{elasticGate}})
	}
	if claim.Elastic(obj) {
		row.Steer(obj.Object, v.sets, gated)
	}
	return append(problems, v.checkPartialAdmission(old)...), nil
}
