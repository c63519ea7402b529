package scheduler

import (
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/kube"
)

// AddBudgets has victims chosen only as far as the budgets that covering returns
// allow. It is called on the scheduler's goroutine; State.Disturb says that they have eased.
func (s *Scheduler) AddBudgets(covering func(*corev1.Pod) []schedule.Budget) {
	s.budgets = append(s.budgets, covering)
}

type disruptionBudget struct {
	schedule.Budget
	selector labels.Selector
}

func (s *Scheduler) watchBudgets() {
	s.state.SetBudgets(func(id string) (all []schedule.Budget) {
		for _, covering := range s.budgets {
			all = append(all, covering(rulesOf(s.state.Pod(id)).Object())...)
		}
		return all
	})
	byNamespace := map[string]map[string]disruptionBudget{}
	kube.Watch[*policyv1.PodDisruptionBudget](s.cluster).OnChange(func(old, current *policyv1.PodDisruptionBudget) {
		s.Update(func(state State) {
			key := kube.KeyOf(kube.Either(old, current))
			if state.Disturb(); current == nil {
				if delete(byNamespace[key.Namespace], key.Name); len(byNamespace[key.Namespace]) == 0 {
					delete(byNamespace, key.Namespace)
				}
				return
			}
			selector, err := metav1.LabelSelectorAsSelector(current.Spec.Selector)
			if err != nil {
				selector = labels.Nothing() // as the API server reads it
			}
			budget := disruptionBudget{schedule.Budget{Name: "PodDisruptionBudget " + key.String()}, selector}
			if current.Status.ObservedGeneration >= current.Generation {
				budget.Allowed = int(current.Status.DisruptionsAllowed)
			}
			if byNamespace[key.Namespace] == nil {
				byNamespace[key.Namespace] = map[string]disruptionBudget{}
			}
			byNamespace[key.Namespace][key.Name] = budget
		})
	})
	s.AddBudgets(func(pod *corev1.Pod) (covering []schedule.Budget) {
		for _, budget := range byNamespace[pod.Namespace] {
			if pod.Status.Phase == corev1.PodRunning && budget.selector.Matches(labels.Set(pod.Labels)) {
				covering = append(covering, budget.Budget)
			}
		}
		if len(covering) > 1 {
			covering[0].Allowed = 0 // the API server evicts no pod that has several
		}
		return covering
	})
}
