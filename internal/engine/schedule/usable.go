package schedule

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// Nodes that no gang's pods may use must not count towards the queues' shares,
// or no queue would ever seem to have too much. Nor must the room of services
// that belong to no queue.

type classInUse struct {
	judge func(*placement.Node) placement.Verdict
	pods  int
}

// squatters is what lasting pods of no gang request.
type squatters struct {
	byNode map[string]vector.Vector
	// left is what they leave of the usable nodes, which are all but the barred.
	left   vector.Vector
	barred map[string]bool
	moved  bool
}

func (e *Engine) countSquatter(spec PodSpec, sign int64) {
	if spec.Gang != "" || !spec.Lasting || !spec.State.onNode() {
		return
	}
	s := &e.squatters
	used := s.byNode[spec.Node]
	if used.Add(spec.Shape.Request, sign); used.Equal(nil) {
		delete(s.byNode, spec.Node)
	} else {
		s.byNode[spec.Node] = used
	}
	if e.usable(spec.Node) {
		s.left.Add(spec.Shape.Request, -sign)
		s.moved = true
	}
}

func (e *Engine) usable(node string) bool {
	n := e.nodes.Node(node)
	return n != nil && len(n.Allocatable()) > 0 && !e.squatters.barred[node]
}

// Restrict says whether a node takes only some pods, or none, as a tainted one does.
func (e *Engine) Restrict(node string, restricted bool) {
	if restricted {
		e.restricted[node] = struct{}{}
	} else {
		delete(e.restricted, node)
	}
	e.news.classesChanged = true
}

func (e *Engine) countClass(spec PodSpec, sign int) {
	if spec.Gang == "" || spec.State == Held || spec.State > Running || spec.Shape.Class.Judge == nil {
		return
	}
	key := spec.Shape.Class.Key
	class := e.classes[key]
	if class.judge, class.pods = spec.Shape.Class.Judge, class.pods+sign; class.pods == 0 {
		delete(e.classes, key)
	} else {
		e.classes[key] = class
	}
}

func (e *Engine) measure() {
	if len(e.restricted) > 0 && len(e.classes) != len(e.measured) {
		e.news.classesChanged = true
	}
	for _, key := range e.measured {
		e.news.classesChanged = e.news.classesChanged || e.classes[key].pods == 0
	}
	if e.news.nodesChanged || e.news.classesChanged {
		e.survey()
	}
	if s := &e.squatters; s.moved {
		s.moved = false
		e.pool.SetTotal(e.total, slices.Clone(s.left))
	}
}

func (e *Engine) survey() {
	s := &e.squatters
	e.total, e.measured = e.nodes.Total(), nil
	s.left, s.barred, s.moved = slices.Clone(e.total), map[string]bool{}, true
	for key := range e.classes {
		if len(e.restricted) > 0 {
			e.measured = append(e.measured, key)
		}
	}
	for name := range e.restricted {
		n := e.nodes.Node(name)
		if n != nil && !slices.ContainsFunc(e.measured, func(key string) bool { return e.classes[key].judge(n).Refusal == "" }) {
			s.left.Add(n.Allocatable(), -1)
			s.barred[name] = true
		}
	}
	for name, used := range s.byNode {
		if e.usable(name) {
			s.left.Add(used, -1)
		}
	}
}
