package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Keys on a ContainerRecreateRequest.
const (
	// ContainerRecreateRequestPodUIDKey is a label that holds the pod's UID.
	ContainerRecreateRequestPodUIDKey = "crr.apps.kruise.io/pod-uid"
	// ContainerRecreateRequestNodeNameKey is the label by which a node's agent finds the request.
	ContainerRecreateRequestNodeNameKey = "crr.apps.kruise.io/node-name"
	// ContainerRecreateRequestActiveKey is a label that the request has until it is completed.
	ContainerRecreateRequestActiveKey = "crr.apps.kruise.io/active"
	// ContainerRecreateRequestUnreadyAcquiredKey is an annotation that holds when the
	// pod was taken out of service, and a finalizer that stays until it is put back.
	ContainerRecreateRequestUnreadyAcquiredKey = "crr.apps.kruise.io/unready-acquired"
)

// ContainerRecreateRequest restarts some containers of a pod, and keeps the pod.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=crr
// +kubebuilder:printcolumn:name=PHASE,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=POD,type=string,JSONPath=`.spec.podName`
// +kubebuilder:printcolumn:name=NODE,type=string,JSONPath=`.metadata.labels.crr\.apps\.kruise\.io/node-name`
// +kubebuilder:printcolumn:name=AGE,type=date,JSONPath=`.metadata.creationTimestamp`
type ContainerRecreateRequest struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to restart, and how. It cannot be changed.
	Spec ContainerRecreateRequestSpec `json:"spec,omitempty"`
	// How far the restart has come.
	Status ContainerRecreateRequestStatus `json:"status,omitzero"`
}

// ContainerRecreateRequestList is a page of ContainerRecreateRequests.
//
// +kubebuilder:object:root=true
type ContainerRecreateRequestList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ContainerRecreateRequest `json:"items"`
}

// ContainerRecreateRequestSpec is a pod and its containers.
type ContainerRecreateRequestSpec struct {
	// The pod, in the request's namespace.
	// +required
	PodName string `json:"podName"`
	// The containers, in the order in which they are stopped.
	// +required
	Containers []ContainerRecreateRequestContainer `json:"containers"`
	// How they are stopped, and when they count as back.
	Strategy *ContainerRecreateRequestStrategy `json:"strategy,omitempty"`
	// The request is given up this long after its creation. At least 3.
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`
	// The request is deleted this long after it is completed.
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
}

// ContainerRecreateRequestContainer is one container. Admission fills all but its name from the pod.
type ContainerRecreateRequestContainer struct {
	// The name of a container or of a native sidecar.
	// +required
	Name string `json:"name"`
	// A record of the container's preStop hook. Read-only.
	PreStop *ProbeHandler `json:"preStop,omitempty"`
	// A record of the ports that an HTTP hook may name. Read-only.
	Ports []corev1.ContainerPort `json:"ports,omitempty"`
	// The run of the container that is to be replaced. Read-only.
	StatusContext *ContainerRecreateRequestContainerContext `json:"statusContext,omitempty"`
}

// ProbeHandler is one action on a container.
type ProbeHandler struct {
	// A command.
	Exec *corev1.ExecAction `json:"exec,omitempty"`
	// An HTTP request.
	HTTPGet *corev1.HTTPGetAction `json:"httpGet,omitempty"`
	// A TCP connection.
	TCPSocket *corev1.TCPSocketAction `json:"tcpSocket,omitempty"`
}

// ContainerRecreateRequestContainerContext identifies one run of a container.
type ContainerRecreateRequestContainerContext struct {
	// Its ID in the pod's status.
	// +required
	ContainerID string `json:"containerID"`
	// How many runs came before it.
	// +required
	RestartCount int32 `json:"restartCount"`
}

// ContainerRecreateRequestStrategy tunes a restart.
type ContainerRecreateRequestStrategy struct {
	// Whether a container that cannot be stopped ends the request (Fail, the default) or is passed over (Ignore).
	FailurePolicy ContainerRecreateRequestFailurePolicyType `json:"failurePolicy,omitempty"`
	// Stops a container only once the one before it is back.
	OrderedRecreate bool `json:"orderedRecreate,omitempty"`
	// Also stops a container that has restarted since the request was made.
	ForceRecreate bool `json:"forceRecreate,omitempty"`
	// How long a container has for its hook and its exit. The default is the pod's.
	TerminationGracePeriodSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty"`
	// Takes the pod out of service this long before the first stop. The pod needs the readiness gate KruisePodReady.
	UnreadyGracePeriodSeconds *int64 `json:"unreadyGracePeriodSeconds,omitempty"`
	// How long a new container must have run, besides being ready, to count as back.
	MinStartedSeconds int32 `json:"minStartedSeconds,omitempty"`
}

// ContainerRecreateRequestFailurePolicyType says what follows a failure.
type ContainerRecreateRequestFailurePolicyType string

// The failure policies.
const (
	ContainerRecreateRequestFailurePolicyFail   ContainerRecreateRequestFailurePolicyType = "Fail"
	ContainerRecreateRequestFailurePolicyIgnore ContainerRecreateRequestFailurePolicyType = "Ignore"
)

// ContainerRecreateRequestPhase is the progress of a request, or of one of its containers.
type ContainerRecreateRequestPhase string

// The phases. A request ends Completed, and a container Succeeded or Failed.
const (
	ContainerRecreateRequestPending    ContainerRecreateRequestPhase = "Pending"
	ContainerRecreateRequestRecreating ContainerRecreateRequestPhase = "Recreating"
	ContainerRecreateRequestSucceeded  ContainerRecreateRequestPhase = "Succeeded"
	ContainerRecreateRequestFailed     ContainerRecreateRequestPhase = "Failed"
	ContainerRecreateRequestCompleted  ContainerRecreateRequestPhase = "Completed"
)

// ContainerRecreateRequestStatus is a request's progress.
type ContainerRecreateRequestStatus struct {
	// Pending, Recreating or Completed. It is empty until the node's agent answers.
	// +required
	Phase ContainerRecreateRequestPhase `json:"phase"`
	// When the request was completed.
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
	// What the request waits for, or why it was given up.
	Message string `json:"message,omitempty"`
	// One entry for each container.
	ContainerRecreateStates []ContainerRecreateRequestContainerRecreateState `json:"containerRecreateStates,omitempty"`
}

// ContainerRecreateRequestContainerRecreateState is one container's progress.
type ContainerRecreateRequestContainerRecreateState struct {
	// The container.
	// +required
	Name string `json:"name"`
	// Pending, Recreating, Succeeded or Failed.
	// +required
	Phase ContainerRecreateRequestPhase `json:"phase"`
	// What went wrong, or what was unusual.
	Message string `json:"message,omitempty"`
	// Whether the agent has stopped it.
	IsKilled bool `json:"isKilled,omitempty"`
	// The run that the agent stops. It is recorded first, so that a restarted agent stops no second one.
	ContainerID string `json:"containerID,omitempty"`
}
