package schedule

import (
	"cmp"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// ending is a pod, and when it is expected to leave.
type ending struct {
	pod *placement.Pod
	at  int64 // Unix nanoseconds, or unknown
}

const unknown = 1<<63 - 1

// opening is room that a node gains once some of its pods have ended.
type opening struct {
	node *placement.Node
	pods []ending // those since its previous opening
	at   int64
	rank int // how many of the node's pods must end in all
}

// forecast finds where the ask would first fit as pods end: by their declared
// run times, and where those are unknown, on the nodes with fewest pods to wait
// for. It returns the latest declared end among the pods that it waits for.
func (e *Engine) forecast(ask *placement.Ask) (spots []placement.Spot, start time.Time) {
	gauge := e.nodes.Gauge(ask)
	openings, others := e.openings(gauge)
	gone := make([][]ending, gauge.Zones())
	// By count there may be room while Rules still refuse; each failure doubles the wait for the next trial.
	due := make([]int, gauge.Zones())
	try := func(zone int) bool {
		if gauge.Lack(zone) > 0 || len(gone[zone]) < due[zone] {
			return false
		}
		due[zone] = 2*len(gone[zone]) + 1
		spots, start = e.awaiting(gauge, zone, gone[zone], ask)
		return spots != nil
	}
	for zone := range gone {
		if try(zone) {
			return spots, start
		}
	}
	for _, o := range slices.Concat(openings, others) {
		zone := gauge.Zone(o.node)
		for _, end := range o.pods {
			gauge.Release(end.pod, 1)
		}
		if gone[zone] = append(gone[zone], o.pods...); try(zone) {
			return spots, start
		}
	}
	for zone := range gone {
		if due[zone] = 0; try(zone) {
			break
		}
	}
	return spots, start
}

// openings lists the openings in order, and then each node's further pods.
func (e *Engine) openings(gauge *placement.Gauge) (openings, others []opening) {
	for n := range e.nodes.Nodes {
		if len(n.Pods()) == 0 || gauge.Zone(n) < 0 {
			continue
		}
		var ends []ending
		for _, placed := range n.Pods() {
			switch p := e.pods[placed.ID]; {
			case p.spec.State == Leaving:
				ends = append(ends, ending{placed, e.now.UnixNano()})
			case !p.ends().IsZero():
				ends = append(ends, ending{placed, max(p.ends().UnixNano(), e.now.UnixNano())})
			case !p.spec.Lasting:
				ends = append(ends, ending{placed, unknown})
			}
		}
		slices.SortFunc(ends, func(a, b ending) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.pod.ID, b.pod.ID)) })
		from, slots := 0, gauge.Slots(n)
		for i, end := range ends {
			if gauge.Release(end.pod, 1); gauge.Slots(n) > slots {
				openings = append(openings, opening{n, ends[from : i+1], end.at, i + 1})
				from, slots = i+1, gauge.Slots(n)
			}
		}
		if from < len(ends) {
			others = append(others, opening{n, ends[from:], ends[len(ends)-1].at, len(ends)})
		}
		for _, end := range ends {
			gauge.Release(end.pod, -1)
		}
	}
	order := func(a, b opening) int {
		if a.at != b.at || a.rank != b.rank {
			return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.rank, b.rank))
		}
		return cmp.Compare(a.node.Name, b.node.Name)
	}
	slices.SortFunc(openings, order)
	slices.SortFunc(others, order)
	return openings, others
}

// awaiting tries the ask with only the pods gone that it needs by count, and failing that with all.
func (e *Engine) awaiting(gauge *placement.Gauge, zone int, gone []ending, ask *placement.Ask) (spots []placement.Spot, start time.Time) {
	var needed, spared []ending
	for _, end := range slices.Backward(gone) {
		if gauge.Release(end.pod, -1); gauge.Lack(zone) == 0 {
			spared = append(spared, end)
		} else {
			gauge.Release(end.pod, 1)
			needed = append(needed, end)
		}
	}
	for _, end := range spared {
		gauge.Release(end.pod, 1)
	}
	for _, ends := range [][]ending{needed, gone} {
		pods, latest := make([]*placement.Pod, len(ends)), e.now.UnixNano()
		for i, end := range ends {
			if pods[i] = end.pod; end.at != unknown {
				latest = max(latest, end.at)
			}
		}
		if spots, _ = e.nodes.Without(pods, ask); spots != nil || len(spared) == 0 {
			return spots, time.Unix(0, latest)
		}
	}
	return nil, start
}
