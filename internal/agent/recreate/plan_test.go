package recreate

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	_ "fairlead.dev/fairlead/internal/seeded"
)

// The kubelet is slow to report, and the agent may die between a stop and its record.
func TestEachContainerIsStoppedOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		strategy := &v1alpha1.ContainerRecreateRequestStrategy{
			OrderedRecreate: rapid.Bool().Draw(t, "ordered"), ForceRecreate: rapid.Bool().Draw(t, "forced"),
			MinStartedSeconds: rapid.Int32Range(0, 3).Draw(t, "minStarted"),
		}
		now := time.Unix(1000, 0)
		r, pod := &request{Spec: v1alpha1.ContainerRecreateRequestSpec{Strategy: strategy}}, &corev1.Pod{}
		pod.Spec.RestartPolicy = corev1.RestartPolicyAlways
		start := func(s *corev1.ContainerStatus) {
			s.ContainerID, s.Ready = s.ContainerID+"+", false
			s.State.Running = &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(now)}
		}
		var wanted int
		for i := range rapid.IntRange(1, 3).Draw(t, "containers") {
			name := fmt.Sprint("c", i)
			s := corev1.ContainerStatus{Name: name, ContainerID: name}
			start(&s)
			r.Spec.Containers = append(r.Spec.Containers, v1alpha1.ContainerRecreateRequestContainer{
				Name: name, StatusContext: &v1alpha1.ContainerRecreateRequestContainerContext{ContainerID: s.ContainerID},
			})
			crashed := rapid.Bool().Draw(t, "restarted meanwhile")
			if crashed {
				start(&s)
			}
			if !crashed || strategy.ForceRecreate {
				wanted++
			}
			pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: name})
			pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, s)
		}
		stopped := map[string]bool{}
		back := func(s corev1.ContainerStatus) bool {
			return s.Ready && !stopped[s.ContainerID] && now.Sub(s.State.Running.StartedAt.Time) >= time.Duration(strategy.MinStartedSeconds)*time.Second
		}
		for step := 0; r.Status.Phase != completed; step++ {
			if step > 100 {
				t.Fatalf("stuck at %+v", r.Status)
			}
			unlucky := func(what string) bool { return step < 20 && rapid.Bool().Draw(t, what) }
			p := decide(r, pod, now)
			if r.Status = p.status; p.stop >= 0 {
				for _, earlier := range pod.Status.ContainerStatuses[:p.stop] {
					if strategy.OrderedRecreate && !back(earlier) {
						t.Fatalf("container %d is stopped before %s is back", p.stop, earlier.Name)
					}
				}
				stopped[pod.Status.ContainerStatuses[p.stop].ContainerID] = true
				r.Status.ContainerRecreateStates[p.stop].IsKilled = !unlucky("the agent dies")
			}
			for i := range pod.Status.ContainerStatuses {
				switch s := &pod.Status.ContainerStatuses[i]; {
				case r.Status.Phase == completed && !back(*s):
					t.Fatalf("completed before %s is back", s.Name)
				case unlucky("the kubelet lags"):
				case stopped[s.ContainerID]:
					start(s)
				default:
					s.Ready = true
				}
			}
			now = now.Add(time.Second)
		}
		if len(stopped) != wanted {
			t.Fatalf("stopped %v, want %d", stopped, wanted)
		}
	})
}

func TestAFailureEndsTheRequestUnlessIgnored(t *testing.T) {
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c"}}}}
	r := &request{Spec: v1alpha1.ContainerRecreateRequestSpec{Containers: []v1alpha1.ContainerRecreateRequestContainer{{Name: "missing"}, {Name: "c"}}}}
	if p := decide(r, pod, time.Now()); p.stop >= 0 || p.status.Phase != completed || p.status.Message != "container missing: the pod has no such container" {
		t.Errorf("by default: %+v", p)
	}
	r.Spec.Strategy = &v1alpha1.ContainerRecreateRequestStrategy{FailurePolicy: v1alpha1.ContainerRecreateRequestFailurePolicyIgnore}
	if p := decide(r, pod, time.Now()); p.stop != 1 || p.status.ContainerRecreateStates[0].Phase != failed {
		t.Errorf("with Ignore: %+v", p)
	}
}
