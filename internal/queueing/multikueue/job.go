package multikueue

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/jobs"
	"fairlead.dev/fairlead/internal/queueing/pods"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// job is what a Workload stands for. offered is the Workload's copy in a worker, and made what is there of the job.
type job interface {
	resource() kube.Resource
	// name is that of the one object that is made in a worker, and "" if there are several or none.
	name() string
	// samples returns objects that a worker must accept for it to run the job.
	samples(offered *kueue.Workload) ([]*kube.Unstructured, error)
	// supply makes or changes in the worker what the job needs there.
	supply(ctx context.Context, there *remoteClient, offered *kueue.Workload, made []*kube.Unstructured) error
	// mirror copies the status here. offered may be nil. done says that the copy's state is not to be acted on now.
	mirror(ctx context.Context, offered *kueue.Workload, made []*kube.Unstructured) (done bool, err error)
	// stop shows here that nothing of the job runs any more.
	stop(ctx context.Context) error
}

// refusal says why a Workload can never run in a worker.
type refusal string

func (r refusal) Error() string { return string(r) }

// jobOf returns nil while the job is not in the cache.
func (m *manager) jobOf(wl *kueue.Workload) (job, error) {
	switch unit := m.gated.Unit(wl); {
	case unit == nil:
	case unit.Parent != nil:
		return &replica{unit, m, wl}, nil
	case unit.Resource == pods.Resource && len(unit.Pods) > 0:
		return &podJob{unit, m.gated, wl}, nil
	default:
		return nil, nil
	}
	owner := metav1.GetControllerOfNoCopy(wl)
	switch {
	case owner == nil && len(wl.OwnerReferences) == 0:
		return nil, nil // it is prebuilt, and its job is yet to come
	case owner == nil:
		owner = &wl.OwnerReferences[0]
	}
	kind := m.kinds[kube.OwnerKind(owner)]
	if kind == nil {
		return nil, refusal(fmt.Sprintf("MultiKueue cannot run a %s", kube.OwnerKind(owner)))
	}
	obj, err := kind.Get(kube.Key{Namespace: wl.Namespace, Name: owner.Name}, owner.UID)
	switch {
	case obj == nil || err != nil:
		return nil, err
	case kind.ManagedBy.Get(obj.Object) != kueue.MultiKueueControllerName:
		return nil, refusal(fmt.Sprintf("The job's %s must be %s, or it would also run here; create the job again, now that its queue exists", kind.ManagedBy, kueue.MultiKueueControllerName))
	case claim.Elastic(obj):
		return nil, refusal(fmt.Sprintf("MultiKueue cannot run a job that has the annotation %s", kueue.ElasticJobAnnotation))
	}
	return &managedJob{obj, kind}, nil
}

// ranToItsEnd reports whether a copy, which may be nil, has finished because its job has.
func ranToItsEnd(offered *kueue.Workload) bool {
	if offered == nil {
		return false
	}
	end := state.True(offered, kueue.WorkloadFinished)
	return end != nil && (end.Reason == kueue.ReasonSucceeded || end.Reason == kueue.ReasonFailed)
}

// managedJob is a job whose managedBy keeps its controller here from running it.
type managedJob struct {
	*kube.Unstructured
	kind *jobs.Delegable
}

func (j *managedJob) resource() kube.Resource { return claim.ResourceOf(j.kind.Row) }

func (j *managedJob) name() string { return j.GetName() }

func (j *managedJob) samples(offered *kueue.Workload) ([]*kube.Unstructured, error) {
	remote, err := j.kind.Original(j.Unstructured, offered)
	if err != nil {
		return nil, err
	}
	return []*kube.Unstructured{marked(remote, offered)}, nil
}

func (j *managedJob) supply(ctx context.Context, there *remoteClient, offered *kueue.Workload, made []*kube.Unstructured) error {
	return submitOnce(ctx, there, j, offered, made)
}
