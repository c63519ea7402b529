package inplace_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/agent/metaenv"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/engine/rollout"
)

// zoned has two containers that read a label, of which second launches first.
func zoned(t *testing.T, zone string) *corev1.PodTemplateSpec {
	const container = `{name: %s, image: a, env: [{name: ZONE, valueFrom: {fieldRef: {fieldPath: "metadata.labels['zone']"}}},
{name: KRUISE_CONTAINER_BARRIER, valueFrom: {configMapKeyRef: {key: p_%d}}}]}`
	return parse(t, "labels: {zone: "+zone+"}", fmt.Sprintf(container+", "+container, "first", 0, "second", 1))
}

// restart plays the agent and the kubelet.
func (s *single) restart(names ...string) {
	pod := s.pods["p"].DeepCopy()
	record := metaenv.RecordOf(pod)
	for i := range pod.Spec.Containers {
		if c, status := &pod.Spec.Containers[i], &pod.Status.ContainerStatuses[i]; slices.Contains(names, c.Name) {
			status.ContainerID += c.Name
			status.State.Running = &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(s.now)}
			record.Containers = append(record.Containers, metaenv.Run{ContainerID: status.ContainerID, Hashes: metaenv.Hashes{Env: metaenv.Hash(c, metaenv.Wanted(pod, c))}})
		}
	}
	text, err := json.Marshal(record)
	must(s.t, err)
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, metaenv.RecordKey, string(text))
	s.put(pod)
}

func TestVariablesChangeAfterTheGracePeriodInLaunchOrder(t *testing.T) {
	s := run(t, zoned(t, "a"))
	s.restart("first", "second")
	outdated := func(want ...string) {
		t.Helper()
		s.expect("a a", false)
		if got := inplace.OutdatedEnv(s.pods["p"]); !slices.Equal(got, want) {
			t.Fatalf("%v are to be stopped, want %v", got, want)
		}
	}
	s.update(zoned(t, "b"), 10)
	outdated()
	s.now = s.now.Add(11 * time.Second)
	outdated("second")
	s.restart("second")
	outdated("first")
	s.restart("first")
	s.expect("a a", true)

	// A later edit of the label by hand is no update.
	edited := s.pods["p"].DeepCopy()
	edited.Labels["zone"] = "c"
	if inplace.Updating(edited) || inplace.OutdatedEnv(edited) != nil {
		t.Error("an edit after the update counts as part of it")
	}
}

func TestAnUpdateGivesUpOnAnAgentThatIsGone(t *testing.T) {
	s := run(t, zoned(t, "a"))
	s.restart("first", "second")
	s.update(zoned(t, "b"), 0)
	again, err := s.driver().Tend(t.Context(), s.pods["p"], rollout.Hooks{})
	if err != nil || !again.After(s.now) {
		t.Fatalf("got %v, %v; want a time to look again", again, err)
	}
	s.now = again
	if _, err := s.driver().Tend(t.Context(), s.pods["p"], rollout.Hooks{}); !errors.Is(err, inplace.ErrUnfinishable) {
		t.Fatalf("got %v, want the pod to be recreated", err)
	}
}
