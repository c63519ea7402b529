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

type terms struct {
	allowed int
	// The scheduler evicts; a queue's victims have their pods deleted.
	evictions, deletions bool
}

// exposure is a budget as the choosers of victims see it.
type exposure struct {
	terms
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

// publish changes what is known of a budget: the costs given, or all of them.
func (e *exposures) publish(key kube.Key, is exposure, all bool) {
	e.loop.Update(func(state scheduler.State) {
		if e.merge(key, is, all) {
			state.Disturb()
			state.Workloads.BudgetsChanged()
		}
	})
}

// merge reports whether anything changed. A budget that puts a cost on nothing is forgotten.
func (e *exposures) merge(key kube.Key, is exposure, all bool) (changed bool) {
	budgets := e.byNamespace[key.Namespace]
	if budgets == nil {
		budgets = map[string]exposure{}
		e.byNamespace[key.Namespace] = budgets
	}
	was := budgets[key.Name]
	if all || was.cost == nil {
		maps.DeleteFunc(is.cost, func(_ types.UID, cost int) bool { return cost == 0 })
		changed = !maps.Equal(was.cost, is.cost)
	} else {
		for uid, cost := range is.cost {
			changed = changed || was.cost[uid] != cost
			if was.cost[uid] = cost; cost == 0 {
				delete(was.cost, uid)
			}
		}
		is.cost = was.cost
	}
	if budgets[key.Name] = is; len(is.cost) > 0 {
		return changed || was.terms != is.terms
	}
	if delete(budgets, key.Name); len(budgets) == 0 {
		delete(e.byNamespace, key.Namespace)
	}
	return changed
}
