package admission

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/podspec"
)

func checkVolumes(volumes []batchv1alpha1.VolumeSpec) (problems field.ErrorList) {
	mounts := sets.New[string]()
	for i, volume := range volumes {
		path := volumesPath.Index(i)
		if volume.MountPath == "" {
			problems = append(problems, field.Required(path.Child("mountPath"), ""))
		} else if strings.Contains(volume.MountPath, ":") {
			problems = append(problems, field.Invalid(path.Child("mountPath"), volume.MountPath, "must not contain a colon"))
		} else if mounts.Has(volume.MountPath) {
			problems = append(problems, field.Duplicate(path.Child("mountPath"), volume.MountPath))
		}
		mounts.Insert(volume.MountPath)
		switch name, namePath := volume.VolumeClaimName, path.Child("volumeClaimName"); {
		case name == "" && volume.VolumeClaim == nil:
			problems = append(problems, field.Required(namePath, "a volume needs a volumeClaimName or a volumeClaim"))
		case name == "":
			problems = append(problems, podspec.ValidateClaim(volume.VolumeClaim, path.Child("volumeClaim"))...)
		case volume.VolumeClaim != nil:
			problems = append(problems, field.Forbidden(namePath, "a volume takes a volumeClaimName or a volumeClaim, not both"))
		default:
			problems = append(problems, invalid(namePath, name, content.IsDNS1123Subdomain(name))...)
		}
	}
	return problems
}

// keepClaimNames restores the names that the controller gave to inline claims.
// Applying the original manifest again would drop them, and the data with them.
func keepClaimNames(old, volumes []batchv1alpha1.VolumeSpec) {
	for i := range min(len(old), len(volumes)) {
		if volumes[i].VolumeClaim != nil && volumes[i].VolumeClaimName == "" {
			volumes[i].VolumeClaimName = old[i].VolumeClaimName
		}
	}
}
