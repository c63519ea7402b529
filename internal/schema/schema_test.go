package schema

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/internal/crds"
)

func TestEveryServedVersionIsDescribed(t *testing.T) {
	want := 0
	for _, crd := range crds.For() {
		want += len(crd.Spec.Versions)
	}
	if got := len(Kinds()); got != want {
		t.Errorf("%d of %d versions have a Go type", got, want)
	}
}

func TestEditorsFindMistakesInPodTemplates(t *testing.T) {
	parsed := func(text []byte, err error) any {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:fairlead", parsed(json.Marshal(ForEditors(Kinds()...)))); err != nil {
		t.Fatal(err)
	}
	checker, err := compiler.Compile("urn:fairlead")
	if err != nil {
		t.Fatal(err)
	}
	const set = `{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: web, creationTimestamp: null}, spec: {replicas: 2, selector: {matchLabels: {a: b}},
  updateStrategy: {partition: "50%"}, template: {spec: {containers: [{name: c, image: app, resources: {requests: {cpu: 0.5, memory: 1Gi}}}]}}}}`
	for manifest, want := range map[string]string{
		set: "",
		strings.Replace(set, "image:", "imag:", 1):                      "imag",
		strings.Replace(set, "replicas: 2", "replicas: -2", 1):          "minimum",
		strings.Replace(set, "selector: {matchLabels: {a: b}},", "", 1): "selector",
		`{apiVersion: apps.kruise.io/v1beta1, kind: SidecarSet, spec: {containers: [{name: c, image: app, podInjectPolicy: AfterAppContainer}]}}`: "",
		`{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, spec: {queueingStrategy: Random}}`:                                              "StrictFIFO",
		`{apiVersion: v1, kind: ConfigMap, data: {}}`:                                                                                             "",
	} {
		err := checker.Validate(parsed(yaml.YAMLToJSON([]byte(manifest))))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s\nwant an error with %q, got %v", manifest, want, err)
		}
	}
}
