package multikueue

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// offer tries the job out first, so that a worker that would refuse it never wins it.
func (w *worker) offer(ctx context.Context, wl *kueue.Workload, job *job) error {
	offered := w.copyOf(wl, job)
	remote, err := job.copyFor(offered)
	if err == nil {
		err = kube.ClientOf(w.Cluster, claim.ResourceOf(job.kind.Row)).Rehearse(ctx, remote)
	}
	if err != nil {
		return fmt.Errorf("it would not take the job: %w", err)
	}
	w.jobsOf(job.kind)
	if _, err = w.copies.Submit(ctx, offered); err != nil {
		return fmt.Errorf("it did not take the Workload: %w", err)
	}
	return nil
}

// start makes the job in the chosen worker, once. A copy that has an owner has had its job.
func (w *worker) start(ctx context.Context, wl, offered *kueue.Workload, job *job) error {
	if wl.Status.ClusterName != w.Name || wl.Annotations[holderAnnotation] != w.Name || !state.MayRun(wl) || !state.MayRun(offered) || len(offered.OwnerReferences) > 0 {
		return nil
	}
	if made, known := w.cachedJob(job.kind, kube.KeyOf(wl)); made != nil || !known {
		return nil
	}
	remote, err := job.copyFor(offered)
	if err == nil {
		_, err = w.jobsOf(job.kind).Submit(ctx, remote)
	}
	if err != nil {
		return fmt.Errorf("it did not take the job: %w", err)
	}
	return nil
}

func (w *worker) copyOf(wl *kueue.Workload, job *job) *kueue.Workload {
	offered := &kueue.Workload{Spec: *wl.Spec.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
		Namespace: wl.Namespace, Name: wl.Name,
		Labels: labels.Merge(wl.Labels, labels.Set{kueue.MultiKueueOriginLabel: w.manager.settings.Origin}),
		Annotations: labels.Merge(wl.Annotations, labels.Set{
			routeAnnotation: w.Name, roundAnnotation: roundOf(wl),
			jobKindAnnotation: job.kind.Row.GroupVersionKind().GroupKind().String(), jobNameAnnotation: job.GetName(),
		}),
	}}
	delete(offered.Labels, kueue.JobUIDLabel) // with it and no owner, the worker would take the copy for an orphan
	delete(offered.Annotations, holderAnnotation)
	for i := range offered.Spec.PodSets {
		// A worker may not run more of a job than was admitted here.
		if set, granted := &offered.Spec.PodSets[i], state.Assignment(wl, offered.Spec.PodSets[i].Name); set.MinCount != nil && granted != nil && granted.Count != nil {
			if set.Count = max(*granted.Count, *set.MinCount); set.Count == *set.MinCount {
				set.MinCount = nil
			}
		}
	}
	return offered
}

// copyFor returns the job that adopts a worker's Workload.
func (j *job) copyFor(offered *kueue.Workload) (*kube.Unstructured, error) {
	remote, err := j.kind.Original(j.Unstructured, offered)
	if err != nil {
		return nil, err
	}
	marks := labels.Merge(remote.GetLabels(), labels.Set{kueue.MultiKueueOriginLabel: offered.Labels[kueue.MultiKueueOriginLabel]})
	notes := labels.Merge(remote.GetAnnotations(), labels.Set{routeAnnotation: offered.Annotations[routeAnnotation]})
	delete(marks, kueue.PrebuiltWorkloadNameKey)
	delete(notes, kueue.PrebuiltWorkloadNameKey)
	if len(content.IsLabelValue(offered.Name)) == 0 {
		marks[kueue.PrebuiltWorkloadNameKey] = offered.Name
	} else {
		notes[kueue.PrebuiltWorkloadNameKey] = offered.Name
	}
	remote.SetLabels(marks)
	remote.SetAnnotations(notes)
	return remote, nil
}
