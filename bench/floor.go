package main

import (
	"context"
	"fmt"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// floor is what no scheduler can beat on this cluster: two writes per pod and
// no decision. Other loads are best compared as shares of it.
func floor(ctx context.Context, r *rig, t trial) (result, error) {
	r.undo = append(r.undo, r.removePods)
	var pods []*corev1.Pod
	for range t.jobs {
		job := r.nextName()
		template := r.template(job, plain)
		template.Spec.SchedulerName = "none"
		for i := range t.size {
			meta := metav1.ObjectMeta{Namespace: r.name, Name: fmt.Sprint(job, "-", i), Labels: template.Labels}
			pods = append(pods, &corev1.Pod{ObjectMeta: meta, Spec: template.Spec})
		}
	}
	client := kube.ClientFor[*corev1.Pod](r.driver)
	var turn atomic.Int64
	return r.measure(ctx, t, float64(len(pods)), perPod, func() error {
		if err := kube.Each(ctx, pods, func(ctx context.Context, pod *corev1.Pod) error {
			r.progress.expect(pod.Labels[jobKey], t.size)
			if _, err := client.Create(ctx, pod); err != nil {
				return err
			}
			node := r.nodeNames[int(turn.Add(1))%len(r.nodeNames)]
			return client.Post(ctx, pod, "binding", &corev1.Binding{
				ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, Target: corev1.ObjectReference{Kind: "Node", Name: node},
			})
		}); err != nil {
			return err
		}
		return r.progress.await(ctx)
	})
}
