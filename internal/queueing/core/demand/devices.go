package demand

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/informers"
	resourcelisters "k8s.io/client-go/listers/resource/v1"
	dracel "k8s.io/dynamic-resource-allocation/cel"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/internal/queueing/config"
)

// devices prices what a pod gets through dynamic resource allocation.
type devices struct {
	mappings  map[string][]config.DeviceClassMapping // by DeviceClass
	templates resourcelisters.ResourceClaimTemplateLister
	classes   resourcelisters.DeviceClassLister
	slices    resourcelisters.ResourceSliceLister
	compiled  *dracel.Cache
}

func (p *Pricer) watchDevices(factory informers.SharedInformerFactory) {
	kinds := factory.Resource().V1()
	p.devices = &devices{
		mappings:  map[string][]config.DeviceClassMapping{},
		templates: kinds.ResourceClaimTemplates().Lister(), classes: kinds.DeviceClasses().Lister(), slices: kinds.ResourceSlices().Lister(),
		compiled: dracel.NewCache(256, dracel.Features{EnableConsumableCapacity: true}),
	}
	p.Namespaced = append(p.Namespaced, kinds.ResourceClaimTemplates().Informer())
	p.Global = append(p.Global, kinds.DeviceClasses().Informer())
	counted := false
	for _, mapping := range p.rules.DeviceClassMappings {
		counted = counted || len(mapping.Sources) > 0
		for _, class := range mapping.DeviceClassNames {
			p.devices.mappings[class] = append(p.devices.mappings[class], mapping)
		}
	}
	if counted {
		p.Global = append(p.Global, kinds.ResourceSlices().Informer())
	}
}

// price returns the charge for a pod's claims and for those of its extended
// resources that a mapped DeviceClass supplies, which it takes out of requests.
func (d *devices) price(namespace string, claims []corev1.PodResourceClaim, requests corev1.ResourceList) (corev1.ResourceList, error) {
	if d == nil && len(claims) > 0 {
		return nil, errors.New("it claims devices, and the configuration has no resources.deviceClassMappings to charge them by")
	} else if d == nil {
		return nil, nil
	}
	charge := corev1.ResourceList{}
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		class := d.supplier(name)
		for _, mapping := range d.mappings[class] {
			if len(mapping.Sources) > 0 {
				return nil, fmt.Errorf("%s comes from DeviceClass %s, which is charged by counters: ask for it with a ResourceClaimTemplate", name, class)
			}
			add(charge, mapping.Name, requests[name])
			delete(requests, name)
		}
	}
	for _, claim := range claims {
		if claim.ResourceClaimTemplateName == nil {
			return nil, fmt.Errorf("claim %s: a shared ResourceClaim cannot be charged to one workload; use a ResourceClaimTemplate", claim.Name)
		}
		template, err := d.templates.ResourceClaimTemplates(namespace).Get(*claim.ResourceClaimTemplateName)
		if err != nil {
			return nil, missing("ResourceClaimTemplate", *claim.ResourceClaimTemplateName)
		}
		for _, request := range template.Spec.Spec.Devices.Requests {
			if err := d.charge(charge, request.Exactly); err != nil {
				return nil, fmt.Errorf("request %s of ResourceClaimTemplate %s: %w", request.Name, template.Name, err)
			}
		}
	}
	return charge, nil
}

// supplier returns the DeviceClass that kube-scheduler would use for an extended resource, or "".
func (d *devices) supplier(name corev1.ResourceName) string {
	if class, implicit := strings.CutPrefix(string(name), resourcev1.ResourceDeviceClassPrefix); implicit {
		return class
	} else if !strings.Contains(string(name), "/") {
		return ""
	}
	classes, _ := d.classes.List(labels.Everything()) // a cache's List does not fail
	classes = slices.DeleteFunc(classes, func(c *resourcev1.DeviceClass) bool {
		return ptr.Deref(c.Spec.ExtendedResourceName, "") != string(name)
	})
	if len(classes) == 0 {
		return ""
	}
	return slices.MinFunc(classes, func(a, b *resourcev1.DeviceClass) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	}).Name
}

