package claim

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// DropRepeatedEnv leaves each container the last of its variables of one name,
// which is the one in force. A pod may repeat a name, but Kueue's schema keys the
// list by it, so a Workload that did could not be applied to a cluster that runs
// Kueue. spec may share its lists with a cached object.
func DropRepeatedEnv(spec *corev1.PodSpec) {
	for _, containers := range [...]*[]corev1.Container{&spec.InitContainers, &spec.Containers} {
		*containers = slices.Clone(*containers)
		for i, c := range *containers {
			var env []corev1.EnvVar
			places := map[string]int{}
			for _, variable := range c.Env {
				if at, seen := places[variable.Name]; seen {
					env[at] = variable
				} else {
					places[variable.Name], env = len(env), append(env, variable)
				}
			}
			(*containers)[i].Env = env
		}
	}
}
