package admission

import (
	"context"
	"slices"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/lineage"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// laggingQueues is a cache that is behind the API server.
type laggingQueues struct {
	cached, stored map[string]schedulingv1beta1.QueueState
}

func queueIn(states map[string]schedulingv1beta1.QueueState, name string) (*schedulingv1beta1.Queue, bool) {
	state, ok := states[name]
	return &schedulingv1beta1.Queue{Status: schedulingv1beta1.QueueStatus{State: state}}, ok
}

func (q laggingQueues) Get(key kube.Key) (*schedulingv1beta1.Queue, bool) {
	return queueIn(q.cached, key.Name)
}

func (q laggingQueues) Fetch(_ context.Context, _, name string) (*schedulingv1beta1.Queue, error) {
	if queue, ok := queueIn(q.stored, name); ok {
		return queue, nil
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{}, name)
}

func (laggingQueues) FetchAll(context.Context, string, metav1.ListOptions) ([]*schedulingv1beta1.Queue, error) {
	return slices.Clone(family), nil
}

var hooks = admitter{
	cached: lineage.Of(family),
	queues: laggingQueues{
		cached: map[string]schedulingv1beta1.QueueState{"root": "Open", "default": "Open", "closing": "Closing", "reopened": "Closed"},
		stored: map[string]schedulingv1beta1.QueueState{"root": "Open", "default": "Open", "closing": "Closing", "reopened": "Open", "new": "", strings.Repeat("q", 64): "Open"},
	},
	allowed: func(_ context.Context, _ authenticationv1.UserInfo, right authorizationv1.ResourceAttributes) (bool, error) {
		return slices.Contains([]authorizationv1.ResourceAttributes{
			{Verb: "update", Group: "batch.volcano.sh", Version: "v1alpha1", Resource: "jobs", Namespace: "mine", Name: "j"},
			{Verb: "update", Group: "scheduling.volcano.sh", Version: "v1beta1", Resource: "queues", Name: "q"},
		}, right), nil
	},
}

// parse returns nil for no text. POD stands for a valid template.
func parse[T kube.Object](t *testing.T, text string) (obj T) {
	t.Helper()
	if text == "" {
		return obj
	}
	obj = kube.New[T]()
	if err := yaml.UnmarshalStrict([]byte(strings.ReplaceAll(text, "POD", "template: {spec: {containers: [{name: c, image: i}]}}")), obj); err != nil {
		t.Fatal(err)
	}
	return obj
}

// expect runs a hook, and compares the paths that it refuses with a space-separated list.
func expect[T kube.Object](t *testing.T, admit webhook.Admit[T], old, current, paths string) T {
	t.Helper()
	request := webhook.Request[T]{Old: parse[T](t, old), Object: parse[T](t, current)}
	problems, err := admit(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, problem := range problems {
		got = append(got, problem.Field)
	}
	if !slices.Equal(got, strings.Fields(paths)) {
		t.Errorf("got %v, want problems at [%s]", problems, paths)
	}
	return request.Object
}

type change struct{ name, old, current, paths string }

func expectAll[T kube.Object](t *testing.T, admit webhook.Admit[T], changes []change) {
	t.Helper()
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) { expect(t, admit, c.old, c.current, c.paths) })
	}
}

func TestPodGroup(t *testing.T) {
	expectAll(t, hooks.podGroup, []change{
		{"no spec", "", `{}`, ""},
		{"quota-style keys", "", `spec: {minResources: {count/pods: 1, requests.nvidia.com/gpu: 1, limits.cpu: 1}}`, ""},
		{"unbounded topology", "", `spec: {networkTopology: {mode: hard}}`, ""},
		{"queue not yet cached", "", `spec: {queue: new}`, ""},
		{"queue reopened a moment ago", "", `spec: {queue: reopened}`, ""},
		{"missing queue", "", `spec: {queue: none}`, "spec.queue"},
		{"queue that is no name", "", `spec: {queue: a/b}`, "spec.queue"},
		{"closing queue", "", `spec: {queue: closing}`, "spec.queue"},
		{"root", "", `spec: {queue: root}`, "spec.queue"},
		{"resized in a closing queue", `spec: {queue: closing}`, `spec: {queue: closing, minMember: 2}`, ""},
		{"moved to a closing queue", `spec: {}`, `spec: {queue: closing}`, "spec.queue"},
		{"negative amounts", "", `spec: {minResources: {cpu: -1}, minTaskMember: {a: -1}}`, "spec.minResources[cpu] spec.minTaskMember[a]"},
		{"bad resource name", "", `spec: {minResources: {"a!": 1}}`, "spec.minResources[a!]"},
		{"soft topology", "", `spec: {networkTopology: {mode: soft}}`, ""},
		{"both forms of tier", "", `spec: {networkTopology: {highestTierAllowed: 0, highestTierName: rack}}`, "spec.networkTopology.highestTierName"},
		{"subgroups added later", `spec: {}`, `spec: {subGroupPolicy: [{name: a}]}`, ""},
		{"bad subgroups", "", `spec: {subGroupPolicy: [{name: a}, {name: a, matchLabelKeys: ["!"]}]}`, "spec.subGroupPolicy[1].name spec.subGroupPolicy[1].matchLabelKeys[0]"},
		{"a parent queue", "", `spec: {queue: org}`, "spec.queue"},
		{"bad run time", "", `metadata: {annotations: {fairlead.dev/expected-runtime: "60"}}`, "metadata.annotations[fairlead.dev/expected-runtime]"},
	})
}

