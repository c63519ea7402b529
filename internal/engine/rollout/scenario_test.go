package rollout_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"fairlead.dev/fairlead/internal/engine/rollout"
)

// TestScenarios runs the files in testdata; -rewrite updates their results.
// "plan" takes a goal and lists pods, one to a line: a name and its traits. A pod
// is old and available unless they say otherwise.
func TestScenarios(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			goal := rollout.Goal{Paused: d.HasArg("paused"), Manual: d.HasArg("manual"), Rollback: d.HasArg("rollback"), Frozen: d.HasArg("frozen"), ReplaceEarly: d.HasArg("replace-early")}
			for name, into := range map[string]*int{"replicas": &goal.Replicas, "partition": &goal.Partition, "surge": &goal.Surge, "unavailable": &goal.MaxUnavailable} {
				if d.HasArg(name) {
					d.ScanArgs(t, name, into)
				}
			}
			if d.HasArg("pace") {
				goal.ScaleUnavailable = new(int)
				d.ScanArgs(t, "pace", goal.ScaleUnavailable)
			}
			var pods []rollout.Pod
			for line := range strings.Lines(d.Input) {
				pods = append(pods, parsePod(t, strings.Fields(line)))
			}
			plan := rollout.NewSet(pods).Plan(goal, 100)
			var said []string
			if plan.CreateOld+plan.CreateUpdated > 0 {
				said = append(said, fmt.Sprintf("create %d old and %d new", plan.CreateOld, plan.CreateUpdated))
			}
			for _, step := range plan.Steps {
				said = append(said, fmt.Sprint(step.Verb, " ", step.Pod.Name))
			}
			if said == nil {
				return "wait"
			}
			return strings.Join(said, ", ")
		})
	})
}

func parsePod(t *testing.T, words []string) rollout.Pod {
	has := func(trait string) bool { return slices.Contains(words[1:], trait) }
	pod := rollout.Pod{Name: words[0], Updated: has("new"), Marked: has("marked"), Held: has("held"), Ready: !has("down") && !has("unscheduled")}
	if !has("unscheduled") {
		pod.Stage = rollout.Running
	}
	for _, word := range words[1:] {
		var err error
		switch key, value, _ := strings.Cut(word, "="); key {
		case "state":
			pod.State = rollout.State(value)
		case "node":
			pod.Domains = []string{value}
		case "cost":
			_, err = fmt.Sscan(value, &pod.Cost)
		case "weight":
			_, err = fmt.Sscan(value, &pod.Priority.Value)
		case "order":
			pod.Priority = rollout.OrderedPriority([]string{"k"}, map[string]string{"k": value})
		case "scatter":
			pod.Scatter = 1
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	pod.Available = pod.Ready && pod.State.Serving()
	return pod
}

func TestRounding(t *testing.T) {
	percent := func(n int) rollout.Amount { return rollout.Amount{Value: n, Percent: true} }
	for _, c := range [][3]int{{50, 5, 3}, {99, 5, 4}, {100, 5, 5}, {1, 1, 1}, {0, 5, 0}} {
		if got := rollout.Partition(percent(c[0]), c[1]); got != c[2] {
			t.Errorf("a partition of %d%% of %d is %d, not %d", c[0], c[1], got, c[2])
		}
	}
	for _, c := range [][3]int{{0, 0, 2}, {1, 1, 1}} {
		if surge, unavailable := rollout.Budget(percent(c[0]), percent(20), 7); surge != c[1] || unavailable != c[2] {
			t.Errorf("with a surge of %d%%, the budget is %d and %d", c[0], surge, unavailable)
		}
	}
}

// BenchmarkPodEvent is one pod's change in the middle of a rollout, and the plan that follows.
func BenchmarkPodEvent(b *testing.B) {
	for _, size := range []int{50, 5000, 50000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			pods := make([]rollout.Pod, size)
			for i := range pods {
				pods[i] = rollout.Pod{Name: fmt.Sprint(i), Updated: i < size/5, Available: i >= size/5}
			}
			set := rollout.NewSet(pods)
			for b.Loop() {
				set.Put(rollout.Pod{Name: "0", Updated: true, Available: true})
				plan := set.Plan(rollout.Goal{Replicas: size, MaxUnavailable: size / 5}, 100)
				set.Put(plan.Steps[0].Pod)
			}
		})
	}
}
