package admission

import (
	"maps"
	"slices"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// Unplaced is a reservation whose delayed pods have no room yet. It is tried again as room comes free.
type Unplaced struct {
	Workload *Workload
	Misfit   Misfit
}

// placeReserved serves the reservations that have not been tried or, if again, all. It reports whether it placed any.
func (e *Engine) placeReserved(again bool) bool {
	before := len(e.outcome.Placed)
	for _, w := range slices.SortedFunc(maps.Keys(e.unplaced), seniority) {
		switch {
		case e.unplaced[w] && !again || w.evicting:
		case w.spec.Reservation.Failed != "":
			delete(e.unplaced, w)
			e.replaceFailed(w)
		default:
			e.unplaced[w] = true
			e.placeDelayed(w)
		}
	}
	return len(e.outcome.Placed) > before
}

func (e *Engine) placeDelayed(w *Workload) {
	counts := make([]int, len(w.spec.PodSets))
	for i, set := range w.spec.Reservation.PodSets {
		if set.Delayed {
			counts[i] = set.Count
		}
	}
	l := e.layOut(w, counts, w.reservedFlavors())
	if allotments, unmet := e.overlay.Allot(l.demands); unmet != nil {
		e.outcome.Unplaced = append(e.outcome.Unplaced, Unplaced{w, l.misfit(w, unmet)})
	} else if len(allotments) > 0 {
		e.revise(w, l, allotments)
	}
}

func (e *Engine) replaceFailed(w *Workload) {
	sets, failed := w.spec.Reservation.PodSets, w.spec.Reservation.Failed
	counts, struck := make([]int, len(sets)), false
	for i, set := range sets {
		for _, lot := range set.Lots {
			if set.Count > 0 {
				counts[i], struck = counts[i]+lot.Count, struck || lot.Leaf == failed
			}
		}
	}
	l := e.layOut(w, counts, w.reservedFlavors())
	if !struck || len(l.parts) == 0 {
		return
	}
	old := make([]placement.Allotment, len(l.parts))
	for i, part := range l.parts {
		if old[i].Lots = sets[part.set].Lots; part.leader >= 0 {
			old[i].Leader = sets[part.leader].Lots
		}
	}
	if allotments, ok := e.overlay.Replace(l.demands, old, failed); ok {
		e.revise(w, l, allotments)
	} else if e.sparing {
		e.unplaced[w] = true
	} else {
		e.outcome.Stranded = append(e.outcome.Stranded, w)
	}
}

func (e *Engine) revise(w *Workload, l layout, allotments []placement.Allotment) {
	revised := *w.spec.Reservation
	revised.PodSets, revised.Due, revised.Failed = slices.Clone(revised.PodSets), false, ""
	e.record(l, allotments, revised.PodSets)
	e.update(w, func() { w.spec.Reservation = &revised })
	e.outcome.Placed = append(e.outcome.Placed, Admission{w, revised.PodSets})
}
