package admission

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

var (
	capabilityPath = specPath.Child("capability")
	deservedPath   = specPath.Child("deserved")
	guaranteePath  = specPath.Child("guarantee", "resource")
)

func admitQueue(_ context.Context, request webhook.Request[*schedulingv1beta1.Queue]) (field.ErrorList, error) {
	queue := request.Object
	if queue == nil {
		if name := request.Old.Name; name == schedulingv1beta1.RootQueue || name == schedulingv1beta1.DefaultQueue {
			return field.ErrorList{field.Forbidden(field.NewPath("metadata", "name"), "the queues root and default cannot be deleted")}, nil
		}
		return nil, nil
	}
	queue.Default()
	spec := &queue.Spec
	var problems field.ErrorList
	if spec.Affinity != nil && !equality.Semantic.DeepEqual(*spec.Affinity, schedulingv1beta1.Affinity{}) {
		problems = append(problems, unsupported(specPath.Child("affinity"), "node groups"))
	}
	if queue.Name == schedulingv1beta1.RootQueue {
		return append(problems, checkRoot(spec, request.Old)...), nil
	}
	if spec.Parent != schedulingv1beta1.RootQueue {
		problems = append(problems, unsupported(specPath.Child("parent"), "a parent other than root"))
	}
	return slices.Concat(problems,
		checkResources(spec.Capability, capabilityPath),
		checkResources(spec.Deserved, deservedPath),
		checkResources(spec.Guarantee.Resource, guaranteePath),
		checkAmountsInOrder(spec),
	), nil
}

func checkRoot(spec *schedulingv1beta1.QueueSpec, old *schedulingv1beta1.Queue) (problems field.ErrorList) {
	if old == nil {
		old = &schedulingv1beta1.Queue{}
	}
	if spec.Parent != "" {
		problems = append(problems, field.Forbidden(specPath.Child("parent"), "root has no parent"))
	}
	amounts := func(s *schedulingv1beta1.QueueSpec) schedulingv1beta1.QueueSpec {
		return schedulingv1beta1.QueueSpec{Capability: s.Capability, Deserved: s.Deserved, Guarantee: s.Guarantee}
	}
	return append(problems, forbidChanges(amounts(&old.Spec), amounts(spec), specPath, "root stands for the whole cluster, so its resources cannot be set")...)
}

// checkAmountsInOrder requires guarantee ≤ deserved ≤ capability.
func checkAmountsInOrder(spec *schedulingv1beta1.QueueSpec) (problems field.ErrorList) {
	for _, name := range slices.Sorted(maps.Keys(spec.Guarantee.Resource)) {
		guarantee := spec.Guarantee.Resource[name]
		rule := fmt.Sprintf("must be at least the guarantee of %s", &guarantee)
		if deserved, ok := spec.Deserved[name]; !ok {
			problems = append(problems, field.Required(deservedPath.Key(string(name)), rule))
		} else if deserved.Cmp(guarantee) < 0 {
			problems = append(problems, field.Invalid(deservedPath.Key(string(name)), deserved.String(), rule))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Deserved)) {
		deserved := spec.Deserved[name]
		if capability, ok := spec.Capability[name]; ok && deserved.Cmp(capability) > 0 {
			problems = append(problems, field.Invalid(deservedPath.Key(string(name)), deserved.String(), fmt.Sprintf("must be at most the capability of %s", &capability)))
		}
	}
	return problems
}
