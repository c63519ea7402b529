package admission_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/explain"
)

// TestScenarios runs the files in testdata; -rewrite updates their results.
//
// A block is "new [fair] [block] [usage]" or "then", followed by lines of:
//
//	queue NAME [in=COHORT] GRANTS [strict halted by-usage weight= within= reclaim= borrowing
//	           threshold= min-run= skip-borrowing stop-at-preemption prefer-preempting]
//	cohort NAME [in=COHORT] [weight=] GRANTS
//	local NAME QUEUE [weight=]
//	submit NAME QUEUE [count= min= priority= local= only=FLAVOR replaces= times=] gpu=N [ram=N]
//	finish NAME | ready NAME
//	stop NAME            a preempted workload's pods are gone, and it queues again
//	wait DURATION | edit-flavor NAME
//
// sites_test.go has the commands for nodes.
// A grant is FLAVOR.RESOURCE=NOMINAL[/BORROWING-LIMIT[/LENDING-LIMIT]], with - for no limit.
// The result lists what was decided, then every workload that waits, and why.
func TestScenarios(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		var w *world
		var space *vector.Space
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			if d.Cmd == "new" {
				settings := admission.Settings{BlockAdmission: d.HasArg("block")}
				if d.HasArg("fair") {
					settings.FairSharing = bothStrategies
				}
				if d.HasArg("usage") {
					settings.Usage = admission.UsageSettings{HalfLife: time.Hour, Interval: time.Minute, Weight: func(vector.Dim) float64 { return 1 }}
				}
				w, space = newWorld(settings), vector.NewSpace()
			}
			for line := range strings.Lines(d.Input) {
				do(t, w, space, strings.Fields(line))
			}
			return describe(w, space)
		})
	})
}

var bothStrategies = []admission.Strategy{admission.AtMostFinalShare, admission.BelowInitialShare}

// world plays the controllers around the engine.
type world struct {
	engine    *admission.Engine
	now       time.Time
	workloads map[string]admission.WorkloadSpec
	serial    uint64
	ground    *ground // nil until a scenario has nodes
}

func newWorld(settings admission.Settings) *world {
	w := &world{engine: admission.New(), now: time.Unix(1e9, 0), workloads: map[string]admission.WorkloadSpec{}}
	w.engine.Configure(settings)
	return w
}

func (w *world) set(id string, spec admission.WorkloadSpec) {
	w.workloads[id] = spec
	w.engine.SetWorkload(id, spec)
}

func (w *world) submit(id string, spec admission.WorkloadSpec) {
	w.serial++
	spec.Sequence, spec.Queued = w.serial, time.Unix(int64(w.serial), 0)
	w.set(id, spec)
}

func (w *world) edit(id string, change func(*admission.WorkloadSpec)) {
	spec := w.workloads[id]
	if spec.Reservation != nil {
		spec.Reservation = new(*spec.Reservation)
	}
	change(&spec)
	w.set(id, spec)
}

func (w *world) finish(id string) {
	delete(w.workloads, id)
	w.engine.RemoveWorkload(id)
}

func (w *world) stop(id string) {
	w.edit(id, func(spec *admission.WorkloadSpec) { spec.Reservation = nil })
}

// run records what the engine decides.
func (w *world) run() admission.Outcome {
	w.now = w.now.Add(time.Millisecond)
	outcome := w.engine.Run(w.now)
	for _, a := range outcome.Admissions {
		w.edit(a.Workload.ID, func(spec *admission.WorkloadSpec) {
			spec.Reservation = &admission.Reservation{PodSets: a.PodSets, Since: w.now, Admitted: w.now, Unready: true}
		})
	}
	for _, p := range outcome.Preemptions {
		w.edit(p.Victim.ID, func(spec *admission.WorkloadSpec) { spec.Reservation.Evicted = true })
	}
	for _, a := range outcome.Placed {
		w.edit(a.Workload.ID, func(spec *admission.WorkloadSpec) { spec.Reservation = new(*a.Workload.Spec().Reservation) })
	}
	return outcome
}

