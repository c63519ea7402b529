package main

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

// sidecar times admission alone: no scheduler takes its pods. It fails if one is not injected.
func sidecar(ctx context.Context, r *rig, t trial) (result, error) {
	set := &kruise.SidecarSet{ObjectMeta: r.meta(r.name + "-" + r.nextName())}
	set.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{jobKey: set.Name}}
	set.Spec.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{runKey: r.name}}
	set.Spec.Containers = []kruise.SidecarContainer{{Container: corev1.Container{Name: "sidecar", Image: "example.com/sidecar:1"}}}
	sets := kube.ClientFor[*kruise.SidecarSet](r.driver)
	set, err := sets.Create(ctx, set)
	if err != nil {
		return result{}, fmt.Errorf("this load needs OpenKruise's API: %w", err)
	}
	r.undo = append(r.undo, r.removePods, func(ctx context.Context) error { return sets.Delete(ctx, set) })

	template, pods := r.template(set.Name, plain), kube.ClientFor[*corev1.Pod](r.driver)
	template.Spec.SchedulerName = "none"
	create := func(ctx context.Context, _ int) error {
		pod, err := pods.Create(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: r.nextName(), Labels: template.Labels}, Spec: template.Spec})
		if err == nil && len(pod.Spec.Containers) == len(template.Spec.Containers) {
			return errors.New("a pod got no sidecar")
		}
		return err
	}
	if err := retry(ctx, func(ctx context.Context) error { return create(ctx, 0) }); err != nil {
		return result{}, err
	}
	return r.measure(ctx, t, float64(t.jobs*t.size), perPod, func() error { return kube.Each(ctx, make([]int, t.jobs*t.size), create) })
}
