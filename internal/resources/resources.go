// Package resources translates between Kubernetes' quantities and the engines' vectors.
package resources

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Amount returns a quantity in the resource's unit, thousandths for CPU and
// ones for the rest, rounded up and held between zero and vector.Unlimited.
func Amount(name corev1.ResourceName, q resource.Quantity) int64 {
	scale, factor := resource.Scale(0), 1.0
	if name == corev1.ResourceCPU {
		scale, factor = resource.Milli, 1000
	}
	if q.Sign() <= 0 {
		return 0
	}
	if q.AsApproximateFloat64()*factor >= float64(vector.Unlimited) {
		return vector.Unlimited
	}
	return q.ScaledValue(scale)
}

// Quantity is the inverse of Amount.
func Quantity(name corev1.ResourceName, amount int64) resource.Quantity {
	switch {
	case name == corev1.ResourceCPU:
		return *resource.NewMilliQuantity(amount, resource.DecimalSI)
	case amount%1024 == 0 && inBytes(name):
		return *resource.NewQuantity(amount, resource.BinarySI)
	default:
		return *resource.NewQuantity(amount, resource.DecimalSI)
	}
}

func inBytes(name corev1.ResourceName) bool {
	return name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage || strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// Vector translates what a tenant asks for.
func Vector(space *vector.Space, list corev1.ResourceList) vector.Vector {
	return translate(space.Wanted, list)
}

// Offered translates what a node or a queue has.
func Offered(space *vector.Space, list corev1.ResourceList) vector.Vector {
	return translate(space.Dim, list)
}

func translate(dim func(string) vector.Dim, list corev1.ResourceList) vector.Vector {
	var v vector.Vector
	for name, q := range list {
		if amount := Amount(name, q); amount > 0 {
			v.Set(dim(string(name)), amount)
		}
	}
	return v
}

// List is the inverse of Vector. It leaves out zeros.
func List(space *vector.Space, v vector.Vector) corev1.ResourceList {
	list := corev1.ResourceList{}
	for d, amount := range v.All {
		name := corev1.ResourceName(space.Name(d))
		list[name] = Quantity(name, amount)
	}
	return list
}

// Format writes an amount of a resource as a manifest would.
func Format(name string, amount int64) string {
	q := Quantity(corev1.ResourceName(name), amount)
	return q.String()
}
