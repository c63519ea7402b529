package pernode_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/engine/rollout/pernode"
	_ "fairlead.dev/fairlead/internal/seeded"
)

func TestScenarios(t *testing.T) {
	datadriven.RunTest(t, "testdata/plans", func(t *testing.T, d *datadriven.TestData) (out string) {
		goal := pernode.Goal{MaxUnavailable: 1, Burst: 9, Paused: d.HasArg("paused"), PartitionedScaling: d.HasArg("partitioned")}
		for name, number := range map[string]*int{"partition": &goal.Partition, "unavailable": &goal.MaxUnavailable, "surge": &goal.Surge} {
			if d.HasArg(name) {
				d.ScanArgs(t, name, number)
			}
		}
		var nodes []*pernode.Node
		for line := range strings.Lines(d.Input) {
			head, pods, _ := strings.Cut(line, ":")
			is := func(word string) bool { return strings.Contains(head, word) }
			node := &pernode.Node{Name: head[:1], Wanted: !is("tainted") && !is("banned"), Tolerated: !is("banned"), Selected: !is("unselected")}
			for i, words := range strings.FieldsFunc(pods, func(r rune) bool { return r == ',' }) {
				node.Pods = append(node.Pods, &pernode.Pod{Pod: rollout.Pod{
					Name: fmt.Sprint(node.Name, "/", i), Updated: strings.Contains(words, "new"), Marked: strings.Contains(words, "marked"),
					Ready: true, Available: !strings.Contains(words, "warming"),
				}})
			}
			nodes = append(nodes, node)
		}
		plan := setOf(nodes).Next(goal)
		for _, node := range plan.Create {
			out += fmt.Sprintln("create on", node)
		}
		for _, step := range plan.Steps {
			out += fmt.Sprintln(step.Verb, step.Pod.Name)
		}
		return out
	})
}

type pod struct {
	node, version, revision int
	// health is 0 while unready, 1 while within minReadySeconds and 2 once available.
	health               int
	state                rollout.State
	held, leaving, ended bool
}

// world is a cluster, and a cache that shows the controller's own writes at once and others' late.
type world struct {
	*rapid.T
	goal            pernode.Goal
	inPlace, hooked bool
	nodes           [6]pernode.Node
	pods, cache     map[int]pod
	clock, revision int
}

func (w *world) set(id int, p pod) {
	w.clock++
	p.version = w.clock
	w.pods[id] = p
}

func (w *world) survey(pods map[int]pod) (nodes []*pernode.Node) {
	for i, node := range w.nodes {
		node.Name = strconv.Itoa(i)
		nodes = append(nodes, &node)
	}
	for _, id := range slices.Sorted(maps.Keys(pods)) {
		p := pods[id]
		ready := p.health > 0 && !p.leaving && !p.ended
		nodes[p.node].Pods = append(nodes[p.node].Pods, &pernode.Pod{Leaving: p.leaving, Ended: p.ended, Pod: rollout.Pod{
			Name: strconv.Itoa(id), Updated: p.revision == w.revision, State: p.state, Held: p.held, Ready: ready, Available: ready && p.health == 2 && p.state.Serving(),
		}})
	}
	return nodes
}

// tally counts wanted nodes.
type tally struct{ wanted, unavailable, dark, doubled, old, oldSelected int }

func (w *world) tally(pods map[int]pod) (t tally) {
	count := func(counter *int, holds bool) {
		if holds {
			*counter++
		}
	}
	for _, node := range w.survey(pods) {
		live := slices.DeleteFunc(node.Pods, func(p *pernode.Pod) bool { return p.Leaving || p.Ended })
		if node.Wanted {
			old := slices.ContainsFunc(live, func(p *pernode.Pod) bool { return !p.Updated })
			t.wanted++
			count(&t.unavailable, !slices.ContainsFunc(live, func(p *pernode.Pod) bool { return p.Available }))
			count(&t.dark, !slices.ContainsFunc(live, (*pernode.Pod).Serving))
			count(&t.doubled, len(live) > 1)
			count(&t.old, old)
			count(&t.oldSelected, old && node.Selected)
		}
	}
	return t
}

