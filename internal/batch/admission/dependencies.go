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
func checkDependencies(tasks []batchv1alpha1.TaskSpec, positions map[string]int) (problems field.ErrorList) {
	entered, left := make([]bool, len(tasks)), make([]bool, len(tasks))
	var chain []string
	var visit func(int)
	visit = func(i int) {
		if entered[i] {
			return
		}
		entered[i], chain = true, append(chain, tasks[i].Name)
		defer func() { left[i], chain = true, chain[:len(chain)-1] }()
		depends, path := tasks[i].DependsOn, tasksPath.Index(i).Child("dependsOn")
		if depends == nil {
			return
		}
		if depends.Iteration != "" && !slices.Contains(iterations, depends.Iteration) {
			problems = append(problems, field.NotSupported(path.Child("iteration"), depends.Iteration, iterations))
		}
		for j, name := range depends.Name {
			// Spelling out every cycle of a large tangle would take long.
			if len(problems) > 0 {
				return
			}
			switch next, known := positions[name]; {
			case !known:
				problems = append(problems, field.Invalid(path.Child("name").Index(j), name, "the Job has no such task"))
			case entered[next] && !left[next]:
				cycle := strings.Join(chain[slices.Index(chain, name):], " → ") + " → " + name
				problems = append(problems, field.Invalid(path.Child("name").Index(j), name, "the tasks wait for each other: "+cycle))
			default:
				visit(next)
			}
		}
	}
	for i := range tasks {
		visit(i)
	}
	return problems
}
