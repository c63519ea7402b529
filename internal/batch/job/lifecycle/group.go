package lifecycle

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/gang"
)

func taskMinimums(spec *batchv1alpha1.JobSpec) (sum int32) {
	for i := range spec.Tasks {
		sum += *spec.Tasks[i].MinAvailable
	}
	return sum
}

// GroupSpec returns the gang that a defaulted Job asks for. excused comes from
// the Plan, and priorityOf gives the value of a priority class.
func GroupSpec(spec *batchv1alpha1.JobSpec, excused map[string]int32, priorityOf func(class string) int32) schedulingv1beta1.PodGroupSpec {
	group := schedulingv1beta1.PodGroupSpec{
		Queue: spec.Queue, PriorityClassName: spec.PriorityClassName, NetworkTopology: spec.NetworkTopology,
		MinMember: spec.MinAvailable, MinTaskMember: map[string]int32{},
	}
	type share struct {
		*batchv1alpha1.TaskSpec
		priority, dependencies, pods int32
	}
	shares := make([]share, len(spec.Tasks))
	var minimums int32
	for i := range spec.Tasks {
		t := &spec.Tasks[i]
		group.MinMember -= excused[t.Name]
		group.MinTaskMember[t.Name] = max(*t.MinAvailable-excused[t.Name], 0)
		minimums += group.MinTaskMember[t.Name]
		shares[i] = share{TaskSpec: t, priority: priorityOf(cmp.Or(t.Template.Spec.PriorityClassName, spec.PriorityClassName))}
		if t.PartitionPolicy != nil {
			group.SubGroupPolicy = append(group.SubGroupPolicy, partitions(t, excused[t.Name]))
		}
		if t.DependsOn != nil {
			shares[i].dependencies = int32(len(t.DependsOn.Name))
		}
	}
	group.MinMember = max(group.MinMember, min(spec.MinAvailable, 1))
	// Among equals, the tasks that start first make up the gang.
	slices.SortStableFunc(shares, func(a, b share) int {
		return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.dependencies, b.dependencies))
	})

	left := group.MinMember
	if left >= minimums {
		left -= minimums
		for i := range shares {
			shares[i].pods = group.MinTaskMember[shares[i].Name]
		}
	}
	for _, s := range shares {
		spare := max(min(left, s.Replicas-excused[s.Name]-s.pods), 0)
		left -= spare
		group.MinResources = gang.Add(group.MinResources, &s.Template.Spec, s.pods+spare)
	}
	return group
}

func partitions(t *batchv1alpha1.TaskSpec, excused int32) schedulingv1beta1.SubGroupPolicySpec {
	policy := t.PartitionPolicy
	// Excused pods will not be back, and could have been in any partitions.
	size, minimum := max(policy.PartitionSize-excused, 1), max(policy.MinPartitions-excused, 0)
	if t.DependsOn != nil && len(t.DependsOn.Name) > 0 {
		minimum = 0 // its pods exist only once the gang has started
	}
	return schedulingv1beta1.SubGroupPolicySpec{
		Name:           t.Name,
		LabelSelector:  &metav1.LabelSelector{MatchLabels: map[string]string{batchv1alpha1.TaskSpecKey: t.Name}},
		MatchLabelKeys: []string{batchv1alpha1.PartitionIDLabel},
		SubGroupSize:   &size, MinSubGroups: &minimum, NetworkTopology: policy.NetworkTopology,
	}
}
