package v1alpha1

// Keys that a Job's pods carry as both label and annotation.
const (
	JobNameKey   = "volcano.sh/job-name"
	TaskSpecKey  = "volcano.sh/task-spec" // the task's name
	TaskIndexKey = "volcano.sh/task-index"
	QueueNameKey = "volcano.sh/queue-name"
)

// Labels of a Job's pods.
const (
	JobNamespaceLabel = "volcano.sh/job-namespace"
	PartitionIDLabel  = "volcano.sh/partition-id"
)

// Annotations of a Job's pods.
const (
	JobVersionAnnotation    = "volcano.sh/job-version"
	JobRetryCountAnnotation = "volcano.sh/job-retry-count"
	TemplateUIDAnnotation   = "volcano.sh/template-uid" // <job>-<task>
)
