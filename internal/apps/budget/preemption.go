package budget

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

// exposure is a budget as the choosers of victims see it.
type exposure struct {
	allowed int
	// The scheduler evicts; a queue's victims have their pods deleted.
	evictions, deletions bool
	// cost holds, for each pod and each workload above one, the debits that its loss would take.
	cost map[types.UID]int
}

// exposures belongs to the scheduler's goroutine.
type exposures struct {
	loop        *scheduler.Scheduler
	byNamespace map[string]map[string]exposure
}

func expose(loop *scheduler.Scheduler) *exposures {
	e := &exposures{loop: loop, byNamespace: map[string]map[string]exposure{}}
	loop.AddBudgets(e.covering)
	loop.SetStakes(e.stakes)
	return e
}

func title(namespace, name string) string { return "PodUnavailableBudget " + namespace + "/" + name }

func (e *exposures) covering(pod *corev1.Pod) (budgets []schedule.Budget) {
	for name, b := range e.byNamespace[pod.Namespace] {
		if b.evictions && b.cost[pod.UID] > 0 {
			budgets = append(budgets, schedule.Budget{Name: title(pod.Namespace, name), Allowed: b.allowed})
		}
	}
	return budgets
}

func (e *exposures) stakes(workload metav1.Object) (stakes []admission.Stake) {
	for name, b := range e.byNamespace[workload.GetNamespace()] {
		pods := 0
		for _, owner := range workload.GetOwnerReferences() {
			pods += b.cost[owner.UID]
		}
		if b.deletions && pods > 0 {
			stakes = append(stakes, admission.Stake{Budget: title(workload.GetNamespace(), name), Pods: pods, Allowed: b.allowed})
		}
	}
	return stakes
}

// publish replaces what is known of a budget. One that puts a cost on nothing is forgotten.
func (e *exposures) publish(key kube.Key, is exposure) {
	e.loop.Update(func(state scheduler.State) {
		budgets := e.byNamespace[key.Namespace]
		if was := budgets[key.Name]; was.allowed == is.allowed && was.evictions == is.evictions && was.deletions == is.deletions && maps.Equal(was.cost, is.cost) {
			return
		}
		if budgets == nil {
			budgets = map[string]exposure{}
			e.byNamespace[key.Namespace] = budgets
		}
		if budgets[key.Name] = is; len(is.cost) == 0 {
			if delete(budgets, key.Name); len(budgets) == 0 {
				delete(e.byNamespace, key.Namespace)
			}
		}
		state.Disturb()
		state.Workloads.BudgetsChanged()
	})
}
