package podgroup

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

const scheduledMessage = "the gang has its minimum"

func (s *Scheduling) report(ctx context.Context, group *schedulingv1beta1.PodGroup) error {
	key, updated := kube.KeyOf(group), *group
	var known *record
	var text explain.Text
	s.scheduler.View(func(state scheduler.State) {
		if known = s.known[key]; known != nil && known.group.UID == group.UID {
			g := state.Gang(key.String())
			text = s.scheduler.Explanation(g)
			// Numbers are rewritten when they are seen to move, not because a
			// new leader counts at another moment than the old one did.
			updated.Status = render(g, group.Status, text, known.said != "" && known.said != text)
		}
	})
	if !equality.Semantic.DeepEqual(updated.Status, group.Status) {
		if _, err := s.groups.Update(ctx, &updated); err != nil {
			return err
		}
		s.announce(group, &updated)
	}
	if known != nil {
		known.said = text // one key is never reported twice at once
	}
	return nil
}

func render(g *schedule.Gang, stored schedulingv1beta1.PodGroupStatus, text explain.Text, moved bool) schedulingv1beta1.PodGroupStatus {
	status := schedulingv1beta1.PodGroupStatus{
		Phase:      phases[g.Phase()],
		Running:    int32(g.Count(schedule.Running)),
		Succeeded:  int32(g.Count(schedule.Succeeded)),
		Failed:     int32(g.Count(schedule.Failed)),
		Conditions: stored.Conditions,
	}
	condition := schedulingv1beta1.PodGroupCondition{Status: corev1.ConditionTrue, Message: string(text)}
	switch started := g.Phase() == schedule.Started || g.Phase() == schedule.Finished; {
	case text != "" && !g.Wait().Spare:
		condition.Type, condition.Reason = schedulingv1beta1.PodGroupUnschedulable, schedulingv1beta1.NotEnoughResourcesReason
	case started:
		condition.Type, condition.Reason = schedulingv1beta1.PodGroupScheduled, "GangBound"
		if text == "" {
			condition.Message = scheduledMessage
		}
	default:
		return status
	}

	// The condition that holds now comes last; an earlier one stays as history.
	latest := latestCondition(stored)
	if latest.Type != condition.Type {
		condition.LastTransitionTime, condition.TransitionID = metav1.Now(), string(uuid.NewUUID())
	} else if !moved && headline(latest) == headline(condition) {
		return status
	} else {
		condition.LastTransitionTime, condition.TransitionID = latest.LastTransitionTime, latest.TransitionID
	}
	others := slices.DeleteFunc(slices.Clone(stored.Conditions), func(c schedulingv1beta1.PodGroupCondition) bool { return c.Type == condition.Type })
	status.Conditions = append(others, condition)
	return status
}

func latestCondition(status schedulingv1beta1.PodGroupStatus) (latest schedulingv1beta1.PodGroupCondition) {
	if n := len(status.Conditions); n > 0 {
		latest = status.Conditions[n-1]
	}
	return latest
}

func headline(c schedulingv1beta1.PodGroupCondition) string {
	return explain.Text(c.Message).Headline()
}

// announce records an Event for a change that has been stored, so a restart repeats none.
func (s *Scheduling) announce(before, after *schedulingv1beta1.PodGroup) {
	was, is := latestCondition(before.Status), latestCondition(after.Status)
	switch {
	case is.Type == schedulingv1beta1.PodGroupUnschedulable && headline(was) != headline(is):
		s.cluster.Warn(after, string(is.Type), is.Message)
	case is.Type == schedulingv1beta1.PodGroupScheduled && was.Type != is.Type:
		s.cluster.Note(after, string(is.Type), fmt.Sprintf("%s of %d", scheduledMessage, after.Spec.MinMember))
	}
}
