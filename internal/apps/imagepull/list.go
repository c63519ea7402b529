package imagepull

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/fanout"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/kube"
)

var listKind = v1beta1.SchemeGroupVersion.WithKind("ImageListPullJob")

type lists struct {
	*fanout.Controller[*listJob]
	cluster  *kube.Cluster
	children *kube.Store[*job]
	owned    func(metav1.Object) []*job
}

func setupLists(cluster *kube.Cluster, children *kube.Store[*job]) {
	l := &lists{cluster: cluster, children: children, owned: children.ByController()}
	l.Controller = fanout.New[*listJob](cluster, l.reconcile)
	children.OnChange(func(old, current *job) {
		child := kube.Either(old, current)
		if owner := kube.ControllerOf(child, listKind.GroupKind()); owner != nil {
			l.EnqueueAfter(kube.Key{Namespace: child.Namespace, Name: owner.Name}, kube.ReportDelay)
		}
	})
}

func (l *lists) reconcile(ctx context.Context, key kube.Key) error {
	list, exists := l.Jobs.Get(key)
	if !exists || list.DeletionTimestamp != nil {
		return nil
	} else if list.Status.CompletionTime != nil {
		return l.Expire(ctx, list, list.Status.CompletionTime, list.Spec.CompletionPolicy.TTLSecondsAfterFinished)
	}
	// A child is the record of its image, and so stays as long as the list.
	template := defaulted(list.Spec.ImagePullJobTemplate)
	template.CompletionPolicy.TTLSecondsAfterFinished = nil
	current := map[string]*job{}
	var surplus []*job
	for _, child := range l.owned(list) {
		if l.children.Deleting(child) {
			continue
		} else if slices.Contains(list.Spec.Images, child.Spec.Image) && current[child.Spec.Image] == nil && (running(child) || answersFor(child, template)) {
			current[child.Spec.Image] = child
		} else {
			surplus = append(surplus, child)
		}
	}
	err := sets.Worst(sets.All(ctx, surplus, l.children.Delete), sets.All(ctx, list.Spec.Images, func(ctx context.Context, image string) error {
		return l.ensure(ctx, list, current[image], v1beta1.ImagePullJobSpec{Image: image, ImagePullJobTemplate: template})
	}))
	if sets.Failure(err) {
		l.cluster.Warn(list, "FailedCreate", err.Error())
	}
	updated := *list
	if updated.Status = summary(list, current); equality.Semantic.DeepEqual(updated.Status, list.Status) {
		return err
	}
	_, failure := l.Jobs.UpdateStatus(ctx, &updated)
	return cmp.Or(kube.UnlessGone(failure), err)
}

// answersFor reports whether a child that has ended did what template asks for, at whatever pace.
func answersFor(child *job, template v1beta1.ImagePullJobTemplate) bool {
	did := defaulted(child.Spec.ImagePullJobTemplate)
	did.Parallelism, did.CompletionPolicy.TTLSecondsAfterFinished = template.Parallelism, nil
	return equality.Semantic.DeepEqual(did, template)
}

func (l *lists) ensure(ctx context.Context, list *listJob, child *job, spec v1beta1.ImagePullJobSpec) (err error) {
	if child == nil {
		stem := strings.TrimRight(fmt.Sprintf("%.50s", list.Name), ".-")
		_, err = l.children.Create(ctx, &job{Spec: spec, ObjectMeta: metav1.ObjectMeta{
			Namespace: list.Namespace, Name: fmt.Sprintf("%s-%.6x", stem, sha256.Sum256([]byte(string(list.UID)+spec.Image))),
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(list, listKind)},
		}})
	} else if running(child) && !equality.Semantic.DeepEqual(child.Spec, spec) {
		updated := *child
		updated.Spec = spec
		_, err = l.children.Update(ctx, &updated)
	}
	return err
}

func summary(list *listJob, children map[string]*job) v1beta1.ImageListPullJobStatus {
	status := v1beta1.ImageListPullJobStatus{StartTime: fanout.Started(list.Status.StartTime), Desired: int32(len(list.Spec.Images))}
	ends := list.Spec.CompletionPolicy.Type != v1beta1.Never
	for _, image := range list.Spec.Images {
		child := cmp.Or(children[image], &job{})
		s := child.Status
		if s.CompletionTime != nil || !ends && s.StartTime != nil && s.Succeeded+s.Failed == s.Desired {
			if status.Completed++; s.Failed == 0 {
				status.Succeeded++
			}
		}
		if status.Active += min(s.Active, 1); s.Failed > 0 {
			status.FailedImageStatuses = append(status.FailedImageStatuses, v1beta1.FailedImageStatus{ImagePullJob: child.Name, Name: image, Message: s.Message})
		}
	}
	if ends && status.Completed == status.Desired {
		status.CompletionTime = fanout.Now()
	}
	return status
}
