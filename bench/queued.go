package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	clusterQueues = 30
	cohortSize    = 6
)

// admit is how quickly freed quota is used again. A queue has room for its
// largest Workload; of ten, seven have one pod, two a quarter of --size and one all of it.
func admit(ctx context.Context, r *rig, t trial) (result, error) {
	queues, err := r.addLocalQueues(ctx, clusterQueues, t.size, "")
	if err != nil {
		return result{}, err
	}
	medium := max(1, t.size/4)
	sizes := []int{1, 1, 1, 1, 1, 1, 1, medium, medium, t.size}
	workloads := make([]*kueue.Workload, t.jobs)
	for i := range workloads {
		workloads[i] = r.workload(queues[i%len(queues)], sizes[i/len(queues)%len(sizes)], plain)
	}
	client := kube.ClientFor[*kueue.Workload](r.driver)
	return r.admitAll(ctx, t, workloads, func(ctx context.Context, admitted *kueue.Workload) error {
		_, err := client.Patch(ctx, admitted, types.JSONPatchType, fmt.Appendf(nil, `[{"op":"add","path":"/status/conditions/-","value":
			{"type":%q,"status":"True","reason":"Succeeded","message":"","lastTransitionTime":%q}}]`,
			kueue.WorkloadFinished, metav1.Now().ToUnstructured()), "status")
		return err
	})
}

// queuedJob is the whole way of a batch/v1 Job through a queue with ample quota.
func queuedJob(ctx context.Context, r *rig, t trial) (result, error) {
	queues, err := r.addLocalQueues(ctx, clusterQueues, t.jobs*t.size, "")
	if err != nil {
		return result{}, err
	}
	r.undo = append(r.undo, r.removePods, removeAll[*batchv1.Job](r))
	jobs := make([]*batchv1.Job, t.jobs)
	for i := range jobs {
		jobs[i] = r.queuedJob(queues[i%len(queues)], t.size)
	}
	return r.measure(ctx, t, float64(t.jobs), perJob, func() error { return submit(ctx, r, jobs, func(*batchv1.Job) int { return t.size }) })
}

func (r *rig) queuedJob(queue string, pods int) *batchv1.Job {
	name, size := r.nextName(), int32(pods)
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: name, Labels: map[string]string{kueue.QueueNameLabel: queue}},
		Spec:       batchv1.JobSpec{Parallelism: &size, Completions: &size, Template: r.template(name, plain)},
	}
}

func (r *rig) workload(queue string, pods int, s shape) *kueue.Workload {
	name := r.nextName()
	return &kueue.Workload{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: name},
		Spec:       kueue.WorkloadSpec{QueueName: queue, PodSets: []kueue.PodSet{{Name: "main", Count: int32(pods), Template: r.template(name, s)}}},
	}
}

// admitAll measures Workloads that are submitted all at once, and calls then for each as it is admitted.
func (r *rig) admitAll(ctx context.Context, t trial, workloads []*kueue.Workload, then func(context.Context, *kueue.Workload) error) (result, error) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	followUps, work := errgroup.WithContext(ctx)
	watcher, err := r.connect("fairlead-bench-watcher")
	if err != nil {
		return result{}, err
	}
	admitted := func(w *kueue.Workload) bool {
		return w != nil && w.Namespace == r.name && meta.IsStatusConditionTrue(w.Status.Conditions, kueue.WorkloadAdmitted)
	}
	kube.Watch[*kueue.Workload](watcher).OnChange(func(old, current *kueue.Workload) {
		if admitted(current) && !admitted(old) {
			followUps.Go(func() error { return then(work, current) })
			r.progress.arrive(current.Name)
		}
	})
	if err := watcher.Start(watching); err != nil {
		return result{}, err
	}
	return r.measure(ctx, t, float64(len(workloads)), perWorkload, func() error {
		if err := submit(work, r, workloads, func(*kueue.Workload) int { return 1 }); err != nil {
			return err
		}
		return followUps.Wait()
	})
}

// addLocalQueues makes n active LocalQueues, each with a ClusterQueue that has
// quota for so many pods of the shape oneGPU. topology may be empty.
func (r *rig) addLocalQueues(ctx context.Context, n, pods int, topology string) (names []string, err error) {
	flavor := &kueue.ResourceFlavor{
		ObjectMeta: r.meta(r.uniqueName()),
		Spec:       kueue.ResourceFlavorSpec{NodeLabels: map[string]string{runKey: r.name}, TopologyName: topology},
	}
	if err := provide(ctx, r, kube.ClientFor[*kueue.ResourceFlavor](r.driver), flavor); err != nil {
		return nil, fmt.Errorf("this load needs Kueue's API: %w", err)
	}
	amounts, quotas := oneGPU.times(pods), kueue.FlavorQuotas{Name: flavor.Name}
	covered := slices.Sorted(maps.Keys(amounts))
	for _, name := range covered {
		quotas.Resources = append(quotas.Resources, kueue.ResourceQuota{Name: name, NominalQuota: amounts[name]})
	}
	var shared []*kueue.ClusterQueue
	var local []*kueue.LocalQueue
	for i := range n {
		name := r.uniqueName()
		names = append(names, name)
		shared = append(shared, &kueue.ClusterQueue{ObjectMeta: r.meta(name), Spec: kueue.ClusterQueueSpec{
			CohortName: fmt.Sprint(flavor.Name, "-", i/cohortSize), NamespaceSelector: &metav1.LabelSelector{},
			ResourceGroups: []kueue.ResourceGroup{{CoveredResources: covered, Flavors: []kueue.FlavorQuotas{quotas}}},
		}})
		local = append(local, &kueue.LocalQueue{ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: name}, Spec: kueue.LocalQueueSpec{ClusterQueue: name}})
	}
	if err := provide(ctx, r, kube.ClientFor[*kueue.ClusterQueue](r.driver), shared...); err != nil {
		return nil, err
	}
	r.undo = append(r.undo, removeAll[*kueue.LocalQueue](r), removeAll[*kueue.Workload](r))
	client := kube.ClientFor[*kueue.LocalQueue](r.driver)
	if err := createAll(ctx, client, local); err != nil {
		return nil, err
	}
	return names, kube.Each(ctx, names, func(ctx context.Context, name string) error {
		return retry(ctx, func(ctx context.Context) error {
			queue, err := client.Fetch(ctx, r.name, name)
			if err == nil && !meta.IsStatusConditionTrue(queue.Status.Conditions, kueue.ConditionActive) {
				return fmt.Errorf("the LocalQueue %s is not active", name)
			}
			return err
		})
	})
}
