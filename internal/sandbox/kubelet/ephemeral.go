package kubelet

import (
	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// runEphemeral runs each ephemeral container once. Like an init container it
// exits at once, unless an annotation names it.
func (s *step) runEphemeral() {
	known := s.status.EphemeralContainerStatuses
	s.status.EphemeralContainerStatuses = nil
	for i := range s.pod.Spec.EphemeralContainers {
		spec := (*corev1.Container)(&s.pod.Spec.EphemeralContainers[i].EphemeralContainerCommon)
		status := podutil.GetExistingContainerStatus(known, spec.Name)
		c := container{spec, &status, initializer}
		script, err := scriptOf(s.pod, spec.Name, initializer)
		if status.Name = spec.Name; err != nil {
			s.problem = err
		}
		if status.ContainerID == "" {
			s.start(c)
		}
		if status.State.Running != nil && script.runFor != forever && s.due(c.startedAt().Add(script.runFor)) {
			c.exit(script.exitCode, s.now)
		}
		s.status.EphemeralContainerStatuses = append(s.status.EphemeralContainerStatuses, status)
	}
}
