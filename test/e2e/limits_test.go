package e2e

import (
	"fmt"
	"strings"
	"testing"

	"fairlead.dev/fairlead/test/harness"
)

// Each input is far past its limit, so that work done before the refusal shows.
func TestInputPastTheLimitsIsRefusedCheaply(t *testing.T) {
	const beta, alpha = "apps.kruise.io/v1beta1", "apps.kruise.io/v1alpha1"
	many := harness.Numbered
	object := func(apiVersion, kind, spec string) string {
		return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: $NS}, spec: {%s}}", apiVersion, kind, spec)
	}
	asks := func(cpu string) string {
		return jobManifest("j", `tasks: [{replicas: 1, template: {spec: {containers: [{name: c, image: app, resources: {requests: {cpu: "`+cpu+`"}}}]}}}]`)
	}
	oneTask := "tasks: [{replicas: 1, " + plainTemplate + "}]"
	var cases []harness.Excess
	for _, c := range [][3]string{
		{"tasks", jobManifest("j", "tasks: ["+many(3000, "{name: t#, replicas: 1, "+plainTemplate+"}")+"]"), "spec.tasks"},
		{"replicas", jobManifest("j", "plugins: {svc: [], ssh: []}, tasks: ["+many(10, "{name: t#, replicas: 2147483647, "+plainTemplate+"}")+"]"), "replicas"},
		{"volumes", jobManifest("j", oneTask+", volumes: ["+many(5000, "{mountPath: /m#, volumeClaimName: c#}")+"]"), "spec.volumes"},
		{"exponent", asks("1e-999999999\u00a0"), "requests[cpu]"},
		{"digits", asks("1" + strings.Repeat("0", 1<<20)), "requests[cpu]"},
		{"nesting", jobManifest("j", "tasks: [{replicas: 1, template: {spec: {containers: "+strings.Repeat("[", 5000)+strings.Repeat("]", 5000)+"}}}]"), "containers[0]"},
		{"resource names", object("scheduling.volcano.sh/v1beta1", "Queue", "capability: {"+many(10000, "example.com/r#: 1")+"}"), "spec.capability"},
		{"flow steps", flowManifest("flows: [" + many(5000, "{name: s#, dependsOn: {targets: [s0]}}") + "]"), "spec.flows"},
		{"pattern", object("topology.volcano.sh/v1alpha1", "HyperNode", "tier: 1, members: [{type: Node, selector: {regexMatch: {pattern: '"+strings.Repeat("(a{1000})", 20000)+"'}}}]"), "pattern"},

		{"pod sets", quotaManifest("Workload", "name: w", "spec: {podSets: ["+many(2000, "{name: s#, count: 1, "+plainTemplate+"}")+"]}"), "spec.podSets"},
		{"quotas", quotaManifest("ClusterQueue", "name: $NS", "spec: {resourceGroups: [{coveredResources: [cpu], flavors: ["+many(5000, "{name: f#, resources: [{name: cpu, nominalQuota: 1}]}")+"]}]}"), "flavors"},
		{"topology levels", quotaManifest("Topology", "name: $NS", "spec: {levels: ["+many(5000, "{nodeLabel: l#}")+"]}"), "spec.levels"},

		{"reserved ordinals", setsManifest("StatefulSet", "v1beta1", "a", "reserveOrdinals: ["+many(30000, "#")+"]"), "spec.reserveOrdinals"},
		{"ordinal range", setsManifest("StatefulSet", "v1beta1", "a", `reserveOrdinals: ["0-2000000000"]`), "spec.reserveOrdinals[0]"},
		{"scatter terms", cloneManifest("updateStrategy: {scatterStrategy: [" + many(10000, "{key: k#, value: v}") + "]}"), "scatterStrategy"},
		{"subsets", object(alpha, "WorkloadSpread", "targetRef: {apiVersion: apps/v1, kind: Deployment, name: d}, subsets: ["+many(10000, "{name: s#}")+"]"), "spec.subsets"},
		{"expression", sidecarSetYAML("containers: [{name: s, image: s, resourcesPolicy: {targetContainersMode: sum, resourcesExpr: {limits: {cpu: '" + strings.Repeat("(", 1<<19) + "'}}}}]"), "resourcesExpr"},
		{"images", object(beta, "ImageListPullJob", "images: ["+many(20000, "app#")+"]"), "spec.images"},
		{"probes", object(alpha, "PodProbeMarker", "selector: {matchLabels: {a: b}}, probes: ["+many(5000, "{name: p#, containerName: c, probe: {exec: {command: [x]}}}")+"]"), "spec.probes"},
	} {
		cases = append(cases, harness.Excess{Name: c[0], Manifest: c[1], Refusal: c[2]})
	}
	harness.New(t).RefusesCheaply(cases...)
}
