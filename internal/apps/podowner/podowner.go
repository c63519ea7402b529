// Package podowner is how CloneSet, StatefulSet and DaemonSet come by their pods
// and part with them.
package podowner

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/internal/kube"
)

// Pods is the cache of pods.
type Pods = kube.Store[*corev1.Pod]

// NewPod returns a pod of a template, with further labels and no name. It shares no memory with the template.
func NewPod(namespace string, owner metav1.OwnerReference, template *corev1.PodTemplateSpec, further labels.Set) *corev1.Pod {
	t := template.DeepCopy()
	return &corev1.Pod{Spec: t.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, GenerateName: owner.Name + "-", OwnerReferences: []metav1.OwnerReference{owner},
		Labels: labels.Merge(t.Labels, further), Annotations: t.Annotations, Finalizers: t.Finalizers,
	}}
}

// CheckSelected refuses a new pod that its set would release at once, and so make again without end.
func CheckSelected(selector labels.Selector, pod *corev1.Pod) error {
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		if !r.Matches(labels.Set(pod.Labels)) {
			return fmt.Errorf("spec.selector asks for %s, but that label is changed when a pod is created", r.String())
		}
	}
	return nil
}

// Orphans returns a lookup of the pods in a namespace that have no controller.
func Orphans(pods *Pods) func(namespace string) []*corev1.Pod {
	return pods.Index("uncontrolled", func(pod *corev1.Pod) []string {
		if metav1.GetControllerOfNoCopy(pod) != nil {
			return nil
		}
		return []string{pod.Namespace}
	})
}

// MayAdopt asks the API server whether set is staying. Pods may be orphans because
// it is being deleted without them, which the cache has yet to learn.
func MayAdopt[T kube.Object](ctx context.Context, sets *kube.Store[T], set T) (bool, error) {
	fresh, err := sets.Fetch(ctx, set.GetNamespace(), set.GetName())
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil && fresh.GetUID() == set.GetUID() && fresh.GetDeletionTimestamp() == nil, err
}

// Adopt makes owner the controller of pod.
func Adopt(ctx context.Context, pods *Pods, pod *corev1.Pod, owner metav1.OwnerReference) error {
	return replace(ctx, pods, pod, owner.UID, owner)
}

// Release takes an owner off pod.
func Release(ctx context.Context, pods *Pods, pod *corev1.Pod, owner types.UID) error {
	return replace(ctx, pods, pod, owner)
}

func replace(ctx context.Context, pods *Pods, pod *corev1.Pod, owner types.UID, with ...metav1.OwnerReference) error {
	pod = pod.DeepCopy()
	pod.OwnerReferences = append(slices.DeleteFunc(pod.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID == owner }), with...)
	_, err := pods.Update(ctx, pod)
	return err
}
