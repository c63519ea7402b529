package pub

import corev1 "k8s.io/api/core/v1"

// Labels of pods.
const (
	// LifecycleStateKey holds the pod's state among the lifecycle hooks.
	LifecycleStateKey = "lifecycle.apps.kruise.io/state"
	// SpecifiedDeleteKey, with any value, asks the pod's workload to delete it within its budget.
	SpecifiedDeleteKey = "apps.kruise.io/specified-delete"
)

// Annotations of pods.
const (
	// LifecycleTimestampKey holds when the lifecycle state last changed.
	LifecycleTimestampKey = "lifecycle.apps.kruise.io/timestamp"
	// InPlaceUpdateStateKey holds the progress of the pod's latest in-place update.
	InPlaceUpdateStateKey = "apps.kruise.io/inplace-update-state"
	// InPlaceUpdateGraceKey holds an in-place update that waits out its grace period.
	InPlaceUpdateGraceKey = "apps.kruise.io/inplace-update-grace"
)

// Readiness gates of pods.
const (
	// InPlaceUpdateReady is false while the pod is updated in place.
	InPlaceUpdateReady corev1.PodConditionType = "InPlaceUpdateReady"
	// KruisePodReady is false while anyone listed in its message holds the pod out of service.
	KruisePodReady corev1.PodConditionType = "KruisePodReady"
)
