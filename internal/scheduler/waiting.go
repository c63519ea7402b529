package scheduler

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	// markDelay is how long a gang waits before its pods are told why, which costs a write each.
	markDelay = time.Second
	// markPatience is how much longer that may be put off while the writer is busy.
	markPatience = 5 * time.Second
	// growthPause is how long a gang's pods must have stopped appearing before their lack is news.
	growthPause = 3 * time.Second
)

// Reasons of a waiting pod's PodScheduled condition, beside Kubernetes' own.
// Autoscalers act on Unschedulable alone, so only a lack of nodes gets that.
const (
	ReasonSchedulable = "Schedulable" // it has room, but its gang does not
	ReasonQueued      = "WaitingForQueue"
	ReasonIncomplete  = "WaitingForGang"
)

// KeyOf returns the namespace and name of a gang.
func KeyOf(g *schedule.Gang) kube.Key {
	namespace, name, _ := strings.Cut(g.Name, "/") // a pod may name a group with a slash in it
	return kube.Key{Namespace: namespace, Name: name}
}

// Explanation says why g waits. It is empty while there is nothing worth
// saying, as when the gang's pods are still being created. Call it within View.
func (s *Scheduler) Explanation(g *schedule.Gang) explain.Text {
	if _, growing := s.growing[g.Name]; growing || g.Assembling() && g.Count(schedule.Waiting)+g.Count(schedule.Held) == 0 {
		return ""
	}
	return explain.Wait(g, s.state.Space)
}

func (s *Scheduler) noteWait(g *schedule.Gang, now time.Time) {
	w := g.Wait()
	if w != nil && (w.Cause == schedule.Incomplete || w.Cause == schedule.NoGang) {
		s.growing[g.Name] = now
	} else {
		delete(s.growing, g.Name)
	}
	if w != nil {
		s.marker.EnqueueAfter(KeyOf(g), markDelay)
	}
}

type mark struct {
	pod    *corev1.Pod
	reason string
}

func (s *Scheduler) markWaitingPods(ctx context.Context, key kube.Key) error {
	if since, _ := s.putOff.LoadOrStore(key, time.Now()); s.cluster.Busy() && time.Since(since.(time.Time)) < markPatience {
		s.marker.EnqueueAfter(key, markDelay/4)
		return nil
	}
	s.putOff.Delete(key)
	var marks []mark
	var text explain.Text
	s.View(func(state State) {
		if since, growing := s.growing[key.String()]; growing {
			if left := growthPause - time.Since(since); left > 0 {
				s.marker.EnqueueAfter(key, left)
				return
			}
			delete(s.growing, key.String())
			if s.dialect != nil {
				s.dialect.Explainable(key)
			}
		}
		if g := state.Gang(key.String()); g != nil && g.Wait() != nil {
			text = s.Explanation(g)
			marks = staleMarks(g, text)
		}
	})
	if len(marks) > 0 {
		s.cluster.Warn(marks[len(marks)-1].pod, "FailedScheduling", string(text))
	}
	return kube.Each(kube.InLane(ctx, kube.Background), marks, func(ctx context.Context, m mark) error { return s.mark(ctx, m, text) })
}

// staleMarks lists the waiting pods whose condition gives another cause. Numbers
// alone are not worth a write per pod; the gang's own condition has them.
func staleMarks(g *schedule.Gang, text explain.Text) (marks []mark) {
	w, pods := g.Wait(), g.Waiting()
	short := func(p *schedule.Pod) bool { return w.Spare || p.Spec().Shape.ID() == w.Shortage.Pod.Shape.ID() }
	withRoom := 0 // of the shape that is short
	if w.Cause == schedule.NoRoom {
		for _, p := range pods {
			if short(p) {
				withRoom++
			}
		}
		withRoom = min(withRoom, w.Shortage.Need) - (w.Shortage.Need - w.Shortage.Fit)
	}
	for _, p := range pods {
		reason := ReasonQueued
		switch w.Cause {
		case schedule.Incomplete, schedule.NoGang:
			reason = ReasonIncomplete
		case schedule.Victims:
			reason = ReasonSchedulable
		case schedule.NotBound:
			reason = corev1.PodReasonSchedulerError
		case schedule.NoRoom:
			if reason = ReasonSchedulable; short(p) {
				if withRoom--; withRoom < 0 {
					reason = corev1.PodReasonUnschedulable
				}
			}
		}
		pod := rulesOf(p).Object()
		if c := scheduled(pod); c.Reason != reason || explain.Text(c.Message).Headline() != text.Headline() {
			marks = append(marks, mark{pod, reason})
		}
	}
	return marks
}

func scheduled(pod *corev1.Pod) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled {
			return c
		}
	}
	return corev1.PodCondition{Type: corev1.PodScheduled}
}

func (s *Scheduler) mark(ctx context.Context, m mark, text explain.Text) error {
	pod, ok := s.pods.Get(kube.KeyOf(m.pod))
	if !ok || pod.UID != m.pod.UID || pod.Spec.NodeName != "" {
		return nil
	}
	condition := scheduled(pod)
	if condition.Status != corev1.ConditionFalse {
		condition.Status, condition.LastTransitionTime = corev1.ConditionFalse, metav1.Now()
	}
	condition.Reason, condition.Message = m.reason, string(text)
	// The resource version keeps this from landing after the pod's binding.
	patch, err := json.Marshal(struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Status   corev1.PodStatus  `json:"status"`
	}{metav1.ObjectMeta{ResourceVersion: pod.ResourceVersion}, corev1.PodStatus{Conditions: []corev1.PodCondition{condition}}})
	if err == nil {
		_, err = s.pods.Patch(ctx, pod, types.StrategicMergePatchType, patch, "status")
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
