package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"
	conversion "k8s.io/kubernetes/pkg/apis/core/v1"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/valid"
)

func checkFlavor(flavor, old *kueue.ResourceFlavor) field.ErrorList {
	spec := &flavor.Spec
	labels, tolerations, topology := specPath.Child("nodeLabels"), specPath.Child("tolerations"), specPath.Child("topologyName")
	problems := slices.Concat(
		metavalidation.ValidateLabels(spec.NodeLabels, labels),
		checkTaints(specPath.Child("nodeTaints"), spec.NodeTaints),
		checkTolerations(tolerations, spec.Tolerations),
		reference(topology, spec.TopologyName),
	)
	if spec.TopologyName != "" && len(spec.NodeLabels) == 0 {
		problems = append(problems, field.Required(labels, "a flavor with a topology must say which nodes are its own"))
	}
	if fit, set := flavor.Annotations[kueue.FitNodesAnnotation]; set && fit != "true" && fit != "false" {
		problems = append(problems, field.NotSupported(annotationsPath.Key(kueue.FitNodesAnnotation), fit, []string{"true", "false"}))
	}
	if old != nil && old.Spec.TopologyName != "" {
		const when = "once topologyName is set"
		problems = slices.Concat(problems, fixed(topology, spec.TopologyName, old.Spec.TopologyName, when),
			fixed(labels, spec.NodeLabels, old.Spec.NodeLabels, when), fixed(tolerations, spec.Tolerations, old.Spec.Tolerations, when))
	}
	return problems
}

func checkTaints(path *field.Path, taints []corev1.Taint) (problems field.ErrorList) {
	effects := []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}
	var pairs seen[string]
	for i, taint := range taints {
		at := path.Index(i)
		problems = slices.Concat(problems, valid.Format(at.Child("key"), taint.Key, content.IsLabelKey),
			valid.Format(at.Child("value"), taint.Value, content.IsLabelValue), pairs.once(at, taint.Key+":"+string(taint.Effect)))
		problems = append(problems, valid.OneOf(at.Child("effect"), taint.Effect, effects...)...)
	}
	return problems
}

// checkTolerations applies a pod's rules, since the tolerations end up in pods.
func checkTolerations(path *field.Path, tolerations []corev1.Toleration) field.ErrorList {
	internal := make([]core.Toleration, len(tolerations))
	for i := range tolerations {
		if err := conversion.Convert_v1_Toleration_To_core_Toleration(&tolerations[i], &internal[i], nil); err != nil {
			return field.ErrorList{field.InternalError(path.Index(i), err)}
		}
	}
	return corevalidation.ValidateTolerations(internal, path, corevalidation.PodValidationOptions{})
}

func checkTopology(topology, old *kueue.Topology) (problems field.ErrorList) {
	path, levels := specPath.Child("levels"), topology.Spec.Levels
	if old != nil {
		return fixed(path, levels, old.Spec.Levels, onceCreated)
	}
	var labels seen[string]
	for i, level := range levels {
		at := path.Index(i).Child("nodeLabel")
		problems = slices.Concat(problems, valid.Format(at, level.NodeLabel, content.IsLabelKey), labels.once(at, level.NodeLabel))
		if level.NodeLabel == corev1.LabelHostname && i < len(levels)-1 {
			problems = append(problems, field.Invalid(at, level.NodeLabel, "can only be the last level"))
		}
	}
	return problems
}
