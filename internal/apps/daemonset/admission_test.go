package daemonset

import (
	"testing"

	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/settings"
)

func TestBadInputIsRefusedByPath(t *testing.T) {
	const rolling, at = "updateStrategy: {rollingUpdate: ", "spec.updateStrategy.rollingUpdate."
	for given, want := range map[string]string{
		"":                           "",
		rolling + "{maxSurge: 10%}}": "",
		rolling + "{rollingUpdateType: Surging}}":                        "",
		rolling + "{maxSurge: 1, maxUnavailable: 1}}":                    at + "maxSurge",
		rolling + "{maxUnavailable: 0%}}":                                at + "maxUnavailable",
		rolling + "{partition: 101%}}":                                   at + "partition",
		rolling + "{rollingUpdateType: Fast}}":                           at + "rollingUpdateType",
		rolling + "{maxSurge: 1, rollingUpdateType: InPlaceIfPossible}}": at + "maxSurge",
		"lifecycle: {inPlaceUpdate: {}}":                                 "spec.lifecycle.inPlaceUpdate",
		"burstReplicas: -1":                                              "spec.burstReplicas",
	} {
		var spec v1beta1.DaemonSetSpec
		text := "{selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}, " + given + "}"
		if err := yaml.UnmarshalStrict([]byte(text), &spec); err != nil {
			t.Fatal(err)
		}
		var got string
		for _, problem := range admit(&spec, &v1beta1.DaemonSetSpec{}, settings.Settings{}) {
			got += problem.Field
		}
		if got != want {
			t.Errorf("%s: refused %q, want %q", given, got, want)
		}
	}
}
