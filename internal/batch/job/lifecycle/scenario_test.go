package lifecycle

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/uuid"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
)

// TestScenarios runs the files in testdata, whose README gives the notation, once
// undisturbed and once with the manager killed after every write.
func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, crashing := range []bool{false, true} {
			var w *world
			for i, line := range strings.Split(string(text), "\n") {
				switch verb, rest, _ := strings.Cut(line, " "); verb {
				case "", "#":
				case "job":
					job := &batchv1alpha1.Job{}
					err = yaml.UnmarshalStrict([]byte(rest), &job.Spec)
					w = newWorld(job, crashing)
					err = cmp.Or(err, w.settle(nil))
				case "=":
					err = expect(w.String(), rest)
				case "holds":
					err = expect(strconv.FormatBool(w.holdsQuota()), rest)
				case "says":
					err = expect(w.last.Status.State.Message, rest)
				default:
					err = w.do(line)
				}
				if err != nil {
					t.Errorf("%s:%d (crashing: %t): %v", file, i+1, crashing, err)
					err = nil
				}
			}
		}
	}
}

func expect(got, want string) error {
	if got != want {
		return fmt.Errorf("\n got %s\nwant %s", got, want)
	}
	return nil
}

func (w *world) do(line string) error {
	words := strings.Fields(line)
	verb, argument, _ := strings.Cut(words[0], "=")
	number, _ := strconv.Atoi(argument)
	var command *busv1alpha1.Command
	switch verb {
	case "wait":
		w.now = w.now.Add(time.Duration(number) * time.Second)
	case "command":
		command = &busv1alpha1.Command{ObjectMeta: metav1.ObjectMeta{Name: "c", UID: uuid.NewUUID()}, Action: busv1alpha1.Action(argument)}
	case "scale":
		task := &w.job.Spec.Tasks[0]
		w.job.Spec.MinAvailable += int32(number) - task.Replicas
		task.Replicas, task.MinAvailable = int32(number), new(int32(number))
	case "group":
		w.group.Status.Phase = schedulingv1beta1.PodGroupPhase(argument)
	case "queue", "admit":
		w.queued = verb == "queue"
	case "down", "up":
		w.down = verb == "down"
		w.restartManager()
	case "grant":
		w.workload, w.withheld = uuid.NewUUID(), ""
	case "withhold":
		w.workload, w.withheld = "", "preempted"
	case "slow":
		w.slow = true
	default:
		for _, slot := range w.slots() {
			if len(words) == 1 || slices.Contains(words[1:], strings.TrimPrefix(w.pods[slot].Name, "j-")) {
				if err := w.doToPod(verb, int32(number), slot); err != nil {
					return err
				}
			}
		}
	}
	return w.settle(command)
}

func (w *world) doToPod(verb string, number int32, slot Slot) error {
	switch verb {
	case "start", "unready":
		w.start(slot, verb == "start", number)
	case "exit":
		w.exit(slot, number)
	case "evict":
		w.evict(slot)
	case "remove":
		w.remove(slot)
	case "reject":
		w.change(slot, func(pod *corev1.Pod) { pod.Status = corev1.PodStatus{Phase: corev1.PodFailed, Reason: "OutOfcpu"} })
	case "orphan":
		w.change(slot, func(pod *corev1.Pod) {
			pod.Status.Phase = corev1.PodFailed
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.DisruptionTarget, Reason: "DeletionByPodGC"}}
		})
	default:
		return fmt.Errorf("unknown step %q", verb)
	}
	return nil
}

// Whatever the policies and whatever befalls the pods, a manager that is killed
// after every write does just what an undisturbed one does.
func TestCrashesChangeNothing(t *testing.T) {
	events := []busv1alpha1.Event{"*", "PodFailed", "PodEvicted", "PodPending", "TaskCompleted", "TaskFailed", "Unknown"}
	actions := []busv1alpha1.Action{"RestartPod", "RestartTask", "RestartJob", "AbortJob", "CompleteJob", "TerminateJob", "ResumeJob"}
	policies := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) batchv1alpha1.LifecyclePolicy {
		return batchv1alpha1.LifecyclePolicy{
			Event: rapid.SampledFrom(events).Draw(t, "event"), Action: rapid.SampledFrom(actions).Draw(t, "action"),
			Timeout: rapid.SampledFrom([]*metav1.Duration{nil, {Duration: 10 * time.Second}}).Draw(t, "timeout"),
		}
	}), 0, 2)
	rapid.Check(t, func(t *rapid.T) {
		job := &batchv1alpha1.Job{Spec: batchv1alpha1.JobSpec{
			MaxRetry: 5, Policies: policies.Draw(t, "policies"),
			Tasks: []batchv1alpha1.TaskSpec{{Name: "a", Replicas: 2, Policies: policies.Draw(t, "a's policies")}, {Name: "b", Replicas: 1}},
		}}
		calm, crashing := newWorld(job.DeepCopy(), false), newWorld(job, true)
		for step := "admit"; step != ""; step = drawStep(t, calm) {
			if err := cmp.Or(calm.do(step), crashing.do(step), expect(crashing.String(), calm.String())); err != nil {
				t.Fatalf("after %q: %v", step, err)
			}
			if retries := calm.last.Status.RetryCount; retries > job.Spec.MaxRetry {
				t.Fatalf("after %q: %d retries are spent", step, retries)
			}
		}
	})
}

func drawStep(t *rapid.T, w *world) string {
	steps := []string{"", "wait=7", "scale=1", "scale=3", "command=AbortJob", "command=ResumeJob", "command=RestartJob"}
	if w.group != nil {
		steps = append(steps, "group=Unknown", "group=Running")
	}
	for _, slot := range w.slots() {
		for _, verb := range map[corev1.PodPhase][]string{
			corev1.PodPending:   {"start", "reject", "evict"},
			corev1.PodRunning:   {"exit=0", "exit=1", "start=3", "evict"},
			corev1.PodSucceeded: {"remove"},
			corev1.PodFailed:    {"remove"},
		}[w.pods[slot].Status.Phase] {
			steps = append(steps, fmt.Sprintf("%s %s-%d", verb, slot.Task, slot.Index))
		}
	}
	slices.Reverse(steps) // early choices are likelier
	return rapid.SampledFrom(steps).Draw(t, "step")
}

func TestIndexesSurviveTheirNotation(t *testing.T) {
	if got := formatIndexes(parseIndexes("7,0-2,3,x,9-8")); got != "0-3,7" {
		t.Errorf("got %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		indexes := sets.New(rapid.SliceOf(rapid.IntRange(0, 40)).Draw(t, "indexes")...)
		if text := formatIndexes(indexes); !parseIndexes(text).Equal(indexes) {
			t.Fatalf("%v became %q", sets.List(indexes), text)
		}
	})
}
