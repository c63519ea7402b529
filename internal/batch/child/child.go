// Package child keeps the Jobs that another kind creates.
package child

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// Finalizer keeps a Job with a time to live until its owner has stored how it
// ended. Without it, a Job could end and vanish unseen, and be run again.
const Finalizer = "fairlead.dev/record-outcome"

// Jobs is the Jobs that objects of one kind control.
type Jobs[Owner kube.Object] struct {
	*kube.Store[*batchv1alpha1.Job]
	kind       schema.GroupVersionKind
	owners     *kube.Store[Owner]
	controlled func(metav1.Object) []*batchv1alpha1.Job
}

// Watch calls wake, which must not block, when an owner or one of its Jobs changes.
func Watch[Owner kube.Object](c *kube.Cluster, owners *kube.Store[Owner], wake func(owner kube.Key)) *Jobs[Owner] {
	j := &Jobs[Owner]{Store: kube.Watch[*batchv1alpha1.Job](c), kind: c.KindOf(kube.New[Owner]()), owners: owners}
	j.controlled = j.ByController()
	orphans := kube.NewController(c, owners.Name()+"-orphans", 1, j.releaseOrphan)
	j.OnChange(func(old, current *batchv1alpha1.Job) {
		for _, job := range []*batchv1alpha1.Job{old, current} {
			if job == nil {
				continue
			}
			if ref := kube.ControllerOf(job, j.kind.GroupKind()); ref != nil {
				wake(kube.Key{Namespace: job.Namespace, Name: ref.Name})
			}
		}
		if current != nil && slices.Contains(current.Finalizers, Finalizer) {
			orphans.Enqueue(kube.KeyOf(current))
		}
	})
	owners.OnChange(func(old, current Owner) {
		var none Owner
		if kube.Object(current) != kube.Object(none) {
			wake(kube.KeyOf(current))
			return
		}
		wake(kube.KeyOf(old))
		for _, job := range j.controlled(old) {
			orphans.Enqueue(kube.KeyOf(job))
		}
	})
	return j
}

func (j *Jobs[Owner]) releaseOrphan(ctx context.Context, key kube.Key) error {
	job, ok := j.Get(key)
	if !ok {
		return nil
	}
	if ref := metav1.GetControllerOfNoCopy(job); ref != nil {
		owner, exists := j.owners.Get(kube.Key{Namespace: key.Namespace, Name: ref.Name})
		if kube.OwnerKind(ref) != j.kind.GroupKind() || exists && owner.GetUID() == ref.UID {
			return nil
		}
	}
	return j.SetFinalizer(ctx, job, Finalizer, false)
}

// Of returns an owner's Jobs in order of name.
func (j *Jobs[Owner]) Of(owner Owner) []*batchv1alpha1.Job {
	jobs := j.controlled(owner)
	slices.SortFunc(jobs, func(a, b *batchv1alpha1.Job) int { return cmp.Compare(a.Name, b.Name) })
	return jobs
}

// Start creates job for owner. It is defaulted, checked and queued like a Job
// that a user creates. The Jobs in replaced are deleted first, but only for one
// that would be accepted.
func (j *Jobs[Owner]) Start(ctx context.Context, owner Owner, job *batchv1alpha1.Job, replaced ...*batchv1alpha1.Job) (*batchv1alpha1.Job, error) {
	job.Namespace, job.OwnerReferences = owner.GetNamespace(), []metav1.OwnerReference{*metav1.NewControllerRef(owner, j.kind)}
	if job.Spec.TTLSecondsAfterFinished != nil {
		job.Finalizers = append(slices.Clip(job.Finalizers), Finalizer)
	}
	if other, taken := j.Get(kube.KeyOf(job)); taken && !metav1.IsControlledBy(other, owner) {
		return nil, fmt.Errorf("a Job named %s exists, and does not belong to this %s", job.Name, j.kind.Kind)
	}
	if len(replaced) > 0 {
		if err := j.Rehearse(ctx, job); err != nil {
			return nil, err
		}
		if err := kube.Each(ctx, replaced, j.Delete); err != nil {
			return nil, err
		}
	}
	return j.Submit(ctx, job)
}

// Unsettled reports whether an error of Start only means that the cache has yet to show the Job.
func Unsettled(err error) bool { return apierrors.IsAlreadyExists(err) }

// Release lets go of those of jobs that have ended or are being deleted. Call
// it once the owner's stored status accounts for these versions of them.
func (j *Jobs[Owner]) Release(ctx context.Context, jobs []*batchv1alpha1.Job) error {
	return kube.Each(ctx, jobs, func(ctx context.Context, job *batchv1alpha1.Job) error {
		if job.DeletionTimestamp == nil && !job.Status.State.Phase.Final() {
			return nil
		}
		return j.SetFinalizer(ctx, job, Finalizer, false)
	})
}
