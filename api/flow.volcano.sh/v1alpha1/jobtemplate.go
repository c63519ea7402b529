package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

// JobTemplate is a Job that JobFlows can run. By itself it runs nothing.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=jt
// +kubebuilder:subresource:status
type JobTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The spec of the Jobs. A change applies to steps that have yet to start.
	Spec batchv1alpha1.JobSpec `json:"spec,omitempty"`
	// Where the template is in use.
	Status JobTemplateStatus `json:"status,omitempty,omitzero"`
}

// JobTemplateList is a page of JobTemplates.
//
// +kubebuilder:object:root=true
type JobTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []JobTemplate `json:"items"`
}

// JobTemplateStatus is the controller's account of a JobTemplate.
type JobTemplateStatus struct {
	// The existing Jobs that were made from the template, by name.
	JobDependsOnList []string `json:"jobDependsOnList,omitempty"`
}
