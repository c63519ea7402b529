// Package pub holds the types and keys that the kinds of apps.kruise.io share,
// in every version.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
package pub

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Lifecycle lets other controllers hold a pod at turning points of its life.
type Lifecycle struct {
	// A pod that carries any of this hook's labels or finalizers is not deleted until it loses them all.
	PreDelete *LifecycleHook `json:"preDelete,omitempty"`
	// A pod that carries any of this hook's labels or finalizers is not updated in place until it
	// loses them all, and is not available afterwards until it has them all again.
	InPlaceUpdate *LifecycleHook `json:"inPlaceUpdate,omitempty"`
	// A new pod is not available until it carries all of this hook's labels and finalizers.
	PreNormal *LifecycleHook `json:"preNormal,omitempty"`
}

// LifecycleHook names the marks by which a controller holds a pod.
type LifecycleHook struct {
	// Labels, with their values.
	LabelsHandler map[string]string `json:"labelsHandler,omitempty"`
	// Finalizers.
	FinalizersHandler []string `json:"finalizersHandler,omitempty"`
	// Takes the pod out of service while it is held. It has no effect on preNormal.
	MarkPodNotReady bool `json:"markPodNotReady,omitempty"`
}

// InPlaceUpdateStrategy tunes updates that keep the pod.
type InPlaceUpdateStrategy struct {
	// How long a pod is out of service before its containers change.
	GracePeriodSeconds int32 `json:"gracePeriodSeconds,omitempty"`
}

// UpdatePriorityStrategy says which pods are updated first. Its two fields exclude each other.
type UpdatePriorityStrategy struct {
	// Labels whose values end in a number. Pods with none of them go first; the rest go by the
	// earliest label that they have, and then by its number, largest first.
	OrderPriority []UpdatePriorityOrderTerm `json:"orderPriority,omitempty"`
	// The pod with the largest sum of matching weights goes first.
	WeightPriority []UpdatePriorityWeightTerm `json:"weightPriority,omitempty"`
}

// UpdatePriorityOrderTerm names a label to order by.
type UpdatePriorityOrderTerm struct {
	// The label's key.
	// +required
	OrderedKey string `json:"orderedKey"`
}

// UpdatePriorityWeightTerm gives weight to some pods.
type UpdatePriorityWeightTerm struct {
	// From 0 to 100.
	// +required
	Weight int32 `json:"weight"`
	// The pods that get the weight.
	// +required
	MatchSelector metav1.LabelSelector `json:"matchSelector"`
}

// UpdateScatterTerm is a label whose pods are spaced evenly through a rollout.
type UpdateScatterTerm struct {
	// The label's key.
	// +required
	Key string `json:"key"`
	// The label's value.
	// +required
	Value string `json:"value"`
}
