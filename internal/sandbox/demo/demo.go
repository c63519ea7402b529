// Package demo submits a few teams' jobs and tells what becomes of them.
package demo

import (
	"context"
	_ "embed" // for the manifests
	"fmt"
	"io"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/internal/sandbox/manifest"
)

//go:embed teams.yaml
var teams string

const (
	namespace  = "demo"
	neededGPUs = 32 // by the largest gang
	limit      = 3 * time.Minute
)

type demo struct {
	out       io.Writer
	manifests *manifest.Client
	jobs      *kube.Store[*batch.Job]
	groups    *kube.Store[*scheduling.PodGroup]
	pods      *kube.Store[*corev1.Pod]
	nodes     *kube.Store[*corev1.Node]
	podsOf    func(metav1.Object) []*corev1.Pod
	began     time.Time
}

// Run returns once all the jobs have finished. It replaces those of an earlier run.
func Run(ctx context.Context, config *rest.Config, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	objects, err := manifest.Parse(teams)
	if err != nil {
		return err
	}
	cluster, err := kube.Connect("fairlead-sandbox", config, api.NewScheme())
	if err != nil {
		return err
	}
	d := &demo{
		out: out, jobs: kube.Watch[*batch.Job](cluster), groups: kube.Watch[*scheduling.PodGroup](cluster),
		pods: kube.Watch[*corev1.Pod](cluster), nodes: kube.Watch[*corev1.Node](cluster),
	}
	d.podsOf = d.pods.ByController()
	if d.manifests, err = manifest.NewClient(config); err != nil {
		return err
	}
	if err := cluster.Start(ctx); err != nil {
		return err
	}
	if err := d.introduce(); err != nil {
		return err
	}
	if err := d.clear(ctx, objects); err != nil {
		return fmt.Errorf("removing the jobs of an earlier demo: %w", err)
	}
	stories, err := d.submit(ctx, objects)
	if err != nil {
		return err
	}
	if err := until(ctx, func() bool {
		stories = slices.DeleteFunc(stories, d.tell)
		return len(stories) == 0
	}); err != nil {
		return fmt.Errorf("job %s has not finished after %s; see `fairlead job list -n %s`", stories[0].name, limit, namespace)
	}
	d.printf("\nThe demo is over. Its jobs are in the namespace %s.\n", namespace)
	return nil
}

func until(ctx context.Context, done func() bool) error {
	return wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(context.Context) (bool, error) { return done(), nil })
}

func (d *demo) introduce() error {
	nodes, gpus := d.nodes.List(), int64(0)
	for _, node := range nodes {
		gpus += node.Status.Allocatable.Name(kubelet.GPU, "").Value()
	}
	if gpus < neededGPUs {
		return fmt.Errorf("it needs %d GPUs and the nodes have %d; use --nodes 4 or more", neededGPUs, gpus)
	}
	d.printf("\nThree teams share %d nodes with %d GPUs. Each job starts whole or not at all.\n\n", len(nodes), gpus)
	return nil
}

// clear deletes an earlier run's jobs and waits for their pods, whose names the new ones need.
func (d *demo) clear(ctx context.Context, objects []*unstructured.Unstructured) error {
	var earlier []*batch.Job
	for _, obj := range objects {
		if job, ok := d.jobs.Get(kube.Key{Namespace: namespace, Name: obj.GetName()}); ok && obj.GetKind() == "Job" {
			earlier = append(earlier, job)
		}
	}
	if err := kube.Each(ctx, earlier, d.jobs.Delete); err != nil {
		return err
	}
	return until(ctx, func() bool {
		return !slices.ContainsFunc(earlier, func(job *batch.Job) bool {
			_, exists := d.jobs.Get(kube.KeyOf(job))
			return exists || len(d.podsOf(job)) > 0
		})
	})
}

func (d *demo) submit(ctx context.Context, objects []*unstructured.Unstructured) ([]*story, error) {
	var stories []*story
	d.began = time.Now()
	for _, obj := range objects {
		if _, err := d.manifests.Apply(ctx, namespace, obj); err != nil {
			return nil, fmt.Errorf("%s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
		if obj.GetKind() == "Job" {
			stories = append(stories, &story{name: obj.GetName()})
		}
	}
	return stories, nil
}

func (d *demo) printf(format string, args ...any) { _, _ = fmt.Fprintf(d.out, format, args...) }