func (d *devices) charge(charge corev1.ResourceList, request *resourcev1.ExactDeviceRequest) error {
	switch {
	case request == nil:
		return errors.New("firstAvailable cannot be charged in advance")
	case request.AllocationMode == resourcev1.DeviceAllocationModeAll:
		return errors.New("allocationMode All cannot be charged in advance")
	case ptr.Deref(request.AdminAccess, false):
		return errors.New("adminAccess cannot be charged")
	case len(d.mappings[request.DeviceClassName]) == 0:
		return fmt.Errorf("DeviceClass %s is not in the configuration's resources.deviceClassMappings", request.DeviceClassName)
	}
	count := *resource.NewQuantity(max(1, request.Count), resource.DecimalSI)
	for _, mapping := range d.mappings[request.DeviceClassName] {
		if len(mapping.Sources) == 0 {
			add(charge, mapping.Name, count)
			continue
		}
		each, err := d.dearest(request, mapping.Sources)
		if err != nil {
			return err
		}
		add(charge, mapping.Name, product(each, count))
	}
	return nil
}

// dearest returns the most of a counter that any device the request could get consumes.
func (d *devices) dearest(request *resourcev1.ExactDeviceRequest, sources []config.DeviceSource) (most resource.Quantity, err error) {
	class, err := d.classes.Get(request.DeviceClassName)
	if err != nil {
		return most, missing("DeviceClass", request.DeviceClassName)
	}
	var found int64
	for _, source := range sources {
		counter := source.Counter
		selectors := slices.Concat([]resourcev1.DeviceSelector{counter.DeviceSelector}, class.Spec.Selectors, request.Selectors)
		for _, device := range d.published(counter.Driver) {
			if matches, err := d.matches(counter.Driver, device, selectors); err != nil {
				return most, fmt.Errorf("selecting device %s: %w", device.Name, err)
			} else if !matches {
				continue
			}
			for _, set := range device.ConsumesCounters {
				if used, counted := set.Counters[counter.Name]; counted {
					if found++; used.Value.Cmp(most) > 0 {
						most = used.Value
					}
				}
			}
		}
	}
	if found == 0 {
		return most, fmt.Errorf("no device matches it and consumes the counter %s", sources[0].Counter.Name)
	}
	return most, nil
}

// published returns a driver's devices, in a stable order, from the newest generation of each pool.
func (d *devices) published(driver string) (all []resourcev1.Device) {
	parts, _ := d.slices.List(labels.Everything()) // a cache's List does not fail
	parts = slices.DeleteFunc(parts, func(s *resourcev1.ResourceSlice) bool { return s.Spec.Driver != driver })
	slices.SortFunc(parts, func(a, b *resourcev1.ResourceSlice) int { return cmp.Compare(a.Name, b.Name) })
	newest := map[string]int64{}
	for _, part := range parts {
		newest[part.Spec.Pool.Name] = max(newest[part.Spec.Pool.Name], part.Spec.Pool.Generation)
	}
	for _, part := range parts {
		if part.Spec.Pool.Generation == newest[part.Spec.Pool.Name] {
			all = append(all, part.Spec.Devices...)
		}
	}
	return all
}

func (d *devices) matches(driver string, device resourcev1.Device, selectors []resourcev1.DeviceSelector) (bool, error) {
	input := dracel.Device{Driver: driver, AllowMultipleAllocations: device.AllowMultipleAllocations, Attributes: device.Attributes, Capacity: device.Capacity}
	for _, selector := range selectors {
		if selector.CEL == nil {
			continue
		}
		program := d.compiled.GetOrCompile(selector.CEL.Expression)
		if program.Error != nil {
			return false, program.Error
		}
		if matches, _, err := program.DeviceMatches(context.Background(), input); !matches {
			return false, err
		}
	}
	return true, nil
}
