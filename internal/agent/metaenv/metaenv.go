// Package metaenv knows the variables that a container takes from its pod's
// labels and annotations. Their values are fixed when it starts.
package metaenv

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/fieldpath"
)

// The fields that a variable can read one key of.
const (
	Labels      = "metadata.labels"
	Annotations = "metadata.annotations"
)

// Variable is one that reads a label or an annotation.
type Variable struct{ Name, Field, Key string }

// byDesignStale are the variables of a hot-upgraded sidecar, whose sources change while it runs on.
var byDesignStale = []string{"SIDECARSET_VERSION", "SIDECARSET_VERSION_ALT"}

// Variables lists those of a container. Of several with one name, the last counts.
func Variables(c *corev1.Container) (variables []Variable) {
	for _, env := range c.Env {
		variables = slices.DeleteFunc(variables, func(v Variable) bool { return v.Name == env.Name })
		if env.Value != "" || env.ValueFrom == nil || env.ValueFrom.FieldRef == nil || slices.Contains(byDesignStale, env.Name) {
			continue
		}
		if field, key, ok := fieldpath.SplitMaybeSubscriptedPath(env.ValueFrom.FieldRef.FieldPath); ok {
			variables = append(variables, Variable{env.Name, field, key})
		}
	}
	return variables
}

// Wanted returns the values that a container would get if it started now.
func Wanted(pod *corev1.Pod, c *corev1.Container) map[string]string {
	values := map[string]string{}
	for _, v := range Variables(c) {
		if values[v.Name] = pod.Labels[v.Key]; v.Field == Annotations {
			values[v.Name] = pod.Annotations[v.Key]
		}
	}
	return values
}
