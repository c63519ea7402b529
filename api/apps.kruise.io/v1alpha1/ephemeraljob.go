package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

// EphemeralContainerEnvKey is the variable that holds, in each added container, its EphemeralJob's UID.
const EphemeralContainerEnvKey = "KRUISE_EJOB_ID"

// EphemeralJob adds ephemeral containers to running pods.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=ejob
// +kubebuilder:printcolumn:name="STATUS",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="MATCH",type=integer,JSONPath=`.status.match`
// +kubebuilder:printcolumn:name="SUCCEED",type=integer,JSONPath=`.status.succeeded`
// +kubebuilder:printcolumn:name="FAILED",type=integer,JSONPath=`.status.failed`
// +kubebuilder:printcolumn:name="RUNNING",type=integer,JSONPath=`.status.running`
// +kubebuilder:printcolumn:name="WAITING",type=integer,JSONPath=`.status.waiting`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type EphemeralJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to add, and to which pods.
	Spec EphemeralJobSpec `json:"spec"`
	// How far the pods are.
	Status EphemeralJobStatus `json:"status,omitempty,omitzero"`
}

// EphemeralJobList is a page of EphemeralJobs.
//
// +kubebuilder:object:root=true
type EphemeralJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EphemeralJob `json:"items"`
}

// EphemeralJobSpec says what to run in which pods.
type EphemeralJobSpec struct {
	// The labels of the pods, which are in the job's namespace.
	// +required
	Selector *metav1.LabelSelector `json:"selector"`
	// How many of them get the containers. The default is all.
	Replicas *int32 `json:"replicas,omitempty"`
	// In how many pods the containers run at once. The default is 1.
	Parallelism *int32 `json:"parallelism,omitempty"`
	// What to add.
	// +required
	Template EphemeralContainerTemplateSpec `json:"template"`
	// Adds containers to no further pod.
	Paused bool `json:"paused,omitempty"`
	// How long after its start the job is given up.
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`
	// How long after its end the job is deleted. The default is 1800.
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
}

// EphemeralContainerTemplateSpec holds the containers to add.
type EphemeralContainerTemplateSpec struct {
	// A list of containers. For their fields, run "kubectl explain pod.spec.ephemeralContainers".
	// +required
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	EphemeralContainers []corev1.EphemeralContainer `json:"ephemeralContainers"`
}

// EphemeralJobPhase sums up an EphemeralJob.
type EphemeralJobPhase string

// The phases of an EphemeralJob.
const (
	EphemeralJobWaiting   EphemeralJobPhase = "Waiting"
	EphemeralJobRunning   EphemeralJobPhase = "Running"
	EphemeralJobPause     EphemeralJobPhase = "Paused"
	EphemeralJobSucceeded EphemeralJobPhase = "Succeeded"
	EphemeralJobFailed    EphemeralJobPhase = "Failed"
)

// The conditions of an EphemeralJob.
const (
	EJobSucceeded    = "JobSucceeded"
	EJobFailed       = "JobFailed"
	EJobError        = "JobError"
	EJobInitialized  = "Initialized"
	EJobMatchedEmpty = "MatchedEmpty"
)

// EphemeralJobStatus counts an EphemeralJob's pods.
type EphemeralJobStatus struct {
	// One of Waiting, Running, Paused, Succeeded and Failed.
	Phase EphemeralJobPhase `json:"phase,omitempty"`
	// What has happened to the job.
	Conditions []v1beta1.JobCondition `json:"conditions,omitempty"`
	// When the job began.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// When it ended.
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
	// Pods that the selector matches.
	Matches int32 `json:"match"`
	// Pods in which the containers have yet to start.
	Waiting int32 `json:"waiting"`
	// Pods in which they run.
	Running int32 `json:"running"`
	// Pods in which all succeeded.
	Succeeded int32 `json:"succeeded"`
	// Pods in which one failed.
	Failed int32 `json:"failed"`
}
