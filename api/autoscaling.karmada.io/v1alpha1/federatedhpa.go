package v1alpha1

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// FederatedHPA scales a template by the metrics of its pods in all its clusters.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=fhpa,categories=karmada-io
// +kubebuilder:printcolumn:name=REFERENCE-KIND,type=string,JSONPath=`.spec.scaleTargetRef.kind`
// +kubebuilder:printcolumn:name=REFERENCE-NAME,type=string,JSONPath=`.spec.scaleTargetRef.name`
// +kubebuilder:printcolumn:name=MINPODS,type=integer,JSONPath=`.spec.minReplicas`
// +kubebuilder:printcolumn:name=MAXPODS,type=integer,JSONPath=`.spec.maxReplicas`
// +kubebuilder:printcolumn:name=REPLICAS,type=integer,JSONPath=`.status.currentReplicas`
// +kubebuilder:printcolumn:name=AGE,type=date,JSONPath=`.metadata.creationTimestamp`
type FederatedHPA struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to scale, and by what. The fields are those of a HorizontalPodAutoscaler.
	// +required
	Spec autoscalingv2.HorizontalPodAutoscalerSpec `json:"spec"`
	// What was last measured and decided.
	Status autoscalingv2.HorizontalPodAutoscalerStatus `json:"status,omitzero"`
}

// FederatedHPAList is a page of FederatedHPAs.
//
// +kubebuilder:object:root=true
type FederatedHPAList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FederatedHPA `json:"items"`
}
