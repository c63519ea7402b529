// Package lineage walks the tree of Queues. Stored Queues can be older than
// admission, so a walk ends at a missing parent and at a cycle.
package lineage

import (
	"cmp"
	"slices"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

// Tree is a set of Queues.
type Tree struct {
	Get func(name string) (*schedulingv1beta1.Queue, bool)
	// Children come in no particular order.
	Children func(name string) []*schedulingv1beta1.Queue
}

// Parent returns the name of a queue's parent, which for root is empty.
func Parent(queue *schedulingv1beta1.Queue) string {
	if queue.Name == schedulingv1beta1.RootQueue {
		return ""
	}
	return cmp.Or(queue.Spec.Parent, schedulingv1beta1.RootQueue)
}

// Cached is the tree in a cache, as it changes.
func Cached(queues *kube.Store[*schedulingv1beta1.Queue]) Tree {
	return Tree{
		Get:      func(name string) (*schedulingv1beta1.Queue, bool) { return queues.Get(kube.Key{Name: name}) },
		Children: queues.Index("parent", func(queue *schedulingv1beta1.Queue) []string { return []string{Parent(queue)} }),
	}
}

// Of is the tree of the listed queues.
func Of(queues []*schedulingv1beta1.Queue) Tree {
	named, children := map[string]*schedulingv1beta1.Queue{}, map[string][]*schedulingv1beta1.Queue{}
	for _, queue := range queues {
		named[queue.Name], children[Parent(queue)] = queue, append(children[Parent(queue)], queue)
	}
	return Tree{
		Get:      func(name string) (*schedulingv1beta1.Queue, bool) { return named[name], named[name] != nil },
		Children: func(name string) []*schedulingv1beta1.Queue { return children[name] },
	}
}

// Upward returns the named queue and its ancestors, nearest first.
func (t Tree) Upward(name string) (line []*schedulingv1beta1.Queue) {
	for {
		queue, ok := t.Get(name)
		if !ok || slices.ContainsFunc(line, func(q *schedulingv1beta1.Queue) bool { return q.Name == name }) {
			return line
		}
		line, name = append(line, queue), Parent(queue)
	}
}

// Levels returns the named queue's children, then theirs, and so on.
func (t Tree) Levels(name string) (levels [][]*schedulingv1beta1.Queue) {
	seen := map[string]bool{name: true}
	for parents := []string{name}; ; {
		var level []*schedulingv1beta1.Queue
		for _, parent := range parents {
			level = append(level, t.Children(parent)...)
		}
		if level = slices.DeleteFunc(level, func(q *schedulingv1beta1.Queue) bool { return seen[q.Name] }); len(level) == 0 {
			return levels
		}
		levels, parents = append(levels, level), nil
		for _, queue := range level {
			seen[queue.Name], parents = true, append(parents, queue.Name)
		}
	}
}

// Descendants returns all the queues below the named one.
func (t Tree) Descendants(name string) []*schedulingv1beta1.Queue {
	return slices.Concat(t.Levels(name)...)
}
