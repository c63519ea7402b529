package sidecarset

import (
	"fmt"
	"math/big"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

// formula is one expression of a resources policy.
type formula struct {
	limit      bool
	resource   corev1.ResourceName
	expression string
}

func (f formula) section() string {
	if f.limit {
		return "limits"
	}
	return "requests"
}

func formulas(policy *v1beta1.ResourcesPolicy) (all []formula) {
	for i, e := range []*v1beta1.ResourceExpressions{policy.ResourcesExpr.Limits, policy.ResourcesExpr.Requests} {
		if e != nil && e.CPU != "" {
			all = append(all, formula{i == 0, corev1.ResourceCPU, e.CPU})
		}
		if e != nil && e.Memory != "" {
			all = append(all, formula{i == 0, corev1.ResourceMemory, e.Memory})
		}
	}
	return all
}

// size computes a sidecar's resources from those of the pod's own running containers.
func size(policy *v1beta1.ResourcesPolicy, own []corev1.Container, ranges []*corev1.LimitRange) (sized corev1.ResourceRequirements, err error) {
	pattern, err := regexp.Compile(policy.TargetContainersNameRegex)
	if err != nil {
		return sized, err
	}
	var targets []corev1.ResourceRequirements
	for _, c := range own {
		if pattern.MatchString(c.Name) {
			targets = append(targets, asStored(c.Resources, ranges))
		}
	}
	if len(targets) == 0 {
		return sized, fmt.Errorf("no container of the pod matches targetContainersNameRegex %q", pattern)
	}
	for _, f := range formulas(policy) {
		input, bounded := combine(targets, f, policy.TargetContainersMode)
		if !bounded {
			continue
		}
		quantity, err := f.apply(input)
		if err != nil {
			return sized, fmt.Errorf("resourcesExpr.%s.%s: %w", f.section(), f.resource, err)
		}
		if f.limit {
			fill(&sized.Limits, corev1.ResourceList{f.resource: quantity})
		} else {
			fill(&sized.Requests, corev1.ResourceList{f.resource: quantity})
		}
	}
	return sized, nil
}

// asStored adds what the API server gives a container before any webhook sees
// it, so that the manager's own pods get sidecars of the same size as others.
func asStored(given corev1.ResourceRequirements, ranges []*corev1.LimitRange) corev1.ResourceRequirements {
	r := *given.DeepCopy()
	fill(&r.Requests, r.Limits)
	for _, limits := range ranges {
		for _, item := range limits.Spec.Limits {
			if item.Type == corev1.LimitTypeContainer {
				fill(&r.Limits, item.Default)
				fill(&r.Requests, item.DefaultRequest)
			}
		}
	}
	return r
}

func fill(list *corev1.ResourceList, defaults corev1.ResourceList) {
	for name, quantity := range defaults {
		if *list == nil {
			*list = corev1.ResourceList{}
		}
		if _, set := (*list)[name]; !set {
			(*list)[name] = quantity.DeepCopy()
		}
	}
}

func combine(targets []corev1.ResourceRequirements, f formula, mode v1beta1.TargetContainersModeType) (total *big.Rat, bounded bool) {
	total = new(big.Rat)
	for _, target := range targets {
		quantity := target.Requests[f.resource]
		if f.limit {
			if quantity, bounded = target.Limits[f.resource]; !bounded {
				return nil, false
			}
		}
		if value := exact(quantity); mode == v1beta1.TargetContainersModeSum {
			total.Add(total, value)
		} else if value.Cmp(total) > 0 {
			total = value
		}
	}
	return total, true
}

// apply rounds up, to thousandths of a core or to bytes.
func (f formula) apply(input *big.Rat) (resource.Quantity, error) {
	value, err := evaluate(f.expression, string(f.resource), input)
	if err != nil {
		return resource.Quantity{}, err
	}
	units := new(big.Int).Set(value.Num())
	if f.resource == corev1.ResourceCPU {
		units.Mul(units, big.NewInt(1000))
	}
	if _, rest := units.DivMod(units, value.Denom(), new(big.Int)); rest.Sign() > 0 {
		units.Add(units, big.NewInt(1))
	}
	switch {
	case value.Sign() < 0 || !units.IsInt64():
		return resource.Quantity{}, fmt.Errorf("%s is out of range for %s = %s", f.expression, f.resource, input.FloatString(3))
	case f.resource == corev1.ResourceCPU:
		return *resource.NewMilliQuantity(units.Int64(), resource.DecimalSI), nil
	}
	return *resource.NewQuantity(units.Int64(), resource.BinarySI), nil
}
