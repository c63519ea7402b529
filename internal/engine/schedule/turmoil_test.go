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
)

// turmoil tells one history to two engines, which must decide alike.
type turmoil struct {
	engines [2]*schedule.Engine
	now     time.Time
	policy  schedule.Policy
	domains []placement.DomainSpec
	nodes   map[string]vector.Vector
	queues  map[string]schedule.QueueSpec
	gangs   map[string]schedule.GangSpec
	pods    map[string]schedule.PodSpec
	binding map[string]schedule.PodSpec // as they will be once bound
	victims map[string]bool
	ports   map[*schedule.Engine]*hostPort
	serial  int
}

// hostPort keeps the pods that have it on separate nodes.
type hostPort map[*placement.Node]int

func (h *hostPort) Examine(*placement.Trial) (placement.Exam, placement.Refusal) { return h, "" }
func (h *hostPort) Kin() string                                                  { return "port" }
func (h *hostPort) Enter(n *placement.Node)                                      { (*h)[n]++ }
func (h *hostPort) Leave(n *placement.Node)                                      { (*h)[n]-- }
func (h *hostPort) Ranks() bool                                                  { return false }
func (h *hostPort) Scores([]*placement.Node) []int64                             { return nil }
func (h *hostPort) Reserve(*placement.Node) placement.Refusal                    { return "" }
func (h *hostPort) Unreserve()                                                   {}
func (h *hostPort) Filter(n *placement.Node) placement.Refusal {
	if (*h)[n] > 0 {
		return "have the port in use"
	}
	return ""
}

func (m *turmoil) each(do func(*schedule.Engine)) {
	for _, e := range m.engines {
		do(e)
	}
}

func (m *turmoil) newEngine() *schedule.Engine {
	e := schedule.New(m.policy)
	e.SetBudgets(func(pod string) []schedule.Budget {
		if m.pods[pod].Gang == "g0" {
			return []schedule.Budget{{Name: "g0", Allowed: 2}}
		}
		return nil
	})
	return e
}

func oneIn(t *rapid.T, n int) bool { return between(t, 1, n) == n }

func (m *turmoil) configure(t *rapid.T) {
	m.policy = schedule.DefaultPolicy()
	m.policy.Preempt, m.policy.Reclaim, m.policy.Sharing = !oneIn(t, 3), !oneIn(t, 3), quota.Sharing(between(t, 0, 1))
	m.policy.MinimumOnly = oneIn(t, 2)
	m.policy.Reserve, m.policy.WholeGangs, m.policy.Ancestors = !oneIn(t, 5), !oneIn(t, 5), between(t, 0, 1)
	t.Logf("%+v", m.policy)
	m.each(func(e *schedule.Engine) { e.Configure(m.policy) })
}

func (m *turmoil) arrange(t *rapid.T) {
	m.domains = []placement.DomainSpec{{Name: "block", Tier: 2}}
	for rack := range between(t, 0, 3) {
		m.domains = append(m.domains, placement.DomainSpec{Name: fmt.Sprint(rack), Parent: []string{"block", ""}[rack/2], Tier: 1, Nodes: []string{fmt.Sprint("n", 2*rack), fmt.Sprint("n", 2*rack+1)}})
	}
	m.each(func(e *schedule.Engine) { e.SetTopology(m.domains) })
}

func (m *turmoil) setNode(t *rapid.T) {
	name := fmt.Sprint("n", between(t, 0, 5))
	m.nodes[name] = vector.Vector{int64(between(t, 2, 6)), 0, 9, int64(between(t, 1, 4))}
	m.each(func(e *schedule.Engine) { e.SetNode(name, m.nodes[name]) })
}

