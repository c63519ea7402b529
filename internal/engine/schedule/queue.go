package schedule

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// QueueSpec is a queue's settings.
type QueueSpec struct {
	quota.Terms
	// Priority puts the queue before all queues with a lower one.
	Priority int
	// Closed queues neither admit nor place. What runs, stays.
	Closed bool
	// Parent, unless empty, is a queue whose limits apply to this one too.
	Parent string
	// Reclaimable lets other queues take back what it has beyond its share.
	Reclaimable bool
	// FIFO makes a gang that cannot start hold up those behind it.
	FIFO bool
}

type queue struct {
	name       string
	declared   bool // false for one that only gangs mention
	spec       QueueSpec
	account    *quota.Queue
	gangs      map[*Gang]struct{}
	lines      [stages]*gangLine
	parent     *queue
	children   int
	assembling int // admitted gangs whose pods are still being created
	scouts     []*Gang
	usedBy     map[int32]vector.Vector // by priority
	ending     []release               // nil if it is out of date
	share      float64
	reported   bool
}

// SetQueue adds or changes a queue.
func (e *Engine) SetQueue(name string, spec QueueSpec) {
	q := e.queue(name)
	if !q.declared || q.spec.Closed != spec.Closed || q.spec.FIFO != spec.FIFO {
		e.touchAll(q)
	}
	q.declared, q.spec = true, spec
	q.account.SetTerms(spec.Terms)
	e.reparent(q)
}

// reparent leaves at the top a queue whose parent would make a cycle.
func (e *Engine) reparent(q *queue) {
	old := q.parent
	if q.parent = nil; q.spec.Parent != "" {
		q.parent = e.queue(q.spec.Parent)
	}
	if q.parent == nil || !q.account.SetParent(q.parent.account) {
		q.parent = nil
		q.account.SetParent(nil)
	} else {
		q.parent.children++
	}
	if old != nil {
		old.children--
		e.retireQueue(old)
	}
	e.news.reviewed = true
}

// RemoveQueue takes a queue away. Its running gangs stay, and the others wait for it.
func (e *Engine) RemoveQueue(name string) {
	if q := e.queues[name]; q != nil {
		q.declared, q.spec = false, QueueSpec{}
		q.account.SetTerms(quota.Terms{})
		e.reparent(q)
		e.touchAll(q)
		e.retireQueue(q)
	}
}

// Account returns a queue's standing, to be read only, or nil.
func (e *Engine) Account(queue string) *quota.Queue {
	if q := e.queues[queue]; q != nil {
		return q.account
	}
	return nil
}

// Used returns what a queue's pods take up, with its descendants'.
func (e *Engine) Used(queue string) vector.Vector {
	if q := e.queues[queue]; q != nil {
		return q.account.Used()
	}
	return nil
}

// UsedByAll returns what all queues' pods take up.
func (e *Engine) UsedByAll() vector.Vector { return e.pool.Used() }

func (e *Engine) queue(name string) *queue {
	q := e.queues[name]
	if q == nil {
		q = &queue{name: name, account: e.pool.Add(), gangs: map[*Gang]struct{}{}, usedBy: map[int32]vector.Vector{}}
		for stage := range q.lines {
			q.lines[stage] = newLine()
		}
		i, _ := slices.BinarySearchFunc(e.byName, name, func(q *queue, name string) int { return cmp.Compare(q.name, name) })
		e.queues[name], e.byName = q, slices.Insert(e.byName, i, q)
	}
	return q
}

func (e *Engine) touchAll(q *queue) {
	for g := range q.gangs {
		e.touch(g)
	}
}

func (e *Engine) retireQueue(q *queue) {
	if !q.declared && len(q.gangs)+q.children == 0 {
		e.pool.Remove(q.account)
		delete(e.queues, q.name)
		e.byName = slices.DeleteFunc(e.byName, func(other *queue) bool { return other == q })
	}
}
