package demand

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	podresource "k8s.io/component-helpers/resource"
	podapi "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/core"
	conversion "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Requests returns what kube-scheduler would charge for the pod, once the API
// server had filled it in: first requests from limits, then LimitRange defaults.
func (p *Pricer) Requests(namespace string, spec *corev1.PodSpec) (corev1.ResourceList, error) {
	pod := &corev1.Pod{Spec: corev1.PodSpec{
		InitContainers: resourcesOnly(spec.InitContainers), Containers: resourcesOnly(spec.Containers),
		Resources: spec.Resources.DeepCopy(), Overhead: spec.Overhead,
	}}
	if name := spec.RuntimeClassName; name != nil && len(spec.Overhead) == 0 {
		class, err := p.runtimes.Get(*name)
		if err != nil {
			return nil, missing("RuntimeClass", *name)
		} else if class.Overhead != nil {
			pod.Spec.Overhead = class.Overhead.PodFixed
		}
	}
	if err := cmp.Or(checkRange(pod.Spec.Overhead), checkAll(pod)); err != nil {
		return nil, err
	}
	conversion.SetDefaults_Pod(pod)
	ranges, _ := p.ranges.LimitRanges(namespace).List(labels.Everything()) // a cache's List does not fail
	if len(ranges) > 0 || spec.Resources != nil {
		if err := limit(pod, ranges); err != nil {
			return nil, err
		}
		if err := checkAll(pod); err != nil {
			return nil, err
		}
	}
	return podresource.PodRequests(pod, podresource.PodResourcesOptions{}), nil
}

func resourcesOnly(containers []corev1.Container) []corev1.Container {
	bare := make([]corev1.Container, len(containers))
	for i := range containers {
		c := &containers[i]
		bare[i] = corev1.Container{Name: c.Name, RestartPolicy: c.RestartPolicy, Resources: *c.Resources.DeepCopy()}
	}
	return bare
}

// limit takes pod through the API server's own defaults and checks.
func limit(pod *corev1.Pod, ranges []*corev1.LimitRange) error {
	internal := &core.Pod{}
	if err := conversion.Convert_v1_Pod_To_core_Pod(pod, internal, nil); err != nil {
		return err
	}
	slices.SortFunc(ranges, func(a, b *corev1.LimitRange) int { return cmp.Compare(a.Name, b.Name) })
	for _, r := range ranges {
		if err := limitranger.PodMutateLimitFunc(r, internal); err != nil {
			return err
		}
	}
	podapi.DefaultPodLevelResources(internal)
	for _, r := range ranges {
		if err := limitranger.PodValidateLimitFunc(r, internal); err != nil {
			return fmt.Errorf("LimitRange %s refuses it: %s", r.Name, firstOf(err))
		}
	}
	return conversion.Convert_core_Pod_To_v1_Pod(internal, pod, nil)
}

// firstOf picks the same fault each time from a list that comes in map order.
func firstOf(err error) string {
	all, ok := err.(interface{ Errors() []error })
	if !ok {
		return err.Error()
	}
	return slices.MinFunc(all.Errors(), func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) }).Error()
}

func checkAll(pod *corev1.Pod) error {
	for _, containers := range [...][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			if err := check(&containers[i].Resources); err != nil {
				return fmt.Errorf("container %s: %w", containers[i].Name, err)
			}
		}
	}
	if pod.Spec.Resources != nil {
		return check(pod.Spec.Resources)
	}
	return nil
}

func check(r *corev1.ResourceRequirements) error {
	if err := cmp.Or(checkRange(r.Requests), checkRange(r.Limits)); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(r.Limits)) {
		if request, limit := r.Requests[name], r.Limits[name]; request.Cmp(limit) > 0 {
			return fmt.Errorf("its request of %s for %s is above its limit of %s", request.String(), name, limit.String())
		}
	}
	return nil
}

// checkRange comes before any sum, which for 1e999999999 would take hours.
func checkRange(list corev1.ResourceList) error {
	for _, name := range slices.Sorted(maps.Keys(list)) {
		if q := list[name]; q.Sign() < 0 || !(q.AsApproximateFloat64() <= float64(vector.Unlimited)) {
			return fmt.Errorf("the amount of %s must be between 0 and %d", name, vector.Unlimited)
		}
	}
	return nil
}
