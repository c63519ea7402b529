package main

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
)

// shape is what one pod requests.
type shape struct{ milliCPUs, mebibytes, gpus int64 }

var plain = shape{milliCPUs: 1000, mebibytes: 1024}

// times returns what so many pods request.
func (s shape) times(pods int) corev1.ResourceList {
	n := int64(pods)
	list := corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(n*s.milliCPUs, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(n*s.mebibytes<<20, resource.BinarySI),
	}
	if s.gpus > 0 {
		list[kubelet.GPU] = *resource.NewQuantity(n*s.gpus, resource.DecimalSI)
	}
	return list
}

func (r *rig) nextName() string { return fmt.Sprint("j", r.serial.Add(1)) }

// template returns a pod of the named job that can run only on the rig's nodes.
func (r *rig) template(job string, s shape) corev1.PodTemplateSpec {
	resources := corev1.ResourceRequirements{Requests: s.times(1)}
	if s.gpus > 0 {
		resources.Limits = corev1.ResourceList{kubelet.GPU: resources.Requests[kubelet.GPU]}
	}
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{jobKey: job}},
		Spec: corev1.PodSpec{
			RestartPolicy:                corev1.RestartPolicyNever,
			AutomountServiceAccountToken: new(false), // so that pods are alike on every cluster
			NodeSelector:                 map[string]string{runKey: r.name},
			Tolerations:                  []corev1.Toleration{{Key: runKey, Value: r.name}},
			Containers:                   []corev1.Container{{Name: "main", Image: "example.com/load:1", Resources: resources}},
		},
	}
}

// job returns a Volcano Job that is one gang of equal pods.
func (r *rig) job(size int, s shape) *batch.Job {
	name := r.nextName()
	return &batch.Job{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: name},
		Spec: batch.JobSpec{
			SchedulerName: "volcano", MinAvailable: int32(size),
			Tasks: []batch.TaskSpec{{Name: "worker", Replicas: int32(size), Template: r.template(name, s)}},
		},
	}
}

func (r *rig) jobsOf(t trial, s shape) []*batch.Job {
	jobs := make([]*batch.Job, t.jobs)
	for i := range jobs {
		jobs[i] = r.job(t.size, s)
	}
	return jobs
}

// place submits jobs and waits until all their pods are bound.
func (r *rig) place(ctx context.Context, jobs ...*batch.Job) error {
	return submit(ctx, r, jobs, func(job *batch.Job) int { return int(job.Spec.MinAvailable) })
}

// submit creates jobs of any kind, and waits until each has had so many arrivals.
func submit[T kube.Object](ctx context.Context, r *rig, jobs []T, arrivals func(T) int) error {
	client := kube.ClientFor[T](r.driver)
	if err := kube.Each(ctx, jobs, func(ctx context.Context, job T) error {
		r.progress.expect(job.GetName(), arrivals(job))
		_, err := client.Create(ctx, job)
		return err
	}); err != nil {
		return err
	}
	return r.progress.await(ctx)
}

// warmUp arranges for the load's jobs to be removed, and runs one small job to
// its end on the last node. The system under test has then seen all the nodes.
func (r *rig) warmUp(ctx context.Context) error {
	jobs := kube.ClientFor[*batch.Job](r.driver)
	if _, err := jobs.FetchAll(ctx, r.name, metav1.ListOptions{}); err != nil {
		return fmt.Errorf("this load needs Volcano's API: %w", err)
	}
	r.undo = append(r.undo, r.removePods, removeAll[*scheduling.PodGroup](r), removeAll[*batch.Job](r))
	job := r.job(1, plain)
	pod := &job.Spec.Tasks[0].Template
	pod.Annotations = map[string]string{kubelet.RunFor: "0s"}
	pod.Spec.NodeSelector[corev1.LabelHostname] = r.nodeNames[len(r.nodeNames)-1]
	return r.place(ctx, job)
}

// removeAll returns an undo for one kind in the rig's namespace.
func removeAll[T kube.Object](r *rig) func(context.Context) error {
	return func(ctx context.Context) error {
		return deleteAll(ctx, kube.ClientFor[T](r.driver), r.name, "")
	}
}

func deleteAll[T kube.Object](ctx context.Context, client *kube.Client[T], namespace, selector string) error {
	objects, err := client.FetchAll(ctx, namespace, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return err
	}
	return kube.Each(ctx, objects, client.Delete)
}

// provide creates cluster-scoped objects that bear the run's label, until the load is removed.
func provide[T kube.Object](ctx context.Context, r *rig, client *kube.Client[T], objects ...T) error {
	r.undo = append(r.undo, func(ctx context.Context) error { return deleteAll(ctx, client, "", runKey+"="+r.name) })
	return createAll(ctx, client, objects)
}

// burst measures jobs that are submitted all at once.
func (r *rig) burst(ctx context.Context, t trial, jobs []*batch.Job) (result, error) {
	if err := r.warmUp(ctx); err != nil {
		return result{}, err
	}
	var pods float64
	for _, job := range jobs {
		pods += float64(job.Spec.MinAvailable)
	}
	return r.measure(ctx, t, pods, perPod, func() error { return r.place(ctx, jobs...) })
}
