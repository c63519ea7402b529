package kubelet

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/kube"
)

// writesOf plays a pod's life from start until limit, and returns when its
// status was written. Each step is taken by a new kubelet, which knows only
// what was stored.
func writesOf(t *testing.T, pod *corev1.Pod, start time.Time, limit time.Duration) []time.Duration {
	t.Helper()
	var writes []time.Duration
	node := NewNode("node")
	for now := start; !now.IsZero() && now.Sub(start) <= limit && !podutil.IsPodTerminal(pod); {
		step := advance(pod, node, newLedger(func(kube.Key) (*corev1.Pod, bool) { return pod, true }), now)
		if equality.Semantic.DeepEqual(&pod.Status, step.status) {
			now = step.wake
			continue
		}
		if writes = append(writes, now.Sub(start)); len(writes) > 100 {
			t.Fatalf("the status never settles: %v", step.status)
		}
		stored, err := step.status.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		pod.Status = corev1.PodStatus{}
		if err := pod.Status.Unmarshal(stored); err != nil {
			t.Fatal(err)
		}
	}
	return writes
}

func TestOneWritePerTransition(t *testing.T) {
	const s, ms = time.Second, time.Millisecond
	whole := time.Unix(1_800_000_000, 0)
	for name, c := range map[string]struct {
		annotations map[string]string
		policy      corev1.RestartPolicy
		start       time.Time
		want        []time.Duration
	}{
		"runs until deleted":         {nil, corev1.RestartPolicyAlways, whole, []time.Duration{0}},
		"is seen running":            {map[string]string{RunFor: "0s"}, corev1.RestartPolicyNever, whole, []time.Duration{0, 0}},
		"starts between two seconds": {map[string]string{RunFor: "1500ms"}, corev1.RestartPolicyNever, whole.Add(900 * ms), []time.Duration{0, 1500 * ms}},
		"initializes for a time":     {map[string]string{RunFor + ".setup": "3s", RunFor: "2s"}, corev1.RestartPolicyNever, whole, []time.Duration{0, 3 * s, 5 * s}},
		"backs off for 0, 1, 2, 4 s": {
			map[string]string{RunFor: "5s", ExitCode: "1"}, corev1.RestartPolicyOnFailure, whole,
			[]time.Duration{0, 5 * s, 5 * s, 10 * s, 11 * s, 16 * s, 18 * s, 23 * s, 27 * s},
		},
	} {
		t.Run(name, func(t *testing.T) {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Annotations: c.annotations}, Spec: corev1.PodSpec{
				NodeName: "node", RestartPolicy: c.policy,
				InitContainers: []corev1.Container{{Name: "setup", Image: "app"}}, Containers: []corev1.Container{{Name: "main", Image: "app"}},
			}}
			if got := writesOf(t, pod, c.start, 30*s); !slices.Equal(got, c.want) {
				t.Errorf("written at %v, want %v", got, c.want)
			}
		})
	}
}

func TestADeletedPodEndsAsItsContainersDo(t *testing.T) {
	start := time.Unix(1_800_000_000, 0)
	for name, c := range map[string]struct {
		annotations map[string]string
		want        corev1.PodPhase
	}{
		"by the signal":         {nil, corev1.PodFailed},
		"cleanly":               {map[string]string{StopCode: "0"}, corev1.PodSucceeded},
		"too slowly":            {map[string]string{StopCode: "0", StopFor: "1m"}, corev1.PodFailed},
		"before it has started": {map[string]string{StopCode: "0", Pending: "true"}, corev1.PodFailed},
	} {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Annotations: c.annotations}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "app"}}}}
		writesOf(t, pod, start, 0)
		pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = new(metav1.NewTime(start.Add(30*time.Second))), new(int64(30))
		if writesOf(t, pod, start, time.Minute); pod.Status.Phase != c.want {
			t.Errorf("stopped %s, it is %s, want %s", name, pod.Status.Phase, c.want)
		}
	}
}

func TestMissingImageStopsItsContainerUntilItIsMended(t *testing.T) {
	node := NewNode("node")
	node.Annotations[MissingImages] = "typo"
	pod := &corev1.Pod{Spec: corev1.PodSpec{NodeName: "node", RestartPolicy: corev1.RestartPolicyAlways, Containers: []corev1.Container{{Name: "main"}}}}
	books := newLedger(func(kube.Key) (*corev1.Pod, bool) { return pod, true })
	for i, want := range []struct {
		image    string
		phase    corev1.PodPhase
		ready    bool
		restarts int32
	}{
		{"typo:1", corev1.PodPending, false, 0}, {"app:1", corev1.PodRunning, true, 0}, {"typo:2", corev1.PodRunning, false, 0}, {"app:1", corev1.PodRunning, true, 1},
	} {
		pod.Spec.Containers[0].Image = want.image
		pod.Status = *advance(pod, node, books, time.Unix(int64(i), 0)).status
		got := pod.Status.ContainerStatuses[0]
		if pod.Status.Phase != want.phase || podutil.IsPodReady(pod) != want.ready || got.RestartCount != want.restarts ||
			!want.ready && got.State.Waiting.Reason != "ImagePullBackOff" {
			t.Errorf("step %d, with %s: the status is %v", i, want.image, &pod.Status)
		}
	}
}
