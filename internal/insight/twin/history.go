package twin

import (
	"regexp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/lru"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/scheduler"
)

const (
	maxFamilies = 4096
	maxRuns     = 5
)

// history remembers how long jobs took that succeeded. It is safe for concurrent use.
type history struct{ families *lru.Cache }

// family is the jobs of one kind and namespace whose names differ only in a serial, as seen through pods or Workloads.
type family struct {
	job     answer.Subject
	through schema.GroupKind
}

type run struct {
	job  string
	took time.Duration
}

func newHistory() *history { return &history{lru.New(maxFamilies)} }

// serial is a last part of a name that has a digit in it, or that Kubernetes may have generated.
var serial = regexp.MustCompile(`-([a-z]*[0-9][a-z0-9]*|[b-df-hj-np-tv-xz]{5})$`)

func familyOf(kind schema.GroupKind, obj metav1.Object) (f family, name string) {
	f = family{JobOf(kind, obj), kind}
	if name = f.job.Name; name != "" {
		if at := serial.FindStringIndex(name); at != nil {
			f.job.Name = name[:at[0]]
		}
	}
	return f, name
}

// note keeps one run for each job: that of its slowest pod.
func (h *history) note(kind schema.GroupKind, obj metav1.Object, took time.Duration) {
	f, name := familyOf(kind, obj)
	runs := slices.Clone(h.runs(f))
	if i := slices.IndexFunc(runs, func(r run) bool { return r.job == name }); i >= 0 {
		runs[i].took = max(runs[i].took, took)
	} else {
		runs = append(runs[max(0, len(runs)-maxRuns+1):], run{name, took})
	}
	h.families.Add(f, runs)
}

func (h *history) runs(f family) []run {
	known, _ := h.families.Get(f)
	runs, _ := known.([]run)
	return runs
}

// usual is the median of the family's last runs, or zero.
func (h *history) usual(kind schema.GroupKind, obj metav1.Object) time.Duration {
	if h.families.Len() == 0 {
		return 0
	}
	f, name := familyOf(kind, obj)
	var times []time.Duration
	for _, r := range h.runs(f) {
		if r.job != name {
			times = append(times, r.took)
		}
	}
	if slices.Sort(times); len(times) == 0 {
		return 0
	}
	return times[len(times)/2]
}

func (h *history) notePod(old, pod *corev1.Pod) {
	if pod == nil || pod.Status.Phase != corev1.PodSucceeded || pod.DeletionTimestamp != nil || pod.Status.StartTime == nil ||
		old != nil && old.Status.Phase == corev1.PodSucceeded {
		return
	}
	var took time.Duration
	for _, c := range pod.Status.ContainerStatuses {
		if end := c.State.Terminated; end != nil {
			took = max(took, end.FinishedAt.Sub(pod.Status.StartTime.Time))
		}
	}
	h.note(PodKind, pod, took)
}

func (h *history) noteWorkload(old, wl *kueue.Workload) {
	if wl == nil || old != nil && state.Finished(old) {
		return
	}
	if end, start := state.True(wl, kueue.WorkloadFinished), state.True(wl, kueue.WorkloadAdmitted); end != nil && start != nil && end.Reason == kueue.ReasonSucceeded {
		h.note(WorkloadKind, wl, end.LastTransitionTime.Sub(start.LastTransitionTime.Time))
	}
}

// declaredRunTime is the shortest of a Workload's own bounds, or zero.
func declaredRunTime(wl *kueue.Workload) time.Duration {
	bounds := []time.Duration{scheduler.ExpectedRuntime(wl)}
	if limit := wl.Spec.MaximumExecutionTimeSeconds; limit != nil {
		bounds = append(bounds, time.Duration(max(1, *limit-ptr.Deref(wl.Status.AccumulatedPastExecutionTimeSeconds, 0)))*time.Second)
	}
	pods := make([]time.Duration, len(wl.Spec.PodSets))
	for i := range pods {
		pods[i] = scheduler.RunTimeOf(&wl.Spec.PodSets[i].Template)
	}
	if len(pods) > 0 && slices.Min(pods) > 0 {
		bounds = append(bounds, slices.Max(pods))
	}
	if bounds = slices.DeleteFunc(bounds, func(d time.Duration) bool { return d == 0 }); len(bounds) == 0 {
		return 0
	}
	return slices.Min(bounds)
}
