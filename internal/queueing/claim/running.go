package claim

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/queueing/topology"
)

// ErrConflict means that a Workload can never start as admitted, and is to be
// finished with kueue.ReasonFailedToStart.
var ErrConflict = errors.New("cannot start")

// Start returns have, the directives of one of an admitted Workload's pod sets,
// with all that the admission adds: what its flavors and checks call for, and the
// labels that lead from a pod to its Workload. Its error is ErrConflict or ErrMissing.
func (w *Workloads) Start(wl *kueue.Workload, podSet string, have workload.Directives) (workload.Directives, error) {
	assignment := state.Assignment(wl, podSet)
	if assignment == nil {
		return have, fmt.Errorf("%w pod set %s: the admission leaves it out", ErrConflict, podSet)
	}
	var err error
	merge := func(kind, name string, more workload.Directives) {
		if err != nil {
			return
		} else if have, err = have.Merge(more); err != nil {
			err = fmt.Errorf("%w pod set %s with %s %s: %w", ErrConflict, podSet, kind, name, err)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(maps.Values(assignment.Flavors))) {
		flavor, ok := w.flavors.Get(kube.Key{Name: string(name)})
		if !ok {
			return have, fmt.Errorf("the ResourceFlavor %q %w", name, ErrMissing)
		}
		merge("ResourceFlavor", flavor.Name, workload.Directives{NodeSelector: flavor.Spec.NodeLabels, Tolerations: flavor.Spec.Tolerations})
	}
	for _, check := range wl.Status.AdmissionChecks {
		for _, u := range check.PodSetUpdates {
			if u.Name == podSet {
				merge("AdmissionCheck", check.Name, workload.Directives{Labels: u.Labels, Annotations: u.Annotations, NodeSelector: u.NodeSelector, Tolerations: u.Tolerations})
			}
		}
	}
	marks := workload.Directives{
		Labels:      map[string]string{kueue.PodSetLabel: podSet, kueue.LocalQueueNameLabel: wl.Spec.QueueName, kueue.ClusterQueueNameLabel: wl.Status.Admission.ClusterQueue},
		Annotations: map[string]string{kueue.WorkloadAnnotation: wl.Name},
	}
	// A queue's name may be longer than a label's value.
	maps.DeleteFunc(marks.Labels, func(_, value string) bool { return len(content.IsLabelValue(value)) > 0 })
	if first := wl.Annotations[kueue.WorkloadSliceNameAnnotation]; first != "" {
		marks.Annotations[kueue.WorkloadSliceNameAnnotation] = first
	}
	// A manifest saved from a running job has old marks, which are no reason to fail.
	return Unmarked(have).Overlay(marks).Overlay(topology.Gate(wl, assignment)), err
}

// Marked reports whether directives came from Start.
func Marked(d workload.Directives) bool { return d.Labels[kueue.PodSetLabel] != "" }

// Unmarked returns a copy of d without the labels, annotations and gate that are Start's own.
func Unmarked(d workload.Directives) workload.Directives {
	d = d.Overlay(workload.Directives{})
	for _, key := range [...]string{kueue.PodSetLabel, kueue.LocalQueueNameLabel, kueue.ClusterQueueNameLabel} {
		delete(d.Labels, key)
	}
	delete(d.Annotations, kueue.WorkloadAnnotation)
	delete(d.Annotations, kueue.WorkloadSliceNameAnnotation)
	d.SchedulingGates = slices.DeleteFunc(d.SchedulingGates, func(gate corev1.PodSchedulingGate) bool { return gate.Name == kueue.TopologyGate })
	return d
}

// StartPatience is how long after admission unready pods are not worth a write.
const StartPatience = 5 * time.Second

// ReportReady sets wl's PodsReady condition, and reports whether that changed it.
// No condition means not ready, so False is first written after StartPatience.
func ReportReady(wl *kueue.Workload, ready bool, now time.Time) bool {
	const waiting = "Some pods are neither ready nor done"
	old, admitted := state.Condition(wl, kueue.WorkloadPodsReady), state.True(wl, kueue.WorkloadAdmitted)
	started := old != nil && old.Reason != kueue.ReasonWaitForStart
	switch {
	case admitted != nil && ready && state.True(wl, kueue.WorkloadPodsReady) != nil:
		return false
	case admitted != nil && ready && started:
		return state.Set(wl, kueue.WorkloadPodsReady, true, kueue.ReasonRecovered, "All pods are ready or done again", now)
	case admitted != nil && ready:
		return state.Set(wl, kueue.WorkloadPodsReady, true, kueue.ReasonStarted, "All pods are ready or done", now)
	case admitted != nil && started:
		return old.Reason != kueue.ReasonWaitForRecovery && state.Set(wl, kueue.WorkloadPodsReady, false, kueue.ReasonWaitForRecovery, waiting, now)
	case started, old == nil && admitted != nil && now.Sub(admitted.LastTransitionTime.Time) >= StartPatience:
		return state.Set(wl, kueue.WorkloadPodsReady, false, kueue.ReasonWaitForStart, waiting, now)
	}
	return false
}
