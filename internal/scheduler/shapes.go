package scheduler

import (
	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

// Class returns which nodes would accept a pod of this spec. It is for the scheduler's goroutine.
func (s *Scheduler) Class(spec *corev1.PodSpec) placement.Class { return s.filters.Class(spec) }

// ObjectOf returns the latest version of a pod that is on a node, or nil if it stands for none.
func ObjectOf(p *placement.Pod) *corev1.Pod {
	if rules, ok := p.Rules.(*filters.Pod); ok {
		return rules.Object()
	}
	return nil
}
