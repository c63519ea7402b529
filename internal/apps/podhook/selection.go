package podhook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube/webhook"
)

// Past these limits the API server sends more pods than the policies select.
const (
	maxNamespaceSelectors = 16
	maxAlternatives       = 200
	maxExpression         = 64 << 10
)

// Selection is the pods for which all of its set fields hold. It may be wider than the policy.
type Selection struct {
	Namespace  string                `json:"namespace,omitempty"`
	Namespaces *metav1.LabelSelector `json:"namespaces,omitempty"`
	Pods       *metav1.LabelSelector `json:"pods,omitempty"`
	// OwnerPrefix starts the name of one of the pod's owners.
	OwnerPrefix string `json:"owner,omitempty"`
}

// member leaves out a selector that the API server would refuse, with the whole registration.
func (s Selection) member() string {
	for _, selector := range []**metav1.LabelSelector{&s.Namespaces, &s.Pods} {
		if parsed, err := metav1.LabelSelectorAsSelector(*selector); err != nil || parsed.Empty() {
			*selector = nil
		}
	}
	text, _ := json.Marshal(s) // strings only
	return string(text)
}

// wholeNamespace widens a member within its namespace, so that however much a
// tenant selects, the pods of namespaces without policies do not depend on Fairlead.
func wholeNamespace(member string) string {
	var s Selection
	if json.Unmarshal([]byte(member), &s) != nil || s.Namespace == "" {
		return member
	}
	return Selection{Namespace: s.Namespace}.member()
}

// scopes makes one scope for each selector of namespaces, whose labels CEL cannot see.
func (h *Hook) scopes(reached []string) (scopes []webhook.Scope) {
	groups := map[string][]Selection{"": nil}
	for _, member := range reached {
		var s Selection
		if json.Unmarshal([]byte(member), &s) != nil {
			s = Selection{} // webhook.Everywhere
		}
		group := ""
		if s.Namespaces != nil {
			group = s.Namespaces.String()
		}
		if groups[group] == nil && len(groups) > maxNamespaceSelectors {
			group = ""
		}
		groups[group] = append(groups[group], s)
	}
	for i, group := range slices.Sorted(maps.Keys(groups)) {
		namespaces, alternatives := &metav1.LabelSelector{}, expressions(groups[group])
		if group == "" {
			alternatives = append(alternatives, h.conditions...)
		} else {
			namespaces = groups[group][0].Namespaces
		}
		if len(alternatives) == 0 {
			continue
		}
		namespaces.MatchExpressions = append(namespaces.MatchExpressions, metav1.LabelSelectorRequirement{
			Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: h.spared,
		})
		scopes = append(scopes, webhook.Scope{
			Name: "scope-" + strconv.Itoa(i), Namespaces: namespaces,
			Conditions: []registration.MatchCondition{{Name: "selected", Expression: "(" + strings.Join(alternatives, ") || (") + ")"}},
		})
	}
	return scopes
}

// expressions says in CEL what the selections select, as exactly as there is room for.
func expressions(selections []Selection) []string {
	var exact, coarse, namespaces []string
	for _, s := range selections {
		if exact = append(exact, s.expression()); s.Namespace == "" {
			coarse = append(coarse, s.expression())
		} else {
			namespaces = append(namespaces, s.Namespace)
		}
	}
	if slices.Sort(namespaces); namespaces != nil {
		coarse = append(coarse, "request.namespace in "+list(slices.Compact(namespaces)))
	}
	for _, alternatives := range [][]string{exact, coarse} {
		if len(alternatives) <= maxAlternatives && len(strings.Join(alternatives, "")) <= maxExpression {
			return alternatives
		}
	}
	return []string{"true"}
}

func (s Selection) expression() string {
	var terms []string
	if s.Namespace != "" {
		terms = append(terms, fmt.Sprintf("request.namespace == %q", s.Namespace))
	}
	if s.OwnerPrefix != "" {
		terms = append(terms, fmt.Sprintf("object.metadata.?ownerReferences.orValue([]).exists(o, o.name.startsWith(%q))", s.OwnerPrefix))
	}
	pods := cmp.Or(s.Pods, &metav1.LabelSelector{})
	requirements := slices.Clone(pods.MatchExpressions)
	for _, key := range slices.Sorted(maps.Keys(pods.MatchLabels)) {
		requirements = append(requirements, metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{pods.MatchLabels[key]}})
	}
	for _, r := range requirements {
		term := fmt.Sprintf("object.metadata.?labels[?%q].hasValue()", r.Key)
		if len(r.Values) > 0 {
			// No label can have the value "?".
			term = fmt.Sprintf("object.metadata.?labels[?%q].orValue('?') in %s", r.Key, list(r.Values))
		}
		if r.Operator == metav1.LabelSelectorOpNotIn || r.Operator == metav1.LabelSelectorOpDoesNotExist {
			term = "!(" + term + ")"
		}
		terms = append(terms, term)
	}
	return cmp.Or(strings.Join(terms, " && "), "true")
}

func list(values []string) string {
	text, _ := json.Marshal(values) // strings only
	return string(text)
}
