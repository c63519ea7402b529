package answer

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// QuestionKind is what a caller creates in order to ask. Admission fills in the
// reply, and takes only dry runs, so none is ever stored.
var QuestionKind = schema.GroupVersionKind{Group: "fairlead.dev", Version: "v1alpha1", Kind: "Question"}

// Question is one request to the manager, and on the way back its reply.
type Question struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec  Request `json:"spec"`
	Reply *Reply  `json:"reply,omitempty"`
}

// Request asks for one of two things.
type Request struct {
	Explain *Subject `json:"explain,omitempty"`
	// Patience is how long the manager may simulate, if longer than it would by itself.
	Patience metav1.Duration `json:"patience,omitzero"`
	Settings bool            `json:"settings,omitempty"`
}

// Reply has what the Request asked for.
type Reply struct {
	Answer   *Answer   `json:"answer,omitempty"`
	Settings *Settings `json:"settings,omitempty"`
}

// Settings is what a manager was started with, as far as it bears on scheduling.
type Settings struct {
	APIs []string `json:"apis"`
	// Config is the text of its --config file.
	Config      string            `json:"config,omitempty"`
	Namespace   string            `json:"namespace,omitempty"`
	KruiseGates map[string]string `json:"kruiseGates,omitempty"`
}
