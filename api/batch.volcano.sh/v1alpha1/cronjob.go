package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// ScheduledTimestampAnnotation is the time, in RFC 3339, at which a CronJob's Job was due.
const ScheduledTimestampAnnotation = "volcano.sh/cronjob-scheduled-timestamp"

// CronJob creates a Job at each time of a schedule.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=cronvcjob;cronvj
// +kubebuilder:subresource:status
type CronJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// When to run, and what.
	Spec CronJobSpec `json:"spec,omitempty"`
	// What has been run.
	Status CronJobStatus `json:"status,omitempty,omitzero"`
}

// CronJobList is a page of CronJobs.
//
// +kubebuilder:object:root=true
type CronJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CronJob `json:"items"`
}

// ConcurrencyPolicy says what a run does about earlier ones that have not ended.
//
// +kubebuilder:validation:Enum=Allow;Forbid;Replace
type ConcurrencyPolicy string

// The concurrency policies.
const (
	AllowConcurrent   ConcurrencyPolicy = "Allow"
	ForbidConcurrent  ConcurrencyPolicy = "Forbid"
	ReplaceConcurrent ConcurrencyPolicy = "Replace"
)

// CronJobSpec is a schedule and the Job to run on it.
type CronJobSpec struct {
	// Minute, hour, day of the month, month and day of the week, as in "30 2 * * 1-5";
	// or a shorthand such as @daily or "@every 90m".
	// +required
	Schedule string `json:"schedule"`
	// The zone in which the schedule is read, such as Europe/Oslo. Unset, it is UTC.
	TimeZone *string `json:"timeZone,omitempty"`
	// How late a run may start. Unset, the latest run that was missed starts however late.
	// +kubebuilder:validation:Minimum=0
	StartingDeadlineSeconds *int64 `json:"startingDeadlineSeconds,omitempty"`
	// While an earlier Job has not ended, a run starts beside it (Allow), waits for
	// it (Forbid) or deletes it (Replace).
	// +kubebuilder:default=Allow
	ConcurrencyPolicy ConcurrencyPolicy `json:"concurrencyPolicy,omitempty"`
	// Stops further runs. Jobs that exist go on.
	// +kubebuilder:default=false
	Suspend *bool `json:"suspend,omitempty"`
	// The Job of each run.
	// +required
	JobTemplate JobTemplateSpec `json:"jobTemplate"`
	// How many Completed Jobs to keep.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=0
	SuccessfulJobsHistoryLimit *int32 `json:"successfulJobsHistoryLimit,omitempty"`
	// How many Failed or Terminated Jobs to keep.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	FailedJobsHistoryLimit *int32 `json:"failedJobsHistoryLimit,omitempty"`
}

// JobTemplateSpec describes the Jobs of a CronJob.
type JobTemplateSpec struct {
	// What each Job gets as its metadata.
	Metadata JobTemplateMeta `json:"metadata,omitempty,omitzero"`
	// What each Job gets as its spec.
	Spec JobSpec `json:"spec,omitempty"`
}

// JobTemplateMeta is the metadata that a template can have.
type JobTemplateMeta struct {
	// Not read: a Job is named <cronjob>-<minutes from 1970 to when it was due>.
	Name string `json:"name,omitempty"`
	// Not read: Jobs are in the CronJob's namespace.
	Namespace string `json:"namespace,omitempty"`
	// The labels of each Job.
	Labels map[string]string `json:"labels,omitempty"`
	// The annotations of each Job.
	Annotations map[string]string `json:"annotations,omitempty"`
	// The finalizers of each Job.
	Finalizers []string `json:"finalizers,omitempty"`
}

// CronJobStatus is the controller's account of a CronJob.
type CronJobStatus struct {
	// The Jobs that have not ended, oldest first.
	Active []JobReference `json:"active,omitempty"`
	// When the latest run that started was due. No run up to this time starts again.
	LastScheduleTime *metav1.Time `json:"lastScheduleTime,omitempty"`
	// When a Job last completed.
	LastSuccessfulTime *metav1.Time `json:"lastSuccessfulTime,omitempty"`
	// Why the latest run that was due has not started.
	Message string `json:"message,omitempty"`
}

// JobReference identifies a Job.
type JobReference struct {
	// The Job's API group and version.
	APIVersion string `json:"apiVersion,omitempty"`
	// Always Job.
	Kind string `json:"kind,omitempty"`
	// The Job's namespace.
	Namespace string `json:"namespace,omitempty"`
	// The Job's name.
	Name string `json:"name,omitempty"`
	// The Job's UID.
	UID types.UID `json:"uid,omitempty"`
	// Not written.
	ResourceVersion string `json:"resourceVersion,omitempty"`
	// Not written.
	FieldPath string `json:"fieldPath,omitempty"`
}
