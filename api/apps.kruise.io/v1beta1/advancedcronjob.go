package v1beta1

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ScheduledAtAnnotation, on a job that an AdvancedCronJob made, is when it was due.
const ScheduledAtAnnotation = "apps.kruise.io/scheduled-at"

// AdvancedCronJob creates a job on a schedule.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=acj
// +kubebuilder:printcolumn:name="Schedule",type=string,JSONPath=`.spec.schedule`
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.status.type`
// +kubebuilder:printcolumn:name="LastScheduleTime",type=date,JSONPath=`.status.lastScheduleTime`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type AdvancedCronJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to run, and when.
	Spec AdvancedCronJobSpec `json:"spec"`
	// What has run.
	Status AdvancedCronJobStatus `json:"status,omitempty,omitzero"`
}

// AdvancedCronJobList is a page of AdvancedCronJobs.
//
// +kubebuilder:object:root=true
type AdvancedCronJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AdvancedCronJob `json:"items"`
}

// AdvancedCronJobSpec says what to run, and when.
type AdvancedCronJobSpec struct {
	CronSchedule `json:",inline"`

	// What each run creates.
	// +required
	Template CronJobTemplate `json:"template"`
}

// CronJobTemplate has exactly one of its fields set.
type CronJobTemplate struct {
	// Makes a Job of Kubernetes. For its fields, run "kubectl explain cronjob.spec.jobTemplate".
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	JobTemplate *batchv1.JobTemplateSpec `json:"jobTemplate,omitempty"`
	// Makes a BroadcastJob.
	BroadcastJobTemplate *BroadcastJobTemplateSpec `json:"broadcastJobTemplate,omitempty"`
	// Makes an ImageListPullJob.
	ImageListPullJobTemplate *ImageListPullJobTemplateSpec `json:"imageListPullJobTemplate,omitempty"`
}

// CronSchedule says when an AdvancedCronJob runs, and what it keeps.
type CronSchedule struct {
	// Five cron fields, a shorthand such as @daily, or "@every <duration>".
	// +required
	// +kubebuilder:validation:MinLength=0
	Schedule string `json:"schedule"`
	// The zone that the schedule is read in, such as Europe/Oslo. The default is UTC.
	TimeZone *string `json:"timeZone,omitempty"`
	// How late a run may still start.
	StartingDeadlineSeconds *int64 `json:"startingDeadlineSeconds,omitempty"`
	// What a run does about an earlier one that has not ended. The default is Allow, and for image lists Replace.
	ConcurrencyPolicy ConcurrencyPolicy `json:"concurrencyPolicy,omitempty"`
	// Starts no further run.
	Paused *bool `json:"paused,omitempty"`
	// How many jobs that succeeded are kept. The default is 3.
	SuccessfulJobsHistoryLimit *int32 `json:"successfulJobsHistoryLimit,omitempty"`
	// How many jobs that failed are kept. The default is 1.
	FailedJobsHistoryLimit *int32 `json:"failedJobsHistoryLimit,omitempty"`
}

// ConcurrencyPolicy says whether runs may overlap.
//
// +kubebuilder:validation:Enum=Allow;Forbid;Replace
type ConcurrencyPolicy string

// The concurrency policies.
const (
	AllowConcurrent   ConcurrencyPolicy = "Allow"
	ForbidConcurrent  ConcurrencyPolicy = "Forbid"
	ReplaceConcurrent ConcurrencyPolicy = "Replace"
)

// TemplateMeta is the metadata that a template hands on.
type TemplateMeta struct {
	// The job's labels.
	Labels map[string]string `json:"labels,omitempty"`
	// The job's annotations.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// BroadcastJobTemplateSpec describes the BroadcastJob of each run.
type BroadcastJobTemplateSpec struct {
	// The job's labels and annotations.
	Metadata TemplateMeta `json:"metadata,omitempty,omitzero"`
	// The job's spec.
	Spec BroadcastJobSpec `json:"spec"`
}

// ImageListPullJobTemplateSpec describes the ImageListPullJob of each run.
type ImageListPullJobTemplateSpec struct {
	// The job's labels and annotations.
	Metadata TemplateMeta `json:"metadata,omitempty,omitzero"`
	// The job's spec.
	Spec ImageListPullJobSpec `json:"spec"`
}

// AdvancedCronJobStatus tells of an AdvancedCronJob's runs.
type AdvancedCronJobStatus struct {
	// The kind that it creates: Job, BroadcastJob or ImageListPullJob.
	Type string `json:"type,omitempty"`
	// The jobs that have not ended.
	Active []corev1.ObjectReference `json:"active,omitempty"`
	// When the latest run was due.
	LastScheduleTime *metav1.Time `json:"lastScheduleTime,omitempty"`
}
