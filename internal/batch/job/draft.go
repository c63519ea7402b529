package job

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/grant"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
)

// NewGroup returns the PodGroup of a Job, not yet stored.
func NewGroup(job *batchv1alpha1.Job, spec schedulingv1beta1.PodGroupSpec) *schedulingv1beta1.PodGroup {
	group := &schedulingv1beta1.PodGroup{ObjectMeta: plugins.Owned(job, groupName(job)), Spec: spec}
	group.Labels, group.Annotations = job.Labels, maps.Clone(job.Annotations)
	delete(group.Annotations, corev1.LastAppliedConfigAnnotation)
	group.Status.Phase = schedulingv1beta1.PodGroupPending
	return group
}

// FirstPods returns the pods that a defaulted Job creates as soon as its group
// is admitted, without what plugins add, which takes no room.
func FirstPods(job *batchv1alpha1.Job, group string, granted grant.Grant) (pods []*corev1.Pod) {
	for _, task := range job.Spec.Tasks {
		if task.DependsOn != nil && len(task.DependsOn.Name) > 0 || granted.Steer != nil && granted.Steer(task.Name, &task.Template) != nil {
			continue
		}
		for index := range int(task.Replicas) {
			pods = append(pods, newPod(job, &task, index, group))
		}
	}
	return pods
}
