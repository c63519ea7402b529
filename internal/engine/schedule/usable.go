package schedule

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// Nodes that no gang's pods may use must not count towards the queues' shares,
// or no queue would ever seem to have too much.

type classInUse struct {
	judge func(*placement.Node) placement.Verdict
	pods  int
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
	if !e.news.nodesChanged && !e.news.classesChanged {
		return
	}
	e.total, e.measured = e.nodes.Total(), nil
	usable := slices.Clone(e.total)
	for key := range e.classes {
		if len(e.restricted) > 0 {
			e.measured = append(e.measured, key)
		}
	}
	for name := range e.restricted {
		n := e.nodes.Node(name)
		if n != nil && !slices.ContainsFunc(e.measured, func(key string) bool { return e.classes[key].judge(n).Refusal == "" }) {
			usable.Add(n.Allocatable(), -1)
		}
	}
	e.pool.SetTotal(e.total, usable)
}
