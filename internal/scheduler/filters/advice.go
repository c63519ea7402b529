package filters

import (
	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// Advice is a dialect's rule for one pod that, unlike a Constraint, depends on
// what runs on the nodes. Either function may be nil.
type Advice struct {
	Filter func(*placement.Node) placement.Refusal
	// Kin is equal for pods of one shape that Filter treats alike.
	Kin string
	// Score adds to each node's points, of which an opinion of weight 1 gives up to 100.
	Score func(nodes []*placement.Node, points []int64)
}

// Tuning is what a dialect may change about the rules.
type Tuning struct {
	// PodAffinity and Spread weigh a pod's preferences about other pods.
	PodAffinity, Spread int
	// Advise, unless nil, is called whenever a pod is looked at, so it leaves the work to what it returns.
	Advise func(*corev1.Pod) []Advice
}

// defaultTuning has the weights of Volcano's shipped configuration.
var defaultTuning = Tuning{PodAffinity: 2, Spread: 2}

// Tune applies from the next pod that is examined.
func (f *Filters) Tune(tuning Tuning) { f.tuning = tuning }

func (f *Filters) advise(pod *corev1.Pod) []Advice {
	if f.tuning.Advise == nil {
		return nil
	}
	return f.tuning.Advise(pod)
}

// PodsOn yields the pods that are on n, in a trial too.
func PodsOn(n *placement.Node) func(yield func(*corev1.Pod) bool) {
	return func(yield func(*corev1.Pod) bool) {
		for _, placed := range n.Pods() {
			if p, ok := placed.Rules.(*Pod); ok && !yield(p.Object()) {
				return
			}
		}
	}
}
