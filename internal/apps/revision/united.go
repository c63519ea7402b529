package revision

import (
	"cmp"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
)

// nested finds the pod template in the revision of a
// UnitedDeployment, which holds a whole workload. It returns nil for any other.
func nested(raw []byte) *corev1.PodTemplateSpec {
	type workload struct {
		Spec struct{ Template *corev1.PodTemplateSpec }
	}
	var d struct {
		Spec struct {
			Template struct{ StatefulSetTemplate, AdvancedStatefulSetTemplate, CloneSetTemplate, DeploymentTemplate workload }
		}
	}
	if json.Unmarshal(raw, &d) != nil {
		return nil
	}
	t := d.Spec.Template
	return cmp.Or(t.StatefulSetTemplate.Spec.Template, t.AdvancedStatefulSetTemplate.Spec.Template, t.CloneSetTemplate.Spec.Template, t.DeploymentTemplate.Spec.Template)
}
