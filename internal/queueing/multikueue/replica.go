package multikueue

import (
	"context"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/pods"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// replica is a StatefulSet, or one replica of a LeaderWorkerSet. The parent travels with
// the first replica's Workload, and adopts the copies of the others, which follow it.
type replica struct {
	*pods.Unit
	manager *manager
	wl      *kueue.Workload
}

func (r *replica) resource() kube.Resource { return r.Resource }

func (r *replica) name() string {
	if r.Index > 0 {
		return ""
	}
	return r.Parent.GetName()
}

func (r *replica) origin() labels.Set {
	return labels.Set{originUIDAnnotation: string(r.Parent.GetUID()), originGenerationAnnotation: strconv.FormatInt(r.Parent.GetGeneration(), 10)}
}

func (r *replica) samples(offered *kueue.Workload) ([]*kube.Unstructured, error) {
	if r.Index > 0 {
		return nil, nil
	}
	remote := r.Parent.DeepCopy()
	workload.ProfileOf(r.Resource.GroupKind()).Strip(remote.Object)
	remote.SetAnnotations(labels.Merge(remote.GetAnnotations(), r.origin()))
	return []*kube.Unstructured{marked(remote, offered)}, nil
}

func (r *replica) supply(ctx context.Context, there *remoteClient, offered *kueue.Workload, made []*kube.Unstructured) error {
	if len(made) == 0 {
		return submitOnce(ctx, there, r, offered, made)
	} else if made[0].GetAnnotations()[originGenerationAnnotation] == r.origin()[originGenerationAnnotation] {
		return nil
	}
	remote := made[0].DeepCopy()
	remote.Object["spec"] = r.Parent.Object["spec"]
	remote.SetAnnotations(labels.Merge(remote.GetAnnotations(), r.origin()))
	_, err := there.Update(ctx, remote)
	return err
}

// mirror reports only readiness, on the Workload. The parent's status is its own controller's to write.
func (r *replica) mirror(ctx context.Context, offered *kueue.Workload, made []*kube.Unstructured) (done bool, err error) {
	if offered == nil || !r.manager.timed {
		return false, nil
	}
	// A worker that does not wait for pods says nothing of them, and then its parent has to.
	ready := state.True(offered, kueue.WorkloadPodsReady) != nil
	if state.Condition(offered, kueue.WorkloadPodsReady) == nil {
		ready = r.readyByParent(made)
	}
	stored, err := r.manager.workloads.Report(ctx, r.wl, func(wl *kueue.Workload) bool { return claim.ReportReady(wl, ready, time.Now()) })
	return stored != r.wl, err
}

func (r *replica) readyByParent(made []*kube.Unstructured) bool {
	if r.Index > 0 {
		return r.First != nil && state.True(r.First, kueue.WorkloadPodsReady) != nil
	} else if len(made) == 0 {
		return false
	}
	ready, _ := workload.Path("status.readyReplicas").Get(made[0].Object).(int64)
	wanted, _ := workload.Path("spec.replicas").Get(made[0].Object).(int64)
	if r.wl.Annotations[kueue.ComponentWorkloadIndexAnnotation] != "" {
		wanted = 1 // the others may be waiting for quota
	}
	return ready >= max(wanted, 1)
}

func (r *replica) stop(context.Context) error { return nil }
