package queue

import (
	"sync"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/lineage"
)

const (
	pending = iota // also a group that has no phase yet
	inqueue
	running
	unknown
	completed
	phases
)

var slots = map[schedulingv1beta1.PodGroupPhase]int{
	schedulingv1beta1.PodGroupInqueue:   inqueue,
	schedulingv1beta1.PodGroupRunning:   running,
	schedulingv1beta1.PodGroupUnknown:   unknown,
	schedulingv1beta1.PodGroupCompleted: completed,
}

// counts is a number of PodGroups for each phase.
type counts [phases]int32

// census counts PodGroups by queue and phase, at a constant cost per change.
type census struct {
	mu      sync.Mutex
	byQueue map[string]counts
	all     counts
}

func newCensus() *census { return &census{byQueue: map[string]counts{}} }

// place is where a group is counted. The zero value is nowhere.
type place struct {
	queue string
	slot  int
}

func placeOf(group *schedulingv1beta1.PodGroup) place {
	if group == nil {
		return place{}
	}
	return place{group.Queue(), slots[group.Status.Phase]}
}

// move follows a change to a group, and tells changed of each queue whose counts it moved.
func (c *census) move(old, current *schedulingv1beta1.PodGroup, changed func(queue string, emptied bool)) {
	from, to := placeOf(old), placeOf(current)
	if from == to {
		return
	}
	// Both sides change under one lock: a queue must not look empty between them.
	c.mu.Lock()
	c.add(to, 1)
	c.add(from, -1)
	_, occupied := c.byQueue[from.queue]
	c.mu.Unlock()
	if old != nil {
		changed(from.queue, !occupied)
	}
	if current != nil && to.queue != from.queue {
		changed(to.queue, false)
	}
}

func (c *census) add(at place, n int32) {
	if at.queue == "" {
		return
	}
	c.all[at.slot] += n
	groups := c.byQueue[at.queue]
	if groups[at.slot] += n; groups == (counts{}) {
		delete(c.byQueue, at.queue)
	} else {
		c.byQueue[at.queue] = groups
	}
}

// of returns a queue's counts, with its descendants'. Those of root cover every queue.
func (c *census) of(queue string, tree lineage.Tree) counts {
	c.mu.Lock()
	defer c.mu.Unlock()
	if queue == schedulingv1beta1.RootQueue {
		return c.all
	}
	sum := c.byQueue[queue]
	for _, below := range tree.Descendants(queue) {
		for slot, n := range c.byQueue[below.Name] {
			sum[slot] += n
		}
	}
	return sum
}
