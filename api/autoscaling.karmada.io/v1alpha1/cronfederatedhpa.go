package v1alpha1

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CronFederatedHPA sets a template's replicas, or a FederatedHPA's bounds, on a schedule.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cronfhpa,categories=karmada-io
// +kubebuilder:printcolumn:name=REFERENCE-KIND,type=string,JSONPath=`.spec.scaleTargetRef.kind`
// +kubebuilder:printcolumn:name=REFERENCE-NAME,type=string,JSONPath=`.spec.scaleTargetRef.name`
// +kubebuilder:printcolumn:name=AGE,type=date,JSONPath=`.metadata.creationTimestamp`
type CronFederatedHPA struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to scale, and when.
	// +required
	Spec CronFederatedHPASpec `json:"spec"`
	// What each rule has done.
	Status CronFederatedHPAStatus `json:"status,omitzero"`
}

// CronFederatedHPASpec is a target and its timetable.
type CronFederatedHPASpec struct {
	// A FederatedHPA, or anything that has a scale subresource, in the same namespace.
	// +required
	ScaleTargetRef autoscalingv2.CrossVersionObjectReference `json:"scaleTargetRef"`
	// The timetable.
	// +required
	Rules []CronFederatedHPARule `json:"rules"`
}

// CronFederatedHPARule is one recurring change.
type CronFederatedHPARule struct {
	// Tells it from the other rules.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=32
	Name string `json:"name"`
	// When it is due, as a cron expression.
	// +required
	Schedule string `json:"schedule"`
	// The replicas to give a workload.
	TargetReplicas *int32 `json:"targetReplicas,omitempty"`
	// The minReplicas to give a FederatedHPA.
	TargetMinReplicas *int32 `json:"targetMinReplicas,omitempty"`
	// The maxReplicas to give a FederatedHPA.
	TargetMaxReplicas *int32 `json:"targetMaxReplicas,omitempty"`
	// Skips the rule for as long as it is true.
	// +kubebuilder:default=false
	Suspend *bool `json:"suspend,omitempty"`
	// The IANA name of the schedule's time zone. Unset means UTC.
	TimeZone *string `json:"timeZone,omitempty"`
	// How many successes the status keeps.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=32
	SuccessfulHistoryLimit *int32 `json:"successfulHistoryLimit,omitempty"`
	// How many failures the status keeps.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=32
	FailedHistoryLimit *int32 `json:"failedHistoryLimit,omitempty"`
}

// CronFederatedHPAStatus is the record of the rules.
type CronFederatedHPAStatus struct {
	// One entry for each rule.
	ExecutionHistories []ExecutionHistory `json:"executionHistories,omitempty"`
}

// ExecutionHistory is the record of one rule.
type ExecutionHistory struct {
	// The rule.
	// +required
	RuleName string `json:"ruleName"`
	// When it is next due. A suspended rule has none.
	NextExecutionTime *metav1.Time `json:"nextExecutionTime,omitempty"`
	// Its latest successes, newest first.
	SuccessfulExecutions []SuccessfulExecution `json:"successfulExecutions,omitempty"`
	// Its latest failures, newest first.
	FailedExecutions []FailedExecution `json:"failedExecutions,omitempty"`
}

// SuccessfulExecution is a change that was made.
type SuccessfulExecution struct {
	// When it was due.
	// +required
	ScheduleTime metav1.Time `json:"scheduleTime"`
	// When it was made.
	// +required
	ExecutionTime metav1.Time `json:"executionTime"`
	// The workload's new replicas.
	AppliedReplicas *int32 `json:"appliedReplicas,omitempty"`
	// The FederatedHPA's new maxReplicas.
	AppliedMaxReplicas *int32 `json:"appliedMaxReplicas,omitempty"`
	// The FederatedHPA's new minReplicas.
	AppliedMinReplicas *int32 `json:"appliedMinReplicas,omitempty"`
}

// FailedExecution is a change that could not be made.
type FailedExecution struct {
	// When it was due.
	// +required
	ScheduleTime metav1.Time `json:"scheduleTime"`
	// When it was tried.
	// +required
	ExecutionTime metav1.Time `json:"executionTime"`
	// What went wrong.
	// +required
	Message string `json:"message"`
}

// CronFederatedHPAList is a page of CronFederatedHPAs.
//
// +kubebuilder:object:root=true
type CronFederatedHPAList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CronFederatedHPA `json:"items"`
}
