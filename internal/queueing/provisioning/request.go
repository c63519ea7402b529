package provisioning

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/resources"
)

var (
	requestResource = kube.ResourceOf(schema.GroupVersionKind{Group: "autoscaling.x-k8s.io", Version: "v1", Kind: "ProvisioningRequest"})
	workloadKind    = kueue.SchemeGroupVersion.WithKind("Workload")
)

const (
	consumeAnnotation = "autoscaling.x-k8s.io/consume-provisioning-request"
	classAnnotation   = "autoscaling.x-k8s.io/provisioning-class-name"
	// reservationAnnotation ties a request to one reservation of its Workload.
	// Names cannot: the attempts start again from 1 after a preemption.
	reservationAnnotation = "fairlead.dev/reservation"
)

// The autoscaler's conditions.
const (
	provisioned     = "Provisioned"
	failed          = "Failed"
	bookingExpired  = "BookingExpired"
	capacityRevoked = "CapacityRevoked"
)

// request is the part of a ProvisioningRequest that Fairlead reads or writes.
type request struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec   requestSpec   `json:"spec"`
	Status requestStatus `json:"status,omitzero"`
}

type requestSpec struct {
	Class      string            `json:"provisioningClassName"`
	Parameters map[string]string `json:"parameters,omitempty"`
	PodSets    []requestedPods   `json:"podSets"`
}

type requestedPods struct {
	Template corev1.LocalObjectReference `json:"podTemplateRef"`
	Count    int32                       `json:"count"`
}

type requestStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	Details    map[string]string  `json:"provisioningClassDetails,omitempty"`
}

func (r *request) is(condition string) bool {
	return meta.IsStatusConditionTrue(r.Status.Conditions, condition)
}

func (r *request) message(condition string) string {
	if c := meta.FindStatusCondition(r.Status.Conditions, condition); c != nil {
		return c.Message
	}
	return ""
}

// order is a request as it should be, with the pod sets behind each of its entries.
type order struct {
	request
	podSets [][]*kueue.PodSet
}

// orderFor returns what one attempt asks the autoscaler for, or nil if wl needs nothing from it.
func orderFor(wl *kueue.Workload, entry *kueue.AdmissionCheckState, config *kueue.ProvisioningRequestConfigSpec) *order {
	o := &order{}
	o.ObjectMeta = ownedBy(wl, fmt.Sprintf("%s-%s-%d", wl.Name, entry.Name, ptr.Deref(entry.RetryCount, 0)+1))
	o.Annotations = map[string]string{reservationAnnotation: reservation(wl)}
	o.Spec = requestSpec{Class: config.ProvisioningClassName, Parameters: parameters(wl, config)}
	for i := range wl.Spec.PodSets {
		set := &wl.Spec.PodSets[i]
		granted := state.Assignment(wl, set.Name)
		if granted == nil || ptr.Deref(granted.Count, set.Count) <= 0 || !uses(&set.Template.Spec, config.ManagedResources) {
			continue
		}
		at := slices.IndexFunc(o.podSets, func(sets []*kueue.PodSet) bool {
			// Pods on different flavors need different nodes, whatever their templates say.
			return alike(config.PodSetMergePolicy, &sets[0].Template, &set.Template) &&
				equality.Semantic.DeepEqual(state.Assignment(wl, sets[0].Name).Flavors, granted.Flavors)
		})
		if at < 0 {
			at, o.podSets = len(o.podSets), append(o.podSets, nil)
			o.Spec.PodSets = append(o.Spec.PodSets, requestedPods{Template: corev1.LocalObjectReference{Name: fit("ppt-" + o.Name + "-" + set.Name)}})
		}
		o.podSets[at] = append(o.podSets[at], set)
		o.Spec.PodSets[at].Count += ptr.Deref(granted.Count, set.Count)
	}
	if len(o.podSets) == 0 {
		return nil
	}
	return o
}

// metBy reports whether r asks for the same. A request made by Kueue names no reservation.
func (o *order) metBy(r *request) bool {
	made, stamped := r.Annotations[reservationAnnotation]
	return (!stamped || made == o.Annotations[reservationAnnotation]) && r.DeletionTimestamp == nil && equality.Semantic.DeepEqual(o.Spec, r.Spec)
}

func ownedBy(wl *kueue.Workload, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: wl.Namespace, Name: fit(name), Labels: map[string]string{kueue.ManagedLabel: "true"},
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(wl, workloadKind)},
	}
}

// fit shortens a name that is too long for an object, and keeps it distinct.
func fit(name string) string {
	if len(name) <= validation.DNS1123SubdomainMaxLength {
		return name
	}
	suffix := fmt.Sprintf("-%.5s", fmt.Sprintf("%x", sha1.Sum([]byte(name))))
	return strings.TrimRight(name[:validation.DNS1123SubdomainMaxLength-len(suffix)], ".") + suffix
}

// reservation names wl's present reservation by what it grants and how many evictions came before.
func reservation(wl *kueue.Workload) string {
	var evictions int32
	if stats := wl.Status.SchedulingStats; stats != nil {
		for _, e := range stats.Evictions {
			evictions += e.Count
		}
	}
	flavors := map[string]map[corev1.ResourceName]kueue.FlavorName{}
	for _, granted := range wl.Status.Admission.PodSetAssignments {
		flavors[granted.Name] = granted.Flavors
	}
	text, _ := json.Marshal(flavors) // holds only strings
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%d-%x", evictions, sum[:4])
}

func parameters(wl *kueue.Workload, config *kueue.ProvisioningRequestConfigSpec) map[string]string {
	all := map[string]string{}
	for key, value := range config.Parameters {
		all[key] = string(value)
	}
	for key, value := range wl.Annotations {
		if name, ok := strings.CutPrefix(key, kueue.ProvisioningParameterPrefix); ok {
			all[name] = value
		}
	}
	return all
}

// uses reports whether a pod asks for one of the resources. With none listed, every pod does.
func uses(spec *corev1.PodSpec, managed []corev1.ResourceName) bool {
	asked := []corev1.ResourceRequirements{ptr.Deref(spec.Resources, corev1.ResourceRequirements{})}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		asked = append(asked, container.Resources)
	}
	return len(managed) == 0 || slices.ContainsFunc(managed, func(name corev1.ResourceName) bool {
		return slices.ContainsFunc(asked, func(r corev1.ResourceRequirements) bool {
			_, requested := r.Requests[name]
			_, limited := r.Limits[name]
			return requested || limited
		})
	})
}

func alike(policy kueue.PodSetMergePolicy, a, b *corev1.PodTemplateSpec) bool {
	switch policy {
	case kueue.IdenticalPodTemplates:
		return equality.Semantic.DeepEqual(a, b)
	case kueue.IdenticalWorkloadSchedulingRequirements:
		return equality.Semantic.DeepEqual(requirements(&a.Spec), requirements(&b.Spec))
	}
	return false
}

// requirements keeps what decides which nodes suit a pod.
func requirements(spec *corev1.PodSpec) corev1.PodSpec {
	spec = resources.WithRequests(spec)
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i, c := range containers {
			containers[i] = corev1.Container{Resources: corev1.ResourceRequirements{Requests: c.Resources.Requests}, RestartPolicy: c.RestartPolicy}
		}
	}
	return corev1.PodSpec{
		InitContainers: spec.InitContainers, Containers: spec.Containers, Resources: spec.Resources, ResourceClaims: spec.ResourceClaims,
		NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Tolerations: spec.Tolerations,
	}
}
