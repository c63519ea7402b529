package kubelet

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// report derives readiness and the pod's conditions from its containers' states.
func (s *step) report() {
	// The node controller marks the pods of an unready node unready. Disagreeing would start a fight.
	held := s.pod.Annotations[Unready] == "true" || s.node.Annotations[Unready] == "true"
	var uninitialized, unready, gates []string
	for _, c := range s.containers {
		running := c.status.State.Running != nil
		c.status.Started, c.status.Ready = new(running), running && !held
		if c.role == initializer {
			c.status.Ready = c.initialized()
		} else if !c.status.Ready {
			unready = append(unready, c.spec.Name)
		}
		if !c.initialized() {
			uninitialized = append(uninitialized, c.spec.Name)
		}
	}
	for _, gate := range s.pod.Spec.ReadinessGates {
		if _, c := podutil.GetPodCondition(s.status, gate.ConditionType); c == nil || c.Status != corev1.ConditionTrue {
			gates = append(gates, string(gate.ConditionType))
		}
	}

	require := func(kind corev1.PodConditionType, reason string, missing []string) {
		if len(missing) == 0 {
			s.setCondition(kind, true, "", "")
		} else {
			s.setCondition(kind, false, reason, fmt.Sprintf("waiting for %v", missing))
		}
	}
	s.setCondition(corev1.PodScheduled, true, "", "")
	s.setCondition(corev1.PodReadyToStartContainers, !podutil.IsPodPhaseTerminal(s.status.Phase), "", "")
	require(corev1.PodInitialized, "ContainersNotInitialized", uninitialized)
	if reason, ended := endReasons[s.status.Phase]; ended {
		s.setCondition(corev1.ContainersReady, false, reason, "")
		s.setCondition(corev1.PodReady, false, reason, "")
		return
	}
	require(corev1.ContainersReady, "ContainersNotReady", unready)
	if len(unready) > 0 {
		require(corev1.PodReady, "ContainersNotReady", unready)
	} else {
		require(corev1.PodReady, "ReadinessGatesNotReady", gates)
	}
}

var endReasons = map[corev1.PodPhase]string{corev1.PodSucceeded: "PodCompleted", corev1.PodFailed: "PodFailed"}

func (s *step) setCondition(kind corev1.PodConditionType, holds bool, reason, message string) {
	_, c := podutil.GetPodCondition(s.status, kind)
	if c == nil {
		s.status.Conditions = append(s.status.Conditions, corev1.PodCondition{Type: kind})
		c = &s.status.Conditions[len(s.status.Conditions)-1]
	}
	status := corev1.ConditionFalse
	if holds {
		status = corev1.ConditionTrue
	}
	if c.Status != status {
		c.Status, c.LastTransitionTime = status, metav1.NewTime(s.now)
	}
	c.Reason, c.Message, c.ObservedGeneration = reason, message, s.pod.Generation
}
