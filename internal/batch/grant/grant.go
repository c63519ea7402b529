// Package grant is how Volcano's controllers learn what a ClusterQueue has
// admitted, without knowing whether the manager serves any.
package grant

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

// Grant is the word on one Job. It is zero for a Job that needs no admission.
type Grant struct {
	// Withheld, if not empty, says why the Job may have no pods.
	Withheld string
	// Workload is the one under which the Job may run.
	Workload types.UID
	// Steer, if not nil, adds to a copy of a task's template what the admission calls for.
	Steer func(task string, template *corev1.PodTemplateSpec) error
}

// Source knows the Workloads. Listeners must not block.
type Source interface {
	For(context.Context, *batchv1alpha1.Job) (Grant, error)
	// Admitted reports whether an object of any kind controls an admitted Workload,
	// and how much of its maximum execution time this admission has, or zero if there is none.
	Admitted(namespace string, owner *metav1.OwnerReference) (time.Duration, bool)
	// OnChange tells whose Workload has changed.
	OnChange(func(namespace string, owner *metav1.OwnerReference))
	// OnNamespace tells where Jobs have begun or ceased to need admission.
	OnNamespace(func(namespace string))
}

// None is the Source of a manager that serves no ClusterQueues.
type None struct{}

// For implements Source.
func (None) For(context.Context, *batchv1alpha1.Job) (Grant, error) { return Grant{}, nil }

// Admitted implements Source.
func (None) Admitted(string, *metav1.OwnerReference) (time.Duration, bool) { return 0, false }

// OnChange implements Source.
func (None) OnChange(func(string, *metav1.OwnerReference)) {}

// OnNamespace implements Source.
func (None) OnNamespace(func(string)) {}
