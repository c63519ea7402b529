package probes

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
)

func TestThresholds(t *testing.T) {
	const outcomes, want = "+++--+---+-++", "?SSSSSSSFFFFS"
	var v verdict
	var got string
	for i, outcome := range outcomes {
		before := v.result
		v.count(&corev1.Probe{SuccessThreshold: 2, FailureThreshold: 3}, agent.Outcome{OK: outcome == '+'}, time.Unix(int64(i), 0))
		if got += string(v.result.State + "?")[:1]; v.result.State == before.State && v.result != before {
			t.Errorf("run %d changed an equal result: %+v", i, v.result)
		}
	}
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASuccessEndsWithItsContainer(t *testing.T) {
	run := func(id string, started int64) agent.Container {
		return agent.Container{Status: corev1.ContainerStatus{
			ContainerID: id, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Unix(started, 0)}},
		}}
	}
	for name, test := range map[string]struct {
		runs []agent.Container
		want v1alpha1.ProbeState
	}{
		"the same container":           {[]agent.Container{run("a", 5), run("a", 5)}, v1alpha1.ProbeSucceeded},
		"a restart":                    {[]agent.Container{run("a", 5), run("b", 10)}, v1alpha1.ProbeFailed},
		"a restart that no agent saw":  {[]agent.Container{run("b", 11)}, v1alpha1.ProbeFailed},
		"a container that has crashed": {[]agent.Container{{Status: corev1.ContainerStatus{ContainerID: "a"}}}, v1alpha1.ProbeFailed},
	} {
		v := verdict{result: v1alpha1.ContainerProbeState{State: v1alpha1.ProbeSucceeded, LastProbeTime: metav1.Unix(10, 0)}}
		for _, c := range test.runs {
			v.follow(c, time.Unix(20, 0))
		}
		if v.result.State != test.want {
			t.Errorf("%s: got %+v", name, v.result)
		}
	}
}
