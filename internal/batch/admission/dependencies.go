package admission

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

var iterations = []batchv1alpha1.Iteration{batchv1alpha1.IterationAll, batchv1alpha1.IterationAny}

// checkDependencies requires dependsOn to name tasks, and none to wait for
// itself. positions finds a task by its name.
func checkDependencies(tasks []batchv1alpha1.TaskSpec, positions map[string]int) field.ErrorList {
	waiters := make([]Waiter, len(tasks))
	for i := range tasks {
		waiters[i].Name = tasks[i].Name
		if depends, path := tasks[i].DependsOn, tasksPath.Index(i).Child("dependsOn"); depends != nil {
			if depends.Iteration != "" && !slices.Contains(iterations, depends.Iteration) {
				return field.ErrorList{field.NotSupported(path.Child("iteration"), depends.Iteration, iterations)}
			}
			waiters[i].For, waiters[i].Path = depends.Name, path.Child("name")
		}
	}
	return CheckWaits(waiters, positions, "Job", "task")
}

// Waiter is one part of a whole, and the list at Path of the parts that it waits for.
type Waiter struct {
	Name string
	For  []string
	Path *field.Path
}

// CheckWaits reports the first wait that is for an unknown part or closes a
// cycle. positions finds a waiter by its name.
func CheckWaits(waiters []Waiter, positions map[string]int, whole, part string) (problems field.ErrorList) {
	entered, left := make([]bool, len(waiters)), make([]bool, len(waiters))
	var chain []string
	var visit func(int)
	visit = func(i int) {
		if entered[i] {
			return
		}
		entered[i], chain = true, append(chain, waiters[i].Name)
		defer func() { left[i], chain = true, chain[:len(chain)-1] }()
		for j, name := range waiters[i].For {
			// Spelling out every cycle of a large tangle would take long.
			if len(problems) > 0 {
				return
			}
			switch next, known := positions[name]; {
			case !known:
				problems = append(problems, field.Invalid(waiters[i].Path.Index(j), name, "the "+whole+" has no such "+part))
			case entered[next] && !left[next]:
				cycle := strings.Join(chain[slices.Index(chain, name):], " → ") + " → " + name
				problems = append(problems, field.Invalid(waiters[i].Path.Index(j), name, "the "+part+"s wait for each other: "+cycle))
			default:
				visit(next)
			}
		}
	}
	for i := range waiters {
		visit(i)
	}
	return problems
}
