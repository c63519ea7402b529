package e2e

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/test/harness"
)

// operatorGang is a PodGroup and its pods, made as an operator would make them.
type operatorGang struct {
	name          string
	pods, minimum int
	// group, spec and container are further fields, in YAML's flow style. "$I" is a pod's index.
	group, spec, container string
}

func (g operatorGang) apply(e *harness.Env) {
	e.T.Helper()
	e.MustApply(fmt.Sprintf(`{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: %s}, spec: {minMember: %d, %s}}`, g.name, g.minimum, g.group))
	for i := range g.pods {
		e.MustApply(strings.ReplaceAll(fmt.Sprintf(`{apiVersion: v1, kind: Pod,
metadata: {name: %[1]s-$I, labels: {gang: %[1]s}, annotations: {scheduling.k8s.io/group-name: %[1]s}},
spec: {schedulerName: volcano, restartPolicy: Never, containers: [{name: main, image: app, %[2]s}], %[3]s}}`, g.name, g.container, g.spec), "$I", fmt.Sprint(i)))
	}
}

func asking(requests string) string { return "resources: {limits: {" + requests + "}}" }

func boundNodes(pods []*corev1.Pod) (nodes []string) {
	for _, pod := range pods {
		if pod.Spec.NodeName != "" {
			nodes = append(nodes, pod.Spec.NodeName)
		}
	}
	slices.Sort(nodes)
	return nodes
}

// awaitGangBound returns the nodes of a gang's pods, sorted, once count of them are bound.
func awaitGangBound(e *harness.Env, name string, count int) []string {
	e.T.Helper()
	return boundNodes(harness.AwaitList(e, "gang="+name, fmt.Sprint(count, " to be bound"), func(pods []*corev1.Pod) bool { return len(boundNodes(pods)) == count }))
}

// awaitGangSays waits until a group's latest condition has all the phrases.
func awaitGangSays(e *harness.Env, name string, phrases ...string) {
	e.T.Helper()
	e.Eventually("PodGroup "+name+" to give its reason", func() error {
		status := harness.Get[*schedulingv1beta1.PodGroup](e, name).Status
		for _, phrase := range phrases {
			if n := len(status.Conditions); n == 0 || !strings.Contains(status.Conditions[n-1].Message, phrase) {
				return fmt.Errorf("%q is not in %+v", phrase, status)
			}
		}
		return nil
	})
}

// awaitGangWaiting is awaitGangSays for a gang that must have no pod bound.
func awaitGangWaiting(e *harness.Env, name string, phrases ...string) {
	e.T.Helper()
	awaitGangSays(e, name, phrases...)
	if nodes := boundNodes(harness.List[*corev1.Pod](e, "gang="+name)); len(nodes) > 0 {
		e.T.Fatalf("%s waits, yet has pods on %v", name, nodes)
	}
}

// awaitPodReasons waits until a gang's pods, in order, give these reasons for not being scheduled.
func awaitPodReasons(e *harness.Env, name string, want ...string) {
	e.T.Helper()
	e.Eventually("the pods of "+name+" to give their reasons", func() error {
		var got []string
		for _, pod := range harness.List[*corev1.Pod](e, "gang="+name) {
			for _, c := range pod.Status.Conditions {
				if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
					got = append(got, c.Reason)
				}
			}
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		return nil
	})
}
