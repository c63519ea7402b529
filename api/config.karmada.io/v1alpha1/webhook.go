package v1alpha1

import (
	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ResourceInterpreterWebhookConfiguration names servers that say how to read and change the objects of some kinds.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=karmada-io
type ResourceInterpreterWebhookConfiguration struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The servers. Where several match, the first by name is asked.
	// +required
	Webhooks []ResourceInterpreterWebhook `json:"webhooks"`
}

// ResourceInterpreterWebhookConfigurationList is a page of ResourceInterpreterWebhookConfigurations.
//
// +kubebuilder:object:root=true
type ResourceInterpreterWebhookConfigurationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ResourceInterpreterWebhookConfiguration `json:"items"`
}

// ResourceInterpreterWebhook is one server, and the questions that it answers.
type ResourceInterpreterWebhook struct {
	// A name such as workloads.example.com.
	// +required
	Name string `json:"name"`
	// Its address, and the authority that signed its certificate.
	// +required
	ClientConfig registration.WebhookClientConfig `json:"clientConfig"`
	// It is asked whatever one of these matches.
	Rules []RuleWithOperations `json:"rules,omitempty"`
	// How long an answer may take, from 1 to 30. The default is 10.
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`
	// The versions of ResourceInterpreterContext that it reads. v1alpha1 must be among them.
	// +required
	InterpreterContextVersions []string `json:"interpreterContextVersions"`
}

// RuleWithOperations matches questions about kinds. In each list, a lone "*" means all.
type RuleWithOperations struct {
	// The questions.
	// +required
	Operations []InterpreterOperation `json:"operations"`
	// The kinds' groups. The core group is "".
	// +required
	APIGroups []string `json:"apiGroups"`
	// The kinds' versions.
	// +required
	APIVersions []string `json:"apiVersions"`
	// The kinds' names.
	// +required
	Kinds []string `json:"kinds"`
}

// InterpreterOperation is a question about an object.
type InterpreterOperation string

// The operations.
const (
	InterpretReplica    InterpreterOperation = "InterpretReplica"
	InterpretComponent  InterpreterOperation = "InterpretComponent"
	ReviseReplica       InterpreterOperation = "ReviseReplica"
	Retain              InterpreterOperation = "Retain"
	InterpretStatus     InterpreterOperation = "InterpretStatus"
	AggregateStatus     InterpreterOperation = "AggregateStatus"
	InterpretHealth     InterpreterOperation = "InterpretHealth"
	InterpretDependency InterpreterOperation = "InterpretDependency"
)
