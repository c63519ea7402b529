package why

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

// followGang adds the links of a gang that waits, and nothing for one that does not.
func (q *inquiry) followGang(g *schedule.Gang) {
	w := g.Wait()
	if w == nil || w.Spare && !q.awaitsSpares(g) {
		return
	}
	if !w.Spare {
		q.waitsAs(q.twin.JobOfGang(g))
	}
	text, queue := explain.Wait(g, q.twin.Space), g.Spec().Queue
	block := func(step answer.Step, details ...string) { q.block(step, string(text), text.Details(), details...) }
	switch w.Cause {
	case schedule.NoGang:
		block(answer.Job)
		return
	case schedule.NoQueue, schedule.QueueClosed:
		block(answer.Queue)
		q.suggestQueue(g)
		return
	}
	if q.twin.Groups != nil {
		q.pass(answer.Queue, "Queue "+queue+" is open")
	}
	var inTheWay []*schedule.Pod
	switch w.Cause {
	case schedule.Barred:
		block(answer.Quota, q.holders(g, nil)...)
		return
	case schedule.NotAdmitted, schedule.OverQuota:
		block(answer.Quota, q.holders(g, w.Denial)...)
		q.order(g, schedule.Way{})
		q.suggestCapability(g, w.Denial)
	case schedule.Behind, schedule.Yielding:
		place, of, first := g.Turn()
		q.block(answer.Order, string(text), turn(place, of)+"; "+text.Details(), "first in line: "+q.name(q.twin.JobOfGang(first)))
		q.suggestOvertaking(g, first)
	case schedule.Incomplete:
		block(answer.Pods, q.podTrouble(g)...)
		q.suggestFewer(g, w.Have)
		return
	case schedule.NoRoom:
		if q.twin.Groups != nil {
			q.pass(answer.Quota, "Queue "+queue+" may use what it asks for")
		}
		way := q.trial.WayFor(g)
		q.order(g, way)
		q.placement(g, way, text)
		inTheWay = way.Pods
	case schedule.Victims:
		block(answer.Preempt)
		return
	case schedule.NotBound:
		block(answer.Placement)
		return
	}
	q.preemption(g, inTheWay)
	q.suggestPriority(g, inTheWay)
}

// awaitsSpares reports whether the subject is, or has, pods that wait beyond their gang's minimum.
func (q *inquiry) awaitsSpares(g *schedule.Gang) bool {
	q.job = q.twin.JobOfGang(g)
	name, id := g.Name, string(q.Object.GetUID())
	q.started = func(t *twin.Trial) bool {
		if p := t.Pod(id); p != nil {
			return p.Spec().State > schedule.Nominated
		}
		return t.Gang(name) != nil && t.Gang(name).Count(schedule.Waiting)+t.Gang(name).Count(schedule.Nominated) == 0
	}
	return !q.started(q.trial)
}

func (q *inquiry) order(g *schedule.Gang, way schedule.Way) {
	if place, of, _ := g.Turn(); place > 0 && way.Held {
		q.note(answer.Order, fmt.Sprintf("%s; %s held for it", turn(place, of), explain.Count(way.Nodes, "node")))
	} else if place > 0 {
		q.note(answer.Order, turn(place, of))
	}
}

// holders lists the running gangs that a limit counts, the largest first. With no denial they are those of g's namespace.
func (q *inquiry) holders(g *schedule.Gang, denial *quota.Denial) []string {
	gangs, d := g.Fellows, vector.CPU
	if denial == nil || denial.Bound == quota.Cluster || denial.Above > 0 {
		gangs = q.twin.Gangs
	}
	if denial != nil {
		d = denial.Resource
	}
	type holder struct {
		gang   string
		pod    *schedule.Pod
		amount int64
	}
	var all []holder
	for other := range gangs {
		if other == g || other.Count(schedule.Running)+other.Count(schedule.Bound) == 0 || denial == nil && scheduler.KeyOf(other).Namespace != q.Subject.Namespace {
			continue
		}
		h := holder{gang: other.Name}
		for p := range other.Pods {
			if spec := p.Spec(); spec.State == schedule.Running || spec.State == schedule.Bound {
				if h.amount += spec.Shape.Request.At(d); h.pod == nil || h.pod.Spec().Started.Before(spec.Started) {
					h.pod = p
				}
			}
		}
		if h.amount > 0 {
			all = append(all, h)
		}
	}
	foreign := func(h holder) int {
		if strings.HasPrefix(h.gang, q.Subject.Namespace+"/") {
			return 0
		}
		return 1
	}
	slices.SortFunc(all, func(a, b holder) int {
		return cmp.Or(cmp.Compare(foreign(a), foreign(b)), cmp.Compare(b.amount, a.amount), cmp.Compare(a.gang, b.gang))
	})
	var rivals []rival
	for _, h := range all[:min(len(all), maxShown)] {
		rivals = append(rivals, q.rival(h.pod, q.amount(d, h.amount)))
	}
	return q.list(rivals, len(all))
}

