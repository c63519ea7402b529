package autogroup

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/gang"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

// describe returns the group for pods like sample, and tells sample of any catch.
func (g *grouper) describe(key kube.Key, sample *corev1.Pod, owner owner) *schedulingv1beta1.PodGroup {
	size, catch := owner.minMember()
	if catch != "" {
		g.cluster.Warn(sample, "GangSize", catch)
	}
	topology, _ := networkTopology(sample) // checked by the caller
	group := &schedulingv1beta1.PodGroup{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, OwnerReferences: []metav1.OwnerReference{ownerOf(sample)}},
		Spec: schedulingv1beta1.PodGroupSpec{
			MinMember:         size,
			MinResources:      gang.Add(nil, &sample.Spec, size),
			Queue:             cmp.Or(sample.Annotations[schedulingv1beta1.QueueNameAnnotation], schedulingv1beta1.DefaultQueue),
			PriorityClassName: sample.Spec.PriorityClassName,
			NetworkTopology:   topology,
		},
		Status: schedulingv1beta1.PodGroupStatus{Phase: schedulingv1beta1.PodGroupPending},
	}
	for key, value := range owner.annotations {
		if inherited(key) {
			metav1.SetMetaDataAnnotation(&group.ObjectMeta, key, value)
		}
	}
	gang.Inherit(&group.ObjectMeta, sample)
	return group
}

// inherited is true for the keys that a group takes from its owner.
func inherited(key string) bool {
	return strings.HasPrefix(key, schedulingv1beta1.KeyPrefix) || key == scheduler.ExpectedRuntimeAnnotation
}

// minMember returns the size of the owner's gang, and what is amiss with it, if anything.
func (o owner) minMember() (size int32, catch string) {
	const key = schedulingv1beta1.GroupMinMemberAnnotation
	text, set := o.annotations[key]
	if !set {
		return 1, ""
	}
	parsed, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 1, fmt.Sprintf("The owner's annotation %s is %.40q, which is not a number of pods; using 1", key, text)
	}
	size = int32(parsed)
	switch {
	case o.replicas == nil || size <= 1:
	case o.oneByOne:
		catch = fmt.Sprintf("The gang needs %d pods, but the StatefulSet creates each only when the last is ready; set its podManagementPolicy to Parallel", size)
	case *o.replicas >= size:
	case o.rolloutTarget >= size:
		// A Deployment gives a ReplicaSet more pods only as those it has become
		// ready. Each step of the rollout is therefore a gang of its own.
		size = max(*o.replicas, 1)
	default:
		catch = fmt.Sprintf("The gang needs %d pods, but their owner asks for %d; raise its replicas or lower %s", size, max(*o.replicas, o.rolloutTarget), key)
	}
	return size, catch
}

// networkTopology reads a pod's annotations.
func networkTopology(pod *corev1.Pod) (*schedulingv1beta1.NetworkTopologySpec, error) {
	const modeKey, tierKey = schedulingv1beta1.NetworkTopologyModeAnnotation, schedulingv1beta1.NetworkTopologyHighestTierAnnotation
	mode, tier := pod.Annotations[modeKey], pod.Annotations[tierKey]
	if mode+tier == "" {
		return nil, nil
	}
	topology := &schedulingv1beta1.NetworkTopologySpec{Mode: cmp.Or(schedulingv1beta1.NetworkTopologyMode(strings.ToLower(mode)), schedulingv1beta1.HardNetworkTopologyMode)}
	if topology.Mode != schedulingv1beta1.HardNetworkTopologyMode && topology.Mode != schedulingv1beta1.SoftNetworkTopologyMode {
		return nil, fmt.Errorf("metadata.annotations[%s]: %.40q is neither hard nor soft", modeKey, mode)
	}
	if tier != "" {
		parsed, err := strconv.ParseUint(tier, 10, 31)
		if err != nil {
			return nil, fmt.Errorf("metadata.annotations[%s]: %.40q is not the number of a tier", tierKey, tier)
		}
		topology.HighestTierAllowed = new(int(parsed))
	}
	return topology, nil
}
