package kube

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/lru"
)

// siblings makes the pods of one controller share the parts in which they are equal.
// Pods are most of a large cluster's cache, and nobody changes a cached object.
type siblings struct {
	first *lru.Cache // of *corev1.Pod, by its controller's UID
}

func newSiblings() siblings { return siblings{lru.New(256)} }

// compact leaves a pod, which nobody may have read yet, with the same value in less memory. old is its last version, if any.
func (s siblings) compact(obj, old metav1.Object) {
	pod, ok := obj.(*corev1.Pod)
	if !ok {
		return
	}
	if like, _ := old.(*corev1.Pod); like != nil {
		shareWith(pod, like)
	} else if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		if first, ok := s.first.Get(owner.UID); ok {
			shareWith(pod, first.(*corev1.Pod))
		} else {
			s.first.Add(owner.UID, pod)
		}
	}
	pod.Status.Conditions = slices.Clone(pod.Status.Conditions) // decoding leaves room to spare
	for i := range pod.Status.ContainerStatuses {
		status := &pod.Status.ContainerStatuses[i]
		if j := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == status.Name }); j >= 0 {
			share(&status.Resources, new(&pod.Spec.Containers[j].Resources))
			share(&status.AllocatedResources, &pod.Spec.Containers[j].Resources.Requests)
		}
	}
}

func shareWith(pod, like *corev1.Pod) {
	share(&pod.Labels, &like.Labels)
	share(&pod.Annotations, &like.Annotations)
	share(&pod.OwnerReferences, &like.OwnerReferences)
	share(&pod.Spec.NodeSelector, &like.Spec.NodeSelector)
	share(&pod.Spec.Tolerations, &like.Spec.Tolerations)
	share(&pod.Spec.Affinity, &like.Spec.Affinity)
	share(&pod.Spec.SecurityContext, &like.Spec.SecurityContext)
	shareContainers(&pod.Spec.InitContainers, like.Spec.InitContainers)
	shareContainers(&pod.Spec.Containers, like.Spec.Containers)
	for i := range min(len(pod.Spec.Volumes), len(like.Spec.Volumes)) {
		share(&pod.Spec.Volumes[i].VolumeSource, &like.Spec.Volumes[i].VolumeSource)
	}
}

// shareContainers also goes field by field, since each pod's token is mounted under a name of its own.
func shareContainers(containers *[]corev1.Container, like []corev1.Container) {
	if share(containers, &like) {
		return
	}
	for i := range min(len(*containers), len(like)) {
		c, like := &(*containers)[i], &like[i]
		share(&c.Resources, &like.Resources)
		share(&c.Env, &like.Env)
		share(&c.Command, &like.Command)
		share(&c.Args, &like.Args)
	}
}

func share[T any](part, like *T) bool {
	equal := reflect.DeepEqual(part, like)
	if equal {
		*part = *like
	}
	return equal
}
