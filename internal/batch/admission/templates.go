package admission

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
	"fairlead.dev/fairlead/internal/podspec"
)

// checkTemplates reports the first task whose pods could not be created.
func checkTemplates(job *batchv1alpha1.Job, set *plugins.Set) field.ErrorList {
	// Plugins give every pod the same volumes, and one bare pod shows which.
	bare := &corev1.Pod{}
	set.Decorate(bare, job.Spec.Tasks[0].Name, 0)
	for i := range job.Spec.Tasks {
		template, path := job.Spec.Tasks[i].Template, tasksPath.Index(i).Child("template")
		read := metav1.ObjectMeta{
			Name: template.Name, Namespace: template.Namespace, // accepted, and replaced in each pod
			Labels: template.Labels, Annotations: template.Annotations, Finalizers: template.Finalizers,
		}
		problems := slices.Concat(
			forbidChanges(read, template.ObjectMeta, path.Child("metadata"), "pods take only labels, annotations and finalizers from here"),
			checkClashes(&template.Spec, job.Spec.Volumes, bare.Spec.Volumes, path.Child("spec")),
		)
		if len(problems) == 0 {
			// The template's own volumes go first, so that paths point at them.
			template.Spec.Volumes = slices.Concat(template.Spec.Volumes, bare.Spec.Volumes)
			problems = podspec.Validate(&template, path)
		}
		if len(problems) > 0 {
			return problems
		}
	}
	return nil
}

// checkClashes finds what a pod would have twice once the Job and its plugins have added theirs.
func checkClashes(pod *corev1.PodSpec, shared []batchv1alpha1.VolumeSpec, added []corev1.Volume, path *field.Path) (problems field.ErrorList) {
	for i, own := range pod.Volumes {
		if slices.ContainsFunc(added, func(v corev1.Volume) bool { return v.Name == own.Name }) {
			problems = append(problems, field.Invalid(path.Child("volumes").Index(i).Child("name"), own.Name, "a plugin of the Job adds a volume of this name"))
		}
	}
	for i := range pod.Containers {
		for j, mount := range pod.Containers[i].VolumeMounts {
			if k := slices.IndexFunc(shared, func(v batchv1alpha1.VolumeSpec) bool { return v.MountPath == mount.MountPath }); k >= 0 {
				at := path.Child("containers").Index(i).Child("volumeMounts").Index(j).Child("mountPath")
				problems = append(problems, field.Invalid(at, mount.MountPath, fmt.Sprintf("%s is mounted there too", volumesPath.Index(k))))
			}
		}
	}
	return problems
}
