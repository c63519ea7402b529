package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ResourceInterpreterCustomization says in Lua how to read and change the objects of one kind.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=ric,categories=karmada-io
// +kubebuilder:printcolumn:name="TARGET-API-VERSION",type=string,JSONPath=`.spec.target.apiVersion`
// +kubebuilder:printcolumn:name="TARGET-KIND",type=string,JSONPath=`.spec.target.kind`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type ResourceInterpreterCustomization struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The kind and its scripts.
	// +required
	Spec ResourceInterpreterCustomizationSpec `json:"spec"`
}

// ResourceInterpreterCustomizationList is a page of ResourceInterpreterCustomizations.
//
// +kubebuilder:object:root=true
type ResourceInterpreterCustomizationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ResourceInterpreterCustomization `json:"items"`
}

// ResourceInterpreterCustomizationSpec pairs a kind with scripts.
type ResourceInterpreterCustomizationSpec struct {
	// The kind.
	// +required
	Target CustomizationTarget `json:"target"`
	// The scripts. Where several customizations have one for the same purpose, the first by name is used.
	// +required
	Customizations CustomizationRules `json:"customizations"`
}

// CustomizationTarget names one version of a kind.
type CustomizationTarget struct {
	// The group and version, such as example.com/v1.
	// +required
	APIVersion string `json:"apiVersion"`
	// The kind.
	// +required
	Kind string `json:"kind"`
}

// CustomizationRules holds at most one script for each purpose.
type CustomizationRules struct {
	// Defines Retain(desired, observed), which returns desired with the fields that a member's own controllers set.
	Retention *Script `json:"retention,omitempty"`
	// Defines GetReplicas(obj), which returns a count and what each replica needs.
	ReplicaResource *Script `json:"replicaResource,omitempty"`
	// Defines GetComponents(obj), which returns the sets of pods that must run together.
	ComponentResource *Script `json:"componentResource,omitempty"`
	// Defines ReviseReplica(obj, count), which returns obj with that many replicas.
	ReplicaRevision *Script `json:"replicaRevision,omitempty"`
	// Defines ReflectStatus(obj), which returns what the hub records of a copy's status.
	StatusReflection *Script `json:"statusReflection,omitempty"`
	// Defines AggregateStatus(obj, items), which returns the template with the status of all its copies.
	StatusAggregation *Script `json:"statusAggregation,omitempty"`
	// Defines InterpretHealth(obj), which returns whether a copy is healthy.
	HealthInterpretation *Script `json:"healthInterpretation,omitempty"`
	// Defines GetDependencies(obj), which returns the objects that must travel with it.
	DependencyInterpretation *Script `json:"dependencyInterpretation,omitempty"`
}

// Script is a program.
type Script struct {
	// Its text, in Lua 5.1.
	// +required
	LuaScript string `json:"luaScript"`
}
