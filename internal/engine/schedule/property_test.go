package schedule_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
	_ "fairlead.dev/fairlead/internal/seeded"
)

const gpu = vector.Dim(3)

// model is the world as its own plain bookkeeping sees it.
type model struct {
	engine *schedule.Engine
	now    time.Time
	nodes  map[string]vector.Vector
	queues map[string]schedule.QueueSpec
	gangs  map[string]schedule.GangSpec
	pods   map[string]schedule.PodSpec
	serial int
}

func pick[T any](t *rapid.T, from map[string]T) string {
	if len(from) == 0 {
		t.Skip("nothing to pick")
	}
	return rapid.SampledFrom(slices.Sorted(maps.Keys(from))).Draw(t, "name")
}

func between(t *rapid.T, low, high int) int { return rapid.IntRange(low, high).Draw(t, "n") }

func (m *model) setNode(t *rapid.T) {
	name := fmt.Sprint("n", between(t, 0, 7))
	m.nodes[name] = vector.Vector{int64(between(t, 1, 8)), 0, int64(between(t, 2, 9)), int64(between(t, 0, 4))}
	m.engine.SetNode(name, m.nodes[name])
}

func (m *model) setQueue(t *rapid.T) {
	spec := schedule.QueueSpec{Terms: quota.Terms{Weight: between(t, 1, 3)}, Priority: between(t, 0, 1), Reclaimable: true, Closed: between(t, 0, 9) == 9, FIFO: between(t, 0, 4) == 4}
	if between(t, 0, 2) == 2 {
		spec.Capability = map[vector.Dim]int64{vector.CPU: int64(between(t, 1, 12))}
	}
	if between(t, 0, 3) == 3 {
		spec.Guarantee.Set(gpu, int64(between(t, 1, 3)))
	}
	name := fmt.Sprint("q", between(t, 0, 2))
	m.queues[name] = spec
	m.engine.SetQueue(name, spec)
}

func (m *model) addGang(t *rapid.T) {
	m.serial++
	name := fmt.Sprint("g", m.serial)
	spec := schedule.GangSpec{Queue: fmt.Sprint("q", between(t, 0, 2)), Priority: int32(between(t, 0, 2)), Sequence: uint64(m.serial), MinByRole: map[string]int{}}
	total, runTime := 0, time.Duration(between(t, 0, 3))*time.Minute
	for role := range between(t, 1, 3) {
		count, parity := between(t, 1, 5), between(t, 0, 4)
		shape := placement.NewShape(placement.Class{Key: fmt.Sprint(parity), Judge: func(n *placement.Node) placement.Verdict {
			return placement.Verdict{Refusal: refusal(parity, n.Name)}
		}}, vector.Vector{int64(between(t, 0, 3)), 0, 1, int64(between(t, 0, 1))})
		for i := range count {
			id := fmt.Sprint(name, "-", role, "-", i)
			m.setPod(id, schedule.PodSpec{Gang: name, Role: fmt.Sprint(role), Index: i, Name: id, Ours: true, Shape: shape, State: schedule.Waiting, Priority: int32(role % 2), RunTime: runTime})
		}
		spec.MinByRole[fmt.Sprint(role)] = between(t, 0, count)
		spec.MinPods += spec.MinByRole[fmt.Sprint(role)]
		spec.MinResources.Add(shape.Request, int64(spec.MinByRole[fmt.Sprint(role)]))
		total += count
	}
	spec.MinPods = between(t, spec.MinPods, total)
	m.gangs[name] = spec
	m.engine.SetGang(name, spec, schedule.Queued)
}

// refusal keeps classes 0 and 1 to the even and the odd nodes.
func refusal(class int, node string) placement.Refusal {
	if class < 2 && int(node[1])%2 != class {
		return "have the wrong parity"
	}
	return ""
}

func (m *model) setPod(id string, spec schedule.PodSpec) {
	m.pods[id] = spec
	m.engine.SetPod(id, spec)
}

func (m *model) used(where func(schedule.PodSpec) bool) (sum vector.Vector) {
	for _, p := range m.pods {
		if p.State == schedule.Running && where(p) {
			sum.Add(p.Shape.Request, 1)
		}
	}
	return sum
}

func (m *model) usedBy(queue string) vector.Vector {
	return m.used(func(p schedule.PodSpec) bool { return m.gangs[p.Gang].Queue == queue })
}