func (q *inquiry) amount(d vector.Dim, n int64) string {
	name := q.twin.Space.Name(d)
	return resources.Format(name, n) + " " + name
}

func (q *inquiry) rival(p *schedule.Pod, where string) rival {
	r := rival{job: q.twin.JobOfPod(scheduler.PodOf(p.Spec())), where: where, lasting: p.Spec().Lasting}
	r.ends, r.usual = q.trial.Ends(p)
	return r
}

func (q *inquiry) placement(g *schedule.Gang, way schedule.Way, text explain.Text) {
	s := g.Wait().Shortage
	finding := "it would not fit with nothing else running"
	if !s.Never {
		finding = q.room(s)
	}
	var rivals []rival
	for _, p := range way.Pods[:min(len(way.Pods), maxShown)] {
		rivals = append(rivals, q.rival(p, p.Spec().Node))
	}
	if len(rivals) > 0 {
		finding += ". In the way:"
	}
	q.block(answer.Placement, string(text), finding, q.list(rivals, len(way.Pods))...)
	q.suggestPlacement(g, s)
}

// room says whether the resource that most nodes lack is short, or only in the wrong places.
func (q *inquiry) room(s *placement.Shortage) string {
	i := slices.IndexFunc(s.Obstacles, func(o placement.Obstacle) bool { return o.Refusal == "" })
	switch {
	case s.Refusal != "":
		return string(s.Refusal)
	case i < 0 && len(s.Obstacles) > 0:
		return "the nodes " + string(s.Obstacles[0].Refusal)
	case i < 0:
		return "no node has room"
	}
	d, suits := s.Obstacles[i].Resource, q.twin.Nodes().Suits(s.Pod.Shape)
	var free int64
	for n := range q.twin.Nodes().Nodes {
		if suits(n) {
			free += max(0, n.Allocatable().At(d)-n.Used().At(d))
		}
	}
	switch needed := vector.Times(s.Pod.Shape.Request.At(d), s.Need); {
	case free < needed:
		return fmt.Sprintf("it needs %s, and its nodes have %s free", q.amount(d, needed), resources.Format(q.twin.Space.Name(d), free))
	case s.Held && !s.Bounded:
		return q.amount(d, free) + " are free, but scattered or held for a job that is ahead in line"
	}
	return q.amount(d, free) + " are free, but scattered"
}

func (q *inquiry) preemption(g *schedule.Gang, inTheWay []*schedule.Pod) {
	spent := map[string]bool{}
	for _, p := range inTheWay {
		for _, budget := range q.twin.Budgets(p) {
			if budget.Allowed <= 0 {
				spent[explain.Budget(budget.Name, g.Name)+" allows no disruption"] = true
			}
		}
	}
	switch policy, w := q.twin.Policy(), g.Wait(); {
	case w.Shortage != nil && w.Shortage.Never || w.Shortage == nil && w.Denial == nil:
	case w.Spared:
		q.note(answer.Preempt, "not now: "+explain.Spared)
	case !policy.Preempt && !policy.Reclaim:
		q.note(answer.Preempt, "no: the scheduler's actions include neither preempt nor reclaim")
	case g.Spec().Prepaid:
		q.note(answer.Preempt, "no: a job that a ClusterQueue admitted preempts only there")
	case g.Spec().NeverEvicts:
		q.note(answer.Preempt, "no: its PriorityClass never preempts")
	case !w.Powerless:
		q.note(answer.Preempt, "no: nothing of lower priority runs in its queue, and no queue owes it a share")
	default:
		if q.note(answer.Preempt, "no: evicting all that it may would not be enough"); len(spent) > 0 {
			q.note(answer.Budgets, strings.Join(slices.Sorted(maps.Keys(spent)), "; "))
		}
	}
}

// podTrouble says what is known of why a gang lacks pods.
func (q *inquiry) podTrouble(g *schedule.Gang) (details []string) {
	if held := g.Count(schedule.Held); held > 0 {
		details = append(details, explain.Count(held, "pod")+" gated, or left to another scheduler")
	}
	if message, _, _ := unstructured.NestedString(q.Object.Object, "status", "state", "message"); message != "" {
		details = append(details, "the Job says: "+message)
	}
	return details
}
