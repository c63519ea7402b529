package pods

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
)

// address names a unit. Both its pods and its Workload give it without a lookup.
type address struct {
	namespace string
	form      form
	// name is a lone pod's UID, a group's name or a replica's parent's.
	name string
	// parent and index are for replicas.
	parent *parent
	index  int
}

func (a address) key() kube.Key {
	name := "pod/" + a.name
	switch a.form {
	case group:
		name = "group/" + a.name
	case replica:
		name = fmt.Sprintf("%s/%s/%d", a.parent.resource.Name(), a.name, a.index)
	}
	return kube.Key{Namespace: a.namespace, Name: name}
}

// addressAt is the inverse of key.
func addressAt(key kube.Key) address {
	kind, name, _ := strings.Cut(key.Name, "/")
	switch kind {
	case "pod":
		return address{namespace: key.Namespace, form: lone, name: name}
	case "group":
		return address{namespace: key.Namespace, form: group, name: name}
	}
	name, index, _ := strings.Cut(name, "/")
	p := parents[slices.IndexFunc(parents, func(p *parent) bool { return p.resource.Name() == kind })]
	a, _ := p.address(key.Namespace, name, index)
	return a
}

func (p *parent) address(namespace, name, index string) (address, bool) {
	i, err := strconv.Atoi(index)
	return address{namespace: namespace, form: replica, name: name, parent: p, index: i}, name != "" && err == nil && i >= 0
}

// placeOf returns the unit of a queued pod, and its role there.
func placeOf(pod *corev1.Pod) (a address, role string, queued bool) {
	if pod == nil {
		return a, "", false
	}
	// A template can carry the label too, but only the webhook adds the role as well.
	queued = slices.Contains(pod.Finalizers, kueue.PodFinalizer) || managed(pod) && pod.Annotations[kueue.RoleHashAnnotation] != ""
	if !queued {
		return a, "", false
	}
	if p := parentNamed(pod.Annotations[kueue.PodSuspendingParentAnnotation]); p != nil && p.replicas != nil {
		name, index, role := p.replicas.locate(pod)
		a, queued = p.address(pod.Namespace, name, index) // an orphan is left alone
		return a, role, queued
	}
	if name := groupOf(pod); name != "" {
		return address{namespace: pod.Namespace, form: group, name: name}, roleOf(pod), true
	}
	return address{namespace: pod.Namespace, form: lone, name: string(pod.UID)}, kueue.DefaultPodSetName, true
}

func managed(pod *corev1.Pod) bool { return pod.Labels[kueue.ManagedLabel] == "true" }

// addressOf returns the unit that a Workload belongs to, if it is one of these.
func addressOf(wl *kueue.Workload) (address, bool) {
	if ref := metav1.GetControllerOfNoCopy(wl); ref != nil && isPod(*ref) {
		return address{namespace: wl.Namespace, form: lone, name: string(ref.UID)}, true
	}
	if wl.Annotations[kueue.IsGroupWorkloadAnnotation] != "true" {
		return address{}, false
	}
	index := cmp.Or(wl.Annotations[kueue.ComponentWorkloadIndexAnnotation], "0")
	for _, p := range parents {
		if p.replicas == nil {
			continue
		}
		for _, ref := range wl.OwnerReferences {
			if kube.OwnerKind(&ref) == p.resource.GroupKind() {
				return p.address(wl.Namespace, ref.Name, index)
			}
		}
		if sent(wl) && wl.Annotations[kueue.JobOwnerGVKAnnotation] == p.resource.String() {
			return p.address(wl.Namespace, wl.Annotations[kueue.JobOwnerNameAnnotation], index)
		}
	}
	return address{namespace: wl.Namespace, form: group, name: wl.Name}, true
}

// UnitsOf indexes a Workload under its unit, if it has one.
func UnitsOf(wl *kueue.Workload) []string {
	if a, ok := addressOf(wl); ok {
		return []string{a.key().String()}
	}
	return nil
}

// UnitOf returns what UnitsOf gives for the Workload of a queued pod, and "" for any other pod.
func UnitOf(pod *corev1.Pod) string {
	if a, _, queued := placeOf(pod); queued {
		return a.key().String()
	}
	return ""
}
