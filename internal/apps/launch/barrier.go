package launch

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/kube"
)

// Setup declares the controller that opens the barriers.
func Setup(c *kube.Cluster) {
	b := barriers{cluster: c, pods: kube.Watch[*corev1.Pod](c), maps: kube.ClientFor[*corev1.ConfigMap](c)}
	controller := kube.NewController(c, "launch-priority", kube.Parallelism/3, b.reconcile)
	b.pods.OnChange(func(old, pod *corev1.Pod) {
		if pod == nil {
			return
		}
		if keys, _ := due(pod); keys != nil {
			if old != nil {
				if before, _ := due(old); maps.Equal(before, keys) {
					return
				}
			}
			controller.Enqueue(kube.KeyOf(pod))
		}
	})
}

// due returns the keys that a pod's barrier must hold by now, and whether that is all of them.
func due(pod *corev1.Pod) (keys map[string]string, all bool) {
	if pod.Annotations[completedKey] == "true" || !kube.Live(pod) {
		return nil, false
	}
	var priorities []int
	turn := math.MinInt
	for i := range pod.Spec.Containers {
		c := &pod.Spec.Containers[i]
		if priority, ok := Priority(c); ok {
			priorities = append(priorities, priority)
			if !podutil.GetExistingContainerStatus(pod.Status.ContainerStatuses, c.Name).Ready {
				turn = max(turn, priority)
			}
		}
	}
	if len(priorities) == 0 {
		return nil, false
	}
	keys = map[string]string{}
	for _, priority := range priorities {
		if priority >= turn {
			keys[keyPrefix+strconv.Itoa(priority)] = "true"
		}
	}
	return keys, slices.Min(priorities) >= turn
}

type barriers struct {
	cluster *kube.Cluster
	pods    *kube.Store[*corev1.Pod]
	maps    *kube.Client[*corev1.ConfigMap]
}

func (b barriers) reconcile(ctx context.Context, key kube.Key) error {
	pod, ok := b.pods.Get(key)
	if !ok {
		return nil
	}
	keys, all := due(pod)
	if keys == nil {
		return nil
	}
	err := b.open(ctx, pod, keys)
	if err == nil && all {
		_, err = b.pods.Annotate(ctx, pod, map[string]string{completedKey: "true"})
	}
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		b.cluster.Warn(pod, "FailedLaunchBarrier", err.Error())
	}
	return err
}

func (b barriers) open(ctx context.Context, pod *corev1.Pod, keys map[string]string) error {
	name := pod.Name + barrierSuffix
	stored, err := b.maps.Fetch(ctx, pod.Namespace, name)
	if err == nil {
		i := slices.IndexFunc(stored.OwnerReferences, func(o metav1.OwnerReference) bool { return o.Kind == "Pod" && o.Name == pod.Name })
		switch {
		case i < 0:
			return fmt.Errorf("the containers cannot start in order, because the ConfigMap %s is not this pod's", name)
		case stored.OwnerReferences[i].UID == pod.UID:
			had := len(stored.Data)
			maps.Copy(keys, stored.Data)
			if stored.Data = keys; len(keys) > had {
				_, err = b.maps.Update(ctx, stored)
			}
			return err
		}
		// An earlier pod of this name left it wide open. It is replaced, since the garbage collector is after it.
		if err = b.maps.Delete(ctx, stored); err != nil {
			return err
		}
	} else if !apierrors.IsNotFound(err) {
		return err
	}
	_, err = b.maps.Create(ctx, &corev1.ConfigMap{Data: keys, ObjectMeta: metav1.ObjectMeta{
		Namespace: pod.Namespace, Name: name,
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID}},
	}})
	return err
}
