package diagnosis

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestAPodsTroubleIsNamedWithItsRemedy(t *testing.T) {
	for status, want := range map[string]string{
		`conditions: [{type: PodScheduled, status: "False", message: no memory}]`:                                                                    "has no node: no memory; make room",
		`containerStatuses: [{image: f, state: {waiting: {reason: ImagePullBackOff, message: denied}}}]`:                                             "cannot get its image f: denied; check image.repository",
		`containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: OOMKilled}}}]`:                          "ran out of memory; raise",
		`containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, message: "a\nerror: no CRD\n"}}}]`: "exits with code 1: error: no CRD; mend",
		`containerStatuses: [{state: {waiting: {reason: CreateContainerConfigError, message: no Secret}}}]`:                                          "cannot start: no Secret; read the Events",
		`containerStatuses: [{state: {running: {}}, lastState: {terminated: {reason: OOMKilled}}}]`:                                                  "is not ready; wait",
		`initContainerStatuses: [{state: {terminated: {exitCode: 1, message: no authority}}}]`:                                                       "exits with code 1: no authority; mend",
		`initContainerStatuses: [{ready: true, state: {terminated: {exitCode: 0}}}]`:                                                                 "is not ready; wait",
	} {
		var pod corev1.Pod
		if err := yaml.UnmarshalStrict([]byte(status), &pod.Status); err != nil {
			t.Fatal(err)
		}
		if problem, remedy := trouble(&pod); !strings.HasPrefix(problem+"; "+remedy, want) {
			t.Errorf("%s: got %q and %q, want %q", status, problem, remedy, want)
		}
	}
}
