package cronjob

import (
	"context"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

// Finalizer keeps a job with a time to live until its slot is in the stored
// status. Without it, a job could end and vanish during a crash, and be run again.
const Finalizer = "fairlead.dev/record-slot"

var ownerKind = v1beta1.SchemeGroupVersion.WithKind("AdvancedCronJob")

// child is a job of any of the kinds.
type child struct {
	metav1.Object
	kind                      schema.GroupVersionKind
	ended, succeeded, leaving bool
	remove, release           func(context.Context) error
}

// maker is one kind of job.
type maker interface {
	kindName() string
	makes(*v1beta1.CronJobTemplate) bool
	// named returns the jobs whose controller is, or was, an AdvancedCronJob of this name.
	named(kube.Key) []child
	// start deletes the jobs in replaced first, but only for one that would be accepted.
	start(ctx context.Context, owner *cronJob, slot time.Time, replaced []child) error
}

type kind[T kube.Object] struct {
	// has reports whether a template is of this kind, and build then makes its job.
	has     func(*v1beta1.CronJobTemplate) bool
	build   func(*v1beta1.CronJobTemplate) T
	expires func(T) bool
	outcome func(T) (ended, succeeded bool)

	gvk     schema.GroupVersionKind
	store   *kube.Store[T]
	byOwner func(string) []T
}

func makeJob(t *v1beta1.CronJobTemplate) *batchv1.Job {
	return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Labels: t.JobTemplate.Labels, Annotations: t.JobTemplate.Annotations}, Spec: t.JobTemplate.Spec}
}

func metaOf(t v1beta1.TemplateMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{Labels: t.Labels, Annotations: t.Annotations}
}

func makers(c *kube.Cluster, wake func(kube.Key)) []maker {
	return []maker{
		watch(c, wake, &kind[*batchv1.Job]{
			has: func(t *v1beta1.CronJobTemplate) bool { return t.JobTemplate != nil }, build: makeJob,
			expires: func(j *batchv1.Job) bool { return j.Spec.TTLSecondsAfterFinished != nil },
			outcome: func(j *batchv1.Job) (bool, bool) {
				is := func(kind batchv1.JobConditionType) bool {
					return slices.ContainsFunc(j.Status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == kind && c.Status == corev1.ConditionTrue })
				}
				return is(batchv1.JobComplete) || is(batchv1.JobFailed), is(batchv1.JobComplete)
			},
		}),
		watch(c, wake, &kind[*v1beta1.BroadcastJob]{
			has: func(t *v1beta1.CronJobTemplate) bool { return t.BroadcastJobTemplate != nil },
			build: func(t *v1beta1.CronJobTemplate) *v1beta1.BroadcastJob {
				return &v1beta1.BroadcastJob{ObjectMeta: metaOf(t.BroadcastJobTemplate.Metadata), Spec: t.BroadcastJobTemplate.Spec}
			},
			expires: func(j *v1beta1.BroadcastJob) bool { return j.Spec.CompletionPolicy.TTLSecondsAfterFinished != nil },
			outcome: func(j *v1beta1.BroadcastJob) (bool, bool) {
				return j.Status.CompletionTime != nil, j.Status.Phase == v1beta1.PhaseCompleted
			},
		}),
		watch(c, wake, &kind[*v1beta1.ImageListPullJob]{
			has: func(t *v1beta1.CronJobTemplate) bool { return t.ImageListPullJobTemplate != nil },
			build: func(t *v1beta1.CronJobTemplate) *v1beta1.ImageListPullJob {
				return &v1beta1.ImageListPullJob{ObjectMeta: metaOf(t.ImageListPullJobTemplate.Metadata), Spec: t.ImageListPullJobTemplate.Spec}
			},
			expires: func(j *v1beta1.ImageListPullJob) bool { return j.Spec.CompletionPolicy.TTLSecondsAfterFinished != nil },
			outcome: func(j *v1beta1.ImageListPullJob) (bool, bool) {
				return j.Status.CompletionTime != nil, j.Status.Succeeded == j.Status.Desired
			},
		}),
	}
}

func ownerOf(job metav1.Object) (kube.Key, bool) {
	if ref := kube.ControllerOf(job, ownerKind.GroupKind()); ref != nil {
		return kube.Key{Namespace: job.GetNamespace(), Name: ref.Name}, true
	}
	return kube.Key{}, false
}

func watch[T kube.Object](c *kube.Cluster, wake func(kube.Key), k *kind[T]) maker {
	k.gvk, k.store = c.KindOf(kube.New[T]()), kube.Watch[T](c)
	k.byOwner = k.store.Index("advanced-cron-job", func(job T) []string {
		if key, owned := ownerOf(job); owned {
			return []string{key.String()}
		}
		return nil
	})
	orphans := kube.NewController(c, "advancedcronjobs-orphaned-"+k.store.Name(), 1, func(ctx context.Context, key kube.Key) error {
		if job, exists := k.store.Get(key); exists {
			if _, owned := ownerOf(job); !owned {
				return k.store.SetFinalizer(ctx, job, Finalizer, false)
			}
		}
		return nil
	})
	k.store.OnChange(func(old, current T) {
		var none T
		for _, job := range [...]T{old, current} {
			if kube.Object(job) == kube.Object(none) {
				continue
			} else if key, owned := ownerOf(job); owned {
				wake(key)
			} else if slices.Contains(job.GetFinalizers(), Finalizer) {
				orphans.Enqueue(kube.KeyOf(job))
			}
		}
	})
	return k
}

func (k *kind[T]) kindName() string { return k.gvk.Kind }

func (k *kind[T]) makes(t *v1beta1.CronJobTemplate) bool { return k.has(t) }

func (k *kind[T]) named(owner kube.Key) (children []child) {
	for _, job := range k.byOwner(owner.String()) {
		ended, succeeded := k.outcome(job)
		children = append(children, child{
			Object: job, kind: k.gvk, ended: ended, succeeded: succeeded, leaving: k.store.Deleting(job),
			remove:  func(ctx context.Context) error { return k.store.Delete(ctx, job) },
			release: func(ctx context.Context) error { return k.store.SetFinalizer(ctx, job, Finalizer, false) },
		})
	}
	return children
}

func jobName(owner string, slot time.Time) string { return fmt.Sprint(owner, "-", slot.Unix()) }

func remove(ctx context.Context, c child) error { return c.remove(ctx) }

func (k *kind[T]) start(ctx context.Context, owner *cronJob, slot time.Time, replaced []child) error {
	job := k.build(&owner.Spec.Template)
	job.SetNamespace(owner.Namespace)
	job.SetName(jobName(owner.Name, slot))
	job.SetAnnotations(labels.Merge(job.GetAnnotations(), labels.Set{v1beta1.ScheduledAtAnnotation: slot.UTC().Format(time.RFC3339)}))
	job.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, ownerKind)})
	if k.expires(job) {
		job.SetFinalizers([]string{Finalizer})
	}
	if len(replaced) > 0 {
		if err := k.store.Rehearse(ctx, job); err != nil {
			return err
		}
		if err := kube.Each(ctx, replaced, remove); err != nil {
			return err
		}
	}
	_, err := k.store.Submit(ctx, job)
	return err
}
