package schedule_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/resources"
)

// TestScenarios runs the files in testdata; -rewrite updates their results.
//
// A block is "new [preempt] [reclaim] [capacity] [spares-only] [minimum-only]" (an empty cluster)
// or "then", followed by lines of:
//
//	nodes PREFIX count RESOURCES        makes PREFIX1, PREFIX2...
//	drop NODE | taint NODE
//	domain NAME tier= [in=DOMAIN]       holds the nodes whose names start with its own
//	queue NAME [weight= priority= closed fifo in= keeps cap.RESOURCE= guarantee.RESOURCE= deserved.RESOURCE=]
//	gang NAME [queue= priority= min= min.ROLE= needs.RESOURCE= tier=N|soft
//	          unit=SIZE units=MIN unit-tier=N]
//	pods GANG count [role= priority= on=NODE-PREFIX runs= protected port] RESOURCES
//	job NAME count ... RESOURCES        a gang that makes its pods once admitted
//	other NODE [lasting] RESOURCES      a pod that belongs to no gang
//	finish GANG | delete GANG | lose POD
//	refuse POD | allow POD              whether its binding fails
//	budget GANG allowed=
//	linger on|off                       whether evicted pods take their time
//	reprieve POD                        its eviction is refused
//	declare POD runs=                   edits a pod's run time
//	wait DURATION
//
// The result lists what was decided, then every gang that waits, and why.
func TestScenarios(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		var w *world
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			if d.Cmd == "new" {
				policy := schedule.DefaultPolicy()
				policy.Preempt, policy.Reclaim, policy.WholeGangs = d.HasArg("preempt"), d.HasArg("reclaim"), !d.HasArg("spares-only")
				policy.MinimumOnly = d.HasArg("minimum-only")
				if d.HasArg("capacity") {
					policy.Sharing = quota.Capacity
				}
				w = newWorld(policy)
			}
			for line := range strings.Lines(d.Input) {
				w.do(t, strings.Fields(line))
			}
			return w.settle()
		})
	})
}

type world struct {
	engine  *schedule.Engine
	space   *vector.Space
	now     time.Time
	gangs   []string
	pods    map[string]schedule.PodSpec
	onAdmit map[string]func()
	refused map[string]bool
	nodes   []string
	domains []placement.DomainSpec
	budgets map[string]int
	linger  bool
	evicted []string
	port    hostPort
}

func newWorld(policy schedule.Policy) *world {
	w := &world{
		engine: schedule.New(policy), space: vector.NewSpace(), now: time.Unix(1e9, 0),
		pods: map[string]schedule.PodSpec{}, onAdmit: map[string]func(){}, refused: map[string]bool{}, budgets: map[string]int{}, port: hostPort{},
	}
	w.engine.SetQueue("default", schedule.QueueSpec{Reclaimable: true})
	w.engine.SetBudgets(func(pod string) []schedule.Budget {
		if allowed, ok := w.budgets[w.pods[pod].Gang]; ok {
			return []schedule.Budget{{Name: w.pods[pod].Gang, Allowed: allowed}}
		}
		return nil
	})
	return w
}

type options map[string]string

func (o options) int(key string, otherwise int) int {
	if n, err := strconv.Atoi(o[key]); err == nil {
		return n
	}
	return otherwise
}

func (w *world) amounts(o options, prefix string) (v vector.Vector) {
	for _, name := range []string{"cpu", "memory", "gpu", "pods"} {
		if text, ok := o[prefix+name]; ok {
			v.Set(w.space.Dim(name), resources.Amount(corev1.ResourceName(name), resource.MustParse(text)))
		}
	}
	return v
}

