package jobs

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/batch/grant"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// grants answers from the caches alone, so it says the same after a restart.
type grants struct{ kind }

// Grants returns what Volcano's controllers ask about ClusterQueues. The rules must have Volcano's row.
func Grants(rules *claim.Rules) grant.Source {
	i := slices.IndexFunc(rules.Rows, func(row workload.Row) bool { return row.Name() == workload.VolcanoJob })
	return grants{newKind(rules, &rules.Rows[i])}
}

func (g grants) For(ctx context.Context, job *batchv1alpha1.Job) (grant.Grant, error) {
	if managed, err := g.rules.Manages(ctx, job); !managed {
		return grant.Grant{}, err
	}
	held := grant.Grant{Withheld: "It waits to be admitted through the LocalQueue " + claim.Queue(job)}
	wl, _, _ := choose(slices.DeleteFunc(g.workloadsAt(kube.KeyOf(job)), func(wl *kueue.Workload) bool { return !metav1.IsControlledBy(wl, job) }))
	switch {
	case wl == nil:
		return held, nil
	case state.Finished(wl):
		return grant.Grant{Withheld: "Its Workload has finished: " + state.True(wl, kueue.WorkloadFinished).Message}, nil
	case state.Evicted(wl) && state.Reserved(wl):
		return grant.Grant{Withheld: state.True(wl, kueue.WorkloadEvicted).Message}, nil
	case !state.MayRun(wl) || g.workloads.Deleting(wl):
		return held, nil
	}
	v, err := read(g.row, job, nil)
	if err != nil || !v.wants(wl) || !v.covered(wl) || g.row.Paused.Holds(v.tree) {
		return held, err
	}
	// A flavor that is edited later stops no pod that already runs.
	if _, err := g.steering(&v, wl); err != nil && !v.active() {
		return grant.Grant{Withheld: err.Error()}, nil
	}
	return grant.Grant{Workload: wl.UID, Steer: func(task string, template *corev1.PodTemplateSpec) error {
		directives, err := g.workloads.Start(wl, task, workload.DirectivesOf(template))
		directives.Store(template)
		return err
	}}, nil
}

func (g grants) Admitted(namespace string, owner *metav1.OwnerReference) (runTime time.Duration, admitted bool) {
	for _, wl := range g.byOwner(ownerName(kube.OwnerKind(owner), kube.Key{Namespace: namespace, Name: owner.Name})) {
		if metav1.GetControllerOfNoCopy(wl).UID == owner.UID && state.Admitted(wl) && !state.Finished(wl) {
			if limit := wl.Spec.MaximumExecutionTimeSeconds; limit != nil {
				runTime = time.Duration(max(1, *limit-ptr.Deref(wl.Status.AccumulatedPastExecutionTimeSeconds, 0))) * time.Second
			}
			return runTime, true
		}
	}
	return 0, false
}

func (g grants) OnChange(listen func(namespace string, owner *metav1.OwnerReference)) {
	g.workloads.OnChange(func(old, current *kueue.Workload) {
		wl := kube.Either(old, current)
		if owner := metav1.GetControllerOfNoCopy(wl); owner != nil {
			listen(wl.Namespace, owner)
		}
	})
}

func (g grants) OnNamespace(listen func(namespace string)) { g.rules.OnCover(listen) }
