package main

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// spread makes each placement depend on the ones before it. Half of the jobs
// allow one of their pods per node, and half balance them over the zones.
func spread(ctx context.Context, r *rig, t trial) (result, error) {
	if t.size > r.nodes {
		return result{}, fmt.Errorf("--size %d needs as many --nodes", t.size)
	}
	jobs := r.jobsOf(t, plain)
	for i, job := range jobs {
		pod := &job.Spec.Tasks[0].Template
		siblings := &metav1.LabelSelector{MatchLabels: pod.Labels}
		if i%2 == 0 {
			pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
				RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{LabelSelector: siblings, TopologyKey: corev1.LabelHostname}},
			}}
		} else {
			pod.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
				LabelSelector: siblings, TopologyKey: corev1.LabelTopologyZone, MaxSkew: 1, WhenUnsatisfiable: corev1.DoNotSchedule,
			}}
		}
	}
	return r.burst(ctx, t, jobs)
}
