package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The annotations in which a Work lists the overriders that shaped it.
const (
	AppliedOverridesAnnotation        = "policy.karmada.io/applied-overrides"
	AppliedClusterOverridesAnnotation = "policy.karmada.io/applied-cluster-overrides"
)

// OverridePolicy makes the copies of templates in its namespace differ from cluster to cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=op,categories=karmada-io
type OverridePolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Which templates change, where, and how.
	// +required
	Spec OverrideSpec `json:"spec"`
}

// OverridePolicyList is a page of OverridePolicies.
//
// +kubebuilder:object:root=true
type OverridePolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []OverridePolicy `json:"items"`
}

// ClusterOverridePolicy is an OverridePolicy for templates of any namespace, or of none. It runs before those of a namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=cop,categories=karmada-io
type ClusterOverridePolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Which templates change, where, and how.
	// +required
	Spec OverrideSpec `json:"spec"`
}

// ClusterOverridePolicyList is a page of ClusterOverridePolicies.
//
// +kubebuilder:object:root=true
type ClusterOverridePolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterOverridePolicy `json:"items"`
}

// OverrideSpec is the spec of both kinds of override policy.
type OverrideSpec struct {
	// The templates to change. Empty means all.
	ResourceSelectors []ResourceSelector `json:"resourceSelectors,omitempty"`
	// The changes, made in order.
	OverrideRules []RuleWithCluster `json:"overrideRules,omitempty"`
	// With overriders, the older way to write a single rule. It cannot go with overrideRules.
	TargetCluster *ClusterAffinity `json:"targetCluster,omitempty"`
	// With targetCluster, the older way to write a single rule. It cannot go with overrideRules.
	Overriders Overriders `json:"overriders,omitzero"`
}

// RuleWithCluster changes the copies in some clusters.
type RuleWithCluster struct {
	// The clusters whose copies change. Unset means all.
	TargetCluster *ClusterAffinity `json:"targetCluster,omitempty"`
	// The changes.
	// +required
	Overriders Overriders `json:"overriders"`
}

// Overriders run in this order: image, command, args, labels, annotations, field, plaintext.
type Overriders struct {
	// JSON Patch operations on the whole object.
	Plaintext []PlaintextOverrider `json:"plaintext,omitempty"`
	// Changes to parts of image names.
	ImageOverrider []ImageOverrider `json:"imageOverrider,omitempty"`
	// Changes to containers' commands.
	CommandOverrider []CommandArgsOverrider `json:"commandOverrider,omitempty"`
	// Changes to containers' arguments.
	ArgsOverrider []CommandArgsOverrider `json:"argsOverrider,omitempty"`
	// Changes to the object's own labels.
	LabelsOverrider []LabelAnnotationOverrider `json:"labelsOverrider,omitempty"`
	// Changes to the object's own annotations.
	AnnotationsOverrider []LabelAnnotationOverrider `json:"annotationsOverrider,omitempty"`
	// Changes inside JSON or YAML that a string holds.
	FieldOverrider []FieldOverrider `json:"fieldOverrider,omitempty"`
}

// OverriderOperator says what an overrider does with its value.
type OverriderOperator string

// The operators.
const (
	OverriderOpAdd     OverriderOperator = "add"
	OverriderOpRemove  OverriderOperator = "remove"
	OverriderOpReplace OverriderOperator = "replace"
)

// PlaintextOverrider is one JSON Patch operation.
type PlaintextOverrider struct {
	// A JSON pointer, such as /spec/replicas.
	// +required
	Path string `json:"path"`
	// What to do there.
	// +required
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	// What to add, or to put in its place.
	Value apiextensionsv1.JSON `json:"value,omitzero"`
}

// ImageComponent is a part of an image's name.
//
// +kubebuilder:validation:Enum=Registry;Repository;Tag
type ImageComponent string

// The parts of registry/repository:tag. Tag also stands for a digest.
const (
	Registry   ImageComponent = "Registry"
	Repository ImageComponent = "Repository"
	Tag        ImageComponent = "Tag"
)

// ImageOverrider changes one part of image names.
type ImageOverrider struct {
	// The one image to change. Unset means those of all containers but the init containers.
	Predicate *ImagePredicate `json:"predicate,omitempty"`
	// The part to change.
	// +required
	Component ImageComponent `json:"component"`
	// add appends to the part, replace sets it and remove clears it.
	// +required
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	// The text to append or set.
	Value string `json:"value,omitempty"`
}

// ImagePredicate finds an image.
type ImagePredicate struct {
	// A JSON pointer, such as /spec/template/spec/initContainers/0/image.
	// +required
	Path string `json:"path"`
}

// CommandArgsOverrider changes the command or the arguments of a container.
type CommandArgsOverrider struct {
	// The container.
	// +required
	ContainerName string `json:"containerName"`
	// add appends the items, and remove drops all that equal one of them.
	// +required
	// +kubebuilder:validation:Enum=add;remove
	Operator OverriderOperator `json:"operator"`
	// The items.
	Value []string `json:"value,omitempty"`
}

// LabelAnnotationOverrider changes labels or annotations.
type LabelAnnotationOverrider struct {
	// add sets the entries. replace and remove touch only the keys that are there.
	// +required
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	// The entries.
	// +required
	Value map[string]string `json:"value"`
}

// FieldOverrider patches a document that is held in a string, such as a file in a ConfigMap.
type FieldOverrider struct {
	// A JSON pointer to the string, such as /data/config.yaml.
	// +required
	FieldPath string `json:"fieldPath"`
	// The operations, if the document is JSON.
	JSON []PatchOperation `json:"json,omitempty"`
	// The operations, if the document is YAML.
	YAML []PatchOperation `json:"yaml,omitempty"`
}

// PatchOperation is one JSON Patch operation inside a document.
type PatchOperation struct {
	// A JSON pointer into the document.
	// +required
	SubPath string `json:"subPath"`
	// What to do there.
	// +required
	// +kubebuilder:validation:Enum=add;remove;replace
	Operator OverriderOperator `json:"operator"`
	// What to add, or to put in its place.
	Value apiextensionsv1.JSON `json:"value,omitzero"`
}
