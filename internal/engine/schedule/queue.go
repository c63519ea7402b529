package schedule

import (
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
	// FIFO makes a gang that cannot start hold up those behind it.
	FIFO bool
}

type queue struct {
	name     string
	declared bool // false for one that only gangs mention
	spec     QueueSpec
	account  *quota.Queue
	gangs    map[*Gang]struct{}
	lines    [stages]*gangLine
	share    float64
	reported bool
}

// SetQueue adds or changes a queue.
func (e *Engine) SetQueue(name string, spec QueueSpec) {
	q := e.queue(name)
	if !q.declared || q.spec.Closed != spec.Closed || q.spec.FIFO != spec.FIFO {
		e.touchAll(q)
	}
	q.declared, q.spec = true, spec
	q.account.SetTerms(spec.Terms)
}

// RemoveQueue takes a queue away. Its running gangs stay, and the others wait for it.
func (e *Engine) RemoveQueue(name string) {
	if q := e.queues[name]; q != nil {
		q.declared, q.spec = false, QueueSpec{}
		q.account.SetTerms(quota.Terms{})
		e.touchAll(q)
		e.retireQueue(q)
	}
}

// Used returns what a queue's pods take up.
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
		q = &queue{name: name, account: e.pool.Add(), gangs: map[*Gang]struct{}{}}
		for stage := range q.lines {
			q.lines[stage] = newLine()
		}
		e.queues[name] = q
	}
	return q
}

func (e *Engine) touchAll(q *queue) {
	for g := range q.gangs {
		e.touch(g)
	}
}

func (e *Engine) retireQueue(q *queue) {
	if !q.declared && len(q.gangs) == 0 {
		e.pool.Remove(q.account)
		delete(e.queues, q.name)
	}
}
