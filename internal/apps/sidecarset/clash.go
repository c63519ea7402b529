package sidecarset

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

// clashes lists what spec and another set could not both do to one pod.
func clashes(spec *v1beta1.SidecarSetSpec, other *v1beta1.SidecarSet) (problems field.ErrorList) {
	if apart(spec.Selector, other.Spec.Selector) || apart(spec.NamespaceSelector, other.Spec.NamespaceSelector) {
		return nil
	}
	clash := func(path *field.Path, name, what string) {
		problems = append(problems, field.Invalid(path, name, "the SidecarSet "+other.Name+" can select the same pods, and "+what))
	}
	theirs := slices.Concat(other.Spec.InitContainers, other.Spec.Containers)
	for path, c := range sidecars(spec) {
		if slices.ContainsFunc(theirs, func(their v1beta1.SidecarContainer) bool { return their.Name == c.Name }) {
			clash(path.Child("name"), c.Name, "has a container of this name")
		}
	}
	for i, volume := range spec.Volumes {
		if slices.ContainsFunc(other.Spec.Volumes, func(their corev1.Volume) bool {
			return their.Name == volume.Name && !equality.Semantic.DeepEqual(their, volume)
		}) {
			clash(specPath.Child("volumes").Index(i).Child("name"), volume.Name, "has a different volume of this name")
		}
	}
	for i, patch := range spec.PatchPodMetadata {
		for _, their := range other.Spec.PatchPodMetadata {
			policies := []v1beta1.SidecarSetPatchPolicyType{patch.PatchPolicy, their.PatchPolicy}
			if slices.Contains(policies, v1beta1.SidecarSetRetainPatchPolicy) || !slices.Contains(policies, v1beta1.SidecarSetOverwritePatchPolicy) {
				continue
			}
			for _, key := range slices.Sorted(maps.Keys(patch.Annotations)) {
				if _, both := their.Annotations[key]; both {
					clash(specPath.Child("patchPodMetadata").Index(i).Child("annotations"), key, "changes this annotation too")
				}
			}
		}
	}
	return problems
}

// apart reports whether two selectors are meant for different objects: they
// contradict each other, or one asks for a marker label that the other leaves out.
func apart(a, b *metav1.LabelSelector) bool {
	if a == nil || b == nil {
		return false
	}
	ours, _ := selector(a).Requirements()
	theirs, _ := selector(b).Requirements()
	return shuns(ours, theirs) || shuns(theirs, ours)
}

func shuns(ours, theirs labels.Requirements) bool {
	for _, our := range ours {
		values, mentioned := our.ValuesUnsorted(), false
		for _, their := range theirs {
			if their.Key() == our.Key() {
				mentioned = mentioned || their.Operator() != selection.DoesNotExist
				values = slices.DeleteFunc(values, func(value string) bool { return !their.Matches(labels.Set{our.Key(): value}) })
			}
		}
		if op := our.Operator(); op == selection.Exists && !mentioned || (op == selection.In || op == selection.Equals) && len(values) == 0 {
			return true
		}
	}
	return false
}
