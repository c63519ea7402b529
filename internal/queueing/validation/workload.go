package validation

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/valid"
)

var (
	podSetsPath = specPath.Child("podSets")
	classPath   = specPath.Child("priorityClassRef")
)

// checkWorkload does not hold templates to a pod's rules: no pod is made from
// them, and controllers may leave out all that does not bear on quota.
func checkWorkload(wl, old *kueue.Workload) field.ErrorList {
	problems := slices.Concat(reference(specPath.Child("queueName"), wl.Spec.QueueName), checkPodSets(wl), checkPriority(&wl.Spec))
	if len(wl.Spec.PreemptionGates) > 0 {
		problems = append(problems, valid.Unsupported(specPath.Child("preemptionGates"), "preemption gates"))
	}
	if _, ok := wl.Annotations[kueue.PriorityBoostAnnotation]; ok {
		problems = append(problems, valid.Unsupported(annotationsPath.Key(kueue.PriorityBoostAnnotation), "priority boosts"))
	}
	if _, ok := wl.Annotations[kueue.AllowedResourceFlavorsAnnotation]; ok {
		problems = append(problems, valid.Unsupported(annotationsPath.Key(kueue.AllowedResourceFlavorsAnnotation), "concurrent admission"))
	}
	if old == nil {
		return append(problems, claim.CheckGates(wl)...)
	}
	return slices.Concat(problems, claim.CheckGatesChange(old, wl), checkWorkloadChange(wl, old))
}

func checkPodSets(wl *kueue.Workload) (problems field.ErrorList) {
	if len(wl.Spec.PodSets) == 0 {
		return field.ErrorList{field.Required(podSetsPath, "")}
	}
	partial := false
	for i := range wl.Spec.PodSets {
		set, path := &wl.Spec.PodSets[i], podSetsPath.Index(i)
		problems = slices.Concat(problems, valid.Format(path.Child("name"), set.Name, content.IsDNS1123Label),
			checkTemplate(path.Child("template"), &set.Template), checkSlices(path.Child("topologyRequest"), set.TopologyRequest))
		switch at := path.Child("minCount"); {
		case set.MinCount == nil:
			continue
		case *set.MinCount > set.Count:
			problems = append(problems, field.Invalid(at, *set.MinCount, "must not exceed count"))
		case partial:
			problems = append(problems, field.Forbidden(at, "only one pod set may have it"))
		case claim.Elastic(wl):
			problems = append(problems, field.Forbidden(at, "an elastic Workload cannot be admitted in part"))
		}
		partial = true
	}
	return problems
}

func checkTemplate(path *field.Path, template *corev1.PodTemplateSpec) field.ErrorList {
	spec, at := &template.Spec, path.Child("spec")
	problems := slices.Concat(
		metavalidation.ValidateLabels(template.Labels, path.Child("metadata", "labels")),
		apivalidation.ValidateAnnotations(template.Annotations, path.Child("metadata", "annotations")),
		checkAmounts(at.Child("overhead"), spec.Overhead),
		checkRequirements(at, spec.Resources),
	)
	for i := range spec.InitContainers {
		problems = append(problems, checkRequirements(at.Child("initContainers").Index(i), &spec.InitContainers[i].Resources)...)
	}
	for i := range spec.Containers {
		problems = append(problems, checkRequirements(at.Child("containers").Index(i), &spec.Containers[i].Resources)...)
	}
	if spec.Containers == nil {
		problems = append(problems, field.Required(at.Child("containers"), ""))
	}
	return problems
}

func checkRequirements(path *field.Path, resources *corev1.ResourceRequirements) field.ErrorList {
	if resources == nil {
		return nil
	}
	return slices.Concat(checkAmounts(path.Child("resources", "requests"), resources.Requests), checkAmounts(path.Child("resources", "limits"), resources.Limits))
}

func checkAmounts(path *field.Path, amounts corev1.ResourceList) (problems field.ErrorList) {
	if len(amounts) > maxNames {
		return field.ErrorList{field.TooMany(path, len(amounts), maxNames)}
	}
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		at := path.Key(string(name))
		if problems = append(problems, notNegative(at, new(amounts[name]))...); name == corev1.ResourcePods {
			problems = append(problems, field.Forbidden(at, "pods are counted, not requested"))
		}
	}
	return problems
}

func checkSlices(path *field.Path, request *kueue.PodSetTopologyRequest) field.ErrorList {
	if request == nil {
		return nil
	}
	switch path, size := path.Child("podSetSliceSize"), request.PodSetSliceSize; {
	case (size == nil) != (request.PodSetSliceRequiredTopology == nil):
		return field.ErrorList{field.Forbidden(path, "must be set together with podSetSliceRequiredTopology")}
	case size != nil && *size < 1:
		return field.ErrorList{field.Invalid(path, *size, "must be at least 1")}
	}
	return nil
}

func checkPriority(spec *kueue.WorkloadSpec) field.ErrorList {
	class := spec.PriorityClassRef
	if class == nil {
		return nil
	}
	problems := reference(classPath.Child("name"), class.Name)
	if (class.Group == kueue.PodPriorityClassGroup) != (class.Kind == kueue.PodPriorityClassKind) {
		problems = append(problems, field.Invalid(classPath.Child("kind"), class.Kind, "is not a kind of "+class.Group))
	}
	if spec.Priority == nil {
		problems = append(problems, field.Required(specPath.Child("priority"), "must be set together with the priority class"))
	}
	return problems
}

func checkWorkloadChange(wl, old *kueue.Workload) (problems field.ErrorList) {
	if state.Admitted(old) {
		problems = fixed(specPath.Child("maximumExecutionTimeSeconds"), wl.Spec.MaximumExecutionTimeSeconds, old.Spec.MaximumExecutionTimeSeconds, "while the Workload is admitted")
	}
	if !state.Reserved(old) {
		return problems
	}
	const when = "while the Workload holds quota"
	problems = append(problems, fixed(specPath.Child("queueName"), wl.Spec.QueueName, old.Spec.QueueName, when)...)
	// One WorkloadPriorityClass may replace another, since no pod depends on it.
	if class, before := wl.Spec.PriorityClassRef, old.Spec.PriorityClassRef; !isWorkloadClass(class) || !isWorkloadClass(before) {
		problems = append(problems, fixed(classPath, class, before, when)...)
	}
	if len(wl.Spec.PodSets) != len(old.Spec.PodSets) {
		return append(problems, field.Forbidden(podSetsPath, "cannot change "+when))
	}
	for i, set := range wl.Spec.PodSets {
		before := old.Spec.PodSets[i]
		if claim.Elastic(old) {
			before.Count = min(before.Count, set.Count)
		}
		problems = append(problems, fixed(podSetsPath.Index(i), set, before, when)...)
	}
	return problems
}

func isWorkloadClass(class *kueue.PriorityClassRef) bool {
	return class != nil && class.Kind == kueue.WorkloadPriorityClassKind
}