func TestQueue(t *testing.T) {
	const root, weights = `metadata: {name: root}`, "metadata.annotations[volcano.sh/hierarchy-weights]"
	weighted := func(weights string) string {
		return `metadata: {annotations: {volcano.sh/hierarchy: root/a, volcano.sh/hierarchy-weights: "` + weights + `"}}`
	}
	expectAll(t, hooks.queue, []change{
		{"in order", "", `spec: {guarantee: {resource: {cpu: 1}}, deserved: {cpu: 1000m, memory: 1Gi}, capability: {cpu: 2}}`, ""},
		{"stored and never read", "", `spec: {type: t, extendClusters: [{name: c}], reclaimable: false, dequeueStrategy: fifo, affinity: {}}`, ""},
		{"guarantee alone", "", `spec: {guarantee: {resource: {cpu: 1}}}`, "spec.deserved[cpu]"},
		{"guarantee above deserved", "", `spec: {guarantee: {resource: {cpu: 2}}, deserved: {cpu: 1}}`, "spec.deserved[cpu]"},
		{"deserved above capability", "", `spec: {deserved: {cpu: 3}, capability: {cpu: 2}}`, "spec.deserved[cpu]"},
		{"negative", "", `spec: {capability: {cpu: -1}}`, "spec.capability[cpu]"},
		{"claimed devices", "", `spec: {capability: {deviceclass/gpu: 1}}`, "spec.capability[deviceclass/gpu]"},
		{"affinity", "", `spec: {affinity: {nodeGroupAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [a]}}}`, ""},
		{"a weighted path", "", weighted("1/2.5"), ""},
		{"too few weights", "", weighted("1"), weights},
		{"a weight that is none", "", weighted("1/0"), weights},
		{"bad weights as found", weighted("x"), weighted("x"), ""},
		{"root with a parent", root, root + "\nspec: {parent: root}", "spec.parent"},
		{"root's resources", root, root + "\nspec: {capability: {cpu: 1}}", "spec.capability"},
		{"root's resources as found", root + "\nspec: {capability: {cpu: 1}}", root + "\nspec: {capability: {cpu: 1}, weight: 2}", ""},
		{"deleting root", root, "", "metadata.name"},
		{"deleting default", `metadata: {name: default}`, "", "metadata.name"},
		{"deleting a busy queue", `{metadata: {name: q}, status: {running: 3}}`, "", ""},
	})
	if spec := expect(t, hooks.queue, "", `metadata: {name: q}`, "").Spec; spec.Weight != 1 || !*spec.Reclaimable || spec.Parent != "root" {
		t.Errorf("defaults: %+v", spec)
	}
}

func TestCommand(t *testing.T) {
	const (
		job   = "target: {apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: j}"
		queue = "target: {apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, name: q}"
	)
	expectAll(t, hooks.command, []change{
		{"job", "", "metadata: {namespace: mine}\naction: AbortJob\n" + job, ""},
		{"queue", "", "metadata: {namespace: any}\naction: CloseQueue\n" + queue, ""},
		{"no target", "", "action: AbortJob", "target"},
		{"another kind", "", "target: {kind: Pod}", "target.kind"},
		{"Kubernetes' Job", "", "action: AbortJob\ntarget: {apiVersion: batch/v1, kind: Job, name: j}", "target.apiVersion"},
		{"no name", "", "action: AbortJob\ntarget: {apiVersion: batch.volcano.sh/v1alpha1, kind: Job}", "target.name"},
		{"a Queue's action on a Job", "", "action: CloseQueue\n" + job, "action"},
		{"an action that needs a pod", "", "action: RestartPod\n" + job, "action"},
		{"closing root", "", "action: CloseQueue\n" + strings.Replace(queue, "name: q", "name: root", 1), "target.name"},
	})
	request := webhook.Request[*busv1alpha1.Command]{Object: parse[*busv1alpha1.Command](t, "metadata: {namespace: theirs}\naction: AbortJob\n"+job)}
	if _, err := hooks.command(t.Context(), request); !apierrors.IsForbidden(err) {
		t.Errorf("a Command for a Job in another's namespace: got %v, want Forbidden", err)
	}
}
