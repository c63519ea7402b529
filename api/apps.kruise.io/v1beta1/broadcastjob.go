package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Labels of a BroadcastJob's pods.
const (
	BroadcastJobNameLabel = "broadcastjob-name"
	BroadcastJobUIDLabel  = "broadcastjob-controller-uid"
)

// BroadcastJob runs one pod to its end on every suitable node.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=bcj
// +kubebuilder:printcolumn:name="Desired",type=integer,JSONPath=`.status.desired`
// +kubebuilder:printcolumn:name="Active",type=integer,JSONPath=`.status.active`
// +kubebuilder:printcolumn:name="Succeeded",type=integer,JSONPath=`.status.succeeded`
// +kubebuilder:printcolumn:name="Failed",type=integer,JSONPath=`.status.failed`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type BroadcastJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to run, and how.
	Spec BroadcastJobSpec `json:"spec"`
	// How far the nodes are.
	Status BroadcastJobStatus `json:"status,omitempty,omitzero"`
}

// BroadcastJobList is a page of BroadcastJobs.
//
// +kubebuilder:object:root=true
type BroadcastJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []BroadcastJob `json:"items"`
}

// BroadcastJobSpec says what to run on the nodes.
type BroadcastJobSpec struct {
	// What pods are made from. For its fields, run "kubectl explain podtemplate.template".
	// +required
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Template corev1.PodTemplateSpec `json:"template"`
	// How many pods, or what percentage of the nodes' pods, run at once. The default is all.
	Parallelism *intstr.IntOrString `json:"parallelism,omitempty"`
	// When the job ends.
	CompletionPolicy CompletionPolicy `json:"completionPolicy,omitempty,omitzero"`
	// What a failed pod does to the job.
	FailurePolicy FailurePolicy `json:"failurePolicy,omitempty,omitzero"`
	// Starts no further pod.
	Paused bool `json:"paused,omitempty"`
}

// CompletionPolicyType says whether a job ends.
type CompletionPolicyType string

// The completion policies.
const (
	Always CompletionPolicyType = "Always"
	Never  CompletionPolicyType = "Never"
)

// CompletionPolicy says when a job over nodes ends.
type CompletionPolicy struct {
	// Always (the default) ends once every node is done. Never stays, and serves the nodes that come later.
	Type CompletionPolicyType `json:"type,omitempty"`
	// How long after its start the job is given up. Only with Always.
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`
	// How long after its end the job is deleted. Only with Always.
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
}

// FailurePolicyType is a BroadcastJob's answer to a failed pod.
type FailurePolicyType string

// The failure policies.
const (
	FailurePolicyTypeContinue FailurePolicyType = "Continue"
	FailurePolicyTypeFailFast FailurePolicyType = "FailFast"
	FailurePolicyTypePause    FailurePolicyType = "Pause"
)

// FailurePolicy says what a failed pod does to its BroadcastJob.
type FailurePolicy struct {
	// FailFast (the default) fails the job, Pause pauses it, and Continue goes on.
	Type FailurePolicyType `json:"type,omitempty"`
	// With restartPolicy OnFailure, a pod has failed once its containers have restarted more often than this.
	RestartLimit int32 `json:"restartLimit,omitempty"`
}

// BroadcastJobPhase sums up a BroadcastJob.
type BroadcastJobPhase string

// The phases of a BroadcastJob.
const (
	PhaseRunning   BroadcastJobPhase = "running"
	PhasePaused    BroadcastJobPhase = "paused"
	PhaseCompleted BroadcastJobPhase = "completed"
	PhaseFailed    BroadcastJobPhase = "failed"
)

// The conditions of a BroadcastJob.
const (
	JobComplete = "Complete"
	JobFailed   = "Failed"
)

// JobCondition is something that has happened to a job.
type JobCondition struct {
	// What happened.
	// +required
	Type string `json:"type"`
	// True, False or Unknown.
	// +required
	Status corev1.ConditionStatus `json:"status"`
	// When it was observed.
	LastProbeTime metav1.Time `json:"lastProbeTime,omitempty,omitzero"`
	// When the status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty,omitzero"`
	// Why, in one word.
	Reason string `json:"reason,omitempty"`
	// Why, for people.
	Message string `json:"message,omitempty"`
}

// BroadcastJobStatus counts a BroadcastJob's pods.
type BroadcastJobStatus struct {
	// One of running, paused, completed and failed.
	Phase BroadcastJobPhase `json:"phase,omitempty"`
	// How the job ended.
	Conditions []JobCondition `json:"conditions,omitempty"`
	// When the job began.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// When it ended.
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
	// Nodes that have a pod or should get one.
	Desired int32 `json:"desired"`
	// Pods that have not ended.
	Active int32 `json:"active"`
	// Pods that succeeded.
	Succeeded int32 `json:"succeeded"`
	// Pods that failed.
	Failed int32 `json:"failed"`
}
