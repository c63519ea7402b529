package validation

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/valid"
)

func checkAdmissionCheck(check, old *kueue.AdmissionCheck) (problems field.ErrorList) {
	path, controller := specPath.Child("controllerName"), check.Spec.ControllerName
	switch {
	case old != nil:
		problems = fixed(path, controller, old.Spec.ControllerName, onceCreated)
	case controller == "":
		problems = append(problems, field.Required(path, ""))
	case len(controller) > content.DNS1123SubdomainMaxLength:
		problems = append(problems, field.TooLong(path, controller, content.DNS1123SubdomainMaxLength))
	}
	if parameters, at := check.Spec.Parameters, specPath.Child("parameters"); parameters != nil {
		problems = slices.Concat(problems,
			valid.Format(at.Child("apiGroup"), parameters.APIGroup, content.IsDNS1123Subdomain),
			valid.Format(at.Child("kind"), strings.ToLower(parameters.Kind), content.IsDNS1123Label),
			valid.Format(at.Child("name"), parameters.Name, content.IsDNS1123Label),
		)
	}
	return problems
}

func checkProvisioning(config, _ *kueue.ProvisioningRequestConfig) field.ErrorList {
	spec := &config.Spec
	problems := valid.Format(specPath.Child("provisioningClassName"), spec.ProvisioningClassName, content.IsDNS1123Subdomain)
	if retry := spec.RetryStrategy; retry != nil {
		names := []string{"backoffLimitCount", "backoffBaseSeconds", "backoffMaxSeconds"}
		for i, value := range []*int32{retry.BackoffLimitCount, retry.BackoffBaseSeconds, retry.BackoffMaxSeconds} {
			problems = append(problems, valid.NotNegative(specPath.Child("retryStrategy", names[i]), value)...)
		}
	}
	if spec.PodSetUpdates != nil {
		var keys seen[string]
		for i, entry := range spec.PodSetUpdates.NodeSelector {
			at := specPath.Child("podSetUpdates", "nodeSelector").Index(i).Child("key")
			problems = slices.Concat(problems, valid.Format(at, entry.Key, content.IsLabelKey), keys.once(at, entry.Key))
		}
	}
	return problems
}
