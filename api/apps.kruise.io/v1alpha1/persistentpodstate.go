package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Annotations by which a StatefulSet asks for a PersistentPodState. All but the first are lists with commas.
const (
	AnnotationAutoGeneratePersistentPodState = "kruise.io/auto-generate-persistent-pod-state"
	AnnotationRequiredPersistentTopology     = "kruise.io/required-persistent-topology"
	AnnotationPreferredPersistentTopology    = "kruise.io/preferred-persistent-topology"
	AnnotationPersistentPodAnnotations       = "kruise.io/persistent-pod-annotations"
)

// InjectedPersistentPodStateKey, an annotation of a pod, names the PersistentPodState that steered it.
const InjectedPersistentPodStateKey = "kruise.io/injected-persistent-pod-state"

// PersistentPodState sends a workload's pods back to where their namesakes ran.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type PersistentPodState struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to remember.
	Spec PersistentPodStateSpec `json:"spec"`
	// What is remembered.
	Status PersistentPodStateStatus `json:"status,omitempty,omitzero"`
}

// PersistentPodStateList is a page of PersistentPodStates.
//
// +kubebuilder:object:root=true
type PersistentPodStateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PersistentPodState `json:"items"`
}

// PersistentPodStateSpec says what to remember of whose pods.
type PersistentPodStateSpec struct {
	// The workload, whose pods keep their names when they are recreated.
	// +required
	TargetReference PersistentTarget `json:"targetRef"`
	// Annotations of the pods to record in the status.
	PersistentPodAnnotations []PersistentPodAnnotation `json:"persistentPodAnnotations,omitempty"`
	// Labels in which a pod's node must equal the earlier one.
	RequiredPersistentTopology *NodeTopologyTerm `json:"requiredPersistentTopology,omitempty"`
	// Labels in which it should.
	PreferredPersistentTopology []PreferredTopologyTerm `json:"preferredPersistentTopology,omitempty"`
	// WhenScaled (the default) forgets the pods that a scale-in removes. WhenDeleted keeps them while the workload exists.
	PersistentPodStateRetentionPolicy PersistentPodStateRetentionPolicyType `json:"persistentPodStateRetentionPolicy,omitempty"`
}

// PersistentTarget names a workload in the same namespace.
type PersistentTarget struct {
	// Its group and version.
	// +required
	APIVersion string `json:"apiVersion"`
	// Its kind.
	// +required
	Kind string `json:"kind"`
	// Its name.
	// +required
	Name string `json:"name"`
}

// PersistentPodStateRetentionPolicyType says when a pod is forgotten.
type PersistentPodStateRetentionPolicyType string

// The retention policies.
const (
	PersistentPodStateRetentionPolicyWhenScaled  PersistentPodStateRetentionPolicyType = "WhenScaled"
	PersistentPodStateRetentionPolicyWhenDeleted PersistentPodStateRetentionPolicyType = "WhenDeleted"
)

// PersistentPodAnnotation names an annotation to remember.
type PersistentPodAnnotation struct {
	// The annotation's key.
	// +required
	Key string `json:"key"`
}

// NodeTopologyTerm names labels of nodes.
type NodeTopologyTerm struct {
	// The labels' keys.
	// +required
	NodeTopologyKeys []string `json:"nodeTopologyKeys"`
}

// PreferredTopologyTerm becomes a preferred node affinity.
type PreferredTopologyTerm struct {
	// From 1 to 100.
	// +required
	Weight int32 `json:"weight"`
	// The labels that should all be as before.
	// +required
	Preference NodeTopologyTerm `json:"preference"`
}

// PersistentPodStateStatus holds the records.
type PersistentPodStateStatus struct {
	// The generation that the records follow.
	// +required
	ObservedGeneration int64 `json:"observedGeneration"`
	// The records, by the pod's name.
	PodStates map[string]PodState `json:"podStates,omitempty"`
}

// PodState is how a pod was when it was last ready.
type PodState struct {
	// Its node.
	NodeName string `json:"nodeName,omitempty"`
	// The chosen labels of that node.
	NodeTopologyLabels map[string]string `json:"nodeTopologyLabels,omitempty"`
	// The chosen annotations of the pod.
	Annotations map[string]string `json:"annotations,omitempty"`
}
