package pods

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"
	resourcehelper "k8s.io/component-helpers/resource"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/topology"
	"fairlead.dev/fairlead/internal/resources"
)

// shape is the part of a pod's spec that bears on its admission. Its JSON is a
// stored format: a replacement joins a running group by the hash of it, and
// Kueue's hash is the same, so that a group outlives a takeover.
type shape struct {
	Affinity                  *corev1.Affinity                  `json:"affinity"`
	Containers                []containerShape                  `json:"containers"`
	InitContainers            []containerShape                  `json:"initContainers"`
	NodeSelector              map[string]string                 `json:"nodeSelector"`
	Overhead                  corev1.ResourceList               `json:"overhead"`
	Priority                  *int32                            `json:"priority"`
	ResourceClaims            []corev1.PodResourceClaim         `json:"resourceClaims"`
	Resources                 *corev1.ResourceList              `json:"resources,omitempty"`
	RuntimeClassName          *string                           `json:"runtimeClassName"`
	Tolerations               []corev1.Toleration               `json:"tolerations"`
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints"`
}

type containerShape struct {
	Ports     []corev1.ContainerPort `json:"ports"`
	Resources struct {
		Requests corev1.ResourceList `json:"requests"`
	} `json:"resources"`
}

func shapeOf(spec *corev1.PodSpec) shape {
	spec = resources.WithRequests(spec)
	containers := func(list []corev1.Container) (shapes []containerShape) {
		for _, c := range list {
			s := containerShape{Ports: c.Ports}
			s.Resources.Requests = c.Resources.Requests
			shapes = append(shapes, s)
		}
		return shapes
	}
	s := shape{
		Affinity: spec.Affinity, Containers: containers(spec.Containers), InitContainers: containers(spec.InitContainers),
		NodeSelector: spec.NodeSelector, Overhead: spec.Overhead, Priority: spec.Priority, ResourceClaims: spec.ResourceClaims,
		RuntimeClassName: spec.RuntimeClassName, Tolerations: spec.Tolerations, TopologySpreadConstraints: spec.TopologySpreadConstraints,
	}
	if spec.Resources != nil {
		s.Resources = &spec.Resources.Requests
	}
	return s
}

func roleHash(spec *corev1.PodSpec) string {
	text, _ := json.Marshal(map[string]shape{"spec": shapeOf(spec)}) // API types always encode
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:4])
}

// reshaped names the fields below path in which two specs' shapes differ.
func reshaped(old, current *corev1.PodSpec, path *field.Path) (paths []*field.Path) {
	a, b := reflect.ValueOf(shapeOf(old)), reflect.ValueOf(shapeOf(current))
	for f := range a.Type().Fields() {
		if !equality.Semantic.DeepEqual(a.FieldByIndex(f.Index).Interface(), b.FieldByIndex(f.Index).Interface()) {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			paths = append(paths, path.Child(name))
		}
	}
	return paths
}

func samePodSets(a, b []kueue.PodSet) bool {
	return slices.EqualFunc(a, b, func(a, b kueue.PodSet) bool {
		return a.Name == b.Name && a.Count == b.Count && topology.Alike(a.TopologyRequest, b.TopologyRequest) &&
			equality.Semantic.DeepEqual(shapeOf(&a.Template.Spec), shapeOf(&b.Template.Spec))
	})
}

func requestsOf(pod *corev1.Pod) corev1.ResourceList {
	return resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{ExcludeOverhead: true})
}

// fits reports whether pod asks for no more than its pod set pays for. Its role
// does not settle that, since the pod's author can choose the role.
func fits(pod *corev1.Pod, set *kueue.PodSet) bool {
	paid := requestsOf(&corev1.Pod{Spec: *resources.WithRequests(&set.Template.Spec)})
	for name, amount := range requestsOf(pod) {
		if amount.Cmp(paid[name]) > 0 {
			return false
		}
	}
	return true
}
