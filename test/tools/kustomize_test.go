//go:build tools

// Package tools tries what Fairlead ships for other programs with those programs, which must be on the PATH.
package tools

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/internal/schema"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a program in a new folder that holds the files.
func run(t *testing.T, files map[string]string, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = t.TempDir()
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(cmd.Dir, name), []byte(text), 0o600))
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func TestKustomizeMergesContainersByName(t *testing.T) {
	document, err := json.Marshal(schema.ForKustomize())
	must(t, err)
	// $C stands for the containers. A port is known by its number and its protocol together.
	const (
		ports  = `ports: [{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}]`
		base   = `[{name: app, image: "app:1", env: [{name: A, value: a}], ` + ports + `}, {name: log, image: "log:1"}]`
		patch  = `[{name: app, image: "app:2", env: [{name: B, value: b}]}]`
		merged = `[{name: app, image: "app:2", env: [{name: B, value: b}, {name: A, value: a}], ` + ports + `}, {name: log, image: "log:1"}]`
		pod    = `template: {spec: {containers: $C}}`
	)
	for _, c := range []struct{ apiVersion, kind, namespace, spec, patch string }{
		{"apps.kruise.io/v1alpha1", "CloneSet", "team", pod, pod},
		{"apps.kruise.io/v1beta1", "SidecarSet", "", "containers: $C", "containers: $C"},
		{"apps.kruise.io/v1alpha1", "UnitedDeployment", "team", "template: {cloneSetTemplate: {spec: {" + pod + "}}}", "template: {cloneSetTemplate: {spec: {" + pod + "}}}"},
		{"batch.volcano.sh/v1alpha1", "Job", "team", "tasks: [{name: a, replicas: 2, " + pod + "}, {name: b, replicas: 1}]", "tasks: [{name: a, " + pod + "}]"},
		// A task may go without a name, and must not be lost for that.
		{"batch.volcano.sh/v1alpha1", "CronJob", "team", "jobTemplate: {spec: {tasks: [{replicas: 2, template: {spec: {containers: " + base + "}}}]}}", "jobTemplate: {spec: {}}"},
		{"apps/v1", "Deployment", "team", pod, pod},
	} {
		t.Run(c.kind, func(t *testing.T) {
			t.Parallel()
			manifest := func(namespace, spec, containers string) string {
				if namespace != "" {
					namespace = ", namespace: " + namespace
				}
				text, err := yaml.YAMLToJSON([]byte("{apiVersion: " + c.apiVersion + ", kind: " + c.kind + ", metadata: {name: x" + namespace + "}, spec: {" +
					strings.ReplaceAll(spec, "$C", containers) + "}}"))
				must(t, err)
				return string(text)
			}
			build := func(openAPI string) string {
				built, err := yaml.YAMLToJSON([]byte(run(t, map[string]string{
					"schema.json": string(document), "base.yaml": manifest("", c.spec, base), "patch.yaml": manifest("", c.patch, patch),
					"kustomization.yaml": "namespace: team\nresources: [base.yaml]\npatches: [{path: patch.yaml}]\n" + openAPI,
				}, "kustomize", "build")))
				must(t, err)
				return string(built)
			}
			want := manifest(c.namespace, c.spec, merged)
			if got := build("openapi: {path: schema.json}"); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
			if c.kind == "CloneSet" && build("") == want {
				t.Error("kustomize needs no schema, so this test shows nothing")
			}
		})
	}
}