func (w *world) do(t *testing.T, words []string) {
	o, name, count := options{}, words[1], 0
	for _, word := range words[2:] {
		key, value, _ := strings.Cut(word, "=")
		o[key] = value
		if n, err := strconv.Atoi(word); err == nil {
			count = n
		}
	}
	switch words[0] {
	case "nodes":
		allocatable := w.amounts(o, "")
		allocatable.Set(vector.Pods, int64(o.int("pods", 110)))
		for i := range count {
			w.nodes = append(w.nodes, fmt.Sprint(name, i+1))
			w.engine.SetNode(fmt.Sprint(name, i+1), allocatable)
		}
	case "drop":
		w.engine.RemoveNode(name)
	case "taint":
		w.engine.Restrict(name, true)
	case "domain":
		nodes := slices.DeleteFunc(slices.Clone(w.nodes), func(node string) bool { return !strings.HasPrefix(node, name) })
		w.domains = append(w.domains, placement.DomainSpec{Name: name, Parent: o["in"], Tier: o.int("tier", 1), Nodes: nodes})
		w.engine.SetTopology(w.domains)
	case "budget":
		w.budgets[name] = o.int("allowed", 0)
		w.engine.Disturb()
	case "linger":
		w.linger = name == "on"
	case "queue":
		w.setQueue(name, o)
	case "gang":
		w.setGang(name, o, o.int("min", 1), w.amounts(o, "needs."))
	case "pods":
		w.addPods(name, count, o)
	case "job":
		var needs vector.Vector
		needs.Add(w.amounts(o, ""), int64(o.int("min", count)))
		w.setGang(name, o, o.int("min", count), needs)
		w.onAdmit[name] = func() { w.addPods(name, count, o) }
	case "other":
		w.set("other-"+name, schedule.PodSpec{Shape: w.shape(o), State: schedule.Running, Node: name, Lasting: slices.Contains(words, "lasting")})
	case "finish", "delete":
		for id, spec := range w.pods {
			if spec.State = schedule.Succeeded; spec.Gang == name && words[0] == "finish" {
				w.set(id, spec)
			} else if spec.Gang == name {
				w.remove(id)
			}
		}
		if words[0] == "delete" {
			w.engine.RemoveGang(name)
		}
	case "lose":
		w.remove(name)
	case "reprieve":
		w.evicted = slices.DeleteFunc(w.evicted, func(id string) bool { return id == name })
		w.engine.Reprieve(name, schedule.Running, w.now)
	case "declare":
		spec := w.pods[name]
		spec.RunTime, _ = time.ParseDuration(o["runs"]) // zero if there is none
		w.set(name, spec)
	case "refuse", "allow":
		w.refused[name] = words[0] == "refuse"
	case "wait":
		d, err := time.ParseDuration(name)
		if err != nil {
			t.Fatal(err)
		}
		w.now = w.now.Add(d)
	default:
		t.Fatalf("unknown command %q", words[0])
	}
}

func (w *world) setQueue(name string, o options) {
	_, closed := o["closed"]
	_, fifo := o["fifo"]
	_, keeps := o["keeps"]
	terms := quota.Terms{Deserved: w.amounts(o, "deserved."), Weight: o.int("weight", 1), Guarantee: w.amounts(o, "guarantee."), Capability: maps.Collect(w.amounts(o, "cap.").All)}
	w.engine.SetQueue(name, schedule.QueueSpec{Terms: terms, Priority: o.int("priority", 0), Closed: closed, FIFO: fifo, Parent: o["in"], Reclaimable: !keeps})
}

func (w *world) list(gang string) {
	if !slices.Contains(w.gangs, gang) {
		w.gangs = append(w.gangs, gang)
	}
}

func (w *world) setGang(name string, o options, minimum int, needs vector.Vector) {
	w.list(name)
	spec := schedule.GangSpec{
		Queue: "default", Priority: int32(o.int("priority", 0)), Created: w.now, Sequence: uint64(len(w.gangs)),
		MinPods: minimum, MinByRole: map[string]int{}, MinResources: needs,
	}
	bound := func(key string) schedule.BoundSpec {
		return schedule.BoundSpec{Set: o[key] != "", Tier: o.int(key, placement.TopTier)}
	}
	if spec.Bound = bound("tier"); o["unit"] != "" {
		spec.Units = map[string]schedule.UnitSpec{"part": {Size: o.int("unit", 0), Min: o.int("units", 0), Bound: bound("unit-tier")}}
	}
	for key := range o {
		if role, ok := strings.CutPrefix(key, "min."); ok {
			spec.MinByRole[role] = o.int(key, 0)
		} else if key == "queue" {
			spec.Queue = o[key]
		}
	}
	w.engine.SetGang(name, spec, schedule.Queued)
}

