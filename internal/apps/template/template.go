// Package template defaults and checks what OpenKruise's workloads have in
// common: a pod template, its selector, claim templates and rollout settings.
package template

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	defaults "k8s.io/kubernetes/pkg/apis/core/v1"

	"fairlead.dev/fairlead/internal/podspec"
)

// Defaulted returns a copy of t with Kubernetes' defaults for templates.
func Defaulted(t *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	holder := &corev1.PodTemplate{Template: *t.DeepCopy()}
	defaults.SetObjectDefaults_PodTemplate(holder)
	return &holder.Template
}

// Same reports whether two templates mean the same, however they are spelled.
func Same(a, b *corev1.PodTemplateSpec) bool {
	return equality.Semantic.DeepEqual(a, b) || equality.Semantic.DeepEqual(meaning(a), meaning(b))
}

func meaning(t *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	t = Defaulted(t)
	if t.Spec.ServiceAccountName == "" {
		t.Spec.ServiceAccountName = t.Spec.DeprecatedServiceAccount
	}
	t.Spec.DeprecatedServiceAccount = ""
	if t.Spec.HostNetwork {
		// Older releases of Kubernetes wrote this default of pods into templates too.
		for _, containers := range [][]corev1.Container{t.Spec.InitContainers, t.Spec.Containers} {
			for _, c := range containers {
				for i := range c.Ports {
					if c.Ports[i].HostPort == 0 {
						c.Ports[i].HostPort = c.Ports[i].ContainerPort
					}
				}
			}
		}
	}
	return t
}

// Default writes the defaults into a new or changed template. old is nil on create.
func Default(t, old *corev1.PodTemplateSpec) {
	if old == nil || !equality.Semantic.DeepEqual(t, old) {
		*t = *Defaulted(t)
	}
}

// DefaultClaims is Default for claim templates.
func DefaultClaims(claims, old []corev1.PersistentVolumeClaim) {
	if !equality.Semantic.DeepEqual(claims, old) {
		for i := range claims {
			defaults.SetObjectDefaults_PersistentVolumeClaim(&claims[i])
		}
	}
}

// Validate checks spec.selector, spec.template and spec.volumeClaimTemplates. oldSelector is nil on create.
func Validate(selector, oldSelector *metav1.LabelSelector, t *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim, spec *field.Path) (problems field.ErrorList) {
	at := spec.Child("selector")
	switch parsed, err := metav1.LabelSelectorAsSelector(selector); {
	case err != nil:
		problems = append(problems, field.Invalid(at, selector, err.Error()))
	case selector == nil || parsed.Empty():
		problems = append(problems, field.Required(at, "must select by at least one label"))
	case oldSelector != nil && !equality.Semantic.DeepEqual(selector, oldSelector):
		problems = append(problems, field.Forbidden(at, "cannot change"))
	case !parsed.Matches(labels.Set(t.Labels)):
		problems = append(problems, field.Invalid(spec.Child("template", "metadata", "labels"), t.Labels, "does not match "+at.String()))
	}

	at = spec.Child("template", "spec")
	if policy := t.Spec.RestartPolicy; policy != "" && policy != corev1.RestartPolicyAlways {
		problems = append(problems, field.NotSupported(at.Child("restartPolicy"), policy, []corev1.RestartPolicy{corev1.RestartPolicyAlways}))
	}
	if t.Spec.ActiveDeadlineSeconds != nil {
		problems = append(problems, field.Forbidden(at.Child("activeDeadlineSeconds"), "a workload's pods run until they are replaced"))
	}

	t = t.DeepCopy()
	names := sets.New[string]()
	for i, claim := range claims {
		at := spec.Child("volumeClaimTemplates").Index(i)
		if reasons := validation.IsDNS1123Label(claim.Name); reasons != nil {
			problems = append(problems, field.Invalid(at.Child("metadata", "name"), claim.Name, reasons[0]))
		} else if names.Has(claim.Name) {
			problems = append(problems, field.Duplicate(at.Child("metadata", "name"), claim.Name))
		} else {
			Mount(&t.Spec, claim.Name, claim.Name)
		}
		names.Insert(claim.Name)
		problems = append(problems, podspec.ValidateClaim(&claim.Spec, at.Child("spec"))...)
	}
	return append(problems, podspec.Validate(t, spec.Child("template"))...)
}

// Mount makes a claim the pod's volume of that name, in place of any that it has.
func Mount(pod *corev1.PodSpec, volume, claim string) {
	source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}
	for i := range pod.Volumes {
		if pod.Volumes[i].Name == volume {
			pod.Volumes[i].VolumeSource = source
			return
		}
	}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: volume, VolumeSource: source})
}
