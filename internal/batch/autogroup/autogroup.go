// Package autogroup gives a PodGroup to the pods that ask for Fairlead's
// scheduler and name none. The pods of one controller share a group.
package autogroup

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	namePrefix = "podgroup-"
	workers    = kube.Parallelism / 2
)

type grouper struct {
	cluster    *kube.Cluster
	schedulers []string
	pods       *kube.Store[*corev1.Pod]
	groups     *kube.Store[*schedulingv1beta1.PodGroup]
	members    func(group string) []*corev1.Pod
	owners     *owners
}

// Setup declares the controller, which runs from the cluster's next Start.
func Setup(c *kube.Cluster, schedulerNames []string) {
	g := &grouper{cluster: c, schedulers: schedulerNames, pods: kube.Watch[*corev1.Pod](c), groups: kube.Watch[*schedulingv1beta1.PodGroup](c)}
	g.members = g.pods.Index("automatic-group", func(pod *corev1.Pod) []string {
		if key, ok := g.groupOf(pod); ok {
			return []string{key.String()}
		}
		return nil
	})
	controller := kube.NewController(c, "automatic-group", workers, g.reconcile)
	g.pods.OnChange(func(old, pod *corev1.Pod) {
		if key, ok := g.groupOf(pod); ok && (old == nil || !joined(pod)) {
			controller.Enqueue(key)
		}
	})
	g.groups.OnChange(func(old, current *schedulingv1beta1.PodGroup) {
		if group := kube.Either(old, current); (old == nil || current == nil) && strings.HasPrefix(group.Name, namePrefix) {
			controller.Enqueue(kube.KeyOf(group))
		}
	})
	g.owners = watchOwners(c, func(owner metav1.Object) {
		controller.Enqueue(kube.Key{Namespace: owner.GetNamespace(), Name: namePrefix + string(owner.GetUID())})
	})
}

// groupOf returns the automatic group that a live pod is in, or ought to join.
func (g *grouper) groupOf(pod *corev1.Pod) (kube.Key, bool) {
	if pod == nil || !slices.Contains(g.schedulers, pod.Spec.SchedulerName) {
		return kube.Key{}, false
	}
	named := pod.Annotations[schedulingv1beta1.GroupNameAnnotation]
	automatic := strings.HasPrefix(named, namePrefix) || named == "" && pod.Spec.NodeName == ""
	if !automatic || !kube.Live(pod) {
		return kube.Key{}, false
	}
	name := namePrefix + string(ownerOf(pod).UID)
	return kube.Key{Namespace: pod.Namespace, Name: name}, named == "" || named == name
}

func joined(pod *corev1.Pod) bool {
	return pod.Annotations[schedulingv1beta1.GroupNameAnnotation] != ""
}

func (g *grouper) reconcile(ctx context.Context, key kube.Key) error {
	group, exists := g.groups.Get(key)
	if exists && g.owners.scaledToZero(group) {
		return g.groups.Delete(ctx, group)
	}
	members := g.members(key.String())
	if len(members) == 0 {
		return nil
	}
	// The newest pod shows the owner's present template.
	sample := slices.MaxFunc(members, func(a, b *corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	if _, err := networkTopology(sample); err != nil {
		g.cluster.Warn(sample, "NotGrouped", err.Error())
		return nil
	}
	var err error
	if exists {
		err = g.refresh(ctx, group, sample)
	} else {
		exists, err = g.create(ctx, key, sample)
	}
	if apierrors.IsInvalid(err) {
		g.cluster.Warn(sample, "NotGrouped", err.Error())
		return nil
	} else if err != nil || !exists {
		return err
	}
	// Pods join last, so the scheduler never judges them by an outdated group.
	return kube.Each(ctx, slices.DeleteFunc(members, joined), func(ctx context.Context, pod *corev1.Pod) error {
		_, err := g.pods.Annotate(ctx, pod, map[string]string{schedulingv1beta1.GroupNameAnnotation: key.Name})
		if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	})
}

func (g *grouper) create(ctx context.Context, key kube.Key, sample *corev1.Pod) (created bool, err error) {
	owner, err := g.owners.find(ctx, sample.Namespace, ownerOf(sample))
	if err != nil || owner.leaving {
		return false, err
	}
	_, err = g.groups.Create(ctx, g.describe(key, sample, owner))
	if apierrors.IsAlreadyExists(err) {
		return false, nil // its arrival in the cache brings the key back
	}
	return err == nil, err
}

// refresh follows a ReplicaSet or StatefulSet. Other owners have pods of many
// shapes, or are not cached, so their group stays as the first pod made it.
func (g *grouper) refresh(ctx context.Context, group *schedulingv1beta1.PodGroup, sample *corev1.Pod) error {
	owner, ok := g.owners.cached(group.Namespace, ownerOf(sample))
	if ref := metav1.GetControllerOfNoCopy(group); !ok || ref == nil || ref.UID != ownerOf(sample).UID {
		return nil
	}
	wanted, updated := g.describe(kube.KeyOf(group), sample, owner), group.DeepCopy()
	updated.Spec = wanted.Spec
	updated.Labels, updated.Annotations = replaceInherited(updated.Labels, wanted.Labels), replaceInherited(updated.Annotations, wanted.Annotations)
	if equality.Semantic.DeepEqual(updated, group) {
		return nil
	}
	_, err := g.groups.Update(ctx, updated)
	return err
}

// replaceInherited keeps the keys that others have put on a group.
func replaceInherited(stored, wanted map[string]string) map[string]string {
	merged := map[string]string{}
	for key, value := range stored {
		if !inherited(key) {
			merged[key] = value
		}
	}
	maps.Copy(merged, wanted)
	return merged
}
