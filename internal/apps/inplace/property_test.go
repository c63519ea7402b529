package inplace_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"pgregory.net/rapid"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/engine/rollout"
	_ "fairlead.dev/fairlead/internal/seeded"
)

// workload drives the planner and the driver together, from a cache that lags.
type workload struct {
	*world
	t      *rapid.T
	cache  map[string]*corev1.Pod
	census *rollout.Set

	goal            rollout.Goal
	partition       rollout.Amount
	hooks           rollout.Hooks
	inPlace         bool
	grace           int32
	current, update string // a revision is named after its image
	serial          int
}

// serves is judged from the stored pod alone, without the code under test.
func serves(pod *corev1.Pod) bool {
	return pod != nil && podutil.IsPodReady(pod) && gatesOpen(pod) && pod.Labels[pub.LifecycleStateKey] == "Normal" &&
		pod.Status.ContainerStatuses[0].Image == pod.Spec.Containers[0].Image
}

func (w *workload) count(holds func(*corev1.Pod) bool) (n int) {
	for _, pod := range w.pods {
		if holds(pod) {
			n++
		}
	}
	return n
}

func (w *workload) checkWrite(before, after *corev1.Pod) {
	if serves(before) && !serves(after) {
		available := w.count(serves)
		for name, cached := range w.cache {
			if name != before.Name && serves(cached) && !serves(w.pods[name]) {
				available++ // a failure that has yet to be heard of is nobody's action
			}
		}
		if floor := w.goal.Replicas - w.goal.MaxUnavailable; available < floor {
			w.t.Fatalf("taking %s down left %d pods available, and %d must be", before.Name, available, floor)
		}
	}
	switch {
	case after == nil:
		if w.hooks.PreDelete.InUse() && before.Labels["delete"] == "held" {
			w.t.Fatalf("%s was deleted while held", before.Name)
		}
	case after.Spec.Containers[0].Image != before.Spec.Containers[0].Image && podutil.IsPodReady(before):
		w.t.Fatalf("%s was restarted while in service", before.Name)
	case after.Labels["revision"] != before.Labels["revision"] && w.goal.Paused:
		w.t.Fatalf("%s was updated while paused", before.Name)
	}
	w.deliver(before.Name)
}

func (w *workload) deliver(name string) {
	if pod := w.pods[name]; pod == nil {
		delete(w.cache, name)
	} else {
		w.cache[name] = pod
	}
	w.observe(name)
}

func (w *workload) observe(name string) {
	pod := w.cache[name]
	if pod == nil {
		w.census.Drop(name)
		return
	}
	seen, _ := inplace.Observe(pod, w.hooks, 0, w.now)
	seen.Updated = pod.Labels["revision"] == w.update
	seen.Scatter = uint64(name[len(name)-1] % 3)
	w.census.Put(seen)
}

func (w *workload) recount() {
	w.census = rollout.NewSet(nil)
	for name := range w.cache {
		w.observe(name)
	}
}

func (w *workload) create(image string) {
	if w.fails != nil && w.fails() {
		return
	}
	if w.goal.Paused && image != w.current {
		w.t.Fatalf("a pod of %s was created while paused", image)
	}
	w.serial++
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("p", w.serial), Labels: map[string]string{"revision": image, "update": "held", "delete": "held"}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: image}}},
	}
	inplace.AddGate(pod, pub.InPlaceUpdateReady)
	inplace.Prepare(pod, w.hooks, w.now)
	w.deliver(w.put(pod).Name)
	counted := w.count(func(pod *corev1.Pod) bool {
		return !w.goal.ReplaceEarly || inplace.StateOf(pod) != rollout.PreparingDelete
	})
	if most := w.goal.Replicas + w.goal.Surge; counted > most {
		w.t.Fatalf("there are %d pods, and at most %d may be", counted, most)
	}
}

