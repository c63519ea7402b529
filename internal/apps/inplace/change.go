// Package inplace changes pods without recreating them, and walks them through
// their readiness gates and lifecycle hooks. All progress is kept on the pod, in
// OpenKruise's formats, so either controller can finish what the other began.
//
// A workload passes each new pod through Prepare, acts with Driver.Update and
// Driver.Delete, and calls Driver.Tend for every pod that has changed and that
// it has not acted on. Observe says how a pod counts.
package inplace

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/apis/core/v1/helper/qos"

	"fairlead.dev/fairlead/internal/apps/template"
)

// Change is what turns a pod of one revision into a pod of another. It is not modified once made.
type Change struct {
	// Images and Resources are by container. Resources holds only the amounts that change.
	Images    map[string]string
	Resources map[string]corev1.ResourceRequirements
	Metadata  Metadata
	// Env holds, by container, the changed labels and annotations that its variables read.
	Env map[string]metav1.ObjectMeta
}

// Metadata is a merge patch of labels and annotations.
type Metadata struct {
	Labels      map[string]*string `json:"labels,omitempty"`
	Annotations map[string]*string `json:"annotations,omitempty"`
}

// Diff returns the change between two templates, or an error that says why
// their pods must be recreated. resize allows CPU and memory to change.
func Diff(old, target *corev1.PodTemplateSpec, resize bool) (*Change, error) {
	change := &Change{
		Images: map[string]string{}, Resources: map[string]corev1.ResourceRequirements{},
		Metadata: Metadata{diffMap(old.Labels, target.Labels), diffMap(old.Annotations, target.Annotations)},
	}
	// rest is target with all that can change in place changed back.
	rest := target.DeepCopy()
	rest.Labels, rest.Annotations = old.Labels, old.Annotations
	for i := range min(len(old.Spec.Containers), len(rest.Spec.Containers)) {
		was, is := &old.Spec.Containers[i], &rest.Spec.Containers[i]
		if was.Image != is.Image {
			change.Images[is.Name], is.Image = is.Image, was.Image
		}
		if resize && !equality.Semantic.DeepEqual(was.Resources, is.Resources) {
			from, to := withRequests(was.Resources), withRequests(is.Resources)
			amounts := corev1.ResourceRequirements{Requests: revert(from.Requests, to.Requests), Limits: revert(from.Limits, to.Limits)}
			if equality.Semantic.DeepEqual(from, to) {
				if is.Resources = was.Resources; len(amounts.Requests)+len(amounts.Limits) > 0 {
					change.Resources[is.Name] = amounts
				}
			}
		}
		change.feed(is)
	}
	if !template.Same(old, rest) {
		allowed := "labels, annotations and containers' images"
		if resize {
			allowed = "labels, annotations, containers' images and their existing CPU and memory amounts"
		}
		return nil, fmt.Errorf("the template differs in more than %s", allowed)
	}
	if err := change.checkQuota(old, target); err != nil {
		return nil, err
	}
	return change, nil
}

func diffMap(old, target map[string]string) map[string]*string {
	diff := map[string]*string{}
	for key := range old {
		if _, kept := target[key]; !kept {
			diff[key] = nil
		}
	}
	for key, value := range target {
		if was, had := old[key]; !had || was != value {
			diff[key] = &value
		}
	}
	return diff
}

// withRequests returns a copy in which, as in a pod, a limit stands in for a missing request.
func withRequests(r corev1.ResourceRequirements) corev1.ResourceRequirements {
	r = *r.DeepCopy()
	r.Requests = overlay(r.Limits, r.Requests)
	return r
}

// revert gives target the CPU and memory of old, where both have them, and returns what it had.
func revert(old, target corev1.ResourceList) corev1.ResourceList {
	changed := corev1.ResourceList{}
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		was, had := old[name]
		if is, has := target[name]; had && has && !was.Equal(is) {
			changed[name], target[name] = is, was
		}
	}
	return changed
}

// overlay returns a new map, unless both are empty.
func overlay[M ~map[K]V, K comparable, V any](base, top M) M {
	if len(base)+len(top) == 0 {
		return nil
	}
	merged := make(M, len(base)+len(top))
	maps.Copy(merged, base)
	maps.Copy(merged, top)
	return merged
}

func (m Metadata) apply(pod *corev1.Pod) {
	pod.Labels, pod.Annotations = patched(pod.Labels, m.Labels), patched(pod.Annotations, m.Annotations)
}

func patched(values map[string]string, patch map[string]*string) map[string]string {
	if values == nil {
		values = map[string]string{}
	}
	for key, value := range patch {
		if value == nil {
			delete(values, key)
		} else {
			values[key] = *value
		}
	}
	return values
}

type metadataPatch struct {
	Metadata Metadata `json:"metadata"`
}

// encode is for this package's own types, which always encode.
func encode[T any](value T) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func overlayResources(base, top corev1.ResourceRequirements) corev1.ResourceRequirements {
	base.Requests, base.Limits = overlay(base.Requests, top.Requests), overlay(base.Limits, top.Limits)
	return base
}

// after returns one change that does what is left of an earlier one, and then c.
func (c *Change) after(earlier *Change) *Change {
	resources := overlay(earlier.Resources, c.Resources)
	for name, amounts := range c.Resources {
		resources[name] = overlayResources(earlier.Resources[name], amounts)
	}
	return &Change{overlay(earlier.Images, c.Images), resources, Metadata{
		overlay(earlier.Metadata.Labels, c.Metadata.Labels), overlay(earlier.Metadata.Annotations, c.Metadata.Annotations),
	}, overlay(earlier.Env, c.Env)}
}

// Check says why this pod, unlike others of its revision, cannot take the change.
func (c *Change) Check(pod *corev1.Pod) error {
	if err := c.checkEnv(pod); err != nil || len(c.Resources) == 0 {
		return err
	}
	resized := &corev1.Pod{Spec: *pod.Spec.DeepCopy()}
	for i := range resized.Spec.Containers {
		container := &resized.Spec.Containers[i]
		container.Resources = overlayResources(container.Resources, c.Resources[container.Name])
	}
	if was, is := qos.ComputePodQOS(pod), qos.ComputePodQOS(resized); was != is {
		return fmt.Errorf("its QoS class would change from %s to %s", was, is)
	}
	return nil
}

// restarts reports whether the change restarts a container of pod.
func (c *Change) restarts(pod *corev1.Pod) bool {
	return len(c.Env) > 0 || slices.ContainsFunc(pod.Spec.Containers, func(container corev1.Container) bool {
		if image, changes := c.Images[container.Name]; changes && image != container.Image {
			return true
		}
		amounts := c.Resources[container.Name]
		return slices.ContainsFunc(container.ResizePolicy, func(policy corev1.ContainerResizePolicy) bool {
			_, request := amounts.Requests[policy.ResourceName]
			_, limit := amounts.Limits[policy.ResourceName]
			return policy.RestartPolicy == corev1.RestartContainer && (request || limit)
		})
	})
}

func sameAmounts(a, b corev1.ResourceList) bool {
	same := func(name corev1.ResourceName) bool {
		return a.Name(name, resource.DecimalSI).Equal(*b.Name(name, resource.DecimalSI))
	}
	return same(corev1.ResourceCPU) && same(corev1.ResourceMemory)
}
