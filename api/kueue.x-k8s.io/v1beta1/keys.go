package v1beta1

// The sources of a Workload's priority.
const (
	WorkloadPriorityClassSource = "kueue.x-k8s.io/workloadpriorityclass"
	PodPriorityClassSource      = "scheduling.k8s.io/priorityclass"
)

// The older spellings of MayStopSearch.
const (
	Borrow  = "Borrow"
	Preempt = "Preempt"
)

// DefaultRetryDelayMinutes is the default of a field that nothing reads.
const DefaultRetryDelayMinutes = 15
