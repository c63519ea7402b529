// Package demand works out what a pod asks of a ClusterQueue: the amounts that
// it is charged, and the flavors that it can run on.
package demand

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/inf.v0"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/client-go/informers"
	corelisters "k8s.io/client-go/listers/core/v1"
	nodelisters "k8s.io/client-go/listers/node/v1"
	"k8s.io/client-go/tools/cache"

	"fairlead.dev/fairlead/internal/queueing/config"
)

// Pricer turns pod specs into charges.
type Pricer struct {
	// Namespaced and Global are the informers whose objects bear on charges, in
	// their own namespace or everywhere.
	Namespaced, Global []cache.SharedIndexInformer

	rules    config.Resources
	ranges   corelisters.LimitRangeLister
	runtimes nodelisters.RuntimeClassLister
	devices  *devices // nil if no DeviceClass is mapped
}

// NewPricer declares the caches that the rules call for.
func NewPricer(rules config.Resources, kinds informers.SharedInformerFactory) *Pricer {
	ranges, runtimes := kinds.Core().V1().LimitRanges(), kinds.Node().V1().RuntimeClasses()
	p := &Pricer{
		Namespaced: []cache.SharedIndexInformer{ranges.Informer()}, Global: []cache.SharedIndexInformer{runtimes.Informer()},
		rules: rules, ranges: ranges.Lister(), runtimes: runtimes.Lister(),
	}
	if len(rules.DeviceClassMappings) > 0 {
		p.watchDevices(kinds)
	}
	return p
}

// Price returns the charge for one pod of spec, or why no such pod could run.
func (p *Pricer) Price(namespace string, spec *corev1.PodSpec) (corev1.ResourceList, error) {
	charge, err := p.Requests(namespace, spec)
	if err != nil {
		return nil, err
	}
	devices, err := p.devices.price(namespace, spec.ResourceClaims, charge)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(charge, func(name corev1.ResourceName, _ resource.Quantity) bool {
		return slices.ContainsFunc(p.rules.ExcludeResourcePrefixes, func(prefix string) bool { return strings.HasPrefix(string(name), prefix) })
	})
	charge = transform(charge, p.rules.Transformations)
	for name, amount := range devices {
		add(charge, name, amount)
	}
	return charge, nil
}

// transform applies every rule to the requests as they were, so that no rule feeds another.
func transform(requests corev1.ResourceList, rules []config.Transformation) corev1.ResourceList {
	if len(rules) == 0 {
		return requests
	}
	charge := maps.Clone(requests)
	for _, rule := range rules {
		if rule.Strategy == config.Replace {
			delete(charge, rule.Input)
		}
	}
	for _, rule := range rules {
		input, asked := requests[rule.Input]
		if !asked {
			continue
		}
		if by, asked := requests[rule.MultiplyBy]; asked {
			input = product(input, by)
		}
		for name, factor := range rule.Outputs {
			add(charge, name, product(input, factor))
		}
	}
	return charge
}

func product(a, b resource.Quantity) resource.Quantity {
	return *resource.NewDecimalQuantity(*new(inf.Dec).Mul(a.AsDec(), b.AsDec()), resource.DecimalSI)
}

func add(list corev1.ResourceList, name corev1.ResourceName, amount resource.Quantity) {
	sum := list[name].DeepCopy()
	sum.Add(amount)
	list[name] = sum
}

// missing words the failure of a cache lookup, which can only mean that the object is not there.
func missing(kind, name string) error { return fmt.Errorf("%s %s does not exist", kind, name) }
