package conversion_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/conversion"
)

func TestASecretsModeSurvivesTheOlderVersion(t *testing.T) {
	const given = `{"apiVersion": "apps.kruise.io/v1beta1", "kind": "NodeImage", "metadata": {"name": "n"}, "spec": {"images": {
		"registry.example/a": {"pullSecrets": [{"name": "s", "mode": "batch"}, {"name": "t"}], "tags": [{"tag": "1"}]},
		"b": {"pullSecrets": [{"name": "s"}], "tags": []}, "c": {"tags": []}}}}`
	older, err := conversion.Group.Convert([]byte(given), "apps.kruise.io/v1alpha1")
	if err != nil || strings.Contains(string(older), `"mode":`) {
		t.Fatalf("%v: %s", err, older)
	}
	back, err := conversion.Group.Convert(older, "apps.kruise.io/v1beta1")
	var got, want v1beta1.NodeImage
	if err != nil || json.Unmarshal(back, &got) != nil || json.Unmarshal([]byte(given), &want) != nil {
		t.Fatalf("%v: %s", err, back)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
