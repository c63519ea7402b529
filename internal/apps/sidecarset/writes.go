package sidecarset

import (
	"context"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/kube"
)

func (c *controller) upgrade(ctx context.Context, w *work, m *member) (err error) {
	s, pod := w.roster.set, m.pod
	// The condition comes first, since nothing would bring the set back to a pod that is upgraded.
	if verdictOn(pod, s.Name) == "" {
		if pod, err = c.pods.UpdateStatus(ctx, flagged(pod, s.Name, true, metav1.Now())); err != nil {
			return err
		}
	}
	latest := s.latest
	latest.revision = w.revision
	wanted, err := upgraded(s, latest, pod, metav1.Now())
	if err != nil {
		return err
	}
	return c.write(ctx, pod, wanted)
}

// write gives a pod the images and annotations of wanted, if the pod is still as it
// was read and its budgets allow. As a patch, it keeps the fields of a newer Kubernetes.
func (c *controller) write(ctx context.Context, pod, wanted *corev1.Pod) error {
	images := []map[string]string{}
	for i, container := range wanted.Spec.Containers {
		if container.Image != pod.Spec.Containers[i].Image {
			images = append(images, map[string]string{"name": container.Name, "image": container.Image})
		}
	}
	if len(images) > 0 {
		if err := c.ledger.Take(ctx, pod, budget.Update); err != nil {
			return err
		}
	}
	maps.DeleteFunc(wanted.Annotations, func(key, value string) bool {
		was, had := pod.Annotations[key]
		return had && was == value
	})
	_, err := c.pods.Patch(ctx, pod, types.StrategicMergePatchType, fmt.Appendf(nil,
		`{"metadata":{"resourceVersion":%q,"annotations":%s},"spec":{"containers":%s}}`, pod.ResourceVersion, encode(wanted.Annotations), encode(images)))
	return err
}

func (c *controller) tend(ctx context.Context, w *work, m *member) (err error) {
	s := w.roster.set
	if m.retirable {
		return c.write(ctx, m.pod, retired(s, m.pod, metav1.Now()))
	}
	if _, err = c.pods.UpdateStatus(ctx, flagged(m.pod, s.Name, !m.blocked, metav1.Now())); err == nil && m.blocked {
		c.cluster.Note(s.stored, "NotUpgradablePods", "some pods differ from this set in more than images, and get its sidecars only when they are recreated")
	}
	return err
}

// settle takes a pod whose write was refused out of line, so that it holds up no
// other. It returns err only if the cache was behind.
func (c *controller) settle(w *work, pod *corev1.Pod, err error) error {
	key, s := kube.KeyOf(pod), w.roster.set
	if name, refused := budget.Refused(err); refused {
		c.cluster.Note(s.stored, "WaitingForBudget", fmt.Sprintf("PodUnavailableBudget %s/%s holds up the upgrade", pod.Namespace, name))
	} else if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return err
	} else if err != nil {
		c.cluster.Warn(s.stored, "FailedUpgrade", fmt.Sprintf("pod %s: %v", key, err))
	}
	if err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		w.held[key] = time.Now().Add(holdFor)
	}
	return nil
}
