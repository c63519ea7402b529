package sidecarset

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	_ "fairlead.dev/fairlead/internal/seeded"
)

const hotly = `upgradeStrategy: {upgradeType: HotUpgrade, hotUpgradeEmptyImage: empty}`

// world is a set, its pods and their kubelets. The image "bad" never gets ready.
type world struct {
	t    rapid.TB
	pods map[string]*corev1.Pod
	*roster
}

func (w *world) edit(spec string) {
	w.roster = newRoster(setOf(spec))
	for _, pod := range w.pods {
		w.put(pod, false)
	}
}

func (w *world) store(pod *corev1.Pod, err error) {
	if err != nil {
		w.t.Fatal(err)
	}
	w.pods[pod.Name] = pod
	w.put(pod, false)
}

func (w *world) create(name string) {
	w.store(injected(w.set, parse[corev1.Pod](`{metadata: {name: `+name+`, labels: {app: a}}, spec: {nodeName: node, containers: [{name: a, image: app}]}}`)))
	w.run(name)
}

func (w *world) run(name string) {
	pod, ready := w.pods[name].DeepCopy(), corev1.ConditionTrue
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning}
	for _, c := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{Name: c.Name, Image: c.Image, ImageID: c.Image, Ready: c.Image != "bad"})
		if c.Image == "bad" {
			ready = corev1.ConditionFalse
		}
	}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}
	w.store(pod, nil)
}

func (w *world) round() {
	for _, m := range slices.Collect(maps.Values(w.chores)) {
		if m.retirable {
			w.store(retired(w.set, m.pod, metav1.Time{}), nil)
		}
	}
	for _, m := range w.next(batch) {
		w.store(upgraded(w.set, w.set.latest, m.pod, metav1.Time{}))
	}
}

func (w *world) names() []string { return slices.Sorted(maps.Keys(w.pods)) }

// out counts, from the pods alone, those whose containers are broken or about to restart.
func (w *world) out() (n int) {
	for _, pod := range w.pods {
		for i, status := range pod.Status.ContainerStatuses {
			if !status.Ready || status.Image != pod.Spec.Containers[i].Image {
				n++
				break
			}
		}
	}
	return n
}

func TestUpgradesKeepTheBudgetAndEndAtThePartition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		budget, partition := rapid.IntRange(1, 3).Draw(t, "maxUnavailable"), rapid.IntRange(0, 3).Draw(t, "partition")
		strategy := rapid.SampledFrom([]string{"upgradeStrategy: {}", hotly}).Draw(t, "strategy")
		spec := func(image string, partition int) string {
			return fmt.Sprintf(`containers: [{name: s, image: %q, imagePullPolicy: Always, %s}], updateStrategy: {maxUnavailable: %d, partition: %d}`, image, strategy, budget, partition)
		}
		w := &world{t: t, pods: map[string]*corev1.Pod{}}
		w.edit(spec("one", partition))
		for i := range 8 {
			w.create(fmt.Sprint("p", i))
		}
		t.Repeat(map[string]func(*rapid.T){
			"edit": func(t *rapid.T) {
				w.edit(spec(rapid.SampledFrom([]string{"one", "two", "three", "bad"}).Draw(t, "image"), partition))
			},
			"round":   func(*rapid.T) { w.round() },
			"kubelet": func(t *rapid.T) { w.run(rapid.SampledFrom(w.names()).Draw(t, "pod")) },
			"vanish": func(t *rapid.T) {
				if name := rapid.SampledFrom(w.names()).Draw(t, "pod"); len(w.pods) > 4 {
					delete(w.pods, name)
					w.drop(name)
				}
			},
			"": func(t *rapid.T) {
				if w.out() > budget {
					t.Fatalf("%d pods are out", w.out())
				}
				for _, pod := range w.pods {
					if p, ok := pairOf(pod, &w.set.Spec.Containers[0]); ok && !slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
						return s.Name != "a" && s.Ready && s.Image != "empty" && s.Image == containerNamed(pod.Spec.Containers, s.Name).Image
					}) {
						t.Fatalf("neither twin works: %s, %s", p.worker.Image, p.idle.Image)
					}
				}
			},
		})
		w.edit(spec("last", partition))
		for range 4 * len(w.pods) {
			w.round()
			for _, name := range w.names() {
				w.run(name)
			}
		}
		if want := len(w.pods) - partition; int(w.counts.UpdatedReadyPods) != want {
			t.Fatalf("%+v, want %d updated", w.counts, want)
		}
	})
}

func TestHotUpgradeTellsEachTwinItsPart(t *testing.T) {
	w := &world{t: t, pods: map[string]*corev1.Pod{}}
	expect := func(want string) {
		t.Helper()
		pod, got := w.pods["p"], ""
		for _, c := range pod.Spec.Containers[:2] {
			got += fmt.Sprintf("%s %s,%s ", c.Image, pod.Annotations[versionPrefix+c.Name], pod.Annotations[altVersionPrefix+c.Name])
		}
		if got += pod.Annotations[workingTwinKey]; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	w.edit(`containers: [{name: s, image: one, ` + hotly + `}]`)
	w.create("p")
	expect(`one 1,0 empty 0,1 {"s":"s-1"}`)
	w.edit(`containers: [{name: s, image: two, ` + hotly + `}]`)
	w.round()
	w.round()
	expect(`one 1,7 two 7,1 {"s":"s-2"}`)
	w.run("p")
	w.round()
	expect(`empty 0,7 two 7,0 {"s":"s-2"}`)
}

func TestAHeldPodGivesUpItsTurn(t *testing.T) {
	w := &world{t: t, pods: map[string]*corev1.Pod{}}
	w.edit(`containers: [{name: s, image: one}]`)
	w.create("a")
	w.create("b")
	w.edit(`containers: [{name: s, image: two}], updateStrategy: {partition: 1}`)
	w.put(w.pods["a"], true)
	if next := w.next(batch); len(next) != 1 || next[0].pod.Name != "b" {
		t.Errorf("next: %v", next)
	}
}
