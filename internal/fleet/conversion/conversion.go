// Package conversion says how bindings differ between v1alpha1 and v1alpha2.
package conversion

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/convert"
)

// Group converts the kinds of work.karmada.io.
var Group = convert.Group{
	Name: v1alpha1.GroupName, Old: v1alpha1.SchemeGroupVersion.Version, New: v1alpha2.SchemeGroupVersion.Version,
	Rules: map[string][]convert.Rule{"ResourceBinding": binding, "ClusterResourceBinding": binding},
}

var binding = []convert.Rule{
	convert.Translate("spec", resourceUp, resourceDown),
	convert.OnlyNew[newSpec]("spec"),
	convert.OnlyNew[newStatus]("status"),
	convert.OnlyNew[newItem]("status.aggregatedStatus[]"),
}

type oldResource struct {
	Resource v1alpha1.ObjectReference `json:"resource,omitzero"`
}

type newResource struct {
	Resource     v1alpha2.ObjectReference      `json:"resource,omitzero"`
	Replicas     int32                         `json:"replicas,omitempty"`
	Requirements *v1alpha2.ReplicaRequirements `json:"replicaRequirements,omitempty"`
}

func resourceUp(o oldResource) newResource {
	r := o.Resource
	n := newResource{Replicas: r.Replicas, Resource: v1alpha2.ObjectReference{
		APIVersion: r.APIVersion, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name, ResourceVersion: r.ResourceVersion,
	}}
	if len(r.ReplicaResourceRequirements) > 0 {
		n.Requirements = &v1alpha2.ReplicaRequirements{ResourceRequest: r.ReplicaResourceRequirements}
	}
	return n
}

func resourceDown(n newResource) oldResource {
	var requests corev1.ResourceList
	if n.Requirements != nil {
		requests = n.Requirements.ResourceRequest
	}
	r := n.Resource
	return oldResource{v1alpha1.ObjectReference{
		APIVersion: r.APIVersion, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name, ResourceVersion: r.ResourceVersion,
		Replicas: n.Replicas, ReplicaResourceRequirements: requests,
	}}
}

// newSpec and newStatus only pass through, so they are not parsed.
type newSpec struct {
	PropagateDeps               json.RawMessage `json:"propagateDeps,omitempty"`
	Components                  json.RawMessage `json:"components,omitempty"`
	Placement                   json.RawMessage `json:"placement,omitempty"`
	GracefulEvictionTasks       json.RawMessage `json:"gracefulEvictionTasks,omitempty"`
	RequiredBy                  json.RawMessage `json:"requiredBy,omitempty"`
	SchedulerName               json.RawMessage `json:"schedulerName,omitempty"`
	Failover                    json.RawMessage `json:"failover,omitempty"`
	ConflictResolution          json.RawMessage `json:"conflictResolution,omitempty"`
	RescheduleTriggeredAt       json.RawMessage `json:"rescheduleTriggeredAt,omitempty"`
	Suspension                  json.RawMessage `json:"suspension,omitempty"`
	PreserveResourcesOnDeletion json.RawMessage `json:"preserveResourcesOnDeletion,omitempty"`
	SchedulePriority            json.RawMessage `json:"schedulePriority,omitempty"`
	WorkloadAffinityGroups      json.RawMessage `json:"workloadAffinityGroups,omitempty"`
}

type newStatus struct {
	Generation        json.RawMessage `json:"schedulerObservedGeneration,omitempty"`
	AffinityName      json.RawMessage `json:"schedulerObservingAffinityName,omitempty"`
	LastScheduledTime json.RawMessage `json:"lastScheduledTime,omitempty"`
}

type newItem struct {
	Health v1alpha2.ResourceHealth `json:"health,omitempty"`
}
