package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/test/harness"
)

// gangJob is a Job with one task, w, whose pods are labelled as an operatorGang's are.
type gangJob struct {
	name string
	pods int
	// The rest are in YAML's flow style. asks defaults to one CPU.
	asks, annotations, spec, task, podAnnotations, podSpec string
}

func (j gangJob) submit(e *harness.Env) submitted {
	e.T.Helper()
	e.MustApply(fmt.Sprintf(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: %s, annotations: {%s}},
spec: {tasks: [{name: w, replicas: %d, template: {metadata: {labels: {gang: %[1]s}, annotations: {%[4]s}},
  spec: {restartPolicy: Never, containers: [{name: main, image: app, %s}], %s}}, %s}], %s}}`,
		j.name, j.annotations, j.pods, j.podAnnotations, asking(cmp.Or(j.asks, "cpu: 1")), j.podSpec, j.task, j.spec))
	return submitted{jobRig{e, j.name}, j.pods}
}

type submitted struct {
	jobRig
	pods int
}

// runs returns the nodes of the Job's pods, by index, once they all run.
func (s submitted) runs() []string {
	s.T.Helper()
	var nodes []string
	for _, pod := range harness.AwaitList(s.Env, "gang="+s.name, "to run", func(pods []*corev1.Pod) bool { return len(stayingUIDs(pods)) == s.pods }) {
		nodes = append(nodes, pod.Spec.NodeName)
	}
	return nodes
}

// waits returns once the Job's group gives this reason, and has no pod on a node.
func (s submitted) waits(phrases ...string) submitted {
	s.T.Helper()
	group := harness.Await(s.Env, s.groupName(), "to exist", func(*schedulingv1beta1.PodGroup) bool { return true })
	awaitGangSays(s.Env, group.Name, phrases...)
	if nodes := boundNodes(harness.List[*corev1.Pod](s.Env, "gang="+s.name)); len(nodes) > 0 {
		s.T.Fatalf("%s waits, yet has pods on %v", s.name, nodes)
	}
	return s
}

func (s submitted) finish() {
	s.T.Helper()
	for i := range s.pods {
		s.Exit(fmt.Sprintf("%s-w-%d", s.name, i), 0)
	}
}

func stayingUIDs(pods []*corev1.Pod) (uids []types.UID) {
	for _, pod := range pods {
		if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil {
			uids = append(uids, pod.UID)
		}
	}
	return uids
}

// watchLosses returns a function that names, sorted, the pods which run now and by then no longer do.
func watchLosses(e *harness.Env) func() string {
	e.T.Helper()
	before := harness.List[*corev1.Pod](e)
	return func() string {
		e.T.Helper()
		var lost []string
		staying := stayingUIDs(harness.List[*corev1.Pod](e))
		for _, pod := range before {
			if pod.Status.Phase == corev1.PodRunning && !slices.Contains(staying, pod.UID) {
				lost = append(lost, pod.Name)
			}
		}
		return strings.Join(lost, " ")
	}
}

// volcanoQueue applies the queue $NS-name.
func volcanoQueue(e *harness.Env, name, spec string) string {
	e.T.Helper()
	e.MustApply("{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: $NS-" + name + "}, spec: {" + spec + "}}")
	return e.Namespace + "-" + name
}

func distinctCount(names []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(names))))
}
