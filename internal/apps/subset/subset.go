// Package subset holds what the subsets of a UnitedDeployment and of a
// WorkloadSpread have in common: what they do to a pod, and how they are checked.
package subset

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/apps/validation"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/podspec"
)

// Max is the most subsets that one object may have.
const Max = 100

// Shape is what sets a subset's pods apart.
type Shape struct {
	Required    *corev1.NodeSelectorTerm
	Preferred   []corev1.PreferredSchedulingTerm
	Tolerations []corev1.Toleration
	Patch       []byte
}

// Confines reports whether the subset is limited to some nodes.
func (s Shape) Confines() bool {
	return s.Required != nil && len(s.Required.MatchExpressions)+len(s.Required.MatchFields) > 0
}

// Apply returns a template in this shape. It does not change its argument.
func (s Shape) Apply(template *corev1.PodTemplateSpec) (*corev1.PodTemplateSpec, error) {
	template = template.DeepCopy()
	spec := &template.Spec
	if s.Confines() || len(s.Preferred) > 0 {
		spec.Affinity = cmp.Or(spec.Affinity, &corev1.Affinity{})
		nodes := cmp.Or(spec.Affinity.NodeAffinity, &corev1.NodeAffinity{})
		spec.Affinity.NodeAffinity = nodes
		nodes.PreferredDuringSchedulingIgnoredDuringExecution = append(nodes.PreferredDuringSchedulingIgnoredDuringExecution, s.Preferred...)
		if s.Confines() {
			nodes.RequiredDuringSchedulingIgnoredDuringExecution = narrow(nodes.RequiredDuringSchedulingIgnoredDuringExecution, s.Required)
		}
	}
	spec.Tolerations = append(spec.Tolerations, s.Tolerations...)
	if len(s.Patch) == 0 {
		return template, nil
	}
	patched, _, err := s.patched(template)
	return patched, err
}

// narrow ANDs term into each of selector's terms, which are alternatives.
func narrow(selector *corev1.NodeSelector, term *corev1.NodeSelectorTerm) *corev1.NodeSelector {
	if selector == nil || len(selector.NodeSelectorTerms) == 0 {
		selector = &corev1.NodeSelector{NodeSelectorTerms: make([]corev1.NodeSelectorTerm, 1)}
	}
	for i := range selector.NodeSelectorTerms {
		t := &selector.NodeSelectorTerms[i]
		t.MatchExpressions, t.MatchFields = append(t.MatchExpressions, term.MatchExpressions...), append(t.MatchFields, term.MatchFields...)
	}
	return selector
}

func (s Shape) patched(template *corev1.PodTemplateSpec) (result *corev1.PodTemplateSpec, unknown field.ErrorList, err error) {
	text, err := json.Marshal(template)
	if err == nil {
		text, err = strategicpatch.StrategicMergePatch(text, s.Patch, template)
	}
	if err != nil {
		return nil, nil, err
	}
	result = &corev1.PodTemplateSpec{}
	unknown, err = kube.DecodeStrict(text, result)
	return result, unknown, err
}

// Validate checks the subset at path, whose required term is in the field named required.
func (s Shape) Validate(path *field.Path, required string) (problems field.ErrorList) {
	blank := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "image"}}}}
	placed, _ := Shape{Required: s.Required, Preferred: s.Preferred, Tolerations: s.Tolerations}.Apply(blank) // only a patch can fail
	const nodes = "pod.spec.affinity.nodeAffinity."
	paths := strings.NewReplacer(
		nodes+"requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]", path.Child(required).String(),
		nodes+"preferredDuringSchedulingIgnoredDuringExecution", path.Child("preferredNodeSelectorTerms").String(),
		"pod.spec.tolerations", path.Child("tolerations").String())
	for _, problem := range podspec.Validate(placed, field.NewPath("pod")) {
		problem.Field = paths.Replace(problem.Field)
		problems = append(problems, problem)
	}
	if len(s.Patch) > 0 {
		problems = append(problems, s.validatePatch(blank, path.Child("patch"))...)
	}
	return problems
}

func (s Shape) validatePatch(blank *corev1.PodTemplateSpec, path *field.Path) field.ErrorList {
	patched, problems, err := s.patched(blank)
	if bad, ok := errors.AsType[*field.Error](err); ok {
		problems = field.ErrorList{bad}
	} else if err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	for _, problem := range problems {
		problem.Field = path.Child(problem.Field).String()
	}
	if len(problems) > 0 {
		return problems
	}
	allowed := metav1.ObjectMeta{Labels: patched.Labels, Annotations: patched.Annotations, Finalizers: patched.Finalizers}
	if !equality.Semantic.DeepEqual(patched.ObjectMeta, allowed) {
		return field.ErrorList{field.Forbidden(path.Child("metadata"), "can set only labels, annotations and finalizers")}
	}
	return podspec.Validate(&corev1.PodTemplateSpec{ObjectMeta: allowed, Spec: blank.Spec}, path)
}

// ValidateAmount checks an optional number of pods, or percentage of at most 100.
func ValidateAmount(amount *intstr.IntOrString, path *field.Path) field.ErrorList {
	if amount == nil {
		return nil
	}
	if problems := slices.Concat(validation.ValidatePositiveIntOrPercent(*amount, path), validation.IsNotMoreThan100Percent(*amount, path)); len(problems) > 0 {
		return problems
	}
	if _, err := intstr.GetScaledValueFromIntOrPercent(amount, 100, true); err != nil {
		return field.ErrorList{field.Invalid(path, amount.StrVal, "must not be greater than 100%")}
	}
	return nil
}

// Percentage returns the number in an amount such as "30%".
func Percentage(amount *intstr.IntOrString) (percent int, is bool) {
	if amount == nil || amount.Type != intstr.String {
		return 0, false
	}
	percent, _ = intstr.GetScaledValueFromIntOrPercent(amount, 100, true)
	return percent, true
}
