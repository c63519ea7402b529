package multikueue

import (
	"context"
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
)

func statusOf(obj *kube.Unstructured) workload.Object {
	status := workload.Object{}
	own, _ := obj.Object["status"].(workload.Object)
	maps.Copy(status, own)
	return status
}

func (j *managedJob) isBatchJob() bool { return j.kind.Row.Name() == workload.BatchJob }

func (j *managedJob) setStatus(ctx context.Context, status workload.Object) error {
	// The first end stands: the API server lets a batch Job have no other.
	if j.kind.Row.Finished(j.Object) != nil || workload.SameStatus(j.Object["status"], status) {
		return nil
	}
	return j.kind.SetStatus(ctx, j.Unstructured, status)
}

func (j *managedJob) mirror(ctx context.Context, offered *kueue.Workload, made []*kube.Unstructured) (done bool, err error) {
	if len(made) == 0 {
		return false, nil
	}
	finished := j.kind.Row.Finished(made[0].Object) != nil
	// If the copy has ended first, the job's last status is on its way.
	return finished || ranToItsEnd(offered), j.takeStatus(ctx, made[0], finished)
}

func (j *managedJob) stop(ctx context.Context) error { return j.setStatus(ctx, j.stopped()) }

// takeStatus gives the job the status that it has in its worker. While it is
// suspended here its templates are still to change, which a start would prevent.
func (j *managedJob) takeStatus(ctx context.Context, remote *kube.Unstructured, finished bool) error {
	if j.kind.Row.Suspended(j.Object) && !finished {
		return nil
	}
	status := statusOf(remote)
	if j.isBatchJob() {
		continueBatchStatus(status, statusOf(j.Unstructured), finished)
	}
	return j.setStatus(ctx, status)
}

// continueBatchStatus keeps to the API server's rules when a Job starts over in
// a worker: counts never fall, the start never moves, and no verdict is taken back.
func continueBatchStatus(status, before workload.Object, finished bool) {
	for _, counter := range []string{"succeeded", "failed"} {
		had, _ := before[counter].(int64)
		if has, _ := status[counter].(int64); had > has {
			status[counter] = had
		}
	}
	if started, _ := before["startTime"].(string); started != "" {
		if ended, _ := status["completionTime"].(string); ended != "" {
			status["completionTime"] = max(ended, started)
		}
		status["startTime"] = started
	}
	if conditions, _ := status["conditions"].([]any); !finished {
		status["conditions"] = slices.DeleteFunc(slices.Clone(conditions), func(c any) bool {
			kind := workload.Path("type").Get(c)
			return kind == string(batchv1.JobFailureTarget) || kind == string(batchv1.JobSuccessCriteriaMet)
		})
	}
	delete(status, "uncountedTerminatedPods") // they are pods of the worker, and it counts them in a moment
}

// stopped returns the status of the job once its pods are gone.
func (j *managedJob) stopped() workload.Object {
	status := statusOf(j.Unstructured)
	for key, value := range status {
		if j.isBatchJob() && key != "active" && key != "ready" && key != "terminating" {
			continue
		}
		// Schemas require some lists and objects.
		switch value.(type) {
		case []any:
			status[key] = []any{}
		case workload.Object:
			status[key] = workload.Object{}
		default:
			delete(status, key)
		}
	}
	return status
}
