package placement

// Trial is a set of placements that takes effect at once and can be undone.
// Keeping them needs no further call.
type Trial struct {
	cluster *Cluster
	journal []Assignment
}

// Assignment is one placed pod. Exam is nil if no rule applied to it.
type Assignment struct {
	Pod  *Pod
	Exam Exam
}

// Assignments lists the placements, in the order made.
func (t *Trial) Assignments() []Assignment { return t.journal }

// Rollback undoes every placement.
func (t *Trial) Rollback() {
	for i := len(t.journal) - 1; i >= 0; i-- {
		if exam := t.journal[i].Exam; exam != nil {
			exam.Unreserve()
		}
		t.cluster.leave(t.journal[i].Pod)
	}
	t.journal = nil
}

// miss is why one pod found no node.
type miss struct {
	pod *Pod
	// exam is nil if resources and the pod's class alone explain it.
	exam Exam
	// refusal is set if the pod was refused whatever the node.
	refusal Refusal
}

// place puts p on its best node. If avoid is not nil, it takes instead the node
// with most room among those not in avoid.
func (t *Trial) place(p *Pod, avoid map[*Node]bool) *miss {
	r := t.cluster.ranking(p.Shape)
	n := r.best()
	if n == nil {
		return &miss{pod: p}
	}
	var exam Exam
	if p.Rules != nil {
		var refusal Refusal
		if exam, refusal = p.Rules.Examine(t); refusal != "" {
			return &miss{pod: p, refusal: refusal}
		}
	}
	switch {
	case avoid != nil:
		n = r.roomiest(exam, avoid)
	case exam != nil && exam.Ranks():
		n = r.bestScored(exam)
	case exam != nil:
		n = r.firstPassing(exam)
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

func (r *ranking) bestScored(exam Exam) (best *Node) {
	var passing []*Node
	for n := range r.withRoom {
		if exam.Filter(n) == "" {
			passing = append(passing, n)
		}
	}
	if len(passing) == 0 {
		return nil
	}
	var top int64
	for i, points := range exam.Scores(passing) {
		n := passing[i]
		if rank := r.ranks[n.slot] + points<<tieBits; best == nil || rank > top || rank == top && n.Name < best.Name {
			best, top = n, rank
		}
	}
	return best
}

func (r *ranking) roomiest(exam Exam, avoid map[*Node]bool) (best *Node) {
	for n := range r.descending {
		if !avoid[n] && (best == nil || r.slots[n.slot] > r.slots[best.slot]) && (exam == nil || exam.Filter(n) == "") {
			best = n
		}
	}
	return best
}
