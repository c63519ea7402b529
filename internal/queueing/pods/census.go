package pods

import (
	"sync"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// census keeps each unit's roster, at a constant cost for each change to a pod.
type census struct {
	mu      sync.Mutex
	rosters map[kube.Key]roster
}

type entry struct {
	key   kube.Key
	trait trait
}

func entryOf(pod *corev1.Pod) (e entry, queued bool) {
	a, role, queued := placeOf(pod)
	if queued {
		e = entry{a.key(), traitOf(pod, role)}
	}
	return e, queued
}

// observe records a change, and calls touched for the units to which it matters.
func (c *census) observe(old, pod *corev1.Pod, touched func(kube.Key)) {
	before, was := entryOf(old)
	after, is := entryOf(pod)
	if !was && !is {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	news := before != after || old.Generation != pod.Generation
	if was {
		if c.rosters[before.key].remove(before.trait, old.UID); len(c.rosters[before.key]) == 0 {
			delete(c.rosters, before.key)
		}
		if news {
			touched(before.key)
		}
	}
	if is {
		if c.rosters[after.key] == nil {
			c.rosters[after.key] = roster{}
		}
		c.rosters[after.key].add(after.trait, pod)
		if news {
			touched(after.key)
		}
	}
}

// read calls use, which must not block, with a unit's roster.
func (c *census) read(key kube.Key, use func(roster)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	use(c.rosters[key])
}

func (c *census) has(key kube.Key) (known bool) {
	c.read(key, func(pods roster) { known = pods != nil })
	return known
}