func (m *turmoil) setQueue(t *rapid.T, name string) {
	spec := schedule.QueueSpec{Terms: quota.Terms{Weight: between(t, 1, 2), Deserved: vector.Vector{gpu: int64(between(t, 0, 6))}}, Reclaimable: true, FIFO: oneIn(t, 6)}
	if oneIn(t, 4) {
		spec.Capability = map[vector.Dim]int64{gpu: int64(between(t, 1, 8))}
	}
	if name != "parent" && oneIn(t, 3) {
		spec.Parent = "parent"
	}
	m.queues[name] = spec
	t.Logf("%s %+v", name, spec)
	m.each(func(e *schedule.Engine) { e.SetQueue(name, spec) })
}

// tell gives an engine a pod, with Rules of that engine's own.
func tell(e *schedule.Engine, pod schedule.PodSpec, ports map[*schedule.Engine]*hostPort) {
	if pod.Role == "port" {
		if ports[e] == nil {
			ports[e] = &hostPort{}
		}
		pod.Rules = ports[e]
	}
	e.SetPod(pod.Name, pod)
}

func (m *turmoil) set(pod schedule.PodSpec) {
	m.pods[pod.Name] = pod
	m.each(func(e *schedule.Engine) { tell(e, pod, m.ports) })
}

func (m *turmoil) remove(id string) {
	m.each(func(e *schedule.Engine) { e.RemovePod(id) })
	delete(m.pods, id)
	delete(m.binding, id)
	delete(m.victims, id)
}

func (m *turmoil) replace(id string) {
	pod := m.pods[id]
	m.remove(id)
	pod.State, pod.Node, pod.Started, pod.Backfill = schedule.Waiting, "", time.Time{}, schedule.Backfill{}
	m.set(pod)
}

func (m *turmoil) setGang(t *rapid.T) {
	m.serial++
	name := fmt.Sprint("g", between(t, 0, 9))
	spec, pods, gpus := randomGang(t)
	spec.Queue, spec.Priority, spec.Created, spec.Sequence = fmt.Sprint("q", between(t, 0, 2)), int32(between(t, 0, 2)), m.now, uint64(m.serial)
	if old, exists := m.gangs[name]; exists {
		spec.Created, spec.Sequence = old.Created, old.Sequence
	}
	runTime, special := time.Duration(between(t, 0, 3))*time.Minute, between(t, 0, 2)
	role := []string{"lead", "port"}[between(t, 0, 1)]
	spec.MinByRole = map[string]int{role: between(t, 0, min(special, pods))}
	if !oneIn(t, 3) {
		spec.MinResources = vector.Vector{gpu: int64(spec.MinPods * gpus)}
	}
	for i := range pods {
		pod := schedule.PodSpec{Gang: name, Index: i, Name: fmt.Sprint(name, "-", i), Ours: true, State: schedule.Waiting, RunTime: runTime}
		if pod.Shape = placement.NewShape(placement.Class{}, vector.Vector{0, 0, 1, int64(gpus)}); i < special {
			pod.Role, pod.Priority, pod.Shape = role, int32(special-1), placement.NewShape(placement.Class{}, vector.Vector{2, 0, 1, 1})
		}
		if size := spec.Units["u"].Size; size > 0 {
			pod.Unit = schedule.UnitKey{Kind: "u", Name: fmt.Sprint(i / size)}
		}
		if _, exists := m.pods[pod.Name]; !exists {
			m.set(pod)
		}
	}
	m.gangs[name] = spec
	t.Logf("%s %+v, %d pods of %d GPUs, %d %s", name, spec, pods, gpus, special, role)
	m.each(func(e *schedule.Engine) { e.SetGang(name, spec, schedule.Queued) })
}

func (m *turmoil) dropGang(name string, withPods bool) {
	for _, id := range slices.Sorted(maps.Keys(m.pods)) {
		if withPods && m.pods[id].Gang == name {
			m.remove(id)
		}
	}
	delete(m.gangs, name)
	m.each(func(e *schedule.Engine) { e.RemoveGang(name) })
}

