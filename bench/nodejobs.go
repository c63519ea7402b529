package main

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/agent/images"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
)

// overNodes times jobs that each visit every node of the run, from their creation until all have ended.
func overNodes[T kube.Object](ctx context.Context, r *rig, t trial, job func(metav1.ObjectMeta) T, outcome func(T) (ended *metav1.Time, succeeded int32)) (result, error) {
	client, jobs := kube.ClientFor[T](r.driver), make([]T, t.jobs)
	if _, err := client.FetchAll(ctx, r.name, metav1.ListOptions{}); err != nil {
		return result{}, fmt.Errorf("this load needs OpenKruise's API: %w", err)
	}
	for i := range jobs {
		jobs[i] = job(metav1.ObjectMeta{Namespace: r.name, Name: r.nextName()})
	}
	r.undo = append(r.undo, removeAll[T](r))
	return r.measure(ctx, t, float64(t.jobs*r.nodes), perNode, func() error {
		err := createAll(ctx, client, jobs)
		for err == nil && len(jobs) > 0 {
			var stored T
			if stored, err = client.Fetch(ctx, r.name, jobs[0].GetName()); err != nil {
				break
			}
			if ended, succeeded := outcome(stored); ended == nil {
				err = pause(ctx, 50*time.Millisecond)
			} else if jobs = jobs[1:]; int(succeeded) != r.nodes {
				err = fmt.Errorf("%s succeeded on %d of %d nodes", stored.GetName(), succeeded, r.nodes)
			}
		}
		return err
	})
}

// broadcast includes the cluster's default scheduler, which binds the pods.
func broadcast(ctx context.Context, r *rig, t trial) (result, error) {
	r.undo = append(r.undo, r.removePods)
	return overNodes(ctx, r, t, func(meta metav1.ObjectMeta) *kruise.BroadcastJob {
		template := r.template(meta.Name, plain)
		template.Annotations = map[string]string{kubelet.RunFor: "0s"}
		return &kruise.BroadcastJob{ObjectMeta: meta, Spec: kruise.BroadcastJobSpec{Template: template, Parallelism: new(intstr.FromInt(t.size))}}
	}, func(j *kruise.BroadcastJob) (*metav1.Time, int32) { return j.Status.CompletionTime, j.Status.Succeeded })
}

// imagePull gives the run's nodes an agent for as long as it lasts. Their pulls take no time.
func imagePull(ctx context.Context, r *rig, t trial) (result, error) {
	cluster, err := r.connect("fairlead-bench-agent")
	if err != nil {
		return result{}, err
	}
	if _, err := kube.ClientFor[*kruise.NodeImage](cluster).FetchAll(ctx, "", metav1.ListOptions{Limit: 1}); err != nil {
		return result{}, fmt.Errorf("this load needs OpenKruise's API: %w", err)
	}
	if err := images.Setup(&agent.Agent{Nodes: r.runtimes, Cluster: cluster}, images.Options{}); err != nil {
		return result{}, err
	}
	if err := cluster.Start(ctx); err != nil {
		return result{}, err
	}
	return overNodes(ctx, r, t, func(meta metav1.ObjectMeta) *kruise.ImagePullJob {
		return &kruise.ImagePullJob{ObjectMeta: meta, Spec: kruise.ImagePullJobSpec{Image: "example.com/" + meta.Name + ":1", ImagePullJobTemplate: kruise.ImagePullJobTemplate{
			Selector:    &kruise.ImagePullJobNodeSelector{LabelSelector: metav1.LabelSelector{MatchLabels: map[string]string{runKey: r.name}}},
			Parallelism: new(intstr.FromInt(t.size)),
		}}}
	}, func(j *kruise.ImagePullJob) (*metav1.Time, int32) { return j.Status.CompletionTime, j.Status.Succeeded })
}
