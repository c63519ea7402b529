package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Keys that a step's Job carries as both label and annotation. Values are <namespace>.<name>.
const (
	CreatedByJobFlowKey     = "volcano.sh/createdByJobFlow"
	CreatedByJobTemplateKey = "volcano.sh/createdByJobTemplate"
)

// JobFlow runs Jobs from JobTemplates, each once those that it depends on allow.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=jf
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.state.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type JobFlow struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The steps, and what becomes of their Jobs.
	Spec JobFlowSpec `json:"spec,omitempty"`
	// How far the steps have come.
	Status JobFlowStatus `json:"status,omitempty,omitzero"`
}

// JobName is the name of a step's Job.
func (f *JobFlow) JobName(step string) string { return f.Name + "-" + step }

// JobFlowList is a page of JobFlows.
//
// +kubebuilder:object:root=true
type JobFlowList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []JobFlow `json:"items"`
}

// RetainPolicy says what becomes of the Jobs of a JobFlow that has succeeded.
//
// +kubebuilder:validation:Enum=retain;delete
type RetainPolicy string

// The retain policies. Unset means retain.
const (
	Retain RetainPolicy = "retain"
	Delete RetainPolicy = "delete"
)

// JobFlowSpec is a graph of steps.
type JobFlowSpec struct {
	// The steps, at most 500, in any order. They cannot change once the flow has ended.
	Flows []Flow `json:"flows,omitempty"`
	// Whether to retain (the default) or delete the Jobs once all have completed.
	JobRetainPolicy RetainPolicy `json:"jobRetainPolicy,omitempty"`
}

// Flow is one step.
type Flow struct {
	// The JobTemplate to run. The Job is named <jobflow>-<name>.
	// +required
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// What the step waits for. Unset, it starts at once.
	DependsOn *DependsOn `json:"dependsOn,omitempty"`
	// How this step's Job differs from the template.
	Patch *Patch `json:"patch,omitempty"`
}

// DependsOn is what a step waits for.
type DependsOn struct {
	// Other steps. Each must complete, unless a probe names one of its tasks.
	Targets []string `json:"targets,omitempty"`
	// Tests of the targets' pods, all of which must pass.
	Probe *Probe `json:"probe,omitempty"`
}

// Probe holds at most 16 tests. Each passes once minAvailable of a task's pods
// do, in every target that has the task.
type Probe struct {
	// Requests that must be answered with a status from 200 to 399.
	HTTPGetList []HTTPGet `json:"httpGetList,omitempty"`
	// Ports that must accept a connection.
	TCPSocketList []TCPSocket `json:"tcpSocketList,omitempty"`
	// Phases that pods must have reached.
	TaskStatusList []TaskStatus `json:"taskStatusList,omitempty"`
}

// HTTPGet is a request to each of a task's pods.
type HTTPGet struct {
	// The task whose pods are asked. Unset, it is every task.
	// +kubebuilder:validation:MaxLength=253
	TaskName string `json:"taskName,omitempty"`
	// The path and query to ask for. Defaults to /.
	Path string `json:"path,omitempty"`
	// The pod's port. Unset or 0, it is 80.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int `json:"port,omitempty"`
	// A header to send. It cannot be Host, or one that steers the connection.
	HTTPHeader HTTPHeader `json:"httpHeader,omitempty,omitzero"`
}

// HTTPHeader is one header of a request.
type HTTPHeader struct {
	// The header's name. With none, no header is sent.
	// +required
	Name string `json:"name"`
	// The header's value.
	// +required
	Value string `json:"value"`
}

// TCPSocket is a connection to each of a task's pods.
type TCPSocket struct {
	// The task whose pods are dialled. Unset, it is every task.
	// +kubebuilder:validation:MaxLength=253
	TaskName string `json:"taskName,omitempty"`
	// The pod's port, which cannot be 0.
	// +required
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int `json:"port"`
}

// TaskStatus is a phase for a task's pods to reach.
type TaskStatus struct {
	// The task whose pods are counted. Unset, it is every task.
	// +kubebuilder:validation:MaxLength=253
	TaskName string `json:"taskName,omitempty"`
	// Pending, Running, Succeeded (or Completed) or Failed. A pod that has gone on
	// towards success still counts for an earlier phase.
	// +kubebuilder:validation:MaxLength=63
	Phase string `json:"phase,omitempty"`
}

// Patch is a change to a template.
type Patch struct {
	// Fields of a Job's spec to lay over the template's. Tasks, containers,
	// variables and volumes are matched by name. For the fields, run "kubectl explain vcjob.spec".
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	JobSpec *runtime.RawExtension `json:"jobSpec,omitempty"`
}