func (w *world) shape(o options) *placement.Shape {
	request := w.amounts(o, "")
	request.Set(vector.Pods, 1)
	return placement.NewShape(placement.Class{Key: o["on"], Judge: func(n *placement.Node) (v placement.Verdict) {
		if !strings.HasPrefix(n.Name, o["on"]) {
			v.Refusal = "are of another kind"
		}
		return v
	}}, request)
}

func (w *world) addPods(gang string, count int, o options) {
	w.list(gang)
	for i := 0; count > 0; i++ {
		id := fmt.Sprintf("%s-%s%d", gang, o["role"], i)
		if _, exists := w.pods[id]; !exists {
			spec := schedule.PodSpec{Gang: gang, Role: o["role"], Priority: int32(o.int("priority", 0)), Index: i, Name: id, Ours: true, Shape: w.shape(o), State: schedule.Waiting}
			spec.RunTime, _ = time.ParseDuration(o["runs"]) // zero if there is none
			if _, wanted := o["port"]; wanted {
				spec.Rules = &w.port
			}
			if _, spec.Protected = o["protected"]; o["unit"] != "" {
				spec.Unit = schedule.UnitKey{Kind: "part", Name: fmt.Sprint(i / o.int("unit", 1))}
			}
			w.set(id, spec)
			count--
		}
	}
}

func (w *world) set(id string, spec schedule.PodSpec) {
	w.pods[id] = spec
	w.engine.SetPod(id, spec)
}

func (w *world) remove(id string) {
	delete(w.pods, id)
	w.engine.RemovePod(id)
}

// replaceEvicted ends the evicted pods and creates them again, as their controllers would.
func (w *world) replaceEvicted() {
	for ; !w.linger && len(w.evicted) > 0; w.evicted = w.evicted[1:] {
		id := w.evicted[0]
		spec := w.pods[id]
		w.remove(id)
		spec.State, spec.Node, spec.Started = schedule.Waiting, "", time.Time{}
		w.set(id, spec)
	}
}

// settle plays the API server and the Job controller until nothing more happens.
func (w *world) settle() string {
	var out strings.Builder
	placed, order := map[string][]string{}, []string{}
	for busy := true; busy; {
		w.replaceEvicted()
		outcome := w.engine.Run(w.now)
		busy = len(outcome.Admitted)+len(outcome.Placements)+len(outcome.Release)+len(outcome.Evictions) > 0
		for _, eviction := range outcome.Evictions {
			fmt.Fprintf(&out, "%s evicts %s (%s)\n", eviction.Claimant.Name, eviction.Pod.ID(), []string{"preempted", "reclaimed", "overran"}[eviction.Ground])
			w.evicted = append(w.evicted, eviction.Pod.ID())
		}
		for _, p := range outcome.Placements {
			if placed[p.Gang.Name] == nil {
				order = append(order, p.Gang.Name)
			}
			for _, a := range p.Pods {
				id := a.Pod.ID
				placed[p.Gang.Name] = append(placed[p.Gang.Name], strings.TrimPrefix(id, p.Gang.Name+"-")+"@"+a.Pod.Node().Name)
				if spec := w.pods[id]; w.refused[id] {
					w.engine.Unbind(id, "pod "+id+" was refused", w.now)
				} else {
					spec.State, spec.Node, spec.Started = schedule.Running, a.Pod.Node().Name, w.now
					w.set(id, spec)
				}
			}
		}
		for _, p := range outcome.Release {
			fmt.Fprintf(&out, "released %s\n", p.ID())
			w.remove(p.ID())
		}
		for _, g := range outcome.Admitted {
			if create := w.onAdmit[g.Name]; create != nil {
				create()
			}
		}
	}
	for _, gang := range order {
		fmt.Fprintf(&out, "placed %s: %s\n", gang, strings.Join(placed[gang], " "))
	}
	phases := []string{"queued", "admitted", "started", "short", "finished"}
	for _, name := range w.gangs {
		if g := w.engine.Gang(name); g != nil && g.Wait() != nil {
			fmt.Fprintf(&out, "%s (%s) %s\n", name, phases[g.Phase()], explain.Wait(g, w.space))
		}
	}
	return out.String()
}
