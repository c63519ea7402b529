package ordinal_test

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
	"fairlead.dev/fairlead/internal/engine/rollout/ordinal"
	_ "fairlead.dev/fairlead/internal/seeded"
)

func TestScenarios(t *testing.T) {
	datadriven.RunTest(t, "testdata/plans", func(t *testing.T, d *datadriven.TestData) string {
		goal := ordinal.Goal{MaxUnavailable: 1, Parallel: d.HasArg("parallel"), Unordered: d.HasArg("unordered"), Paused: d.HasArg("paused"), Manual: d.HasArg("manual")}
		var replicas, start int
		var reserved ordinal.Range
		var ranges []ordinal.Range
		d.ScanArgs(t, "replicas", &replicas)
		for name, number := range map[string]*int{"start": &start, "partition": &goal.Partition, "unavailable": &goal.MaxUnavailable, "pace": &goal.ScaleUnavailable} {
			if d.HasArg(name) {
				d.ScanArgs(t, name, number)
			}
		}
		if d.HasArg("reserve") {
			d.ScanArgs(t, "reserve", &reserved.First, &reserved.Last)
			ranges = append(ranges, reserved)
		}
		goal.Ordinals = ordinal.Choose(start, replicas, ranges)
		var pods []*ordinal.Pod
		for line := range strings.Lines(d.Input) {
			words := strings.Fields(line)
			is := func(word string) bool { return slices.Contains(words, word) }
			pod := &ordinal.Pod{Leaving: is("leaving"), Stray: is("stray"), Outgrown: is("outgrown"), Growing: is("growing")}
			pod.Ordinal, _ = strconv.Atoi(words[0])
			pod.Stage, pod.Updated, pod.Marked, pod.Ready = rollout.Running, is("new"), is("marked"), !is("down") && !pod.Leaving
			if pod.Available = pod.Ready && !is("warming"); is("urgent") {
				pod.Priority.Value = 1
			}
			pods = append(pods, pod)
		}
		plan, out := setOf(&goal, pods).Next(4), ""
		for _, birth := range plan.Create {
			out += fmt.Sprintln("create", birth.Ordinal, map[bool]string{false: "old", true: "new"}[birth.Updated])
		}
		for _, step := range plan.Steps {
			out += fmt.Sprintln(step.Verb, step.Pod.Ordinal)
		}
		return out
	})
}

func drawRanges(t *rapid.T) []ordinal.Range {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) ordinal.Range {
		first := rapid.IntRange(0, 9).Draw(t, "first")
		return ordinal.Range{First: first, Last: first + rapid.IntRange(0, 3).Draw(t, "more")}
	}), 0, 3).Draw(t, "reserved")
}

func TestOrdinalsAreTheFirstFreeNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start, replicas, reserved := rapid.IntRange(0, 6).Draw(t, "start"), rapid.IntRange(0, 9).Draw(t, "replicas"), drawRanges(t)
		var want []int
		chosen := ordinal.Choose(start, replicas, reserved)
		for n := range 40 {
			free := n >= start && len(want) < replicas && !slices.ContainsFunc(reserved, func(r ordinal.Range) bool { return r.First <= n && n <= r.Last })
			if chosen.Has(n) != free {
				t.Fatalf("%v has %d: %v", chosen, n, !free)
			} else if free {
				want = append(want, n)
			}
		}
		few := rapid.IntRange(0, 12).Draw(t, "few")
		if !slices.Equal(slices.Collect(chosen.All()), want) || chosen.Len() != replicas || !slices.Equal(slices.Collect(chosen.Lowest(few).All()), want[:min(few, replicas)]) {
			t.Fatalf("got %v, want %v", chosen, want)
		}
	})
}

// pod is a pod in the simulated cluster. version stands for both its UID and its resource version.
type pod struct {
	version, revision int
	// health is 0 while unready, 1 while within minReadySeconds and 2 once available.
	health                       int
	state                        rollout.State
	held, marked, leaving, ended bool
}

type claim struct {
	keeper              ordinal.Keeper
	requested, capacity int
}

// world is a cluster, and a cache that shows the controller's own writes at once and others' late.
type world struct {
	*rapid.T
	goal            ordinal.Goal
	inPlace, hooked bool
	pods, cache     map[int]pod
	claims          map[int]claim
	// consent holds the ordinals whose claims the user has given up by now.
	consent                        map[int]bool
	clock, current, revision, size int
}

func (w *world) set(n int, p pod) {
	w.clock++
	p.version = w.clock
	w.pods[n] = p
}

