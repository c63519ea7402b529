package conversion

import (
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/convert"
)

var advancedCronJob = []convert.Rule{
	convert.OnlyNew[struct {
		Images *v1beta1.ImageListPullJobTemplateSpec `json:"imageListPullJobTemplate,omitempty"`
	}]("spec.template"),
}

var nodeImage = []convert.Rule{convert.OnlyNew[struct {
	Mode string `json:"mode,omitempty"`
}]("spec.images{}.pullSecrets[]")}
