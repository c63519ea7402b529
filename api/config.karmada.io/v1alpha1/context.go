package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	workv1alpha2 "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
)

// ResourceInterpreterContext is the body of a call to an interpreter webhook, and of its answer. It is never stored.
type ResourceInterpreterContext struct {
	metav1.TypeMeta `json:",inline"`

	Request  *ResourceInterpreterRequest  `json:"request,omitempty"`
	Response *ResourceInterpreterResponse `json:"response,omitempty"`
}

// ResourceInterpreterRequest is one question about one object.
type ResourceInterpreterRequest struct {
	// UID is unique to the call. The answer repeats it.
	UID       types.UID               `json:"uid"`
	Kind      metav1.GroupVersionKind `json:"kind"`
	Name      string                  `json:"name"`
	Namespace string                  `json:"namespace,omitempty"`
	Operation InterpreterOperation    `json:"operation"`
	Object    runtime.RawExtension    `json:"object"`
	// ObservedObject is the member's copy, for Retain.
	ObservedObject *runtime.RawExtension `json:"observedObject,omitempty"`
	// DesiredReplicas is the count to set, for ReviseReplica.
	DesiredReplicas *int32 `json:"replicas,omitempty"`
	// AggregatedStatus is what the members report, for AggregateStatus.
	AggregatedStatus []workv1alpha2.AggregatedStatusItem `json:"aggregatedStatus,omitempty"`
}

// ResourceInterpreterResponse is an answer. Beyond UID and Successful, it sets what its operation calls for.
type ResourceInterpreterResponse struct {
	UID        types.UID `json:"uid"`
	Successful bool      `json:"successful"`
	// Status says why it was not successful.
	Status *RequestStatus `json:"status,omitempty"`
	// Patch changes the object, for ReviseReplica, Retain and AggregateStatus.
	Patch               []byte                            `json:"patch,omitempty"`
	PatchType           PatchType                         `json:"patchType,omitempty"`
	Replicas            *int32                            `json:"replicas,omitempty"`
	ReplicaRequirements *workv1alpha2.ReplicaRequirements `json:"replicaRequirements,omitempty"`
	Components          []workv1alpha2.Component          `json:"components,omitempty"`
	Dependencies        []DependentObjectReference        `json:"dependencies,omitempty"`
	RawStatus           *runtime.RawExtension             `json:"rawStatus,omitempty"`
	Healthy             *bool                             `json:"healthy,omitempty"`
}

// RequestStatus describes a failure.
type RequestStatus struct {
	Message string `json:"message,omitempty"`
	Code    int32  `json:"code,omitempty"`
}

// PatchType is the format of a patch.
type PatchType string

// PatchTypeJSONPatch is the only format: that of RFC 6902.
const PatchTypeJSONPatch PatchType = "JSONPatch"

// DependentObjectReference finds objects that must travel with another: one by Name, or else all that LabelSelector matches.
type DependentObjectReference struct {
	APIVersion    string                `json:"apiVersion"`
	Kind          string                `json:"kind"`
	Namespace     string                `json:"namespace,omitempty"`
	Name          string                `json:"name,omitempty"`
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
}
