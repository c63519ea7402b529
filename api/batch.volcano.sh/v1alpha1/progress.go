package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
)

// JobProgress is what the Job controller must remember across its own restarts.
type JobProgress struct {
	// What is known of each task's pods, by the task's name.
	// +optional
	Tasks map[string]TaskProgress `json:"tasks,omitempty"`
	// The policy actions that an event has called for and that are yet to be taken.
	// +optional
	Timers []PolicyTimer `json:"timers,omitempty"`
	// Set while the whole Job restarts: it gives up its PodGroup and queues again.
	// +optional
	Requeue bool `json:"requeue,omitempty"`
	// Set while the gang is short because a kubelet rejected a pod, which raises no event.
	// +optional
	Rejected bool `json:"rejected,omitempty"`
	// The UID of the last Command that took effect.
	// +optional
	LastCommand types.UID `json:"lastCommand,omitempty"`
	// The UID of the Workload under whose admission the Job may have pods.
	// +optional
	Workload types.UID `json:"workload,omitempty"`
}

// TaskProgress lists pods of one task by index, in ranges such as "0-3,7".
type TaskProgress struct {
	// The pods that have succeeded. They do not run again if they are deleted.
	// +optional
	Succeeded string `json:"succeeded,omitempty"`
	// The pods known to exist, so that one that goes missing counts as evicted.
	// Kept only for a task with a policy on PodEvicted.
	// +optional
	Created string `json:"created,omitempty"`
	// The pods that the controller is removing. Nothing they do counts any more.
	// +optional
	Retired string `json:"retired,omitempty"`
	// Whether a policy has already acted on the task's completion.
	// +optional
	CompletionHandled bool `json:"completionHandled,omitempty"`
}

// PolicyTimer is a policy's action that waits for its time.
type PolicyTimer struct {
	// What happened.
	Event busv1alpha1.Event `json:"event"`
	// What the policy asks for.
	Action busv1alpha1.Action `json:"action"`
	// The task that the event concerns, if any.
	// +optional
	Task string `json:"task,omitempty"`
	// The pods of that task that the event concerns, if any, in ranges such as "0-3,7".
	// +optional
	Indexes string `json:"indexes,omitempty"`
	// When the action is taken, unless it is cancelled first.
	Due metav1.Time `json:"due"`
}
