package statefulset

import (
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/engine/rollout/ordinal"
)

func TestClaimOwners(t *testing.T) {
	type refs = []metav1.OwnerReference
	set := metav1.OwnerReference{APIVersion: "apps.kruise.io/v1beta1", Kind: "StatefulSet", Name: "s", UID: "set"}
	earlier := metav1.OwnerReference{APIVersion: "apps.kruise.io/v1alpha1", Kind: "StatefulSet", Name: "s", UID: "earlier"}
	pod := metav1.OwnerReference{APIVersion: "v1", Kind: "Pod", Name: "s-0", UID: "pod"}
	builtIn := metav1.OwnerReference{APIVersion: "apps/v1", Kind: "StatefulSet", Name: "s", UID: "other", Controller: new(true)}
	for name, c := range map[string]struct {
		has, want refs
		keeper    ordinal.Keeper
		doomed    bool
	}{
		"scaled in":             {refs{set}, refs{pod}, ordinal.ThePod, false},
		"scaled out again":      {refs{pod}, nil, ordinal.Nobody, true},
		"as it should be":       {refs{set}, refs{set}, ordinal.TheSet, false},
		"of an earlier set":     {refs{earlier}, refs{set}, ordinal.TheSet, true},
		"another controls it":   {refs{builtIn}, refs{builtIn}, ordinal.ThePod, false},
		"made by hand, to stay": {nil, nil, ordinal.Nobody, false},
	} {
		given := &claim{ObjectMeta: metav1.ObjectMeta{OwnerReferences: c.has}}
		got, changed := owners(given, parse(t), &metav1.ObjectMeta{Name: "s-0", UID: "pod"}, c.keeper)
		if !slices.Equal(got, c.want) || changed == slices.Equal(c.has, c.want) || doomed(given, parse(t), "s-0") != c.doomed {
			t.Errorf("%s: got %v, changed %v", name, got, changed)
		}
	}
}
