package admission

import (
	"math"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// UsageSettings configure admission fair sharing: local queues that have used less lately go first.
type UsageSettings struct {
	HalfLife, Interval time.Duration
	// Weight returns what one unit of a resource, as vectors count it, weighs.
	Weight func(vector.Dim) float64
}

// LocalQueueSpec describes a tenant's way into a queue.
type LocalQueueSpec struct {
	Queue  string
	Weight float64
}

// Consumption is a moving average of what a local queue's workloads used.
type Consumption struct {
	// Amounts is by resource. It is never rounded, or small amounts would vanish.
	Amounts []float64
	Sampled time.Time
}

type localQueue struct {
	name     string
	declared bool
	spec     LocalQueueSpec
	ledger   ledger
	consumed Consumption
	usage    float64             // consumed, weighed
	lines    map[*queue]struct{} // those that its usage has ordered
}

// SetLocalQueue adds or changes a local queue. stored is its Consumption on
// record, which is believed when the queue is new to the engine.
func (e *Engine) SetLocalQueue(name string, spec LocalQueueSpec, stored Consumption) {
	local := e.localQueue(name)
	if local.declared && local.spec == spec {
		return
	} else if !local.declared {
		local.consumed = stored
	}
	local.declared, local.spec = true, spec
	e.weigh(local)
}

// RemoveLocalQueue takes a local queue away, and its history with it.
func (e *Engine) RemoveLocalQueue(name string) {
	if local := e.locals[name]; local != nil {
		local.declared = false
		e.retireLocal(local)
	}
}

// LocalTally is Tally for a local queue. Its Inadmissible counts only those that are Held.
func (e *Engine) LocalTally(name string) (tally Tally) {
	if local := e.locals[name]; local != nil {
		tally = e.tally(&local.ledger)
	}
	return tally
}

// Consumed returns a local queue's Consumption, and the weighed usage that orders it.
func (e *Engine) Consumed(name string) (consumed Consumption, usage float64) {
	if local := e.locals[name]; local != nil {
		return Consumption{slices.Clone(local.consumed.Amounts), local.consumed.Sampled}, local.usage
	}
	return consumed, 0
}

func (e *Engine) localQueue(name string) *localQueue {
	if e.locals[name] == nil {
		e.locals[name] = &localQueue{name: name, lines: map[*queue]struct{}{}}
	}
	return e.locals[name]
}

func (e *Engine) retireLocal(local *localQueue) {
	if !local.declared && local.ledger.pending+local.ledger.reserving == 0 {
		delete(e.locals, local.name)
	}
}

// part returns how much of the average a period replaces.
func (s UsageSettings) part(period time.Duration) float64 {
	return -math.Expm1(-math.Ln2 * period.Seconds() / s.HalfLife.Seconds())
}

// sample moves each average towards present use, if an interval has passed, and returns when to do so next.
func (e *Engine) sample() time.Time {
	settings := e.settings.Usage
	if settings.HalfLife <= 0 || e.now.Before(e.nextSample) {
		return e.nextSample
	}
	for _, local := range e.locals {
		if q := e.queues[local.spec.Queue]; q == nil || !e.byUsage(q) {
			continue
		}
		if last := local.consumed.Sampled; last.Before(e.now) && !last.IsZero() {
			part := settings.part(e.now.Sub(last))
			for i := range local.consumed.Amounts {
				local.consumed.Amounts[i] *= 1 - part
			}
			for cell, amount := range local.ledger.used.All {
				local.consume(e.forest.Name(cell).Resource, part*float64(amount))
			}
		}
		local.consumed.Sampled = e.now
		e.weigh(local)
	}
	e.nextSample = e.now.Add(settings.Interval)
	return e.nextSample
}

// penalize charges an admission at once, or one local queue could take everything before the next sample.
func (e *Engine) penalize(w *Workload) {
	if e.byUsage(w.queue) {
		part := e.settings.Usage.part(e.settings.Usage.Interval)
		for _, amount := range w.charge {
			w.local.consume(e.forest.Name(amount.Cell).Resource, part*float64(amount.N))
		}
		if w.local.consumed.Sampled.IsZero() {
			w.local.consumed.Sampled = e.now
		}
		e.weigh(w.local)
	}
}

func (l *localQueue) consume(resource vector.Dim, amount float64) {
	amounts := &l.consumed.Amounts
	*amounts = append(*amounts, make([]float64, max(0, int(resource)+1-len(*amounts)))...)
	(*amounts)[resource] += amount
}

func (e *Engine) weigh(local *localQueue) {
	if e.settings.Usage.HalfLife <= 0 {
		return
	}
	usage := 0.0
	for resource, amount := range local.consumed.Amounts {
		usage += amount * e.settings.Usage.Weight(vector.Dim(resource))
	}
	if usage /= local.spec.Weight; local.spec.Weight == 0 {
		usage = math.Inf(1)
	}
	if usage != local.usage {
		local.usage = usage
		for q := range local.lines {
			q.line.Reorder()
			q.stirred()
		}
	}
	e.report(nil, local)
}
