package distribution

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
)

type failure = v1alpha1.ResourceDistributionConditionType

var failures = []failure{
	v1alpha1.ResourceDistributionGetResourceFailed, v1alpha1.ResourceDistributionCreateResourceFailed,
	v1alpha1.ResourceDistributionUpdateResourceFailed, v1alpha1.ResourceDistributionDeleteResourceFailed,
	v1alpha1.ResourceDistributionConflictOccurred, v1alpha1.ResourceDistributionNamespaceNotExists,
}

// outcomes gathers what went wrong in one pass.
type outcomes struct {
	mu     sync.Mutex
	errors map[failure]map[string]error // by namespace
	// unsettled says that the cache was behind, so the pass has nothing to report.
	unsettled bool
}

func (o *outcomes) note(way failure, namespace string, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case err == nil:
	case apierrors.IsConflict(err):
		o.unsettled = true
	case o.errors == nil:
		o.errors = map[failure]map[string]error{way: {namespace: err}}
	case o.errors[way] == nil:
		o.errors[way] = map[string]error{namespace: err}
	default:
		o.errors[way][namespace] = err
	}
}

func (o *outcomes) status(d *distribution, targets sets.Set[string]) v1alpha1.ResourceDistributionStatus {
	status := v1alpha1.ResourceDistributionStatus{ObservedGeneration: d.Generation, Desired: int32(len(targets))}
	for _, way := range failures {
		namespaces := slices.Sorted(maps.Keys(o.errors[way]))
		condition := v1alpha1.ResourceDistributionCondition{Type: way, Status: metav1.ConditionFalse, LastTransitionTime: metav1.Now(), FailedNamespaces: namespaces}
		if len(namespaces) > 0 {
			condition.Status, condition.Reason = metav1.ConditionTrue, fmt.Sprintf("%.500s", o.errors[way][namespaces[0]].Error())
		}
		for _, was := range d.Status.Conditions {
			if was.Type == way && was.Status == condition.Status {
				condition.LastTransitionTime = was.LastTransitionTime
			}
		}
		status.Conditions = append(status.Conditions, condition)
		status.Failed += int32(targets.Intersection(sets.New(namespaces...)).Len())
	}
	status.Succeeded = status.Desired - status.Failed
	return status
}