func (m *model) run(t *rapid.T) {
	for _, placed := range m.engine.Run(m.now).Placements {
		gang := m.gangs[placed.Gang.Name]
		var added vector.Vector
		for _, a := range placed.Pods {
			spec, node := m.pods[a.Pod.ID], a.Pod.Node().Name
			if spec.State != schedule.Waiting || spec.Shape.Class.Judge(a.Pod.Node()).Refusal != "" {
				t.Fatalf("%s must not go to %s", a.Pod.ID, node)
			}
			spec.State, spec.Node, spec.Started = schedule.Running, node, m.now
			m.setPod(a.Pod.ID, spec)
			added.Add(spec.Shape.Request, 1)
			load := m.used(func(p schedule.PodSpec) bool { return p.Node == node })
			for d := range spec.Shape.Request.All {
				if load.At(d) > m.nodes[node].At(d) {
					t.Fatalf("%s over-commits %s: %v of %v", a.Pod.ID, node, load, m.nodes[node])
				}
			}
		}
		m.checkWhole(t, placed.Gang.Name)
		queue, exists := m.queues[gang.Queue]
		if limit, capped := queue.Capability[vector.CPU]; !exists || queue.Closed || capped && added.At(vector.CPU) > 0 && m.usedBy(gang.Queue).At(vector.CPU) > limit {
			t.Fatalf("%s was placed against its queue's terms", placed.Gang.Name)
		}
	}
	if again := m.engine.Run(m.now); len(again.Placements)+len(again.Admitted) > 0 {
		t.Fatalf("a second run found more to do: %+v", again)
	}
	for name := range m.gangs {
		if m.engine.Gang(name).Count(schedule.Nominated) > 0 {
			return // it is charged ahead of time
		}
	}
	for name := range m.queues {
		if !m.engine.Used(name).Equal(m.usedBy(name)) {
			t.Fatalf("%s is charged %v, not %v", name, m.engine.Used(name), m.usedBy(name))
		}
	}
	m.checkWaiting(t)
}

func (m *model) checkWhole(t *rapid.T, name string) {
	have, total := map[string]int{}, 0
	for _, p := range m.pods {
		if p.Gang == name && (p.State == schedule.Running || p.State == schedule.Succeeded) {
			have[p.Role]++
			total++
		}
	}
	for role, minimum := range m.gangs[name].MinByRole {
		if have[role] < minimum || total < m.gangs[name].MinPods {
			t.Fatalf("%s is partly placed: %v of %+v", name, have, m.gangs[name])
		}
	}
}

// checkWaiting finds lost wake-ups: every waiting pod has a reason, and a gang
// of one shape that is said to lack nodes does lack them.
func (m *model) checkWaiting(t *rapid.T) {
	for name := range m.gangs {
		g := m.engine.Gang(name)
		waiting := g.Waiting()
		if len(waiting) == 0 {
			continue
		}
		if g.Wait() == nil {
			t.Fatalf("%s waits for no reason", name)
		}
		shape := waiting[0].Spec().Shape
		if g.Wait().Cause != schedule.NoRoom || slices.ContainsFunc(waiting, func(p *schedule.Pod) bool { return p.Spec().Shape.ID() != shape.ID() }) {
			continue
		}
		room := 0
		for node, allocatable := range m.nodes {
			free, fit := allocatable.Above(m.used(func(p schedule.PodSpec) bool { return p.Node == node })), int64(99)
			for d, amount := range shape.Request.All {
				fit = min(fit, free.At(d)/amount)
			}
			if shape.Class.Judge(m.engine.Node(node)).Refusal == "" {
				room += int(fit)
			}
		}
		if room >= g.Wait().Shortage.Need && !g.Wait().Shortage.Held {
			t.Fatalf("%s waits for nodes though %d pods fit and it needs %d", name, room, g.Wait().Shortage.Need)
		}
	}
}

// Whatever happens and in whatever order, no node is over-committed, no gang is
// partly placed, no capability is passed, and nothing waits that has room.
func TestRandomHistories(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		policy := schedule.DefaultPolicy()
		policy.Preempt, policy.Reclaim, policy.Sharing = between(t, 0, 2) == 2, between(t, 0, 2) == 2, quota.Sharing(between(t, 0, 1))
		m := &model{
			engine: schedule.New(policy), now: time.Unix(1e9, 0),
			nodes: map[string]vector.Vector{}, queues: map[string]schedule.QueueSpec{}, gangs: map[string]schedule.GangSpec{}, pods: map[string]schedule.PodSpec{},
		}
		for range 4 {
			m.setNode(t)
			m.setQueue(t)
		}
		t.Repeat(map[string]func(*rapid.T){
			"node": m.setNode, "queue": m.setQueue, "gang": m.addGang, "another gang": m.addGang, "run": m.run, "run too": m.run,
			"drop node": func(t *rapid.T) {
				name := pick(t, m.nodes)
				delete(m.nodes, name)
				m.engine.RemoveNode(name)
			},
			"drop queue": func(t *rapid.T) {
				name := pick(t, m.queues)
				delete(m.queues, name)
				m.engine.RemoveQueue(name)
			},
			"finish pod": func(t *rapid.T) {
				id := pick(t, m.pods)
				if spec := m.pods[id]; spec.State == schedule.Running {
					spec.State = schedule.Succeeded
					m.setPod(id, spec)
				}
			},
			"replace pod": func(t *rapid.T) {
				id := pick(t, m.pods)
				spec := m.pods[id]
				m.engine.RemovePod(id)
				spec.State, spec.Node = schedule.Waiting, ""
				m.setPod(id, spec)
			},
			"delete gang": func(t *rapid.T) {
				name := pick(t, m.gangs)
				for id, p := range m.pods {
					if p.Gang == name {
						delete(m.pods, id)
						m.engine.RemovePod(id)
					}
				}
				delete(m.gangs, name)
				m.engine.RemoveGang(name)
			},
			"rehearse": m.rehearse,
			"reprieve": func(t *rapid.T) { m.engine.Reprieve(pick(t, m.pods), schedule.Running, m.now) },
			"wait":     func(*rapid.T) { m.now = m.now.Add(40 * time.Second) },
		})
		m.run(t)
	})
}
