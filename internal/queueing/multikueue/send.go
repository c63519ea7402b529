package multikueue

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/pods"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// offer tries the job out first, so that a worker that would refuse it never wins it.
func (w *worker) offer(ctx context.Context, wl *kueue.Workload, job job) error {
	offered := w.copyOf(wl, job)
	samples, err := job.samples(offered)
	if err == nil {
		err = kube.Each(ctx, samples, kube.ClientOf(w.Cluster, job.resource()).Rehearse)
	}
	if err != nil {
		return fmt.Errorf("it would not take the job: %w", err)
	}
	w.jobsOf(job.resource())
	if _, err = w.copies.Submit(ctx, offered); err != nil {
		return fmt.Errorf("it did not take the Workload: %w", err)
	}
	return nil
}

// start makes the job in the chosen worker, and keeps it up to date.
func (w *worker) start(ctx context.Context, wl, offered *kueue.Workload, job job) error {
	if wl.Status.ClusterName != w.Name || wl.Annotations[holderAnnotation] != w.Name || !state.MayRun(wl) || !state.MayRun(offered) {
		return nil
	}
	made, known := w.made(job.resource(), kube.KeyOf(wl))
	if !known {
		return nil
	} else if err := job.supply(ctx, w.jobsOf(job.resource()).Client, offered, made); err != nil {
		return fmt.Errorf("it did not take the job: %w", err)
	}
	return nil
}

// submitOnce makes a job that is one object. A copy that has an owner has had its job.
func submitOnce(ctx context.Context, there *remoteClient, job job, offered *kueue.Workload, made []*kube.Unstructured) error {
	if len(made) > 0 || len(offered.OwnerReferences) > 0 {
		return nil
	}
	whole, err := job.samples(offered)
	if err == nil && len(whole) > 0 {
		_, err = there.Submit(ctx, whole[0])
	}
	return err
}

func (w *worker) copyOf(wl *kueue.Workload, job job) *kueue.Workload {
	offered := &kueue.Workload{Spec: *wl.Spec.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
		Namespace: wl.Namespace, Name: wl.Name,
		Labels: labels.Merge(wl.Labels, labels.Set{kueue.MultiKueueOriginLabel: w.manager.settings.Origin}),
		Annotations: labels.Merge(wl.Annotations, labels.Set{
			routeAnnotation: w.Name, roundAnnotation: roundOf(wl),
			jobKindAnnotation: job.resource().GroupKind().String(), jobNameAnnotation: job.name(),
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
	if job.resource() == pods.Resource { // those that have succeeded do not run again
		for i := range offered.Spec.PodSets {
			offered.Spec.PodSets[i].Count -= state.Reclaimable(wl, offered.Spec.PodSets[i].Name)
		}
		offered.Spec.PodSets = slices.DeleteFunc(offered.Spec.PodSets, func(set kueue.PodSet) bool { return set.Count <= 0 })
	}
	return offered
}

// marked makes remote a job that adopts a worker's Workload.
func marked(remote *kube.Unstructured, offered *kueue.Workload) *kube.Unstructured {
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
	return remote
}
