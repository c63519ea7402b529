package lifecycle

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
)

// world is a cluster with one Job, named j, and a manager that carries out Plans.
type world struct {
	workload types.UID
	withheld string

	now   time.Time
	job   *batchv1alpha1.Job
	group *schedulingv1beta1.PodGroup
	pods  map[Slot]*corev1.Pod
	runs  map[Slot]int

	queued, down, slow bool
	// crashing kills the manager after each write, and so before any report.
	crashing bool

	seen map[Slot]Pod // the manager's memory
	last Plan
}

func newWorld(job *batchv1alpha1.Job, crashing bool) *world {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	job.Name, job.CreationTimestamp = "j", metav1.NewTime(now)
	job.Default()
	return &world{now: now, job: job, crashing: crashing, pods: map[Slot]*corev1.Pod{}, runs: map[Slot]int{}, seen: map[Slot]Pod{}}
}

func (w *world) change(slot Slot, edit func(*corev1.Pod)) {
	pod := w.pods[slot].DeepCopy()
	edit(pod)
	w.pods[slot] = pod
	w.watch(slot)
}

func (w *world) watch(slot Slot) {
	p := w.seen[slot]
	if p.Slot = slot; w.pods[slot] == nil {
		p.Gone = true
	} else {
		p.See(w.pods[slot])
	}
	w.seen[slot] = p
}

func (w *world) restartManager() {
	clear(w.seen)
	for slot := range w.pods {
		w.watch(slot)
	}
}

func (w *world) create(slot Slot) {
	w.runs[slot]++
	w.pods[slot] = &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: fmt.Sprintf("j-%s-%d", slot.Task, slot.Index), CreationTimestamp: metav1.NewTime(w.now),
			Annotations: map[string]string{batchv1alpha1.JobVersionAnnotation: strconv.Itoa(int(w.job.Status.Version))},
		},
		Spec:   corev1.PodSpec{Containers: []corev1.Container{{Name: "main"}}},
		Status: corev1.PodStatus{Phase: corev1.PodPending},
	}
	w.watch(slot)
}

func (w *world) start(slot Slot, ready bool, restarts int32) {
	w.change(slot, func(pod *corev1.Pod) {
		pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{{Name: "main", Ready: ready, RestartCount: restarts}}}
	})
}

func (w *world) exit(slot Slot, code int32) {
	w.change(slot, func(pod *corev1.Pod) {
		end := &corev1.ContainerStateTerminated{ExitCode: code, StartedAt: pod.CreationTimestamp, FinishedAt: metav1.NewTime(w.now)}
		pod.Status = corev1.PodStatus{Phase: corev1.PodFailed, ContainerStatuses: []corev1.ContainerStatus{{Name: "main", State: corev1.ContainerState{Terminated: end}}}}
		if code == 0 {
			pod.Status.Phase = corev1.PodSucceeded
		}
	})
}

// evict deletes a pod gracefully. A running one handles the signal and exits with 0.
func (w *world) evict(slot Slot) {
	w.change(slot, func(pod *corev1.Pod) { pod.DeletionTimestamp = new(metav1.NewTime(w.now)) })
	if w.pods[slot].Status.Phase == corev1.PodRunning {
		w.exit(slot, 0)
	}
	if !w.slow {
		w.remove(slot)
	}
}

func (w *world) remove(slot Slot) {
	delete(w.pods, slot)
	w.watch(slot)
}

// settle runs the manager until it has nothing left to write.
func (w *world) settle(command *busv1alpha1.Command) error {
	for range 1000 {
		if w.down {
			return nil
		}
		w.last = Decide(State{
			Job: w.job, Pods: slices.Collect(maps.Values(w.seen)), Group: w.group, Admitted: !w.queued, Command: command, Now: w.now,
			Workload: w.workload, Withheld: w.withheld,
		})
		if w.last.Ignored != "" {
			return w.settle(nil)
		}
		known := len(w.seen)
		maps.DeleteFunc(w.seen, func(_ Slot, p Pod) bool { return p.Gone })
		forgot := len(w.seen) < known
		wrote, err := w.write(w.last)
		if err != nil || !wrote && !forgot && command == nil {
			return err
		}
		if w.crashing {
			w.restartManager()
		}
		if !w.last.Binding {
			command = nil // until then, it is delivered again as after an unanswered write
		}
	}
	return fmt.Errorf("the Job never comes to rest: %+v", w.last)
}

// write makes the first write of a plan, and reports whether there was one.
func (w *world) write(plan Plan) (bool, error) {
	changed := !equality.Semantic.DeepEqual(w.job.Status, plan.Status)
	spec := GroupSpec(&w.job.Spec, plan.Excused, func(string) int32 { return 0 })
	switch {
	case plan.Binding && !changed:
		return false, fmt.Errorf("a binding plan changes nothing: %+v", plan)
	case plan.Binding:
		w.job.Status = plan.Status
	case plan.DropGroup:
		w.group = nil
	case len(plan.Delete) > 0:
		slot, _ := SlotOf("j", plan.Delete[0].Name)
		w.evict(slot)
	case plan.Active && w.group == nil:
		w.group = &schedulingv1beta1.PodGroup{Spec: spec}
	case plan.Active && !equality.Semantic.DeepEqual(w.group.Spec, spec):
		w.group.Spec = spec
	case len(plan.Create) > 0 && w.pods[plan.Create[0]] != nil:
		return false, fmt.Errorf("%v is created twice", plan.Create[0])
	case len(plan.Create) > 0 && w.workload != "" && !w.holdsQuota():
		return false, fmt.Errorf("%v is created before its admission is stored", plan.Create[0])
	case len(plan.Create) > 0:
		w.create(plan.Create[0])
	case changed && !w.crashing:
		w.job.Status = plan.Status
	default:
		return false, nil
	}
	return true, nil
}

func (w *world) holdsQuota() bool {
	return w.job.Status.Progress != nil && w.job.Status.Progress.Workload != ""
}

func (w *world) slots() []Slot {
	return slices.SortedFunc(maps.Keys(w.pods), func(a, b Slot) int { return strings.Compare(w.pods[a].Name, w.pods[b].Name) })
}

// String shows the Job, then each pod, with a mark for each time it was replaced.
func (w *world) String() string {
	status := w.last.Status
	words := []string{string(status.State.Phase)}
	for _, count := range []struct {
		name string
		n    int32
	}{{"retries", status.RetryCount}, {"succeeded", status.Succeeded}, {"failed", status.Failed}} {
		if count.n > 0 {
			words = append(words, fmt.Sprintf("%s=%d", count.name, count.n))
		}
	}
	if w.group != nil {
		words = append(words, fmt.Sprintf("gang=%d", w.group.Spec.MinMember))
	}
	if w.last.Expired {
		words = append(words, "expired")
	}
	for _, slot := range w.slots() {
		state := string(w.pods[slot].Status.Phase)
		if w.pods[slot].DeletionTimestamp != nil {
			state = "Leaving"
		}
		words = append(words, fmt.Sprintf("%s-%d%s:%s", slot.Task, slot.Index, strings.Repeat("'", w.runs[slot]-1), state))
	}
	return strings.Join(words, " ")
}
