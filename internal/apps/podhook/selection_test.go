package podhook

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube/webhook"
)

func TestScopesWidenWhenThereIsNoRoom(t *testing.T) {
	labelled := func(value int) *metav1.LabelSelector {
		return &metav1.LabelSelector{MatchLabels: map[string]string{"k": fmt.Sprint(value)}}
	}
	many := func(n int, selection func(int) Selection) (members []string) {
		for i := range n {
			members = append(members, selection(i).member())
		}
		return members
	}
	broken := &metav1.LabelSelector{MatchLabels: map[string]string{"not a key": ""}}
	for name, c := range map[string]struct {
		members []string
		scopes  int
		first   string
	}{
		"no policy":         {nil, 0, ""},
		"everywhere":        {[]string{webhook.Everywhere}, 1, "(true)"},
		"a broken selector": {[]string{Selection{Namespace: "a", Namespaces: broken, Pods: broken}.member()}, 1, `(request.namespace == "a")`},
		"many selectors of pods": {
			many(maxAlternatives+1, func(i int) Selection { return Selection{Namespace: fmt.Sprint("n", i%2), Pods: labelled(i)} }), 1, `(request.namespace in ["n0","n1"])`,
		},
		"a tenant's many, beside one for all namespaces": {
			append(many(maxAlternatives, func(i int) Selection { return Selection{Namespace: "n", Pods: labelled(i)} }), Selection{Pods: labelled(7)}.member()),
			1, `in ["7"]) || (request.namespace in ["n"])`,
		},
		"a coarsened member": {[]string{wholeNamespace(Selection{Namespace: "a", Pods: labelled(1)}.member())}, 1, `(request.namespace == "a")`},
		"many selectors of namespaces": {
			many(maxNamespaceSelectors+1, func(i int) Selection { return Selection{Namespaces: labelled(i), Pods: labelled(i)} }), maxNamespaceSelectors + 1, `in ["16"])`,
		},
	} {
		scopes := (&Hook{}).scopes(c.members)
		if len(scopes) != c.scopes || len(scopes) > 0 && !strings.HasSuffix(scopes[0].Conditions[0].Expression, c.first) {
			t.Errorf("%s: %+v", name, scopes)
		}
	}
}
