package snapshot

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/internal/kube"
)

// testdata/v1.json is in the first format, which every release must open. It is never rewritten.
func TestTheFirstFormatOpens(t *testing.T) {
	s, err := Load("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	twin, err := s.Twin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	trial := twin.Begin(s.Taken)
	defer trial.End()
	trial.Settle()
	var waiting []string
	for job := range trial.Waiting() {
		waiting = append(waiting, job.String())
	}
	if len(waiting) != 1 || waiting[0] != "Job default/second" {
		t.Errorf("waiting are %v", waiting)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	const head = `{"apiVersion": "fairlead.dev/v1", "kind": "Snapshot", "taken": "2027-01-02T12:00:00Z", "kinds": [`
	for text, want := range map[string]string{
		"":                          "not a snapshot",
		"apiVersion: v1\nkind: Pod": "not a snapshot",
		head:                        "not a whole snapshot",
		head + `{"kind": "Pod"}]}`:  "kinds[0]: needs a version",
		head + `{"version": "v1", "kind": "Pod", "plural": "pods", "items": [null]}]}`: "kinds[0].items[0]",
		`{"apiVersion": "fairlead.dev/v2", "kind": "Snapshot"}`:                        "use a later release",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, not %q", text, err, want)
		}
	}
}

// In each object, all that says "hush" must go and all that says "kept" must stay.
func TestScrubbing(t *testing.T) {
	const pod = `{schedulerName: kept, nodeSelector: {data: kept}, imagePullSecrets: [{name: hush}], ephemeralContainers: [{command: [hush]}],
volumes: [{name: a, secret: {secretName: hush}}, {name: b, persistentVolumeClaim: {claimName: kept}}],
initContainers: [{name: kept, args: [hush]}], containers: [{image: kept, env: [{name: A, value: hush}], lifecycle: {preStop: {exec: {command: [hush]}}}}]}`
	for _, text := range []string{
		`{apiVersion: v1, kind: Pod, metadata: {labels: {config: kept}, annotations: {kubectl.kubernetes.io/last-applied-configuration: hush, kubernetes.io/change-cause: hush,
volcano.sh/preemptable: kept, notvolcano.sh/x: hush}}, spec: ` + pod + `, status: {containerStatuses: [{state: {terminated: {message: hush, reason: kept}}}]}}`,
		`{apiVersion: kueue.x-k8s.io/v1beta1, kind: Workload, metadata: {name: kept}, spec: {podSets: [{name: kept, template: {spec: ` + pod + `}}]}}`,
		`{apiVersion: ray.io/v1, kind: RayJob, metadata: {name: kept}, spec: {entrypoint: hush, runtimeEnvYAML: hush, metadata: {token: hush},
rayClusterSpec: {headGroupSpec: {rayStartParams: {redis-password: hush}, template: {spec: ` + pod + `}}}}}`,
		`{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, spec: {arguments: [hush], sparkConf: {name: hush}, driver: {memory: kept, env: [{name: hush, value: hush}]}}}`,
		`{apiVersion: apps.kruise.io/v1beta1, kind: SidecarSet, spec: {initContainers: [{image: kept, command: [hush], env: [{name: A, value: hush}]}]}}`,
		`{apiVersion: apps.kruise.io/v1alpha1, kind: UnitedDeployment, spec: {topology: {subsets: [{name: kept, patch: {spec: {initContainers: [{args: [hush]}]}}}]}}}`,
		`{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, spec: {driver: {memory: kept, initContainers: [{command: [hush]}]}}}`,
		`{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: kept, parameters: {password: hush}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: volcano-system, name: volcano-scheduler-configmap}, data: {volcano-scheduler.conf: kept, other: hush}}`,
	} {
		obj := &kube.Unstructured{}
		if err := yaml.Unmarshal([]byte(text), obj); err != nil {
			t.Fatal(err)
		}
		if err := Normalize(obj); err != nil {
			t.Fatal(err)
		}
		after, _ := obj.MarshalJSON()
		if strings.Contains(string(after), "hush") || strings.Count(string(after), "kept") != strings.Count(text, "kept") {
			t.Errorf("%s\nbecomes\n%s", text, after)
		}
	}
}
