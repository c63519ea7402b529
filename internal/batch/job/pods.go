package job

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/gang"
	"fairlead.dev/fairlead/internal/batch/job/lifecycle"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
	"fairlead.dev/fairlead/internal/kube"
)

// writePods deletes and creates what a plan lists. Tasks fail independently.
func (c *controller) writePods(ctx context.Context, r *record, job *batchv1alpha1.Job, plan lifecycle.Plan) error {
	deleting := kube.Each(ctx, plan.Delete, c.pods.Delete)
	group := c.groupOf(job)
	if group == nil || len(plan.Create) == 0 {
		return deleting
	}
	granted, err := c.grants.For(ctx, job)
	if err != nil || granted.Withheld != "" {
		return cmp.Or(deleting, err)
	}
	type batch struct {
		task    *batchv1alpha1.TaskSpec
		indexes []int
		err     error
	}
	batches, named := make([]*batch, len(job.Spec.Tasks)), map[string]*batch{}
	for i := range job.Spec.Tasks {
		batches[i] = &batch{task: &job.Spec.Tasks[i]}
		named[job.Spec.Tasks[i].Name] = batches[i]
	}
	for _, slot := range plan.Create {
		named[slot.Task].indexes = append(named[slot.Task].indexes, slot.Index)
	}
	_ = kube.Each(ctx, batches, func(ctx context.Context, b *batch) error {
		if granted.Steer != nil && len(b.indexes) > 0 {
			b.task = new(*b.task)
			if b.err = granted.Steer(b.task.Name, &b.task.Template); b.err != nil {
				return nil
			}
		}
		create := func(ctx context.Context, index int) error {
			pod := newPod(job, b.task, index, group.Name)
			r.plugins.Decorate(pod, b.task.Name, index)
			if _, err := c.pods.Create(ctx, pod); err != nil {
				return podError{err, pod.Name}
			}
			return nil
		}
		// The first pod goes alone, so a task that is refused, or stuck in a
		// webhook, costs one write and takes one of the writer's slots.
		first := min(len(b.indexes), 1)
		if b.err = kube.Each(ctx, b.indexes[:first], create); b.err == nil {
			b.err = kube.Each(ctx, b.indexes[first:], create)
		}
		return nil
	})
	for _, b := range batches {
		if b.err != nil {
			return b.err
		}
	}
	return deleting
}

// vacant returns the slots whose names are free, and an error if a stranger holds one.
func (c *controller) vacant(job *batchv1alpha1.Job, slots []lifecycle.Slot) (free []lifecycle.Slot, err error) {
	for _, slot := range slots {
		if pod, taken := c.pods.Get(kube.Key{Namespace: job.Namespace, Name: plugins.PodName(job.Name, slot.Task, slot.Index)}); !taken {
			free = append(free, slot)
		} else if err == nil {
			err = plugins.Usable(job, "Pod", pod)
		}
	}
	return free, err
}

// podError reads the same for every pod of a task, so that retries tell nothing new.
type podError struct {
	cause error
	pod   string
}

func (e podError) Error() string {
	return strings.ReplaceAll(e.cause.Error(), e.pod, strings.TrimRight(e.pod, "0123456789")+"*")
}

func (e podError) Unwrap() error { return e.cause }

func newPod(job *batchv1alpha1.Job, task *batchv1alpha1.TaskSpec, index int, group string) *corev1.Pod {
	template := task.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: plugins.Owned(job, plugins.PodName(job.Name, task.Name, index)), Spec: template.Spec}
	pod.Labels, pod.Annotations, pod.Finalizers = template.Labels, template.Annotations, template.Finalizers
	pod.Spec.SchedulerName = cmp.Or(pod.Spec.SchedulerName, job.Spec.SchedulerName)
	pod.Spec.PriorityClassName = cmp.Or(pod.Spec.PriorityClassName, job.Spec.PriorityClassName)

	meta := &pod.ObjectMeta
	for key, value := range map[string]string{
		batchv1alpha1.JobNameKey:   job.Name,
		batchv1alpha1.TaskSpecKey:  task.Name,
		batchv1alpha1.TaskIndexKey: strconv.Itoa(index),
		batchv1alpha1.QueueNameKey: job.Spec.Queue,
	} {
		metav1.SetMetaDataLabel(meta, key, value)
		metav1.SetMetaDataAnnotation(meta, key, value)
	}
	pod.Labels[batchv1alpha1.JobNamespaceLabel] = job.Namespace
	if policy := task.PartitionPolicy; policy != nil {
		pod.Labels[batchv1alpha1.PartitionIDLabel] = strconv.Itoa(index / int(policy.PartitionSize))
	}
	pod.Annotations[schedulingv1beta1.GroupNameAnnotation] = group
	pod.Annotations[batchv1alpha1.JobVersionAnnotation] = strconv.Itoa(int(job.Status.Version))
	pod.Annotations[batchv1alpha1.JobRetryCountAnnotation] = strconv.Itoa(int(job.Status.RetryCount))
	pod.Annotations[batchv1alpha1.TemplateUIDAnnotation] = job.Name + "-" + task.Name
	if task.TopologyPolicy != "" {
		pod.Annotations[schedulingv1beta1.NumaTopologyPolicyAnnotation] = string(task.TopologyPolicy)
	}
	gang.Inherit(meta, job)
	for _, volume := range job.Spec.Volumes {
		mount := corev1.VolumeMount{Name: claimVolume(&pod.Spec, volume.VolumeClaimName), MountPath: volume.MountPath}
		for i := range pod.Spec.Containers {
			pod.Spec.Containers[i].VolumeMounts = append(pod.Spec.Containers[i].VolumeMounts, mount)
		}
	}
	return pod
}

// claimVolume names the pod's volume for a claim, and adds it if need be. A
// kubelet never finishes mounting a pod that lists one claim twice.
func claimVolume(spec *corev1.PodSpec, claim string) string {
	for _, volume := range spec.Volumes {
		if source := volume.PersistentVolumeClaim; source != nil && source.ClaimName == claim {
			return volume.Name
		}
	}
	for n := 0; ; n++ {
		name := "job-volume-" + strconv.Itoa(n)
		if !slices.ContainsFunc(spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == name }) {
			source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}
			spec.Volumes = append(spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})
			return name
		}
	}
}
