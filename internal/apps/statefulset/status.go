package statefulset

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/sets"
)

func (p *pass) report(ctx context.Context, createErr, updateErr error) error {
	was, replicas := &p.Set.Status, int32(p.goal.Ordinals.Len())
	status := *p.counts.DeepCopy()
	status.ObservedGeneration, status.UpdateRevision, status.CollisionCount = p.Set.Generation, p.History.Update.Name, new(p.History.Collisions)
	status.LabelSelector, status.CurrentReplicas = metav1.FormatLabelSelector(p.Set.Spec.Selector), p.onRevision[p.History.Current.Hash()]
	status.Conditions = p.condition(p.condition(was.Conditions, v1beta1.FailedCreatePod, createErr), v1beta1.FailedUpdatePod, updateErr)
	// With no pod, a partition still says that the next ones are to be old.
	if status.Replicas == replicas && status.UpdatedReadyReplicas == replicas && (replicas > 0 || p.goal.Partition == 0) {
		p.History.Current, status.CurrentReplicas = p.History.Update, replicas
	}
	if status.CurrentRevision = p.History.Current.Name; equality.Semantic.DeepEqual(&status, was) {
		return nil
	}
	urgent := status.ObservedGeneration != was.ObservedGeneration || status.CurrentRevision != was.CurrentRevision ||
		status.Replicas == replicas && status.UpdatedAvailableReplicas == replicas
	changed := *p.Set
	changed.Status = status
	return p.Report(ctx, &changed, urgent)
}

// condition returns conditions with one that is there for as long as err is a failure.
func (p *pass) condition(conditions []appsv1.StatefulSetCondition, kind appsv1.StatefulSetConditionType, err error) []appsv1.StatefulSetCondition {
	i := slices.IndexFunc(conditions, func(c appsv1.StatefulSetCondition) bool { return c.Type == kind })
	switch conditions = slices.Clone(conditions); {
	case err == nil && i >= 0:
		return slices.Delete(conditions, i, i+1)
	case sets.Failure(err) && i >= 0:
		conditions[i].Message = err.Error()
	case sets.Failure(err):
		return append(conditions, appsv1.StatefulSetCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(p.Now), Message: err.Error()})
	}
	return conditions
}