func (w *world) seen(n int, p pod) *ordinal.Pod {
	c := w.claims[n]
	seen := &ordinal.Pod{
		Ordinal: n, Leaving: p.leaving, Ended: p.ended, Stray: p.revision != w.current && p.revision != w.revision,
		Outgrown: c.requested < w.size, Growing: c.capacity < c.requested,
		Pod: rollout.Pod{Updated: p.revision == w.revision, State: p.state, Held: p.held, Marked: p.marked, Stage: rollout.Running, Ready: p.health > 0 && !p.leaving && !p.ended},
	}
	seen.Available, seen.Priority.Value = seen.Ready && p.health == 2 && p.state.Serving(), int64(n%3)
	return seen
}

// lacking counts the wanted ordinals with no available pod, and with no serving one.
func (w *world) lacking(pods map[int]pod) (unavailable, dark int) {
	for n := range w.goal.Ordinals.All() {
		seen := w.seen(n, pods[n])
		if !seen.Available {
			unavailable++
		}
		if !seen.Serving() {
			dark++
		}
	}
	return unavailable, dark
}

// reconcile carries out the parts of a plan that lands lets through.
func (w *world) reconcile(lands func() bool) {
	var pods []*ordinal.Pod
	for n, p := range w.cache {
		pods = append(pods, w.seen(n, p))
	}
	plan := setOf(&w.goal, pods).Next(3)
	if !w.goal.Parallel && len(plan.Create) > 1 {
		w.Fatalf("created %v at once", plan.Create)
	}
	for _, birth := range plan.Create {
		if _, taken := w.pods[birth.Ordinal]; taken || !lands() {
			continue
		}
		if _, has := w.claims[birth.Ordinal]; !has {
			w.claims[birth.Ordinal] = claim{w.goal.Keeper(birth.Ordinal), w.size, w.size}
		}
		w.set(birth.Ordinal, pod{revision: map[bool]int{false: w.current, true: w.revision}[birth.Updated]})
		w.cache[birth.Ordinal] = w.pods[birth.Ordinal]
	}
	for _, step := range plan.Steps {
		n := step.Pod.Ordinal
		if p, exists := w.pods[n]; exists && p.version == w.cache[n].version && lands() {
			// Failures that the cache has yet to show are not the controller's doing.
			unavailable, dark := w.lacking(w.cache)
			w.apply(step.Verb, n, p)
			w.cache[n] = w.pods[n]
			if u, d := w.lacking(w.cache); u > max(unavailable, w.goal.MaxUnavailable) || d > max(dark, w.goal.MaxUnavailable) {
				w.Fatalf("%s %d left %d unavailable and %d dark, with %d allowed", step.Verb, n, u, d, w.goal.MaxUnavailable)
			}
		}
	}
	for n := range w.cache {
		if lands() {
			w.reown(n)
		}
	}
}

func (w *world) reown(n int) {
	if c, has := w.claims[n]; has {
		c.keeper = w.goal.Keeper(n)
		w.claims[n] = c
		w.consent[n] = w.goal.ClaimsGoWithOrdinal && !slices.Contains(slices.Collect(w.goal.Ordinals.All()), n)
	}
}

func (w *world) apply(verb rollout.Verb, n int, p pod) {
	c, inPlace := w.claims[n], verb == rollout.Update && w.inPlace
	if (verb == rollout.Update || verb == ordinal.Grow) && (w.goal.Paused || w.goal.Manual) {
		w.Fatalf("%s %d although paused or manual", verb, n)
	}
	switch {
	case verb == ordinal.Grow:
		c.requested = w.size
		w.claims[n] = c
	case verb == rollout.Update && (c.requested < w.size || c.capacity < c.requested):
		w.Fatalf("updated %d before its claim had grown", n)
	case verb == rollout.Abort:
		p.state, p.held = rollout.Normal, false
	case inPlace && w.hooked && p.state != rollout.PreparingUpdate:
		p.state, p.held = rollout.PreparingUpdate, true
	case inPlace:
		p.state, p.revision, p.health = rollout.Normal, w.revision, 0
	case w.hooked && p.state != rollout.PreparingDelete:
		p.state, p.held = rollout.PreparingDelete, true
	default:
		w.reown(n)
		p.leaving = true
	}
	w.set(n, p)
}

// advance lets a pod, its hook and its claim take their next step.
func (w *world) advance(n int) {
	if c, has := w.claims[n]; has {
		c.capacity = c.requested
		w.claims[n] = c
	}
	switch p := w.pods[n]; {
	case p.leaving:
		if delete(w.pods, n); w.claims[n].keeper == ordinal.ThePod {
			if delete(w.claims, n); !w.consent[n] {
				w.Fatalf("lost the claim of %d", n)
			}
		}
	case p.held || p.health < 2:
		p.held, p.health = false, min(2, p.health+1)
		w.set(n, p)
	}
}

