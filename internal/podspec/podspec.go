// Package podspec checks the pod templates and claim specs that custom kinds
// embed, by the API server's own rules. Their CRDs leave them schemaless.
package podspec

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podapi "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/core"
	conversion "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/capabilities"
)

// Validate reports what would keep a pod made from template from being created,
// with paths below path. It does not change template. What depends on the
// cluster, such as its policies and its alpha features, is left to the API server.
func Validate(template *corev1.PodTemplateSpec, path *field.Path) field.ErrorList {
	// Without this, the rules take privileged containers to be forbidden everywhere.
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})

	external := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: "pod", Namespace: metav1.NamespaceDefault,
			Labels: template.Labels, Annotations: template.Annotations, Finalizers: template.Finalizers,
		},
		Spec: template.Spec,
	}
	external = external.DeepCopy()
	// The ServiceAccount admission plugin gives every pod an account before it is checked.
	external.Spec.ServiceAccountName = cmp.Or(template.Spec.ServiceAccountName, template.Spec.DeprecatedServiceAccount, "default")
	conversion.SetObjectDefaults_Pod(external)
	pod := &core.Pod{}
	if err := conversion.Convert_v1_Pod_To_core_Pod(external, pod, nil); err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	podapi.DropDisabledPodFields(pod, nil)
	podapi.DefaultPodLevelResources(pod)

	options := podapi.GetValidationOptionsFromPodSpecAndMeta(&pod.Spec, nil, &pod.ObjectMeta, nil)
	options.ResourceIsPod = true
	problems := validation.ValidatePodCreate(pod, options)
	for _, problem := range problems {
		problem.Field = path.Child(problem.Field).String()
	}
	return problems
}

// ValidateClaim is Validate for the spec of a PersistentVolumeClaim.
func ValidateClaim(spec *corev1.PersistentVolumeClaimSpec, path *field.Path) field.ErrorList {
	external := spec.DeepCopy()
	conversion.SetDefaults_PersistentVolumeClaimSpec(external)
	claim := &core.PersistentVolumeClaimSpec{}
	if err := conversion.Convert_v1_PersistentVolumeClaimSpec_To_core_PersistentVolumeClaimSpec(external, claim, nil); err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	return validation.ValidatePersistentVolumeClaimSpec(claim, path, validation.ValidationOptionsForPersistentVolumeClaimCreate())
}
