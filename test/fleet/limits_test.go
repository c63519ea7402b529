package fleet

import (
	"strings"
	"testing"

	"fairlead.dev/fairlead/test/harness"
)

func TestInputPastTheLimitsIsRefusedCheaply(t *testing.T) {
	script := func(lua string) string {
		return `{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: $NS},
spec: {target: {apiVersion: example.com/v1, kind: Limit}, customizations: {healthInterpretation: {luaScript: '` + lua + ` function InterpretHealth() return true end'}}}}`
	}
	harness.NewFleet(t).RefusesCheaply(
		harness.Excess{Name: "endless script", Manifest: script("while true do end"), Refusal: "luaScript"},
		harness.Excess{Name: "greedy script", Manifest: script(`local s = "x" while true do s = s .. s end`), Refusal: "luaScript"},
		harness.Excess{Name: "nested script", Manifest: script("x = " + strings.Repeat("{", 200_000) + strings.Repeat("}", 200_000)), Refusal: "luaScript"},
		harness.Excess{Name: "cluster name", Refusal: "metadata.name",
			Manifest: "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: " + strings.Repeat("a", 200) + "}, spec: {syncMode: Pull}}"},
		harness.Excess{Name: "bad selectors", Manifest: propPolicy("p", harness.Numbered(10000, "{apiVersion: a/b/c#, kind: K}"), propTo("member1")), Refusal: "spec.resourceSelectors"},
	)
}
