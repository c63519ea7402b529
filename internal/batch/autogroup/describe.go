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
		if strings.HasPrefix(key, schedulingv1beta1.KeyPrefix) {
			metav1.SetMetaDataAnnotation(&group.ObjectMeta, key, value)
		}
	}
	gang.Inherit(&group.ObjectMeta, sample)
	return group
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

// networkTopology refuses what admission would refuse in a PodGroup.
func networkTopology(pod *corev1.Pod) (*schedulingv1beta1.NetworkTopologySpec, error) {
	const refusal = "metadata.annotations[%s]: this release of Fairlead does not support placement by network topology"
	mode, set := pod.Annotations[schedulingv1beta1.NetworkTopologyModeAnnotation]
	if _, bounded := pod.Annotations[schedulingv1beta1.NetworkTopologyHighestTierAnnotation]; bounded {
		return nil, fmt.Errorf(refusal, schedulingv1beta1.NetworkTopologyHighestTierAnnotation)
	}
	if strings.EqualFold(mode, string(schedulingv1beta1.SoftNetworkTopologyMode)) {
		return nil, fmt.Errorf(refusal, schedulingv1beta1.NetworkTopologyModeAnnotation)
	}
	if !set {
		return nil, nil
	}
	return &schedulingv1beta1.NetworkTopologySpec{Mode: schedulingv1beta1.HardNetworkTopologyMode}, nil
}
