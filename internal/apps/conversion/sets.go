package conversion

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/convert"
)

var statefulSet = []convert.Rule{
	convert.OnlyNew[struct {
		Reserved  []intstr.IntOrString                                     `json:"reserveOrdinals,omitempty"`
		Ordinals  *v1beta1.StatefulSetOrdinals                             `json:"ordinals,omitempty"`
		Lifecycle *pub.Lifecycle                                           `json:"lifecycle,omitempty"`
		Scale     *v1beta1.StatefulSetScaleStrategy                        `json:"scaleStrategy,omitempty"`
		Retention *v1beta1.StatefulSetPersistentVolumeClaimRetentionPolicy `json:"persistentVolumeClaimRetentionPolicy,omitempty"`
		Claims    *v1beta1.VolumeClaimUpdateStrategy                       `json:"volumeClaimUpdateStrategy,omitempty"`
	}]("spec"),
	convert.OnlyNew[struct {
		Ready     int32                       `json:"updatedReadyReplicas,omitempty"`
		Available int32                       `json:"updatedAvailableReplicas,omitempty"`
		Claims    []v1beta1.VolumeClaimStatus `json:"volumeClaims,omitempty"`
	}]("status"),
}

var daemonSet = []convert.Rule{
	convert.Translate("spec", scalingUp, scalingDown).Marked("annotations"),
	convert.Translate("spec.updateStrategy.rollingUpdate", surgeUp, func(s surge) surge { return s }),
	convert.Rename("status", "daemonSetHash", "updateRevision"),
}

type progressive struct {
	Value string `json:"daemonset.kruise.io/progressive-create-pod,omitempty"`
}

type scaling struct {
	Strategy *v1beta1.DaemonSetScaleStrategy `json:"scaleStrategy,omitempty"`
}

func scalingUp(p progressive) (s scaling) {
	if p.Value == "true" {
		s.Strategy = &v1beta1.DaemonSetScaleStrategy{PartitionedScaling: true}
	}
	return s
}

func scalingDown(s scaling) (p progressive) {
	if s.Strategy != nil && s.Strategy.PartitionedScaling {
		p.Value = "true"
	}
	return p
}

type surge struct {
	Type        v1beta1.RollingUpdateType `json:"rollingUpdateType,omitempty"`
	Surge       *intstr.IntOrString       `json:"maxSurge,omitempty"`
	Unavailable *intstr.IntOrString       `json:"maxUnavailable,omitempty"`
}

// surgeUp spells out the defaults that are all that sets Surging apart.
func surgeUp(s surge) surge {
	if s.Type == v1beta1.SurgingRollingUpdateType {
		if s.Type = v1beta1.StandardRollingUpdateType; s.Surge == nil && s.Unavailable == nil {
			s.Surge, s.Unavailable = new(intstr.FromInt32(1)), new(intstr.FromInt32(0))
		}
	}
	return s
}
