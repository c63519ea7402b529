package flow

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/diff"
	"sigs.k8s.io/yaml"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
)

func read[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestPatches(t *testing.T) {
	pod := func(fields string) string { return "{tasks: [{name: a, template: {spec: {" + fields + "}}}]}" }
	for _, c := range []struct{ name, template, patch, want string }{
		{"what is unset stays, and zero is a value",
			"{queue: q, maxRetry: 9, tasks: [{name: a, replicas: 2}, {name: b, replicas: 3}]}", "{tasks: [{name: b, replicas: 0}, {name: c}]}",
			"{queue: q, maxRetry: 9, tasks: [{name: a, replicas: 2}, {name: b}, {name: c}]}"},
		{"unnamed tasks go by position or by their default name",
			"{tasks: [{replicas: 1}, {replicas: 1}]}", "{tasks: [{replicas: 4}, {name: default1, replicas: 5}]}",
			"{tasks: [{name: default0, replicas: 4}, {name: default1, replicas: 5}]}"},
		{"new items come last",
			pod("containers: [{name: m, image: i, args: [x, z], env: [{name: A, value: a}, {name: B, value: b}], resources: {requests: {cpu: 1, memory: 1}}}]"),
			pod("containers: [{name: s}, {name: m, args: [w], env: [{name: C}, {name: A, valueFrom: {}}], resources: {requests: {cpu: 2}}}]"),
			pod("containers: [{name: m, image: i, args: [w], env: [{name: A, valueFrom: {}}, {name: B, value: b}, {name: C}], resources: {requests: {cpu: 2, memory: 1}}}, {name: s}]")},
		{"a typed client's null deletes nothing", pod("containers: [{name: m}]"), pod("containers: null"), pod("containers: [{name: m}]")},
		{"alternatives are not mixed",
			"{networkTopology: {highestTierAllowed: 1}, volumes: [{mountPath: /d, volumeClaim: {}}], plugins: {svc: [--a]}}",
			"{networkTopology: {highestTierName: rack}, volumes: [{mountPath: /d, volumeClaimName: c}], plugins: {env: []}}",
			"{networkTopology: {highestTierName: rack}, volumes: [{mountPath: /d, volumeClaimName: c}], plugins: {svc: [--a], env: []}}"},
	} {
		template, patch := read[batchv1alpha1.JobSpec](t, c.template), read[flowv1alpha1.Patch](t, "jobSpec: "+c.patch)
		got, err := patched(&template, &patch)
		if want := read[batchv1alpha1.JobSpec](t, c.want); err != nil || !equality.Semantic.DeepEqual(got, want) {
			t.Errorf("%s: %v\n%s", c.name, err, diff.Diff(want, got))
		}
		if !equality.Semantic.DeepEqual(template, read[batchv1alpha1.JobSpec](t, c.template)) {
			t.Errorf("%s: the template was changed", c.name)
		}
	}
}