func decisions(outcome schedule.Outcome) (all []string) {
	for _, g := range outcome.Admitted {
		all = append(all, "admit "+g.Name)
	}
	for _, placed := range outcome.Placements {
		for _, a := range placed.Pods {
			all = append(all, fmt.Sprint("place ", a.Pod.ID, " on ", a.Pod.Node().Name, " ", placed.Backfill.Claimant))
		}
	}
	for _, eviction := range outcome.Evictions {
		all = append(all, fmt.Sprint("evict ", eviction.Pod.ID(), " for ", eviction.Claimant.Name))
	}
	for _, p := range outcome.Release {
		all = append(all, "release "+p.ID())
	}
	slices.Sort(all)
	return all
}

func (m *turmoil) run(t *rapid.T) (decided []string) {
	outcome := m.engines[0].Run(m.now)
	decided = decisions(outcome)
	t.Log(decided)
	if twin := decisions(m.engines[1].Run(m.now)); !slices.Equal(decided, twin) {
		t.Fatalf("the same history led to %q and to %q", decided, twin)
	}
	for _, placed := range outcome.Placements {
		for _, a := range placed.Pods {
			pod := m.pods[a.Pod.ID]
			pod.State, pod.Node, pod.Started, pod.Backfill = schedule.Running, a.Pod.Node().Name, m.now, placed.Backfill
			m.binding[pod.Name] = pod
			var load vector.Vector
			for id, other := range m.pods {
				if other.Node == pod.Node && other.State == schedule.Running || m.binding[id].Node == pod.Node {
					load.Add(other.Shape.Request, 1)
				}
			}
			if load.At(gpu) > m.nodes[pod.Node].At(gpu) {
				t.Fatalf("%s over-commits %s", pod.Name, pod.Node)
			}
		}
	}
	for _, eviction := range outcome.Evictions {
		if m.victims[eviction.Pod.ID()] = true; eviction.Ground != schedule.Overran && !m.policy.Preempt && !m.policy.Reclaim {
			t.Fatalf("%s was evicted by default", eviction.Pod.ID())
		}
	}
	for _, p := range outcome.Release {
		m.victims[p.ID()] = true
	}
	return decided
}

func (m *turmoil) bind() {
	for _, id := range slices.Sorted(maps.Keys(m.binding)) {
		m.set(m.binding[id])
	}
	clear(m.binding)
}

func (m *turmoil) replaceVictims() {
	for _, id := range slices.Sorted(maps.Keys(m.victims)) {
		m.replace(id)
	}
}

// settle leaves the cluster alone until nothing more happens.
func (m *turmoil) settle(t *rapid.T) {
	for round, quiet := 0, 0; quiet < 3; round++ {
		if round == 80 {
			t.Fatal("it never settles")
		}
		m.bind()
		m.replaceVictims()
		if quiet++; len(m.run(t)) > 0 {
			quiet = 0
		} else {
			m.now = m.now.Add(3 * time.Minute)
		}
	}
}

// checkNothingIsStuck ends all that runs, again and again. A new engine must then find nothing to place either.
func (m *turmoil) checkNothingIsStuck(t *rapid.T) {
	for ended := true; ended; {
		m.settle(t)
		ended = false
		for _, id := range slices.Sorted(maps.Keys(m.pods)) {
			if m.pods[id].Node != "" {
				ended = true
				m.dropGang(m.pods[id].Gang, true)
			}
		}
	}
	fresh := m.newEngine()
	fresh.SetTopology(m.domains)
	for name, allocatable := range m.nodes {
		fresh.SetNode(name, allocatable)
	}
	for name, spec := range m.queues {
		fresh.SetQueue(name, spec)
	}
	for name, spec := range m.gangs {
		fresh.SetGang(name, spec, m.engines[0].Gang(name).Phase())
	}
	for _, pod := range m.pods {
		tell(fresh, pod, m.ports)
	}
	if placed := fresh.Run(m.now).Placements; len(placed) > 0 {
		for name := range m.gangs {
			g := m.engines[0].Gang(name)
			if held, _ := m.engines[0].HeldFor(g); g.Wait() != nil {
				t.Logf("%s holds %d nodes and waits: %+v %+v %+v", name, held, g.Wait().Cause, g.Wait().Denial, g.Wait().Shortage)
			}
		}
		t.Fatalf("only a restart starts %s", placed[0].Gang.Name)
	}
}

