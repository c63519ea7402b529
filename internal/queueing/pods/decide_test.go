package pods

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
	"pgregory.net/rapid"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
	_ "fairlead.dev/fairlead/internal/seeded"
)

// TestScenarios prints the writes that follow each command. Arguments without a
// value are pods. Those of create that it does not know are Kueue's annotations.
func TestScenarios(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		var w *world
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			var out, pods []string
			values := map[string]string{"cpu": "1", "queue": "q", "role-hash": "main"}
			for _, arg := range d.CmdArgs {
				if len(arg.Vals) == 0 {
					pods = append(pods, arg.Key)
				} else {
					values[arg.Key] = arg.Vals[0]
				}
			}
			each := func(do func(*corev1.Pod)) {
				for _, name := range pods {
					do(w.pods[name])
				}
			}
			switch d.Cmd {
			case "lone", "group", "replica":
				w = newWorld(map[string]form{"lone": lone, "group": group, "replica": replica}[d.Cmd])
			case "create":
				annotations := map[string]string{}
				for key, value := range values {
					annotations[kueue.KeyPrefix+strings.Replace(key, "total", "pod-group-total-count", 1)] = value
				}
				for _, name := range pods {
					if !w.create(name, values["cpu"], values["queue"], annotations) {
						out = append(out, name+" already exists")
					}
				}
			case "scale":
				size, _ := strconv.ParseInt(values["to"], 10, 32)
				w.scale(int32(size), values["spare"] == "true")
			case "relabel":
				each(func(pod *corev1.Pod) { pod.Labels[kueue.QueueNameLabel] = values["queue"] })
			case "resize":
				each(func(pod *corev1.Pod) { pod.Spec.Containers = specAsking(values["cpu"]).Containers })
			case "admit":
				if !w.admit() {
					out = append(out, "not in line")
				}
			case "evict":
				w.evict()
			case "ready":
				each(w.ready)
			case "succeed":
				each(func(pod *corev1.Pod) { w.exit(pod, corev1.PodSucceeded) })
			case "fail":
				each(func(pod *corev1.Pod) { w.exit(pod, corev1.PodFailed) })
			case "delete":
				each(w.delete)
			case "delete-workload":
				w.deleteWorkload()
			case "wait":
				pause, _ := time.ParseDuration(values["for"])
				w.now = w.now.Add(pause)
			case "show":
				out = append(out, fmt.Sprintf("pods: %v, Workload: %t", slices.Sorted(maps.Keys(w.pods)), w.workload != nil))
			default:
				d.Fatalf(t, "unknown command")
			}
			if !w.settle(100, func(line string) { out = append(out, line) }) {
				d.Fatalf(t, "never comes to rest: %q", out)
			}
			return strings.Join(out, "\n")
		})
	})
}

// Whatever happens, and wherever the controller is cut short, no pod runs beyond
// the quota, the writes come to an end, and deleting everything leaves nothing.
func TestHistories(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(rapid.SampledFrom([]form{lone, group, group, replica}).Draw(t, "form"))
		size, candidates := rapid.Int32Range(1, 3).Draw(t, "size"), []string{"a", "b", "c", "d"}
		if w.form == lone {
			candidates = candidates[:1]
		}
		if w.form == replica {
			w.scale(size, false)
		}
		fast := strconv.FormatBool(rapid.Bool().Draw(t, "fast"))
		for range 60 {
			name := rapid.SampledFrom(candidates).Draw(t, "pod")
			switch pod, act := w.pods[name], rapid.IntRange(0, 11).Draw(t, "act"); {
			case act < 3:
				w.admit()
			case act == 3:
				w.evict()
			case act == 4 && w.form == replica:
				w.scale(rapid.Int32Range(0, 3).Draw(t, "replicas"), false)
			case act == 5 && name == "a":
				w.deleteWorkload()
			case pod == nil && (w.form != lone || w.made == 0):
				w.create(name, rapid.SampledFrom([]string{"1", "1", "2"}).Draw(t, "cpu"), "q", map[string]string{
					kueue.PodGroupTotalCountAnnotation: strconv.Itoa(int(size)), kueue.PodGroupFastAdmissionAnnotation: fast,
					kueue.RetriableInGroupAnnotation: strconv.FormatBool(name != "d"),
				})
			case pod == nil:
			case act < 8:
				w.ready(pod)
			case act < 11:
				w.exit(pod, rapid.SampledFrom([]corev1.PodPhase{corev1.PodSucceeded, corev1.PodFailed}).Draw(t, "phase"))
			default:
				w.delete(pod)
			}
			limit := rapid.SampledFrom([]int{0, 1, 2, 3, 100}).Draw(t, "writes before a crash")
			if !w.settle(limit, func(line string) { t.Log(line) }) && limit == 100 {
				t.Fatal("the writes never end")
			}
			checkQuota(t, w)
		}

		for range 2 {
			for _, pod := range w.pods {
				w.delete(pod)
				w.exit(pod, corev1.PodFailed)
			}
			w.now = w.now.Add(replacementPatience)
			w.settle(100, func(line string) { t.Log(line) })
		}
		if len(w.pods) > 0 || w.form != replica && w.workload != nil {
			t.Fatalf("left behind: pods %v, Workload %v", slices.Collect(maps.Keys(w.pods)), w.workload)
		}
	})
}

func checkQuota(t *rapid.T, w *world) {
	var running, paid int32
	for _, pod := range w.pods {
		if onNode(pod) && (pod.DeletionTimestamp == nil || w.now.Before(pod.DeletionTimestamp.Add(30*time.Second))) {
			running++
		}
	}
	if wl := w.workload; wl != nil && state.Admitted(wl) && !state.Finished(wl) {
		for _, set := range wl.Spec.PodSets {
			paid += set.Count - state.Reclaimable(wl, set.Name)
		}
	}
	if running > paid {
		t.Fatalf("%d pods run on quota for %d", running, paid)
	}
}

// Work that visits each pod would show as allocations, since it sorts or compares them.
func TestCostIgnoresGroupSize(t *testing.T) {
	cost := func(size int) float64 {
		w := newWorld(group)
		for i := range size {
			w.create(fmt.Sprint("p", i), "1", "q", map[string]string{kueue.PodGroupTotalCountAnnotation: strconv.Itoa(size), kueue.RoleHashAnnotation: "main"})
		}
		quiet := func(string) {}
		w.settle(size, quiet)
		w.admit()
		w.settle(2*size, quiet)
		w.exit(w.pods["p0"], corev1.PodSucceeded)
		if n := len(w.workload.OwnerReferences); n > maxOwners {
			t.Errorf("%d pods own the Workload", n)
		}
		u := w.unit()
		if len(u.pods) != 2 {
			t.Errorf("%d pods in two states have %d traits", size, len(u.pods))
		}
		return testing.AllocsPerRun(10, func() { decide(u, defaultConfig, w.now) })
	}
	if small, large := cost(10), cost(1000); large > small+2 {
		t.Errorf("a decision takes %v allocations for 10 pods and %v for 1000", small, large)
	}
}
