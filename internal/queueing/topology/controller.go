package topology

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// controller looks after the pods and nodes of Workloads that run by a topology.
type controller struct {
	Usher
	pods      *kube.Store[*corev1.Pod]
	workloads *kube.Store[*kueue.Workload]
	flavors   *kube.Store[*kueue.ResourceFlavor]
	evictions evictions.Switch
	hosts     func(hostname string) []*corev1.Node
	queue     *kube.Controller
}

// Setup declares the controller.
func Setup(cluster *kube.Cluster) {
	c := &controller{
		Usher: NewUsher(cluster), pods: kube.Watch[*corev1.Pod](cluster), evictions: evictions.For(cluster),
		workloads: kube.Watch[*kueue.Workload](cluster), flavors: kube.Watch[*kueue.ResourceFlavor](cluster),
	}
	queue := kube.NewController(cluster, "topology", kube.Parallelism/2, c.reconcile)
	c.queue = queue
	evictions.OnResume(c.evictions, c.workloads.List, queue)
	c.workloads.OnChange(func(_, wl *kueue.Workload) {
		if wl != nil && placed(wl) {
			queue.Enqueue(kube.KeyOf(wl))
		}
	})
	c.pods.OnChange(func(old, pod *corev1.Pod) {
		// A pod that is let through, bound and started changes nothing for the others.
		if key, ok := workloadOf(kube.Either(old, pod)); ok && (old == nil || pod == nil || held(pod) || kube.Live(old) != kube.Live(pod)) {
			if wl, ok := c.workloads.Get(key); ok && placed(wl) {
				queue.Enqueue(key)
			}
		}
	})

	nodes, onHost := kube.Watch[*corev1.Node](cluster), c.workloads.Index("assigned-hosts", hostsOf)
	c.hosts = nodes.Index("hostname", func(node *corev1.Node) []string { return []string{node.Labels[corev1.LabelHostname]} })
	nodes.OnChange(func(old, node *corev1.Node) {
		if old != nil && node != nil && Ready(old) == Ready(node) && len(old.Spec.Taints)+len(node.Spec.Taints) == 0 &&
			old.Labels[corev1.LabelHostname] == node.Labels[corev1.LabelHostname] {
			return
		}
		for _, wl := range onHost(kube.Either(node, old).Labels[corev1.LabelHostname]) {
			queue.Enqueue(kube.KeyOf(wl))
		}
	})
}

// placed reports whether wl runs, and has an assignment.
func placed(wl *kueue.Workload) bool {
	return wl.Status.Admission != nil && slices.ContainsFunc(wl.Status.Admission.PodSetAssignments, func(a kueue.PodSetAssignment) bool {
		return a.TopologyAssignment != nil
	}) && state.MayRun(wl)
}

func hostsOf(wl *kueue.Workload) (hosts []string) {
	if !placed(wl) {
		return nil
	}
	for _, granted := range wl.Status.Admission.PodSetAssignments {
		if byHost(granted.TopologyAssignment) {
			for _, lot := range Lots(granted.TopologyAssignment) {
				hosts = append(hosts, lot.Leaf)
			}
		}
	}
	return hosts
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	wl, ok := c.workloads.Get(key)
	if !ok || !placed(wl) {
		return nil
	}
	ctx = kube.InLane(ctx, kube.Urgent)
	if edited := c.judgeNodes(wl); edited != nil {
		_, err := c.workloads.UpdateStatus(ctx, state.StatusOnly(edited))
		return kube.UnlessGone(err)
	}
	var errs []error
	for _, granted := range wl.Status.Admission.PodSetAssignments {
		if granted.TopologyAssignment != nil {
			members := c.members(wl, granted.Name)
			errs = append(errs, kube.Each(ctx, stranded(granted.TopologyAssignment, members), c.fail), c.ungate(ctx, wl, granted.Name, members))
		}
	}
	return errors.Join(errs...)
}

func (c *controller) ungate(ctx context.Context, wl *kueue.Workload, set string, members []*corev1.Pod) error {
	waiting := slices.DeleteFunc(members, func(pod *corev1.Pod) bool { return !kube.Live(pod) || !held(pod) || queued(pod) })
	if len(waiting) == 0 {
		return nil
	}
	seats := c.Seat(wl, set, waiting)
	return kube.Each(ctx, waiting, func(ctx context.Context, pod *corev1.Pod) error {
		if seats[pod] == nil {
			return nil
		}
		if left := respite(pod, time.Now()); left > 0 {
			c.queue.EnqueueAfter(kube.KeyOf(wl), left)
			return nil
		}
		selector, err := json.Marshal(seats[pod])
		if err == nil {
			const form = `{"metadata":{"uid":%q},"spec":{"nodeSelector":%s,"schedulingGates":[{"$patch":"delete","name":%q}]}}`
			_, err = c.pods.Patch(ctx, pod, types.StrategicMergePatchType, fmt.Appendf(nil, form, pod.UID, selector, gate.Name))
		}
		return kube.UnlessGone(err)
	})
}
