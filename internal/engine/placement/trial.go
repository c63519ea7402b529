package placement

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Trial is a set of placements that takes effect at once and can be undone.
// Keeping them needs no further call.
type Trial struct {
	cluster *Cluster
	journal []Assignment
	spent   vector.Vector
}

// Assignment is one placed pod. Exam is nil if no rule applied to it.
type Assignment struct {
	Pod  *Pod
	Exam Exam
}

// Assignments lists the placements, in the order made.
func (t *Trial) Assignments() []Assignment { return t.journal }

// Rollback undoes every placement.
func (t *Trial) Rollback() { t.rollbackTo(0) }

func (t *Trial) rollbackTo(length int) {
	for i := len(t.journal) - 1; i >= length; i-- {
		if exam := t.journal[i].Exam; exam != nil {
			exam.Unreserve()
		}
		t.spent.Add(t.journal[i].Pod.Shape.Request, -1)
		t.cluster.leave(t.journal[i].Pod)
	}
	t.journal = t.journal[:length]
}

// miss is why one pod found no node.
type miss struct {
	pod *Pod
	// exam is nil if resources and the pod's class alone explain it.
	exam Exam
	// refusal is set if the pod was refused whatever the node.
	refusal Refusal
}

// place puts p on its best node: of the first of the stops that has one, if
// there are stops, and it drops those that are full. If avoid is not nil, it
// takes instead the node with most room among those not in avoid.
func (t *Trial) place(p *Pod, stops *[][]*Node, avoid map[*Node]bool) *miss {
	r := t.cluster.ranking(p.Shape)
	hasRoom := func(n *Node) bool { return r.slots[n.slot] > 0 }
	for len(*stops) > 1 && !slices.ContainsFunc((*stops)[0], hasRoom) {
		*stops = (*stops)[1:]
	}
	if r.best() == nil || *stops != nil && (len(*stops) == 0 || !slices.ContainsFunc((*stops)[0], hasRoom)) {
		return &miss{pod: p}
	}
	var exam Exam
	if p.Rules != nil {
		var refusal Refusal
		if exam, refusal = p.Rules.Examine(t); refusal != "" {
			return &miss{pod: p, refusal: refusal}
		}
	}
	var n *Node
	switch {
	case *stops != nil:
		for _, stop := range *stops {
			if n = r.bestOf(stop, exam, avoid); n != nil {
				break
			}
		}
	case avoid != nil || exam != nil && exam.Ranks():
		n = r.bestOf(t.cluster.nodes, exam, avoid)
	case exam != nil:
		n = r.firstPassing(exam)
	default:
		n = r.best()
	}
	if n == nil {
		return &miss{pod: p, exam: exam}
	}
	if exam != nil {
		if refusal := exam.Reserve(n); refusal != "" {
			exam.Unreserve()
			return &miss{pod: p, refusal: refusal}
		}
	}
	t.cluster.enter(p, n)
	t.spent.Add(p.Shape.Request, 1)
	t.journal = append(t.journal, Assignment{p, exam})
	return nil
}

func (r *ranking) firstPassing(exam Exam) *Node {
	for n := range r.descending {
		if exam.Filter(n) == "" {
			return n
		}
	}
	return nil
}

func (r *ranking) bestOf(nodes []*Node, exam Exam, avoid map[*Node]bool) (best *Node) {
	var top int64
	consider := func(n *Node, rank int64) {
		if best == nil || rank > top || rank == top && n.Name < best.Name {
			best, top = n, rank
		}
	}
	var passing []*Node
	for _, n := range nodes {
		switch {
		case r.slots[n.slot] == 0 || avoid != nil && avoid[n] || exam != nil && exam.Filter(n) != "":
		case avoid != nil:
			consider(n, int64(r.slots[n.slot]))
		case exam != nil && exam.Ranks():
			passing = append(passing, n)
		default:
			consider(n, r.ranks[n.slot])
		}
	}
	if len(passing) > 0 {
		for i, points := range exam.Scores(passing) {
			consider(passing[i], r.ranks[passing[i].slot]+points<<tieBits)
		}
	}
	return best
}
