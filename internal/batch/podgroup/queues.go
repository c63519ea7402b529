package podgroup

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/lineage"
	"fairlead.dev/fairlead/internal/batch/settings"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

func (s *Scheduling) queueChanged(state scheduler.State, old, queue *schedulingv1beta1.Queue) {
	switch {
	case queue == nil:
		state.RemoveQueue(old.Name)
		delete(s.constraints, old.Name)
	case old == nil || old.Generation != queue.Generation || old.State() != queue.State():
		queues := []*schedulingv1beta1.Queue{queue}
		if s.settings.NodeGroups.Inherited {
			queues = append(queues, s.tree.Descendants(queue.Name)...)
		}
		s.refreshQueues(state, queues)
	}
}

func (s *Scheduling) refreshQueues(state scheduler.State, queues []*schedulingv1beta1.Queue) {
	moved := map[string]bool{}
	for _, queue := range queues {
		state.SetQueue(queue.Name, QueueSpec(state.Space, queue, s.settings))
		if constraint := s.nodeGroups(queue); constraint.Key != s.constraints[queue.Name].Key {
			s.constraints[queue.Name], moved[queue.Name] = constraint, true
		}
	}
	if len(moved) == 0 {
		return
	}
	for key, known := range s.known {
		if moved[known.group.Queue()] {
			s.scheduler.Refeed(key)
		}
	}
}

// QueueSpec describes a Queue to the engine.
func QueueSpec(space *vector.Space, queue *schedulingv1beta1.Queue, under *settings.Settings) schedule.QueueSpec {
	if queue.Name == schedulingv1beta1.RootQueue {
		return schedule.QueueSpec{Closed: true} // it stands for the whole cluster, and holds no jobs
	}
	spec := schedule.QueueSpec{
		Terms: quota.Terms{
			Weight:     int(queue.Spec.Weight),
			Guarantee:  resources.Offered(space, queue.Spec.Guarantee.Resource),
			Deserved:   resources.Offered(space, queue.Spec.Deserved),
			Capability: map[vector.Dim]int64{},
		},
		Priority:    int(queue.Spec.Priority),
		Closed:      queue.State() != schedulingv1beta1.QueueOpen,
		Reclaimable: ptr.Deref(queue.Spec.Reclaimable, true),
		FIFO:        queue.Spec.DequeueStrategy == schedulingv1beta1.DequeueStrategyFIFO,
	}
	for name, quantity := range queue.Spec.Capability {
		if !quantity.IsZero() || name != corev1.ResourceCPU && name != corev1.ResourceMemory {
			spec.Capability[space.Dim(string(name))] = resources.Amount(name, quantity)
		}
	}
	if parent := lineage.Parent(queue); under.Hierarchy && parent != schedulingv1beta1.RootQueue {
		spec.Parent = parent
	}
	return spec
}

// used includes a queue's descendants, which the engine knows of only under a hierarchy.
func (s *Scheduling) used(state scheduler.State, queue string) (used vector.Vector) {
	if queue == schedulingv1beta1.RootQueue {
		return state.UsedByAll()
	}
	if used.Add(state.Used(queue), 1); !s.settings.Hierarchy {
		for _, below := range s.tree.Descendants(queue) {
			used.Add(state.Used(below.Name), 1)
		}
	}
	return used
}

func (s *Scheduling) nodeGroups(queue *schedulingv1beta1.Queue) filters.Constraint {
	rules, affinity := s.settings.NodeGroups, queue.Spec.Affinity
	if !rules.Filter && !rules.Score {
		return filters.Constraint{}
	}
	for _, above := range s.tree.Upward(lineage.Parent(queue)) {
		if affinity == nil && rules.Inherited {
			affinity = above.Spec.Affinity
		}
	}
	both := ptr.Deref(affinity, schedulingv1beta1.Affinity{})
	var none schedulingv1beta1.NodeGroupTerms
	groups := nodeGroups{rules, ptr.Deref(both.NodeGroupAffinity, none), ptr.Deref(both.NodeGroupAntiAffinity, none)}
	return filters.Constraint{Key: fmt.Sprintf("%#v", groups), Judge: groups.judge}
}

// nodeGroups is a queue's affinities, and how they count.
type nodeGroups struct {
	rules       settings.NodeGroups
	seek, avoid schedulingv1beta1.NodeGroupTerms
}

// Points for a node's group, on the scale of a preferred node affinity's weight.
const (
	requiredPoints  = 100
	preferredPoints = 50
)

func (g nodeGroups) judge(node *corev1.Node) (refusal placement.Refusal, points int32) {
	group, grouped := node.Labels[schedulingv1beta1.NodeGroupLabel]
	required, preferred := g.seek.RequiredDuringSchedulingIgnoredDuringExecution, g.seek.PreferredDuringSchedulingIgnoredDuringExecution
	barred, lastResort := g.avoid.RequiredDuringSchedulingIgnoredDuringExecution, g.avoid.PreferredDuringSchedulingIgnoredDuringExecution
	if grouped && slices.Contains(lastResort, group) {
		return "", 0
	}
	if slices.Contains(required, group) {
		points = requiredPoints
	}
	if i := slices.Index(preferred, group); i >= 0 && g.rules.Ordered {
		points += int32(max(1, preferredPoints*(len(preferred)-i)/len(preferred)))
	} else if i >= 0 {
		points += preferredPoints
	}
	unset := len(required)+len(preferred)+len(barred)+len(lastResort) == 0
	switch {
	case !g.rules.Filter, !grouped && unset && !g.rules.Strict:
	case !grouped:
		refusal = "are in no node group"
	case points == 0 || slices.Contains(barred, group):
		refusal = "are in a node group that is not the queue's"
	}
	if !g.rules.Score {
		points = 0
	}
	return refusal, points
}