func (m *turmoil) checkNothingRemains(t *rapid.T) {
	for _, id := range slices.Sorted(maps.Keys(m.pods)) {
		m.remove(id)
	}
	for name := range m.gangs {
		m.dropGang(name, false)
	}
	m.run(t)
	for kind, count := range m.engines[0].Remains() {
		if count > 0 {
			t.Fatalf("%s remain", kind)
		}
	}
	room := 0
	for _, allocatable := range m.nodes {
		room += int(allocatable[gpu])
	}
	if free := m.engines[0].Nodes().Room(placement.NewShape(placement.Class{}, vector.Vector{gpu: 1})); free != room {
		t.Fatalf("%d of %d GPUs are free", free, room)
	}
}

// With every feature in use and anything changing at any moment, decisions
// follow from the history alone, evicting ends, no gang is stuck and nothing leaks.
func TestTurmoil(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &turmoil{
			now: time.Unix(1e9, 0), nodes: map[string]vector.Vector{}, queues: map[string]schedule.QueueSpec{}, gangs: map[string]schedule.GangSpec{},
			pods: map[string]schedule.PodSpec{}, binding: map[string]schedule.PodSpec{}, victims: map[string]bool{}, ports: map[*schedule.Engine]*hostPort{},
		}
		m.engines = [2]*schedule.Engine{m.newEngine(), m.newEngine()}
		m.configure(t)
		m.arrange(t)
		for _, name := range []string{"parent", "q0", "q1", "q2"} {
			m.setQueue(t, name)
			m.setNode(t)
			m.setNode(t)
		}
		step := func(t *rapid.T) { m.bind(); m.run(t) }
		arrive := func(t *rapid.T) { m.setGang(t); step(t); m.bind() }
		t.Repeat(map[string]func(*rapid.T){
			"configure": m.configure, "arrange": m.arrange, "node": m.setNode, "gang": m.setGang,
			"arrive": arrive, "arrive too": arrive, "arrive as well": arrive, "step": step, "step too": step,
			"run":          func(t *rapid.T) { m.run(t) },
			"queue":        func(t *rapid.T) { m.setQueue(t, []string{"q0", "q1", "q2", "parent"}[between(t, 0, 3)]) },
			"drop gang":    func(t *rapid.T) { m.dropGang(pick(t, m.gangs), !oneIn(t, 3)) },
			"drop pod":     func(t *rapid.T) { m.remove(pick(t, m.pods)) },
			"replace pod":  func(t *rapid.T) { m.replace(pick(t, m.pods)) },
			"victims gone": func(*rapid.T) { m.replaceVictims() },
			"wait":         func(*rapid.T) { m.now = m.now.Add(70 * time.Second) },
			"drop node": func(t *rapid.T) {
				name := pick(t, m.nodes)
				delete(m.nodes, name)
				m.each(func(e *schedule.Engine) { e.RemoveNode(name) })
			},
			"drop queue": func(t *rapid.T) {
				name := pick(t, m.queues)
				delete(m.queues, name)
				m.each(func(e *schedule.Engine) { e.RemoveQueue(name) })
			},
			"unbind": func(t *rapid.T) {
				id := pick(t, m.binding)
				delete(m.binding, id)
				m.each(func(e *schedule.Engine) { e.Unbind(id, "refused", m.now) })
			},
			"reprieve": func(t *rapid.T) {
				id := pick(t, m.victims)
				delete(m.victims, id)
				m.each(func(e *schedule.Engine) { e.Reprieve(id, schedule.Running, m.now) })
			},
		})
		m.checkNothingIsStuck(t)
		m.checkNothingRemains(t)
	})
}