func describe(w *world, space *vector.Space) string {
	var out strings.Builder
	outcome := w.run()
	for _, a := range outcome.Admissions {
		fmt.Fprintf(&out, "admitted %s:", a.Workload.ID)
		for _, use := range a.PodSets[0].Uses {
			fmt.Fprintf(&out, " %s.%s=%d", use.Flavor, space.Name(use.Resource), use.Amount)
		}
		fmt.Fprintln(&out, lotsOf(a))
	}
	for _, a := range outcome.Placed {
		fmt.Fprintf(&out, "placed %s:%s\n", a.Workload.ID, lotsOf(a))
	}
	for _, stranded := range outcome.Stranded {
		fmt.Fprintf(&out, "stranded %s\n", stranded.ID)
	}
	for _, u := range outcome.Unplaced {
		fmt.Fprintf(&out, "unplaced %s: %s\n", u.Workload.ID, explain.Misfit(u.Misfit, space))
	}
	grounds := []string{"in its queue", "reclaiming", "reclaiming while borrowing", "by share"}
	for _, p := range outcome.Preemptions {
		fmt.Fprintf(&out, "%s preempts %s, %s\n", p.Preemptor.ID, p.Victim.ID, grounds[p.Ground])
	}
	for _, id := range slices.Sorted(maps.Keys(w.workloads)) {
		if text := explain.Workload(w.engine.Workload(id), space); text != "" {
			fmt.Fprintf(&out, "%s %s\n", id, strings.TrimPrefix(string(text), "couldn't assign flavors to pod set main"))
		}
	}
	return strings.ReplaceAll(out.String(), " : ", ": ")
}

type options map[string]string

func (o options) has(key string) bool { _, ok := o[key]; return ok }

func number(text string, otherwise int) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return otherwise
}

func do(t *testing.T, w *world, space *vector.Space, words []string) {
	name, o := words[1], options{}
	node := quota.NodeSpec{}
	group := admission.Group{}
	for _, word := range words[2:] {
		key, value, _ := strings.Cut(word, "=")
		o[key] = value
		if flavor, resource, ok := strings.Cut(key, "."); ok {
			limits := strings.Split(value+"/-/-", "/")
			amount := func(i int) int64 { return int64(number(limits[i], quota.NoLimit)) }
			node.Grants = append(node.Grants, quota.Grant{
				CellName: quota.CellName{Flavor: flavor, Resource: space.Dim(resource)}, Nominal: amount(0), BorrowingLimit: amount(1), LendingLimit: amount(2),
			})
			if !slices.Contains(group.Flavors, flavor) {
				group.Flavors = append(group.Flavors, flavor)
			}
			if len(group.Flavors) == 1 {
				group.Resources = append(group.Resources, space.Dim(resource))
			}
		}
	}
	node.Parent, node.Weight = o["in"], float64(number(o["weight"], 1))
	duration := func(text string) time.Duration {
		d, err := time.ParseDuration(cmp.Or(text, "0s"))
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	switch words[0] {
	case "queue":
		policies := map[string]admission.Policy{"lower": admission.Lower, "newer": admission.LowerOrNewerEqual, "any": admission.Any}
		spec := admission.QueueSpec{
			NodeSpec: node, Groups: []admission.Group{group}, Strict: o.has("strict"), Halted: o.has("halted"), ByUsage: o.has("by-usage"),
			SkipBorrowing: o.has("skip-borrowing"), SkipPreempting: !o.has("stop-at-preemption"), PreferPreempting: o.has("prefer-preempting"),
			Within: policies[o["within"]], Reclaim: policies[o["reclaim"]], ReclaimWhileBorrowing: o.has("borrowing"), MinRunTime: duration(o["min-run"]),
		}
		if o.has("delayed") {
			spec.Delayed = []string{o["delayed"]}
		}
		if o.has("threshold") {
			spec.BorrowThreshold = new(int32(number(o["threshold"], 0)))
		}
		w.engine.SetQueue(name, spec)
	case "cohort":
		w.engine.SetCohort(name, node)
	case "local":
		w.engine.SetLocalQueue(name, admission.LocalQueueSpec{Queue: words[2], Weight: node.Weight}, admission.Consumption{})
	case "submit":
		set := admission.PodSet{Name: "main", Count: number(o["count"], 1), MinCount: number(o["min"], 0), Class: o["only"], Eligible: func(flavor string) string {
			return map[bool]string{true: "wrong labels"}[o.has("only") && flavor != o["only"]]
		}}
		for _, resource := range []string{"gpu", "ram"} {
			set.Request.Set(space.Dim(resource), int64(number(o[resource], 0)))
		}
		spec := admission.WorkloadSpec{Queue: words[2], LocalQueue: o["local"], Priority: int32(number(o["priority"], 0)), PodSets: []admission.PodSet{set}, Replaces: o["replaces"]}
		if w.ground != nil {
			spec.PodSets = locate(set, o, space)
		}
		if !o.has("times") {
			w.submit(name, spec)
		}
		for i := range number(o["times"], 0) {
			w.submit(fmt.Sprint(name, i+1), spec)
		}
	case "finish":
		w.finish(name)
	case "stop":
		w.stop(name)
	case "ready":
		w.edit(name, func(spec *admission.WorkloadSpec) { spec.Reservation.Unready = false })
	case "edit-flavor":
		w.engine.FlavorsChanged()
	case "wait":
		w.now = w.now.Add(duration(name))
	default:
		doOnNodes(t, w, space, words, o)
	}
}
