package v1alpha1

// JobProgress is what the Job controller must remember across its own restarts.
type JobProgress struct{}
