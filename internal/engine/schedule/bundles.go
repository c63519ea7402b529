package schedule

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// bundle is pods that are evicted together: a spare pod, a spare subgroup or a whole gang.
type bundle struct {
	gang   *Gang
	pods   []*Pod
	whole  bool
	unit   bool
	ground Ground
	// distance is how far up the queue tree its queue meets the claimant's.
	distance int
	taken    bool
}

func (e *Engine) reclaimable(g *Gang, owed []vector.Dim) (bundles []*bundle) {
	for _, q := range e.queues {
		if len(owed) > 0 && e.mayReclaim(q, g.queue, owed) {
			side, _ := quota.Parting(g.queue.account, q.account)
			for victim := range q.gangs {
				bundles = e.bundle(bundles, victim, g, bundle{ground: Reclaimed, distance: g.queue.account.Depth() - side.Depth()}, nil)
			}
		}
	}
	return bundles
}

// ownQueue sorts the claimant's own queue after every other.
const ownQueue = 1 << 16

func (e *Engine) preemptable(g *Gang, ask *placement.Ask) (bundles []*bundle) {
	like := bundle{ground: Preempted, distance: ownQueue}
	for victim := range g.queue.gangs {
		if victim.spec.Priority < g.spec.Priority && e.mayPreemptOthers(g) {
			bundles = e.bundle(bundles, victim, g, like, nil)
		}
	}
	// Within the gang, only a spare pod gives way, and only to a higher one.
	if g.rank.whole && g.mixed {
		lowest := e.pods[ask.Parts[len(ask.Parts)-1].Pods[0].ID].spec.Priority
		bundles = e.bundle(bundles, g, g, like, func(p *Pod) bool { return p.spec.Priority < lowest })
	}
	return bundles
}

// overdueFor lists the gangs that were backfilled on g's room and have overrun.
func (e *Engine) overdueFor(g *Gang) (bundles []*bundle) {
	late := map[*Gang][]*Pod{}
	for p := range e.backfilled[g.Name] {
		if until := p.spec.Backfill.Until; e.now.Before(until) {
			e.revisit(g, until)
		} else if p.spec.State == Bound || p.spec.State == Running {
			late[p.gang] = append(late[p.gang], p)
		}
	}
	for victim, pods := range late {
		// A gang that cannot do without its late pods goes whole, wherever the others run.
		var only func(*Pod) bool
		slices.SortFunc(pods, podOrder)
		if inUnit := victim.spec.Units[pods[0].spec.Unit.Kind].Size > 0; new(loss).spares(&bundle{gang: victim, pods: pods}) ||
			inUnit && new(loss).spares(&bundle{gang: victim, pods: pods, unit: true}) {
			only = func(p *Pod) bool { return slices.Contains(pods, p) }
		}
		bundles = e.bundle(bundles, victim, g, bundle{ground: Overran}, only)
	}
	return bundles
}

// bundle appends the ways to evict victim's pods, of those that only accepts if it is set.
func (e *Engine) bundle(bundles []*bundle, victim, claimant *Gang, like bundle, only func(*Pod) bool) []*bundle {
	overran := like.ground == Overran
	if victim.live() == 0 || victim.count[Binding]+victim.count[Nominated] > 0 || victim.spec.Prepaid && !overran {
		return bundles
	}
	like.gang = victim
	pods := make([]*Pod, 0, victim.live())
	for p := range victim.pods {
		// A pod that took held room on its own word cannot plead protection.
		switch spec := &p.spec; {
		case spec.State != Bound && spec.State != Running || only != nil && !only(p):
		case overran || spec.Ours && !spec.Protected && !e.now.Before(spec.ProtectedUntil):
			pods = append(pods, p)
		case spec.Ours && !spec.Protected:
			e.revisit(claimant, spec.ProtectedUntil)
		}
	}
	slices.SortFunc(pods, func(a, b *Pod) int { return podOrder(b, a) })
	add := func(pods []*Pod, whole, unit bool) {
		b := like
		b.pods, b.whole, b.unit = pods, whole, unit
		bundles = append(bundles, &b)
	}
	if victim.counted() > victim.spec.MinPods {
		units := map[UnitKey][]*Pod{}
		for i, p := range pods {
			if add(pods[i:i+1], false, false); victim.spec.Units[p.spec.Unit.Kind].Size > 0 {
				units[p.spec.Unit] = append(units[p.spec.Unit], p)
			}
		}
		for key, members := range units {
			if len(members) == victim.units[key].counted {
				add(members, false, true)
			}
		}
	}
	if len(pods) == victim.live() && victim != claimant && (e.policy.WholeGangs || overran) {
		add(pods, true, false)
	}
	return bundles
}

// cheaper orders bundles that are otherwise as good: nearer queues, lower priorities, younger gangs, later pods.
func cheaper(a, b *bundle) int {
	if a.gang == b.gang {
		return cmp.Or(cmp.Compare(len(a.pods), len(b.pods)), podOrder(b.pods[0], a.pods[0]))
	}
	x, y := &a.gang.spec, &b.gang.spec
	if order := cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(x.Priority, y.Priority), y.Created.Compare(x.Created), cmp.Compare(y.Sequence, x.Sequence)); order != 0 {
		return order
	}
	return cmp.Compare(a.gang.Name, b.gang.Name)
}
