package config

import (
	"time"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The dispatchers that are built in. With any other name, an outside controller nominates workers.
const (
	AllAtOnce   = "kueue.x-k8s.io/multikueue-dispatcher-all-at-once"
	Incremental = "kueue.x-k8s.io/multikueue-dispatcher-incremental"
)

// MultiKueue says how jobs are sent to worker clusters.
type MultiKueue struct {
	// Off is set by the feature gate.
	Off bool `json:"-"`
	// Origin labels what this manager makes in its workers.
	Origin string `json:"origin"`
	// GCInterval is how often workers are searched for jobs that nothing leads to. Zero means never.
	GCInterval metav1.Duration `json:"gcInterval"`
	// WorkerLostTimeout is how long a job is left with a worker that does not answer.
	WorkerLostTimeout metav1.Duration       `json:"workerLostTimeout"`
	DispatcherName    string                `json:"dispatcherName"`
	Incremental       IncrementalDispatcher `json:"incrementalDispatcherConfig"`
	// ExternalFrameworks are further kinds that have spec.managedBy.
	ExternalFrameworks []ExternalFramework `json:"externalFrameworks"`
}

// IncrementalDispatcher paces the dispatcher of that name.
type IncrementalDispatcher struct {
	// StepSize is how many workers each round adds.
	StepSize int32 `json:"stepSize"`
}

// ExternalFramework is a kind of job.
type ExternalFramework struct {
	// Name is written Kind.version.group.
	Name string `json:"name"`
}

var defaultMultiKueue = MultiKueue{
	Origin: "multikueue", GCInterval: metav1.Duration{Duration: time.Minute}, WorkerLostTimeout: metav1.Duration{Duration: 15 * time.Minute},
	DispatcherName: AllAtOnce, Incremental: IncrementalDispatcher{StepSize: 3},
}

func (m *MultiKueue) check(path *field.Path) field.ErrorList {
	problems := append(checkDuration(path.Child("workerLostTimeout"), &m.WorkerLostTimeout), validation.IsDomainPrefixedPath(path.Child("dispatcherName"), m.DispatcherName)...)
	problems = append(problems, checkDuration(path.Child("gcInterval"), &m.GCInterval)...)
	if m.Origin == "" || len(content.IsLabelValue(m.Origin)) > 0 {
		problems = append(problems, field.Invalid(path.Child("origin"), m.Origin, "must be a label's value, and not empty"))
	}
	if size := m.Incremental.StepSize; size < 1 {
		problems = append(problems, field.Invalid(path.Child("incrementalDispatcherConfig", "stepSize"), size, "must be at least 1"))
	}
	for i, framework := range m.ExternalFrameworks {
		if kind, _ := schema.ParseKindArg(framework.Name); kind == nil {
			problems = append(problems, field.Invalid(path.Child("externalFrameworks").Index(i).Child("name"), framework.Name, "must be written Kind.version.group"))
		}
	}
	return problems
}