func (w *workload) pass(limit int) {
	w.goal.Partition = rollout.Partition(w.partition, w.goal.Replicas)
	goal := w.goal
	goal.Rollback = goal.Rollback && w.current != w.update
	plan := w.census.Plan(goal, limit)
	untended := maps.Clone(w.cache)
	for range plan.CreateOld {
		w.create(w.current)
	}
	for range plan.CreateUpdated {
		w.create(w.update)
	}
	// Every error is a lost write or a stale read, which a later pass makes good.
	for _, step := range slices.Backward(plan.Steps) {
		_ = w.take(step)
		delete(untended, step.Pod.Name)
		w.observe(step.Pod.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(untended)) {
		_, _ = w.driver().Tend(context.Background(), untended[name], w.hooks)
	}
	if counts := w.census.Counts(); counts.Pods == goal.Replicas && counts.Updated == counts.Pods {
		w.current = w.update
	}
}

func (w *workload) take(step rollout.Step) error {
	ctx, pod, to := context.Background(), w.cache[step.Pod.Name], w.update
	if step.Pod.Updated {
		to = w.current
	}
	switch {
	case step.Verb == rollout.Revive || step.Verb == rollout.Abort:
		return w.driver().Abort(ctx, pod, w.hooks)
	case step.Verb == rollout.Update && w.inPlace:
		return w.driver().Update(ctx, pod, w.hooks, inplace.Target{
			Revision: to, Labels: map[string]string{"revision": to}, Change: &inplace.Change{Images: map[string]string{"c": to}},
			Strategy: &pub.InPlaceUpdateStrategy{GracePeriodSeconds: w.grace},
		})
	}
	_, err := w.driver().Delete(ctx, pod, w.hooks, step.Verb == rollout.Update || step.Pod.Marked)
	return err
}

// answerHooks plays the controller that holds pods.
func (w *workload) answerHooks(name string) {
	for label, releasing := range map[string][]rollout.State{"update": {rollout.PreparingUpdate, rollout.Updating}, "delete": {rollout.PreparingDelete}} {
		wanted := "held"
		if slices.Contains(releasing, inplace.StateOf(w.pods[name])) {
			wanted = "released"
		}
		if w.pods[name].Labels[label] != wanted {
			w.edit(name, func(pod *corev1.Pod) { pod.Labels[label] = wanted })
		}
	}
}

func (w *workload) round() {
	w.now = w.now.Add(2 * time.Second)
	for _, name := range slices.Sorted(maps.Keys(w.pods)) {
		w.kubelet(name, true)
		w.answerHooks(name)
	}
	for name := range w.cache {
		w.deliver(name)
	}
	w.pass(100)
}

func (w *workload) settle() {
	for quiet, rounds := 0, 0; quiet < 3; rounds++ {
		if rounds > 400 {
			w.t.Fatalf("the rollout does not end")
		}
		version, writes := w.version, w.writes
		if w.round(); w.version == version && w.writes == writes {
			quiet++
		} else {
			quiet = 0
		}
	}
}

func drawWorkload(t *rapid.T) *workload {
	w := &workload{world: newWorld(), t: t, cache: map[string]*corev1.Pod{}, census: rollout.NewSet(nil), current: "v0", update: "v0"}
	w.wrote = w.checkWrite
	flag := func(name string) bool { return rapid.Bool().Draw(t, name) }
	w.inPlace, w.grace = flag("in place"), rapid.Int32Range(0, 1).Draw(t, "grace")
	w.goal = rollout.Goal{Replicas: rapid.IntRange(1, 8).Draw(t, "replicas"), Rollback: flag("rollback"), ReplaceEarly: flag("replace early")}
	w.goal.Surge = rapid.IntRange(0, 2).Draw(t, "surge")
	w.goal.MaxUnavailable = rapid.IntRange(max(0, 1-w.goal.Surge), 3).Draw(t, "unavailable")
	if flag("paced") {
		w.goal.ScaleUnavailable = new(2)
	}
	for label, hook := range []*rollout.Hook{&w.hooks.InPlaceUpdate, &w.hooks.PreDelete} {
		if name := []string{"update", "delete"}[label]; flag(name + " hook") {
			*hook = rollout.Hook{Marks: rollout.Marks{Labels: map[string]string{name: "held"}}, NotReady: flag("not ready")}
		}
	}
	w.goal.Final = w.hooks.PreDelete.NotReady
	return w
}

func TestRolloutsKeepTheirBudgetsAndEndAtThePartition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorkload(t)
		w.settle()
		w.fails = func() bool { return rapid.IntRange(0, 7).Draw(t, "write") == 7 }
		onPod := func(do func(name string)) func(*rapid.T) {
			return func(t *rapid.T) {
				if len(w.pods) > 0 {
					do(rapid.SampledFrom(slices.Sorted(maps.Keys(w.pods))).Draw(t, "pod"))
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"edit": func(t *rapid.T) {
				w.update = fmt.Sprint("v", rapid.IntRange(0, 3).Draw(t, "image"))
				w.recount()
			},
			"scale": func(t *rapid.T) { w.goal.Replicas = rapid.IntRange(0, 8).Draw(t, "replicas") },
			"partition": func(t *rapid.T) {
				w.partition = rapid.SampledFrom([]rollout.Amount{{}, {Value: 2}, {Value: 9}, {Value: 50, Percent: true}, {Value: 99, Percent: true}}).Draw(t, "partition")
			},
			"pause":   func(t *rapid.T) { w.goal.Paused = rapid.IntRange(0, 3).Draw(t, "paused") == 3 },
			"pass":    func(t *rapid.T) { w.pass(rapid.IntRange(1, 8).Draw(t, "limit")) },
			"hurry":   func(*rapid.T) { w.pass(100) },
			"round":   func(*rapid.T) { w.round() },
			"restart": func(*rapid.T) { w.recount() },
			"fail":    onPod(func(name string) { w.kubelet(name, false) }),
			"run":     onPod(func(name string) { w.kubelet(name, true) }),
			"vanish":  onPod(func(name string) { delete(w.pods, name) }),
			"hooks":   onPod(w.answerHooks),
			"deliver": onPod(w.deliver),
			"mark": onPod(func(name string) {
				w.edit(name, func(pod *corev1.Pod) { pod.Labels[pub.SpecifiedDeleteKey] = "true" })
			}),
		})

		updated := func(pod *corev1.Pod) bool { return pod.Spec.Containers[0].Image == w.update }
		already := w.count(func(pod *corev1.Pod) bool { return pod.Labels["revision"] == w.update })
		w.fails, w.goal.Paused = nil, false
		w.settle()
		least := w.goal.Replicas - w.goal.Partition
		most := max(least, already)
		if w.current == w.update {
			most = w.goal.Replicas
		} else if w.goal.Rollback {
			most = least
		}
		if len(w.pods) != w.goal.Replicas || w.count(serves) != len(w.pods) || w.count(updated) < least || w.count(updated) > most {
			t.Fatalf("%d pods, %d available and %d updated; want %d, with %d to %d updated", len(w.pods), w.count(serves), w.count(updated), w.goal.Replicas, least, most)
		}
		for _, pod := range w.pods {
			if _, marked := pod.Labels[pub.SpecifiedDeleteKey]; marked || pod.Labels["revision"] != pod.Spec.Containers[0].Image {
				t.Fatalf("%s ended with image %s and labels %v", pod.Name, pod.Spec.Containers[0].Image, pod.Labels)
			}
		}
	})
}
