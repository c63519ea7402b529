package webhook

import (
	"cmp"
	"fmt"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// Scope selects requests. The API server decides on it alone, so what no scope
// selects is written even while Fairlead is down.
type Scope struct {
	// Name tells apart the scopes of one hook.
	Name string
	// Namespaces and Objects select by label, and if nil select all. An update is
	// selected if the object matches either before or after it.
	Namespaces, Objects *metav1.LabelSelector
	// Conditions are CEL expressions that must all hold.
	Conditions []registration.MatchCondition
}

// registration spells out every default, so that it equals what the API server stores.
func (h Hook) registration(scope Scope, client registration.WebhookClientConfig, manager string) registration.MutatingWebhook {
	webhook := registration.MutatingWebhook{
		Name:                    strings.TrimPrefix(scope.Name+"."+h.Name+".fairlead.dev", "."),
		ClientConfig:            client,
		FailurePolicy:           new(registration.Fail),
		MatchPolicy:             new(registration.Equivalent),
		NamespaceSelector:       cmp.Or(scope.Namespaces, &metav1.LabelSelector{}),
		ObjectSelector:          cmp.Or(scope.Objects, &metav1.LabelSelector{}),
		SideEffects:             new(registration.SideEffectClassNoneOnDryRun),
		TimeoutSeconds:          new(int32(10)),
		AdmissionReviewVersions: []string{"v1"},
		ReinvocationPolicy:      new(registration.IfNeededReinvocationPolicy),
	}
	if h.Guarded {
		webhook.FailurePolicy = new(registration.Ignore)
	}
	if h.Once {
		webhook.ReinvocationPolicy = new(registration.NeverReinvocationPolicy)
	}
	for _, resource := range h.resources {
		webhook.Rules = append(webhook.Rules, registration.RuleWithOperations{Operations: h.operations, Rule: registration.Rule{
			APIGroups: []string{resource.Group}, APIVersions: []string{resource.Version},
			Resources: []string{resource.Plural}, Scope: new(registration.AllScopes),
		}})
	}
	if !h.Own {
		webhook.MatchConditions = append(webhook.MatchConditions, registration.MatchCondition{
			Name:       "not-the-manager",
			Expression: fmt.Sprintf("request.userInfo.username != %q || request.?options.?fieldManager.orValue('') != %q", manager, kube.Manager),
		})
	}
	if !h.Every {
		webhook.MatchConditions = append(webhook.MatchConditions, registration.MatchCondition{Name: "changes-the-spec", Expression: h.heard()})
	}
	webhook.MatchConditions = append(webhook.MatchConditions, scope.Conditions...)
	return webhook
}

// heard is true of the requests that change something that the hook cares about.
func (h Hook) heard() string {
	expression := "request.operation != 'UPDATE' || " +
		"[object, oldObject].exists(o, o.exists(k, !(k in ['metadata', 'status']) && object[?k] != oldObject[?k]))"
	for _, prefix := range h.Keys {
		for _, f := range []string{"labels", "annotations"} {
			expression += fmt.Sprintf(" || [object, oldObject].exists(o, has(o.metadata.%[1]s) && o.metadata.%[1]s.exists(k, "+
				"k.startsWith(%[2]q) && object.metadata.?%[1]s[?k] != oldObject.metadata.?%[1]s[?k]))", f, prefix)
		}
	}
	return expression
}
