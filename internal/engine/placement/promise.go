package placement

import (
	"cmp"
	"slices"
)

// Pledge is where one set of a job's pods is to go.
type Pledge struct {
	Set   string
	Site  *Site
	Shape *Shape
	Lots  []Lot
	// Count is how many of the pods are still wanted.
	Count int
}

// Promise keeps room for pods that are not on a node.
type Promise struct {
	job      string // empty for a hold
	pledges  []Pledge
	seats    []seat
	unseated bool
}

// Promise keeps each lot's room until the job's pods are there, and again when they leave.
func (o *Overlay) Promise(job string, pledges []Pledge) *Promise {
	p := &Promise{job: job, pledges: pledges}
	j := o.job(job)
	j.promises = append(j.promises, p)
	o.unseat(p)
	return p
}

// Hold keeps the very nodes that allotments were made for, on top of what is there now.
func (o *Overlay) Hold(allotments []Allotment) *Promise {
	p := &Promise{}
	for _, a := range allotments {
		p.seats = append(p.seats, a.seats...)
	}
	o.charge(1, p.seats...)
	return p
}

// Revoke ends a promise or a hold.
func (o *Overlay) Revoke(p *Promise) {
	if p.job != "" {
		j := o.jobs[p.job]
		j.promises = slices.DeleteFunc(j.promises, func(other *Promise) bool { return other == p })
		o.retire(p.job)
	}
	o.vacate(p)
	p.pledges = nil
}

func (o *Overlay) vacate(p *Promise) {
	for _, s := range p.seats {
		if b := o.berth(s.node); b != nil {
			b.unheld = b.unheld || p.job == ""
			delete(b.floating, p)
		}
	}
	o.charge(-1, p.seats...)
	p.seats = nil
	delete(o.open, p)
}

func (o *Overlay) unseat(promises ...*Promise) {
	for _, p := range promises {
		if !p.unseated {
			p.unseated, o.unseated = true, append(o.unseated, p)
		}
	}
}

func (o *Overlay) seatPromises() {
	slices.SortStableFunc(o.unseated, func(a, b *Promise) int { return cmp.Compare(a.job, b.job) })
	for _, p := range o.unseated {
		o.vacate(p)
	}
	for _, p := range o.unseated {
		p.unseated = false
		for _, pledge := range p.pledges {
			o.seatPledge(p, pledge)
		}
	}
	o.unseated = nil
}

func (o *Overlay) seatPledge(p *Promise, pledge Pledge) {
	site, wanted := pledge.Site, pledge.Count
	site.topology.Top()
	bound := map[*Domain]int{}
	for n, count := range o.jobs[p.job].bound[pledge.Set] {
		if n.present {
			bound[site.topology.Home(n)] += count
		}
	}
	var vacancies []portion
	for _, lot := range pledge.Lots {
		if leaf := site.leaves[lot.Leaf]; leaf != nil {
			there := min(lot.Count, bound[leaf])
			if bound[leaf], wanted = bound[leaf]-there, wanted-there; there < lot.Count {
				vacancies = append(vacancies, portion{leaf, lot.Count - there})
			}
		}
	}
	if wanted <= 0 {
		return
	}
	// Which lots the pods still wanted will go to is not known, so each must be able to take them.
	for _, v := range vacancies {
		o.open[p] = struct{}{}
		for _, s := range o.seat(site, pledge.Shape, portion{v.leaf, min(v.count, wanted)}) {
			if b := o.berth(s.node); len(v.leaf.nodes) > 1 {
				if b.floating == nil {
					b.floating = map[*Promise]struct{}{}
				}
				b.floating[p] = struct{}{}
			}
			p.seats = append(p.seats, s)
		}
	}
}

// seat charges pods to their leaves' nodes. Those that find no room are charged
// where they could once others have left.
func (o *Overlay) seat(site *Site, shape *Shape, portions ...portion) (seats []seat) {
	for _, p := range portions {
		if len(p.leaf.nodes) == 1 {
			seats = append(seats, seat{p.leaf.nodes[0], shape, p.count})
			continue
		}
		for _, emptied := range [...]bool{false, true} {
			if p.count == 0 {
				break
			}
			c := o.census(site, shape, nil, emptied)
			for _, n := range p.leaf.nodes {
				if count := min(p.count, int(c.slots[n.slot])); count > 0 {
					p.count, seats = p.count-count, append(seats, seat{n, shape, count})
				}
			}
		}
	}
	o.charge(1, seats...)
	return seats
}

// Suppose counts a job's pods and a promise, which may be nil, as gone or, with a
// sign of 1, as back. Meanwhile neither the cluster nor any promise may change.
func (o *Overlay) Suppose(job string, p *Promise, sign int) {
	o.refresh()
	if p != nil {
		o.charge(sign, p.seats...)
	}
	if j := o.jobs[job]; j != nil {
		for t := range j.tenants {
			o.suppose(t.pod, sign)
		}
	}
}

// SupposeLeft counts as gone the pods that are leaving and that nothing is promised in place of, until back is called.
func (o *Overlay) SupposeLeft() (back func()) {
	o.refresh()
	var leaving []*Pod
	for _, j := range o.jobs {
		if len(j.promises) > 0 {
			continue
		}
		for t := range j.tenants {
			if o.registry.Leaving(t.pod) {
				leaving = append(leaving, t.pod)
				o.suppose(t.pod, -1)
			}
		}
	}
	return func() {
		for _, p := range leaving {
			o.suppose(p, 1)
		}
	}
}

func (o *Overlay) suppose(p *Pod, sign int) {
	before := o.absent[p]
	if o.absent[p] -= sign; o.absent[p] == 0 {
		delete(o.absent, p)
	}
	if before == 0 || o.absent[p] == 0 {
		o.charge(sign, seat{p.node, p.Shape, 1})
	}
}
