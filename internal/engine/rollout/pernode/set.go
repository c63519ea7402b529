package pernode

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/ranking"
	"fairlead.dev/fairlead/internal/engine/rollout"
)

// Set holds a workload's nodes. A change to a node or its pods costs O(log n), and
// a Plan visits only the nodes that it acts on or is waiting for.
type Set struct {
	mode      mode
	nodes     map[string]*standing
	allowance rollout.Allowance
	// Of the wanted nodes: all, those with an updated pod, with only an old one, and with a pod too many.
	wanted, updated, old, surging int
	// These are by name.
	untidy, empty, marked ranking.Ranking[*standing]
	// These are in the order of updates. The selected nodes that stay old are at the back of due.
	preparing ranking.Ranking[*standing]
	due       ranking.Split[*standing]
}

// mode is the part of a Goal that bears on a node by itself.
type mode struct{ surges, manual bool }

// standing is what a node needs whatever the rollout's pace, and how it counts.
type standing struct {
	*Node
	chores []Step
	// old and updated are its best pods of each kind, and best the better of them.
	old, updated, best *Pod
	// marked says that its only pod is updated, and chosen for deletion.
	marked, surging, empty bool
}

// NewSet returns a Set with no nodes.
func NewSet() *Set {
	byName := func(a, b *standing) int { return cmp.Compare(a.Name, b.Name) }
	byWorth := func(a, b *standing) int { return cmp.Or(compare(a.old, b.old), byName(a, b)) }
	return &Set{
		nodes: map[string]*standing{}, untidy: ranking.New(byName), empty: ranking.New(byName), marked: ranking.New(byName),
		preparing: ranking.New(byWorth), due: ranking.NewSplit(byWorth),
	}
}

// Put adds a node, or replaces the one of that name. Neither it nor its pods may change afterwards.
func (s *Set) Put(node *Node) {
	s.Drop(node.Name)
	s.nodes[node.Name] = s.mode.settle(node)
	s.file(s.nodes[node.Name], 1)
}

// Drop forgets a node, if it is known.
func (s *Set) Drop(name string) {
	if n := s.nodes[name]; n != nil {
		delete(s.nodes, name)
		s.file(n, -1)
	}
}

func (s *Set) file(n *standing, sign int) {
	under := func(r ranking.Ranking[*standing], belongs bool) {
		if belongs {
			r.File(n, sign)
		}
	}
	if under(s.untidy, len(n.chores) > 0); !n.Wanted {
		return
	}
	under(s.marked, n.marked)
	under(s.empty, n.empty)
	s.wanted += sign
	s.allowance.Unavailable += sign
	s.allowance.Dark += sign
	if n.best != nil {
		s.allowance.Count(&n.best.Pod, sign)
	}
	if n.surging {
		s.surging += sign
	}
	if n.updated != nil {
		s.updated += sign
	} else if n.old != nil {
		s.old += sign
		if under(s.preparing, n.old.Preparing()); n.Selected && !s.mode.manual {
			s.due.File(n, sign)
		}
	}
}

func worth(pod *Pod) int {
	switch {
	case pod == nil:
		return 0
	case pod.Available:
		return 4
	case pod.Serving():
		return 3
	case !pod.Preparing():
		return 2
	}
	return 1
}

func compare(a, b *Pod) int {
	return cmp.Or(cmp.Compare(worth(a), worth(b)), rollout.ByHealth(&a.Pod, &b.Pod))
}

func (n *standing) chore(verb rollout.Verb, pod *Pod) { n.chores = step(n.chores, verb, pod) }

// sift finds the best old pod and the best updated one, and deletes the rest.
func (n *standing) sift() {
	for _, pod := range n.Pods {
		best := &n.old
		if pod.Updated {
			best = &n.updated
		}
		if pod.Leaving {
			continue
		} else if !pod.Ended && n.Tolerated && (pod.State != rollout.PreparingDelete || pod.Held) && (*best == nil || compare(pod, *best) > 0) {
			pod, *best = *best, pod
		}
		if pod != nil {
			n.chore(rollout.Delete, pod)
		}
	}
	if n.best = n.updated; worth(n.old) > worth(n.updated) {
		n.best = n.old
	}
}

func (m mode) settle(node *Node) *standing {
	n := &standing{Node: node}
	n.sift()
	old, updated := n.old, n.updated
	switch {
	case updated != nil && updated.Marked && old == nil && node.Wanted:
		n.marked = true
	case updated != nil && updated.Preparing():
		n.chore(rollout.Abort, updated)
	case updated == nil && old != nil && old.Preparing() && !node.Wanted:
		n.chore(rollout.Abort, old)
	case old == nil || updated == nil:
	case updated.Available || !old.Serving():
		n.chore(rollout.Delete, old)
	case !m.surges && !m.manual && n.best == old:
		n.chore(rollout.Delete, updated) // left from a surge that is no longer allowed
	}
	// A pod that is leaving counts as surge only beside one that serves, or lost nodes would use it all up.
	staying := len(slices.DeleteFunc(slices.Clone(node.Pods), func(pod *Pod) bool { return pod.Leaving }))
	n.surging = staying > 1 || len(node.Pods) > 1 && n.best != nil && n.best.Serving()
	n.empty = len(node.Pods) == 0 || m.surges && staying == 0
	return n
}
