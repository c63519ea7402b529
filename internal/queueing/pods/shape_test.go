package pods

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

// Running groups, Kueue's among them, have their roles stored under this hash.
func TestRoleHashIsStable(t *testing.T) {
	spec := corev1.PodSpec{Containers: []corev1.Container{{Name: "any", Image: "any", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{}}}}}
	if got := roleHash(&spec); got != "a9f06f3a" {
		t.Errorf("the hash is %s", got)
	}
	if one, two := specAsking("1"), specAsking("2"); roleHash(&one) == roleHash(&two) {
		t.Error("pods of different sizes share a role")
	}
}
