package admission

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

var (
	capabilityPath = specPath.Child("capability")
	deservedPath   = specPath.Child("deserved")
	guaranteePath  = specPath.Child("guarantee", "resource")
)

func (a admitter) queue(ctx context.Context, request webhook.Request[*schedulingv1beta1.Queue]) (field.ErrorList, error) {
	queue := request.Object
	if queue == nil {
		name, path := request.Old.Name, metadataPath.Child("name")
		if name == schedulingv1beta1.RootQueue || name == schedulingv1beta1.DefaultQueue {
			return field.ErrorList{field.Forbidden(path, "the queues root and default cannot be deleted")}, nil
		}
		return a.checkLeaf(ctx, name, path, "its children must be deleted first")
	}
	queue.Default()
	spec := &queue.Spec
	if queue.Name == schedulingv1beta1.RootQueue {
		return checkRoot(spec, request.Old), nil
	}
	if problems := slices.Concat(
		checkQueueResources(spec.Capability, capabilityPath),
		checkQueueResources(spec.Deserved, deservedPath),
		checkQueueResources(spec.Guarantee.Resource, guaranteePath),
		checkAmountsInOrder(spec),
		checkWeightedPath(queue, request.Old),
	); len(problems) > 0 {
		return problems, nil
	}
	return a.checkPlace(ctx, request.Old, queue)
}

func checkQueueResources(resources corev1.ResourceList, path *field.Path) field.ErrorList {
	problems := checkResources(resources, path)
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		if strings.Contains("."+string(name), ".deviceclass/") {
			problems = append(problems, valid.Unsupported(path.Key(string(name)), "quota on claimed devices"))
		}
	}
	return problems
}

func checkRoot(spec *schedulingv1beta1.QueueSpec, old *schedulingv1beta1.Queue) (problems field.ErrorList) {
	if old == nil {
		old = &schedulingv1beta1.Queue{}
	}
	if spec.Parent != "" {
		problems = append(problems, field.Forbidden(parentPath, "root has no parent"))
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

// checkWeightedPath keeps a Queue one that Volcano would take too. Fairlead reads neither annotation.
func checkWeightedPath(queue, old *schedulingv1beta1.Queue) field.ErrorList {
	const pathKey, weightsKey = schedulingv1beta1.KeyPrefix + "hierarchy", schedulingv1beta1.KeyPrefix + "hierarchy-weights"
	path, weights := queue.Annotations[pathKey], queue.Annotations[weightsKey]
	if path+weights == "" || old != nil && old.Annotations[pathKey] == path && old.Annotations[weightsKey] == weights {
		return nil
	}
	bad := func(weight string) bool {
		n, err := strconv.ParseFloat(weight, 64)
		return err != nil || n <= 0
	}
	if each := strings.Split(weights, "/"); len(each) != strings.Count(path, "/")+1 || slices.ContainsFunc(each, bad) {
		return field.ErrorList{field.Invalid(metadataPath.Child("annotations").Key(weightsKey), weights, "must have one positive number for each step of "+pathKey+", with slashes between")}
	}
	return nil
}
