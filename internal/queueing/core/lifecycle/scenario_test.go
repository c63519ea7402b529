package lifecycle

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// TestScenarios runs the files in testdata. Each command prints every write that
// follows from it, as what the write changed, and then where the Workload stands.
//
//	new [unattended]   a new Workload in open queues; the input is a Configuration's fields
//	edit               merges the input into the Workload
//	queue, local       merge the input into a queue's spec; with "gone" it is deleted
//	grant [flavor=F]   the engine admits it; preempt: the engine evicts it
//	release            its pods have stopped
//	answer check=C state=S [after=SECONDS]
//	set type=T reason=R [false]   its integration sets a condition
//	wait for=DURATION  time passes, and only alarms cause decisions
func TestScenarios(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		var w world
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			w.log = nil
			w.do(t, d)
			return strings.Join(append(w.log, w.standing()), "\n")
		})
	})
}

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

type world struct {
	Setting
	wl   *kueue.Workload // nil once deleted
	wake time.Time
	log  []string
}

func merge[T any](t *testing.T, text string, into *T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}

func (w *world) do(t *testing.T, d *datadriven.TestData) {
	arg := func(key string) (value string) {
		if d.HasArg(key) {
			d.ScanArgs(t, key, &value)
		}
		return value
	}
	switch d.Cmd {
	case "new":
		settings, err := config.Parse([]byte("apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n" + d.Input))
		if err != nil {
			t.Fatal(err)
		}
		*w = world{Setting: Setting{Config: settings, LocalQueue: &kueue.LocalQueue{}, ClusterQueue: &kueue.ClusterQueue{}, Now: epoch}, wl: &kueue.Workload{}}
		w.LocalQueue.Name, w.wl.Spec.QueueName, w.ClusterQueue.Name, w.LocalQueue.Spec.ClusterQueue = "lq", "lq", "cq", "cq"
		if w.wl.CreationTimestamp = metav1.NewTime(epoch); !d.HasArg("unattended") {
			w.wl.OwnerReferences = []metav1.OwnerReference{{Name: "job"}}
		}
	case "edit":
		merge(t, d.Input, w.wl)
	case "queue":
		if merge(t, d.Input, &w.ClusterQueue.Spec); d.HasArg("gone") {
			w.ClusterQueue = nil
		}
	case "local":
		if merge(t, d.Input, &w.LocalQueue.Spec); d.HasArg("gone") {
			w.LocalQueue = nil
		}
	case "grant":
		granted := &kueue.Admission{ClusterQueue: "cq"}
		merge(t, fmt.Sprintf("podSetAssignments: [{name: main, flavors: {cpu: %q}}]", arg("flavor")), granted)
		w.store(Grant(w.wl, granted, w.Setting))
	case "preempt":
		if evicted := Preempt(w.wl, kueue.ReasonInClusterQueue, "", w.Now); evicted != nil {
			w.store(evicted)
		}
	case "release":
		released := state.Edit(w.wl)
		state.Release(released, w.Now)
		w.store(released)
	case "answer":
		answer := kueue.AdmissionCheckState{Name: arg("check"), State: kueue.CheckState(arg("state"))}
		merge(t, arg("after"), &answer.RequeueAfterSeconds)
		state.SetCheck(w.wl, answer, w.Now)
	case "set":
		state.Set(w.wl, arg("type"), !d.HasArg("false"), arg("reason"), "", w.Now)
	case "wait":
		span, err := time.ParseDuration(arg("for"))
		if err != nil {
			t.Fatal(err)
		}
		end := w.Now.Add(span)
		for w.wl != nil && !w.wake.IsZero() && !w.wake.After(end) {
			w.Now = w.wake
			w.settle(t)
		}
		w.Now = end
		return
	default:
		t.Fatalf("unknown command %s", d.Cmd)
	}
	w.settle(t)
}

func (w *world) settle(t *testing.T) {
	for range 10 {
		before := describe(w.wl)
		step := Next(w.wl, w.Setting)
		if !slices.Equal(before, describe(w.wl)) {
			t.Fatal("Next changed the Workload that it was given")
		}
		switch w.wake = step.Wake; {
		case step.Status != nil:
			w.store(step.Status)
		case step.Deactivate:
			w.wl.Spec.Active = new(false)
			w.note("deactivate")
		case step.Unfinalize:
			w.wl.Finalizers = nil
			w.note("remove the finalizer")
		case step.Delete:
			w.wl = nil
			w.note("delete")
			return
		default:
			return
		}
	}
	t.Fatalf("it does not come to rest:\n%s", strings.Join(w.log, "\n"))
}

func (w *world) note(text string) {
	w.log = append(w.log, fmt.Sprintf("%s %s", w.Now.Sub(epoch), text))
}

func (w *world) store(wl *kueue.Workload) {
	before, after := describe(w.wl), describe(wl)
	changes := slices.DeleteFunc(slices.Clone(after), func(fact string) bool { return slices.Contains(before, fact) })
	for _, fact := range before {
		name, _, _ := strings.Cut(fact, "=")
		if !slices.ContainsFunc(after, func(other string) bool { return strings.HasPrefix(other, name+"=") }) {
			changes = append(changes, "-"+name)
		}
	}
	w.wl = wl
	w.note(strings.Join(changes, " "))
}

func describe(wl *kueue.Workload) (facts []string) {
	add := func(format string, args ...any) { facts = append(facts, fmt.Sprintf(format, args...)) }
	for _, c := range wl.Status.Conditions {
		add("%s=%s/%s", c.Type, c.Status, c.Reason)
	}
	for _, check := range wl.Status.AdmissionChecks {
		if add("%s=%s", check.Name, check.State); check.RetryCount != nil {
			add("%s.retries=%d", check.Name, *check.RetryCount)
		}
	}
	if count := ptr.Deref(wl.Status.RequeueState, kueue.RequeueState{}).Count; count != nil {
		add("requeues=%d", *count)
	}
	if at := requeueAt(wl); !at.IsZero() {
		add("requeueAt=%s", at.Sub(epoch))
	}
	if ran := wl.Status.AccumulatedPastExecutionTimeSeconds; ran != nil {
		add("ran=%ds", *ran)
	}
	for _, e := range ptr.Deref(wl.Status.SchedulingStats, kueue.SchedulingStats{}).Evictions {
		add("evictions[%s]=%d", strings.TrimSuffix(e.Reason+"/"+e.UnderlyingCause, "/"), e.Count)
	}
	return facts
}

func (w *world) standing() string {
	switch {
	case w.wl == nil:
		return "gone"
	case state.Finished(w.wl):
		return "finished"
	case state.MayRun(w.wl):
		return "running"
	case state.Reserved(w.wl):
		return "holds quota"
	case !Pending(w.wl):
		return "out of the queue"
	}
	if hold := w.Hold(w.wl); hold != nil {
		return strings.TrimSpace("held " + hold.Reason + " " + hold.Message)
	}
	return fmt.Sprintf("in line since %s", Queued(w.wl, w.Config).Sub(epoch))
}