func (w *world) edit() {
	switch g := &w.goal; rapid.IntRange(0, 6).Draw(w.T, "edit") {
	case 0:
		g.Ordinals = ordinal.Choose(rapid.IntRange(0, 2).Draw(w.T, "start"), rapid.IntRange(0, 7).Draw(w.T, "replicas"), drawRanges(w.T))
	case 1:
		g.Partition = rapid.IntRange(0, 4).Draw(w.T, "partition")
	case 2:
		g.Paused, g.Manual = rapid.Bool().Draw(w.T, "paused"), rapid.IntRange(0, 5).Draw(w.T, "manual") == 0
	case 3:
		g.ClaimsGoWithOrdinal, g.ClaimsGoWithSet = rapid.Bool().Draw(w.T, "whenScaled"), rapid.Bool().Draw(w.T, "whenDeleted")
	case 4:
		w.size++
	default:
		w.revision = rapid.IntRange(0, 3).Draw(w.T, "revision")
	}
}

func (w *world) settle() {
	for range 200 {
		before := w.clock
		w.cache = maps.Clone(w.pods)
		w.reconcile(func() bool { return true })
		count := len(w.pods)
		for _, n := range slices.Sorted(maps.Keys(w.pods)) {
			w.advance(n)
		}
		if w.clock == before && len(w.pods) == count && w.goal.Ordinals.Len() == count {
			if w.reconcile(func() bool { return true }); w.clock == before {
				return
			}
		}
	}
	w.Fatalf("never came to rest: %+v under %+v", w.pods, w.goal)
}

func TestRolloutsKeepTheirBudgetAndTheirClaims(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &world{
			T: t, pods: map[int]pod{}, claims: map[int]claim{}, consent: map[int]bool{},
			inPlace: rapid.Bool().Draw(t, "inPlace"), hooked: rapid.Bool().Draw(t, "hooked"),
			goal: ordinal.Goal{Ordinals: ordinal.Choose(0, 6, nil), MaxUnavailable: 1, Parallel: rapid.Bool().Draw(t, "parallel")},
		}
		if g := &w.goal; g.Parallel {
			g.MaxUnavailable, g.ScaleUnavailable, g.Unordered = rapid.IntRange(1, 3).Draw(t, "max"), rapid.IntRange(0, 2).Draw(t, "pace"), rapid.Bool().Draw(t, "unordered")
		}
		w.settle()
		for range rapid.IntRange(20, 150).Draw(t, "events") {
			n := rapid.IntRange(0, 9).Draw(t, "pod")
			p, exists := w.pods[n]
			switch event := rapid.IntRange(0, 11).Draw(t, "event"); {
			case event < 3:
				w.reconcile(func() bool { return rapid.IntRange(0, 4).Draw(t, "write") < 4 })
			case event < 5:
				w.cache = maps.Clone(w.pods)
			case event < 7:
				w.edit()
			case !exists:
			case event < 11:
				w.advance(n)
			default:
				mishap := rapid.IntRange(0, 3).Draw(t, "mishap")
				p.health, p.ended, p.marked, p.leaving = p.health*min(1, mishap), p.ended || mishap == 1, p.marked || mishap == 2, p.leaving || mishap == 3
				w.set(n, p)
			}
		}
		w.goal.Paused, w.goal.Manual = false, false
		w.settle()
		w.wantSplit(w.goal.Partition, false)

		// From rest, a fresh revision stops at exactly the partition.
		partition := w.goal.Partition
		w.goal.Partition = 0
		w.settle()
		w.current, w.revision, w.goal.Partition = w.revision, 4, partition
		w.settle()
		w.wantSplit(partition, true)
	})
}

func (w *world) wantSplit(partition int, exactly bool) {
	old, wanted := 0, slices.Collect(w.goal.Ordinals.All())
	for rank, n := range wanted {
		seen := w.seen(n, w.pods[n])
		stale := !seen.Updated || seen.Outgrown
		if stale {
			old++
		}
		if !seen.Available || seen.Marked || stale && !w.goal.Unordered && rank >= partition || w.claims[n].keeper == ordinal.ThePod {
			w.Fatalf("ended with pod %d as %+v, claim %+v", n, w.pods[n], w.claims[n])
		}
	}
	if len(w.pods) != len(wanted) || old > partition || exactly && old != min(partition, len(wanted)) {
		w.Fatalf("ended with %d old for a partition of %d: %+v", old, partition, w.pods)
	}
}
