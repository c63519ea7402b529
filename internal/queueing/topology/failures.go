package topology

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// judgeNodes returns wl with its failed node listed, which asks the engine for
// another, or evicted if it has more than one. It returns nil if wl is right as it is.
func (c *controller) judgeNodes(wl *kueue.Workload) *kueue.Workload {
	// A lone pod cannot move, and nothing would come in its place.
	if owner := metav1.GetControllerOfNoCopy(wl); owner != nil && owner.APIVersion == "v1" && owner.Kind == "Pod" {
		return nil
	}
	var failed []string
	for i := range wl.Spec.PodSets {
		failed = append(failed, c.failedHosts(wl, &wl.Spec.PodSets[i])...)
	}
	slices.Sort(failed)
	failed = slices.Compact(failed)
	if len(failed) > 1 && c.evictions.Stopped() || slices.EqualFunc(failed, wl.Status.UnhealthyNodes, func(host string, listed kueue.UnhealthyNode) bool { return host == listed.Name }) {
		return nil
	}
	wl = state.Edit(wl)
	if wl.Status.UnhealthyNodes = nil; len(failed) == 1 {
		wl.Status.UnhealthyNodes = []kueue.UnhealthyNode{{Name: failed[0]}}
	} else if len(failed) > 1 {
		state.Evict(wl, kueue.ReasonNodeFailures, "", "More than one of its nodes has failed: "+strings.Join(failed, ", "), time.Now())
	}
	return wl
}

// failedHosts returns the assigned hosts that a pod set needs and cannot use.
func (c *controller) failedHosts(wl *kueue.Workload, set *kueue.PodSet) (failed []string) {
	granted := state.Assignment(wl, set.Name)
	if granted == nil || !byHost(granted.TopologyAssignment) {
		return nil
	}
	var flavors []*kueue.ResourceFlavorSpec
	for _, name := range granted.Flavors {
		if flavor, ok := c.flavors.Get(kube.Key{Name: string(name)}); ok {
			flavors = append(flavors, &flavor.Spec)
		}
	}
	tolerations := Steered(wl, set, flavors).Tolerations

	running, lost, waiting := map[string]int32{}, map[string]bool{}, false
	for _, pod := range c.members(wl, set.Name) {
		switch host := pod.Spec.NodeSelector[corev1.LabelHostname]; {
		case !kube.Live(pod):
			lost[host] = lost[host] || pod.Status.Phase != corev1.PodSucceeded
		case pod.Spec.NodeName == "":
			waiting = true
		default:
			running[host]++
		}
	}
	healthy := map[string]bool{}
	for _, lot := range Lots(granted.TopologyAssignment) {
		nodes := c.hosts(lot.Leaf)
		// A node that takes no more pods has not failed those that run there or have done their work.
		needed := running[lot.Leaf] == 0 && (waiting || lost[lot.Leaf])
		if len(nodes) == 0 || needed && !slices.ContainsFunc(nodes, func(node *corev1.Node) bool { return usable(node, tolerations) }) {
			failed = append(failed, lot.Leaf)
		} else {
			healthy[lot.Leaf] = true
		}
	}
	missing := min(ptr.Deref(granted.Count, set.Count), set.Count-state.Reclaimable(wl, set.Name))
	for host := range healthy {
		missing -= running[host]
	}
	if missing <= 0 {
		return nil
	}
	return failed
}

// usable heeds no toleration that runs out, or each new pod would be evicted in its turn.
func usable(node *corev1.Node, tolerations []corev1.Toleration) bool {
	tolerations = slices.DeleteFunc(slices.Clone(tolerations), func(t corev1.Toleration) bool { return t.TolerationSeconds != nil })
	_, repelled := scheduling.FindMatchingUntoleratedTaint(klog.Background(), node.Spec.Taints, tolerations, func(t *corev1.Taint) bool {
		return t.Effect != corev1.TaintEffectPreferNoSchedule
	}, true)
	return Ready(node) && !repelled
}

// stranded returns the pods that wait for a host which has since been replaced. A node selector cannot change.
func stranded(a *kueue.TopologyAssignment, members []*corev1.Pod) (pods []*corev1.Pod) {
	if !byHost(a) {
		return nil
	}
	assigned := map[string]bool{"": true}
	for _, lot := range Lots(a) {
		assigned[lot.Leaf] = true
	}
	for _, pod := range members {
		if kube.Live(pod) && !held(pod) && pod.Spec.NodeName == "" && !assigned[pod.Spec.NodeSelector[corev1.LabelHostname]] {
			pods = append(pods, pod)
		}
	}
	return pods
}

// fail has a stranded pod's controller make another.
func (c *controller) fail(ctx context.Context, pod *corev1.Pod) error {
	patch, err := json.Marshal(struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Status   corev1.PodStatus  `json:"status"`
	}{metav1.ObjectMeta{ResourceVersion: pod.ResourceVersion}, corev1.PodStatus{Phase: corev1.PodFailed, Conditions: []corev1.PodCondition{{
		Type: kueue.PodTerminationTarget, Status: corev1.ConditionTrue, LastTransitionTime: state.Stamp(time.Now()),
		Reason: "UnschedulableOnAssignedNode", Message: "The node that it was assigned to has failed, and has been replaced",
	}}}})
	if err == nil {
		_, err = c.pods.Patch(ctx, pod, types.StrategicMergePatchType, patch, "status")
	}
	return kube.UnlessGone(err)
}
