package admission

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/hypernode"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/scheduler"
	"fairlead.dev/fairlead/internal/valid"
)

func admitHyperNode(_ context.Context, request webhook.Request[*topologyv1alpha1.HyperNode]) (field.ErrorList, error) {
	if request.Old != nil && len(forbidChanges(request.Old.Spec, request.Object.Spec, specPath, "")) == 0 {
		return nil, nil // one that is older than admission can still lose a finalizer
	}
	return hypernode.Check(&request.Object.Spec), nil
}

func checkNetworkTopology(topology *schedulingv1beta1.NetworkTopologySpec, path *field.Path) field.ErrorList {
	if topology != nil && topology.HighestTierAllowed != nil && topology.HighestTierName != "" {
		return field.ErrorList{field.Forbidden(path.Child("highestTierName"), "give the tier by name or in highestTierAllowed, not both")}
	}
	return nil
}

func checkSubgroups(policies []schedulingv1beta1.SubGroupPolicySpec, path *field.Path) (problems field.ErrorList) {
	if len(policies) > MaxTasks {
		return field.ErrorList{field.TooMany(path, len(policies), MaxTasks)}
	}
	names := sets.New[string]()
	for i, policy := range policies {
		at := path.Index(i)
		if policy.Name != "" && names.Has(policy.Name) {
			problems = append(problems, field.Duplicate(at.Child("name"), policy.Name))
		}
		names.Insert(policy.Name)
		problems = append(problems, valid.Selector(at.Child("labelSelector"), policy.LabelSelector)...)
		for j, key := range policy.MatchLabelKeys {
			problems = append(problems, metavalidation.ValidateLabelName(key, at.Child("matchLabelKeys").Index(j))...)
		}
		problems = append(problems, checkNetworkTopology(policy.NetworkTopology, at.Child("networkTopology"))...)
	}
	return problems
}

func checkPartitions(task *batchv1alpha1.TaskSpec, path *field.Path) field.ErrorList {
	policy := task.PartitionPolicy
	if policy == nil {
		return nil
	}
	size := int64(policy.PartitionSize)
	switch all, least := int64(policy.TotalPartitions)*size, int64(policy.MinPartitions)*size; {
	case int64(task.Replicas) != all:
		return field.ErrorList{field.Invalid(path.Child("replicas"), task.Replicas, fmt.Sprintf("must be totalPartitions times partitionSize, which is %d", all))}
	case least > 0 && int64(*task.MinAvailable) != least:
		return field.ErrorList{field.Invalid(path.Child("minAvailable"), *task.MinAvailable, fmt.Sprintf("must be minPartitions times partitionSize, which is %d", least))}
	}
	return checkNetworkTopology(policy.NetworkTopology, path.Child("partitionPolicy", "networkTopology"))
}

// checkWholeCPUs refuses what a kubelet would not align.
func checkWholeCPUs(task *batchv1alpha1.TaskSpec, path *field.Path) (problems field.ErrorList) {
	if task.TopologyPolicy == "" || task.TopologyPolicy == batchv1alpha1.NumaNone {
		return nil
	}
	for _, c := range slices.Concat(task.Template.Spec.InitContainers, task.Template.Spec.Containers) {
		cpu := c.Resources.Requests.Cpu()
		if cpu.IsZero() {
			cpu = c.Resources.Limits.Cpu()
		}
		if cpu.MilliValue()%1000 != 0 {
			problems = append(problems, field.Invalid(path.Child("topologyPolicy"), task.TopologyPolicy, fmt.Sprintf("needs whole CPUs, and container %s asks for %s", c.Name, cpu)))
		}
	}
	return problems
}

func checkExpectedRuntime(obj metav1.Object, metadata *field.Path) field.ErrorList {
	const key = scheduler.ExpectedRuntimeAnnotation
	if text, set := obj.GetAnnotations()[key]; set && scheduler.ExpectedRuntime(obj) == 0 {
		return field.ErrorList{field.Invalid(metadata.Child("annotations").Key(key), text, "must be a positive duration of at most ten years, such as 1h30m")}
	}
	return nil
}
