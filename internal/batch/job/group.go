package job

import (
	"context"
	"encoding/json"
	"maps"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/job/lifecycle"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

func groupName(job *batchv1alpha1.Job) string { return job.Name + "-" + string(job.UID) }

// groupOf returns the Job's PodGroup, or nil. Old releases of Volcano named it after the Job alone.
func (c *controller) groupOf(job *batchv1alpha1.Job) *schedulingv1beta1.PodGroup {
	for _, name := range []string{groupName(job), job.Name} {
		if group, ok := c.groups.Get(kube.Key{Namespace: job.Namespace, Name: name}); ok && metav1.IsControlledBy(group, job) {
			return group
		}
	}
	return nil
}

func (c *controller) priorityOf(class string) int32 {
	if priority, err := c.priorities.Get(class); err == nil {
		return priority.Value
	}
	return 0
}

func (c *controller) ensureGroup(ctx context.Context, job *batchv1alpha1.Job, group *schedulingv1beta1.PodGroup, excused map[string]int32) error {
	spec := lifecycle.GroupSpec(&job.Spec, excused, c.priorityOf)
	if group == nil {
		return c.createGroup(ctx, job, spec)
	}
	wanted := group.Spec
	wanted.MinMember, wanted.MinTaskMember, wanted.MinResources = spec.MinMember, spec.MinTaskMember, spec.MinResources
	wanted.PriorityClassName, wanted.SubGroupPolicy = spec.PriorityClassName, spec.SubGroupPolicy
	if key := scheduler.ExpectedRuntimeAnnotation; group.Annotations[key] != job.Annotations[key] {
		// A waiting Job may be given a run time, so that it can be backfilled.
		annotations := map[string]string{}
		maps.Copy(annotations, group.Annotations)
		if annotations[key] = job.Annotations[key]; annotations[key] == "" {
			delete(annotations, key)
		}
		if err := patch(ctx, c.groups, group, map[string]map[string]string{"/metadata/annotations": annotations}); err != nil {
			return err
		}
	}
	if equality.Semantic.DeepEqual(group.Spec, wanted) {
		return nil
	}
	// A patch cannot conflict with the scheduler, whose status shares the resource version.
	return patch(ctx, c.groups, group, map[string]schedulingv1beta1.PodGroupSpec{"/spec": wanted})
}

func (c *controller) createGroup(ctx context.Context, job *batchv1alpha1.Job, spec schedulingv1beta1.PodGroupSpec) error {
	group := NewGroup(job, spec)
	if namesake, taken := c.groups.Get(kube.KeyOf(group)); taken {
		return plugins.Usable(job, "PodGroup", namesake)
	}
	// The scheduler can put in order only the groups that it has heard of.
	_, err := c.groups.Create(kube.InLane(ctx, kube.Urgent), group)
	return err
}

// patch sets fields of obj, given by JSON pointer, and never of a successor of the same name.
func patch[T kube.Object, V any](ctx context.Context, store *kube.Store[T], obj T, fields map[string]V) error {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	operations := []operation{{"test", "/metadata/uid", obj.GetUID()}}
	for path, value := range fields {
		operations = append(operations, operation{"add", path, value})
	}
	body, err := json.Marshal(operations)
	if err == nil {
		_, err = store.Patch(ctx, obj, types.JSONPatchType, body)
	}
	return err
}
