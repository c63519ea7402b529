package rollouts

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/yaml"

	"fairlead.dev/fairlead/internal/kube"
)

func object(t *testing.T, text string) *kube.Unstructured {
	t.Helper()
	obj := &kube.Unstructured{}
	if err := yaml.Unmarshal([]byte("{metadata: {name: s, generation: 1}, "+text+"}"), &obj.Object); err != nil {
		t.Fatal(err)
	}
	return obj
}

func TestVerbs(t *testing.T) {
	pause := func(k *kind, obj *kube.Unstructured) error { return k.pause(obj.Object, true) }
	promote := func(k *kind, obj *kube.Unstructured) error { return k.promote(obj.Object, intstr.FromInt32(0)) }
	restart := func(k *kind, obj *kube.Unstructured) error { return k.restart(obj.Object, time.Time{}) }
	undo := func(specs ...string) func(*kind, *kube.Unstructured) error {
		var history []Revision
		for _, spec := range specs {
			history = append(history, Revision{Spec: fields(object(t, "spec: "+spec).Object).object("spec")})
		}
		return func(k *kind, obj *kube.Unstructured) error { return k.undo(obj, history, 0) }
	}
	const stamp = `"0001-01-01T00:00:00Z"`
	for _, c := range []struct {
		kind       *kind
		verb       func(*kind, *kube.Unstructured) error
		spec, want string
	}{
		{cloneSets, pause, "{}", "{updateStrategy: {paused: true}}"},
		{statefulSets, pause, "{updateStrategy: {type: OnDelete}}", "only when someone deletes"},
		{unitedDeployments, pause, "{template: {deploymentTemplate: {spec: {}}}}", "{template: {deploymentTemplate: {spec: {paused: true}}}}"},
		{unitedDeployments, pause, "{template: {statefulSetTemplate: {spec: {}}}}", "cannot be paused"},
		{sidecarSets, promote, "{updateStrategy: {paused: true, selector: {}}}", "{updateStrategy: {partition: 0}}"},
		{unitedDeployments, promote, "{updateStrategy: {manualUpdate: {partitions: {a: 1}}}}", "{updateStrategy: {}}"},
		{sidecarSets, restart, "{}", "other workloads"},
		{cloneSets, restart, "{updateStrategy: {type: InPlaceOnly}}", "InPlaceOnly"},
		{cloneSets, restart, "{updateStrategy: {paused: true}}", "resume it first"},
		{cloneSets, restart, "{updateStrategy: {type: InPlaceIfPossible}, template: {spec: {containers: [{env: [{name: RESTARTED_AT, value: x}]}]}}}",
			"{updateStrategy: {type: InPlaceIfPossible}, template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: " + stamp +
				"}}, spec: {containers: [{env: [{name: RESTARTED_AT, value: " + stamp + "}]}]}}}"},
		{sidecarSets, undo("{containers: [a]}", "{containers: [b], volumes: [v]}"), "{containers: [b], volumes: [v], selector: {}}", "{containers: [a], selector: {}}"},
		{cloneSets, undo("{template: {v: 1}}", "{template: {v: 2}}"), "{template: {v: not yet recorded}}", "{template: {v: 2}}"},
		{cloneSets, undo("{template: {v: 1}}"), "{template: {v: 1}}", "no earlier revision"},
	} {
		obj := object(t, "spec: "+c.spec)
		if err := c.verb(c.kind, obj); err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s %s: %v", c.kind.Kind, c.spec, err)
			}
		} else if diff := cmp.Diff(object(t, "spec: "+c.want), obj); diff != "" {
			t.Errorf("%s %s:\n%s", c.kind.Kind, c.spec, diff)
		}
	}
}

func TestStatusNamesWhatIsAwaited(t *testing.T) {
	const status = "status: {observedGeneration: 1, replicas: 2, "
	const rolling = "spec: {replicas: 2}, " + status + "availableReplicas: 1}"
	for _, c := range []struct{ set, pod, want string }{
		{"spec: {replicas: 2}", "", "Fairlead to see the latest edit"},
		{"spec: {replicas: 2}, " + status + "updatedReplicas: 2, availableReplicas: 2}", "", "Complete, 2 of 2"},
		{"spec: {replicas: 2, updateStrategy: {partition: 99%}}, " + status + "updatedReplicas: 1, availableReplicas: 2}", "", "the partition holds back 1"},
		{"spec: {replicas: 2}, " + status + "conditions: [{reason: ProgressDeadlineExceeded}]}", "", "Failed"},
		{"spec: {replicas: 2}, " + status + "conditions: [{type: FailedScale, status: 'True', message: \"no\\e[2Jquota\"}]}", "", "FailedScale: no\x1b[2Jquota"},
		{rolling, "status: {conditions: [{type: PodScheduled, message: too big}]}", "a node: too big [p]"},
		{rolling, "spec: {nodeName: a}, status: {containerStatuses: [{name: c, state: {waiting: {reason: ErrImagePull}}}]}", "container c to start: ErrImagePull [p]"},
		{rolling, "spec: {nodeName: a}, status: {conditions: [{type: InPlaceUpdateReady, status: 'False'}]}", "an in-place update to finish [p]"},
	} {
		v := view{kind: cloneSets, obj: object(t, c.set)}
		if c.pod != "" {
			v.pods = []*corev1.Pod{{}}
			if err := yaml.Unmarshal([]byte("{metadata: {name: p}, "+c.pod+"}"), v.pods[0]); err != nil {
				t.Fatal(err)
			}
		}
		if got := strings.Join(v.progress().Lines(), "\n"); !strings.Contains(got, c.want) {
			t.Errorf("want %q in:\n%s", c.want, got)
		}
	}
}
