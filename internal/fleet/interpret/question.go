package interpret

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	config "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
)

// question is what a script or a webhook is asked.
type question struct {
	operation        config.InterpreterOperation
	object, observed *kube.Unstructured
	replicas         *int32
	items            []work.AggregatedStatusItem
}

// edits reports whether the answer is a changed object.
func (q question) edits() bool {
	return q.operation == config.ReviseReplica || q.operation == config.Retain || q.operation == config.AggregateStatus
}

type answer struct {
	config.ResourceInterpreterResponse
	object workload.Object
}

// SameIdentity reports whether a change has left an object the same object.
func SameIdentity(a, b *kube.Unstructured) bool {
	return a.GetAPIVersion() == b.GetAPIVersion() && a.GetKind() == b.GetKind() && a.GetNamespace() == b.GetNamespace() && a.GetName() == b.GetName()
}

// check refuses an answer that cannot be acted on, and puts its lists in order.
func (a *answer) check(q question) error {
	switch q.operation {
	case config.InterpretReplica:
		if a.Replicas == nil || *a.Replicas < 0 {
			return errors.New("the answer must have a count of replicas that is not negative")
		}
	case config.InterpretComponent:
		for n, component := range a.Components {
			if component.Name == "" || len(component.Name) > maxComponentName || component.Replicas < 0 {
				return fmt.Errorf("component %d must have a name of 1 to %d characters, and replicas that are not negative", n+1, maxComponentName)
			}
		}
		slices.SortStableFunc(a.Components, func(x, y work.Component) int { return cmp.Compare(x.Name, y.Name) })
	case config.InterpretHealth:
		if a.Healthy == nil {
			return errors.New("the answer must be true or false")
		}
	case config.InterpretStatus:
		if a.RawStatus != nil && (len(a.RawStatus.Raw) == 0 || a.RawStatus.Raw[0] != '{') {
			return errors.New("the status must be an object")
		}
	case config.InterpretDependency:
		return a.checkDependencies(q.object.GetNamespace())
	case config.ReviseReplica, config.Retain:
		if !SameIdentity(q.object, &kube.Unstructured{Object: a.object}) {
			return errors.New("the answer must be the object, with the same apiVersion, kind, namespace and name")
		}
	}
	return nil
}

func (a *answer) checkDependencies(namespace string) error {
	for n := range a.Dependencies {
		d := &a.Dependencies[n]
		if d.APIVersion == "" || d.Kind == "" || d.Name == "" && d.LabelSelector == nil {
			return fmt.Errorf("dependency %d must have an apiVersion, a kind, and a name or a labelSelector", n+1)
		} else if _, err := metav1.LabelSelectorAsSelector(d.LabelSelector); err != nil {
			return fmt.Errorf("dependency %d: labelSelector: %w", n+1, err)
		}
		if d.Namespace = cmp.Or(d.Namespace, namespace); d.Namespace != namespace {
			return fmt.Errorf("dependency %d is in the namespace %s; it must be in the object's own", n+1, d.Namespace)
		}
	}
	order := func(x, y config.DependentObjectReference) int {
		key := func(d config.DependentObjectReference) []string {
			return []string{d.Kind, d.APIVersion, d.Namespace, d.Name, metav1.FormatLabelSelector(d.LabelSelector)}
		}
		return slices.Compare(key(x), key(y))
	}
	slices.SortFunc(a.Dependencies, order)
	a.Dependencies = slices.CompactFunc(a.Dependencies, func(x, y config.DependentObjectReference) bool { return order(x, y) == 0 })
	return nil
}
