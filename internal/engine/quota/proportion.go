package quota

import (
	"math/bits"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// divide works out what each queue deserves, unless nothing has changed.
func (p *Pool) divide() {
	if p.divided {
		return
	}
	p.divided, p.entitled = true, nil
	for _, q := range p.queues {
		clear(q.deserved)
	}
	switch p.sharing {
	case Proportion:
		p.divideByWeight()
	case Capacity:
		for _, q := range p.queues {
			for d := range vector.Dim(max(len(q.terms.Deserved), len(q.terms.Guarantee))) {
				q.deserved.Set(d, max(min(q.terms.Deserved.At(d), q.Limit(d)), q.terms.Guarantee.At(d)))
			}
		}
	}
}

// divideByWeight gives no queue less than its guarantee or, beyond that, more
// than it wants and may have; what it leaves goes to the others.
func (p *Pool) divideByWeight() {
	var claims []claim
	all := p.root
	for d := range vector.Dim(max(len(all.charge.Used), len(all.charge.Wanted), len(all.guaranteed))) {
		if all.charge.Used.At(d)+all.charge.Wanted.At(d)+all.guaranteed.At(d) == 0 {
			continue
		}
		claims = claims[:0]
		for _, q := range p.queues {
			floor := q.terms.Guarantee.At(d)
			if ceiling := max(floor, min(q.Limit(d), q.charge.Used.At(d)+q.charge.Wanted.At(d))); ceiling > 0 {
				claims = append(claims, claim{q, int64(max(q.terms.Weight, 1)), floor, ceiling})
			}
		}
		// Pods that already run count even on nodes that take no more.
		fill(claims, d, min(p.total.At(d), max(p.usable.At(d), all.charge.Used.At(d))))
	}
}

type claim struct {
	queue                  *Queue
	weight, floor, ceiling int64
}

// fill finds the level at which weight × level, held within each claim's
// bounds, adds up to supply. Each round offers the supply by weight and settles
// the claims on whichever side, too much or too little, is further out in sum:
// those stay out of bounds at the final level too.
func fill(claims []claim, d vector.Dim, supply int64) {
	for len(claims) > 0 {
		var weights, over, under int64
		for _, c := range claims {
			weights += c.weight
		}
		offered := max(supply, 0)
		offer := func(c claim) int64 {
			high, low := bits.Mul64(uint64(offered), uint64(c.weight))
			quotient, _ := bits.Div64(high, low, uint64(weights))
			return int64(quotient)
		}
		for _, c := range claims {
			over, under = over+max(0, offer(c)-c.ceiling), under+max(0, c.floor-offer(c))
		}
		open := claims[:0]
		for _, c := range claims {
			amount := min(max(offer(c), c.floor), c.ceiling)
			if over == 0 && under == 0 || over >= under && amount < offer(c) || over < under && amount > offer(c) {
				c.queue.deserved.Set(d, amount)
				supply -= amount
			} else {
				open = append(open, c)
			}
		}
		claims = open
	}
}
