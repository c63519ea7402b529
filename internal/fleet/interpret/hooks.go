package interpret

import (
	"context"
	"crypto/x509"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	webhooks "k8s.io/apiserver/pkg/util/webhook"
	"k8s.io/utils/ptr"

	config "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/interpret/script"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

// Hooks declares admission for customizations and webhook configurations.
func Hooks(c *kube.Cluster) []webhook.Hook {
	return []webhook.Hook{
		webhook.For(c, admitCustomization, webhook.Create, webhook.Update),
		webhook.For(c, admitWebhooks, webhook.Create, webhook.Update),
	}
}

func admitCustomization(ctx context.Context, request webhook.Request[*config.ResourceInterpreterCustomization]) (problems field.ErrorList, _ error) {
	spec, path := &request.Object.Spec, field.NewPath("spec")
	if version, err := schema.ParseGroupVersion(spec.Target.APIVersion); err != nil || version.Version == "" {
		problems = append(problems, field.Invalid(path.Child("target", "apiVersion"), spec.Target.APIVersion, "must be like v1 or example.com/v1"))
	}
	if spec.Target.Kind == "" {
		problems = append(problems, field.Required(path.Child("target", "kind"), ""))
	}
	for _, p := range purposesOf(&spec.Customizations) {
		if p.script == nil {
			continue
		}
		if err := script.Check(ctx, p.script.LuaScript, p.function); err != nil {
			problems = append(problems, field.Invalid(path.Child("customizations", p.field, "luaScript"), field.OmitValueType{}, err.Error()))
		}
	}
	return problems, nil
}

func admitWebhooks(_ context.Context, request webhook.Request[*config.ResourceInterpreterWebhookConfiguration]) (problems field.ErrorList, _ error) {
	hooks := request.Object.Webhooks
	for n := range hooks {
		hook, path := &hooks[n], field.NewPath("webhooks").Index(n)
		problems = append(problems, validation.IsFullyQualifiedName(path.Child("name"), hook.Name)...)
		if slices.ContainsFunc(hooks[:n], func(other config.ResourceInterpreterWebhook) bool { return other.Name == hook.Name }) {
			problems = append(problems, field.Duplicate(path.Child("name"), hook.Name))
		}
		if seconds := ptr.Deref(hook.TimeoutSeconds, defaultTimeoutSeconds); seconds < 1 || seconds > 30 {
			problems = append(problems, field.Invalid(path.Child("timeoutSeconds"), seconds, "must be from 1 to 30"))
		}
		if version := config.SchemeGroupVersion.Version; !slices.Contains(hook.InterpreterContextVersions, version) {
			problems = append(problems, field.Invalid(path.Child("interpreterContextVersions"), hook.InterpreterContextVersions, "must include "+version))
		}
		problems = append(problems, checkAddress(path.Child("clientConfig"), hook)...)
		for r, rule := range hook.Rules {
			problems = append(problems, checkRule(path.Child("rules").Index(r), rule)...)
		}
	}
	return problems, nil
}

func checkAddress(path *field.Path, hook *config.ResourceInterpreterWebhook) (problems field.ErrorList) {
	address := hook.ClientConfig
	if len(address.CABundle) > 0 && !x509.NewCertPool().AppendCertsFromPEM(address.CABundle) {
		problems = append(problems, field.Invalid(path.Child("caBundle"), field.OmitValueType{}, "must hold a certificate in PEM"))
	}
	switch service := address.Service; {
	case (address.URL == nil) == (service == nil):
		return append(problems, field.Required(path, "exactly one of url and service"))
	case service == nil:
		return append(problems, webhooks.ValidateWebhookURL(path.Child("url"), *address.URL, true)...)
	default:
		return append(problems, webhooks.ValidateWebhookService(path.Child("service"), service.Namespace, service.Name, service.Path, ptr.Deref(service.Port, 443))...)
	}
}

func checkRule(path *field.Path, rule config.RuleWithOperations) field.ErrorList {
	problems := slices.Concat(
		checkList(path.Child("operations"), rule.Operations), checkList(path.Child("apiGroups"), rule.APIGroups),
		checkList(path.Child("apiVersions"), rule.APIVersions), checkList(path.Child("kinds"), rule.Kinds),
	)
	known := []config.InterpreterOperation{anything}
	for _, p := range purposesOf(&config.CustomizationRules{}) {
		known = append(known, p.operation)
	}
	for n, operation := range rule.Operations {
		problems = append(problems, valid.OneOf(path.Child("operations").Index(n), operation, known...)...)
	}
	return problems
}

func checkList[T ~string](path *field.Path, values []T) field.ErrorList {
	if len(values) == 0 {
		return field.ErrorList{field.Required(path, "")}
	} else if len(values) > 1 && slices.Contains(values, anything) {
		return field.ErrorList{field.Invalid(path, values, `"*" must stand alone`)}
	}
	return nil
}