// reconcile carries out the parts of a plan that lands lets through.
func (w *world) reconcile(lands func() bool) {
	plan := setOf(w.survey(w.cache)).Next(w.goal)
	// Failures that the cache has yet to show are not the controller's doing.
	write := func(id int, p pod) {
		before, budget := w.tally(w.cache), w.goal.MaxUnavailable
		w.set(id, p)
		w.cache[id] = w.pods[id]
		if after := w.tally(w.cache); after.unavailable > max(before.unavailable, budget) || after.dark > max(before.dark, budget) || after.doubled > max(before.doubled, w.goal.Surge) {
			w.Fatalf("writing %+v went from %+v to %+v under %+v", p, before, after, w.goal)
		}
	}
	for _, name := range plan.Create {
		if node, _ := strconv.Atoi(name); lands() {
			write(w.clock, pod{node: node, revision: w.revision})
		}
	}
	for _, step := range plan.Steps {
		id, _ := strconv.Atoi(step.Pod.Name)
		p, exists := w.pods[id]
		switch {
		case step.Verb == rollout.Update && w.goal.Paused:
			w.Fatalf("updated %+v while paused", p)
		case !exists || p.version != w.cache[id].version || !lands():
			continue
		case step.Verb == rollout.Abort:
			p.state, p.held = rollout.Normal, false
		case step.Verb == rollout.Update && w.inPlace:
			p.revision, p.health = w.revision, 0
		case w.hooked && p.state != rollout.PreparingDelete:
			p.state, p.held = rollout.PreparingDelete, true
		default:
			p.leaving = true
		}
		write(id, p)
	}
}

func (w *world) advance(id int) {
	if p := w.pods[id]; p.leaving {
		w.clock++
		delete(w.pods, id)
	} else if p.held || p.health < 2 {
		p.held, p.health = false, min(2, p.health+1)
		w.set(id, p)
	}
}

func (w *world) settle() tally {
	for range 200 {
		before := w.clock
		w.cache = maps.Clone(w.pods)
		w.reconcile(func() bool { return true })
		for _, id := range slices.Sorted(maps.Keys(w.pods)) {
			w.advance(id)
		}
		if w.clock == before {
			return w.tally(w.pods)
		}
	}
	w.Fatalf("never came to rest: %+v", w.pods)
	return tally{}
}

func (w *world) edit() {
	switch node := &w.nodes[rapid.IntRange(0, len(w.nodes)-1).Draw(w.T, "node")]; rapid.IntRange(0, 6).Draw(w.T, "edit") {
	case 0:
		fit := rapid.IntRange(0, 3).Draw(w.T, "fit")
		node.Wanted, node.Tolerated = fit < 2, fit < 3
	case 1:
		node.Selected = !node.Selected
	case 2:
		w.goal.Partition = rapid.IntRange(0, 4).Draw(w.T, "partition")
	case 3:
		w.goal.Paused = !w.goal.Paused
	case 4:
		w.choosePace()
	default:
		w.revision = rapid.IntRange(0, 3).Draw(w.T, "revision")
	}
}

func (w *world) choosePace() {
	w.goal.MaxUnavailable, w.goal.Surge = rapid.IntRange(1, 3).Draw(w.T, "pace"), 0
	if !w.inPlace && rapid.Bool().Draw(w.T, "surge") {
		w.goal.MaxUnavailable, w.goal.Surge = 0, w.goal.MaxUnavailable
	}
}

func TestRolloutsKeepTheirBudgetAndTheirSurge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &world{
			T: t, pods: map[int]pod{}, inPlace: rapid.Bool().Draw(t, "inPlace"), hooked: rapid.Bool().Draw(t, "hooked"),
			goal: pernode.Goal{Burst: rapid.IntRange(1, 6).Draw(t, "burst")},
		}
		for i := range w.nodes {
			w.nodes[i] = pernode.Node{Wanted: true, Tolerated: true, Selected: true}
		}
		w.choosePace()
		w.settle()
		for range rapid.IntRange(20, 150).Draw(t, "events") {
			switch event := rapid.IntRange(0, 11).Draw(t, "event"); {
			case event < 3:
				w.reconcile(func() bool { return rapid.IntRange(0, 4).Draw(t, "write") < 4 })
			case event < 5:
				w.cache = maps.Clone(w.pods)
			case event < 7:
				w.edit()
			case len(w.pods) > 0:
				id := rapid.SampledFrom(slices.Sorted(maps.Keys(w.pods))).Draw(t, "pod")
				if p := w.pods[id]; event < 11 {
					w.advance(id)
				} else {
					mishap := rapid.IntRange(0, 2).Draw(t, "mishap")
					p.health, p.ended, p.leaving = 0, p.ended || mishap == 1, p.leaving || mishap == 2
					w.set(id, p)
				}
			}
		}
		w.goal.Paused = false
		if end := w.settle(); end.unavailable > 0 || end.doubled > 0 || end.old > w.goal.Partition && end.oldSelected > 0 {
			t.Fatalf("ended at %+v under %+v", end, w.goal)
		}
		for _, p := range w.pods {
			if !w.nodes[p.node].Tolerated {
				t.Fatalf("left %+v", p)
			}
		}

		// From rest, a fresh revision stops at exactly the partition.
		for i := range w.nodes {
			w.nodes[i].Selected = true
		}
		w.revision, w.goal.PartitionedScaling = 4, rapid.Bool().Draw(t, "partitionedScaling")
		if end := w.settle(); end.unavailable > 0 || end.old != min(w.goal.Partition, end.wanted) {
			t.Fatalf("ended at %+v under %+v", end, w.goal)
		}
	})
}
