// Package state reads and moves a Workload's status. It is the vocabulary that
// the queues and the integrations share, and it has no client and no clock.
//
// Transitions change the Workload that they are given, so a cached one goes
// through Edit first, and the result is written as StatusOnly.
package state

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// Edit returns a copy of wl whose status may be changed. The rest is shared.
func Edit(wl *kueue.Workload) *kueue.Workload {
	edited := *wl
	wl.Status.DeepCopyInto(&edited.Status)
	return &edited
}

// StatusOnly returns what UpdateStatus needs of wl. The API server would parse
// the pod templates only to ignore them.
func StatusOnly(wl *kueue.Workload) *kueue.Workload {
	return &kueue.Workload{
		ObjectMeta: metav1.ObjectMeta{Namespace: wl.Namespace, Name: wl.Name, UID: wl.UID, ResourceVersion: wl.ResourceVersion},
		Status:     wl.Status,
	}
}

// Condition returns wl's condition of this type, or nil.
func Condition(wl *kueue.Workload, kind string) *metav1.Condition {
	return meta.FindStatusCondition(wl.Status.Conditions, kind)
}

// True returns wl's condition of this type if it is True, and otherwise nil.
func True(wl *kueue.Workload, kind string) *metav1.Condition {
	return withStatus(wl, kind, metav1.ConditionTrue)
}

// False returns wl's condition of this type if it is False, and otherwise nil.
func False(wl *kueue.Workload, kind string) *metav1.Condition {
	return withStatus(wl, kind, metav1.ConditionFalse)
}

func withStatus(wl *kueue.Workload, kind string, status metav1.ConditionStatus) *metav1.Condition {
	if c := Condition(wl, kind); c != nil && c.Status == status {
		return c
	}
	return nil
}

// Reserved reports whether wl has quota on record. That stays so after an
// eviction until Release, and for good once it has finished.
func Reserved(wl *kueue.Workload) bool {
	return wl.Status.Admission != nil && True(wl, kueue.WorkloadQuotaReserved) != nil
}

// Admitted reports whether wl was allowed to run. Like Reserved, it outlasts an eviction.
func Admitted(wl *kueue.Workload) bool {
	return wl.Status.Admission != nil && True(wl, kueue.WorkloadAdmitted) != nil
}

// Evicted reports whether wl was told to stop, and has had no reservation since.
func Evicted(wl *kueue.Workload) bool { return True(wl, kueue.WorkloadEvicted) != nil }

// Finished reports whether wl is over.
func Finished(wl *kueue.Workload) bool { return True(wl, kueue.WorkloadFinished) != nil }

// Active reports whether wl's spec lets it queue and run.
func Active(wl *kueue.Workload) bool { return wl.Spec.Active == nil || *wl.Spec.Active }

// MayRun reports whether wl's pods should be running now.
func MayRun(wl *kueue.Workload) bool {
	return Admitted(wl) && Active(wl) && !Evicted(wl) && !Finished(wl)
}

// OnHold reports whether wl's integration keeps it out of the queue.
func OnHold(wl *kueue.Workload) bool {
	c := False(wl, kueue.WorkloadQuotaReserved)
	return c != nil && c.Reason == kueue.ReasonOnHold
}

// Gates returns the controllers that keep wl out of the queue, or "".
func Gates(wl *kueue.Workload) string {
	return strings.TrimSpace(wl.Annotations[kueue.AdmissionGatedByAnnotation])
}

// DeactivatedByKueue returns wl's Evicted condition if wl is inactive through no
// act of its user, and otherwise nil.
func DeactivatedByKueue(wl *kueue.Workload) *metav1.Condition {
	// Evicted outlasts a reactivation, after which it is the user who has stopped wl.
	reactivated := !Reserved(wl) && True(wl, kueue.WorkloadRequeued) != nil
	if c := True(wl, kueue.WorkloadEvicted); c != nil && !Active(wl) && !reactivated && strings.HasPrefix(c.Reason, kueue.ReasonDeactivatedDueTo) {
		return c
	}
	return nil
}

// Check returns wl's entry for an admission check, or nil.
func Check(wl *kueue.Workload, name string) *kueue.AdmissionCheckState {
	checks := wl.Status.AdmissionChecks
	if i := slices.IndexFunc(checks, func(c kueue.AdmissionCheckState) bool { return c.Name == name }); i >= 0 {
		return &checks[i]
	}
	return nil
}

// Assignment returns what one of wl's pod sets was granted, or nil.
func Assignment(wl *kueue.Workload, podSet string) *kueue.PodSetAssignment {
	if wl.Status.Admission == nil {
		return nil
	}
	granted := wl.Status.Admission.PodSetAssignments
	if i := slices.IndexFunc(granted, func(a kueue.PodSetAssignment) bool { return a.Name == podSet }); i >= 0 {
		return &granted[i]
	}
	return nil
}

// Reclaimable returns how many pods of one of wl's pod sets need no quota any more.
func Reclaimable(wl *kueue.Workload, podSet string) int32 {
	for _, pods := range wl.Status.ReclaimablePods {
		if pods.Name == podSet {
			return pods.Count
		}
	}
	return 0
}
