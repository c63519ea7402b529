package united

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/subset"
)

func (p *pass) storedStatus(name string) (status v1alpha1.UnitedDeploymentSubsetStatus) {
	for _, s := range p.ud.Status.SubsetStatuses {
		if s.Name == name {
			status = s
		}
	}
	return status
}

func (p *pass) newlyFull() bool {
	return slices.ContainsFunc(p.parts, func(s *part) bool {
		_, was := subset.FullSince(p.storedStatus(s.spec.Name).Conditions)
		_, is := subset.FullSince(s.conditions)
		return is && !was
	})
}

func (p *pass) subsetStatuses() (statuses []v1alpha1.UnitedDeploymentSubsetStatus) {
	for _, s := range p.parts {
		statuses = append(statuses, v1alpha1.UnitedDeploymentSubsetStatus{
			Name: s.spec.Name, Partition: s.partition, Conditions: s.conditions,
			Replicas: int32(len(s.pods)), ReadyReplicas: int32(count(s.pods, ready)), ReservedPods: int32(count(s.pods, reserved)),
		})
	}
	return statuses
}

func (p *pass) reportSubsets(ctx context.Context) error {
	status := p.ud.Status.DeepCopy()
	status.SubsetStatuses = p.subsetStatuses()
	return p.write(ctx, status)
}

func (p *pass) reportInvalid(ctx context.Context, problem error) error {
	status := p.ud.Status.DeepCopy()
	status.ObservedGeneration = p.ud.Generation
	p.setCondition(status, v1alpha1.SubsetFailure, true, "InvalidSpec", problem)
	return p.write(ctx, status)
}

func (p *pass) report(ctx context.Context, provisioning, updating error) error {
	failure := errors.Join(provisioning, updating)
	if apierrors.IsConflict(failure) {
		return nil // the pass is about to be repeated
	}
	status := &v1alpha1.UnitedDeploymentStatus{
		ObservedGeneration: p.ud.Generation, CollisionCount: &p.history.Collisions, LabelSelector: p.selector.String(),
		CurrentRevision: p.history.Current.Name, Conditions: slices.Clone(p.ud.Status.Conditions),
		SubsetStatuses: p.subsetStatuses(), SubsetReplicas: map[string]int32{},
		UpdateStatus: &v1alpha1.UpdateStatus{UpdatedRevision: p.history.Update.Name, CurrentPartitions: map[string]int32{}},
	}
	var shared int32
	for i, s := range p.parts {
		shared += s.share
		status.SubsetReplicas[s.spec.Name], status.UpdateStatus.CurrentPartitions[s.spec.Name] = s.share, s.partition
		status.Replicas += status.SubsetStatuses[i].Replicas
		status.ReadyReplicas += status.SubsetStatuses[i].ReadyReplicas
		status.ReservedPods += status.SubsetStatuses[i].ReservedPods
		status.UpdatedReplicas += int32(count(s.pods, p.updated))
		status.UpdatedReadyReplicas += int32(count(s.pods, func(pod *corev1.Pod) bool { return p.updated(pod) && ready(pod) }))
	}
	done := status.Replicas == shared && status.UpdatedReadyReplicas == shared
	status.Replicas -= status.ReservedPods // each has a stand-in, and an autoscaler must not count both
	if done {
		status.CurrentRevision = p.history.Update.Name
	}
	// The scale subresource bypasses admission.
	if total := totalOf(p.ud); int(shared) < total {
		failure = errors.Join(failure, fmt.Errorf("the subsets have room for %d of the %d replicas", shared, total))
	}
	p.setCondition(status, v1alpha1.SubsetProvisioned, provisioning == nil, "Error", provisioning)
	p.setCondition(status, v1alpha1.SubsetUpdated, updating == nil, "Error", updating)
	p.setCondition(status, v1alpha1.UnitedDeploymentUpdated, done, "", nil)
	if p.setCondition(status, v1alpha1.SubsetFailure, true, "Error", failure); failure == nil {
		status.Conditions = slices.DeleteFunc(status.Conditions, func(c v1alpha1.UnitedDeploymentCondition) bool { return c.Type == v1alpha1.SubsetFailure })
	}
	return p.write(ctx, status)
}

// setCondition gives the reason only along with a problem.
func (p *pass) setCondition(status *v1alpha1.UnitedDeploymentStatus, kind string, holds bool, reason string, problem error) {
	condition := v1alpha1.UnitedDeploymentCondition{Type: kind, Status: corev1.ConditionFalse, LastTransitionTime: metav1.NewTime(p.clock.Now)}
	if holds {
		condition.Status = corev1.ConditionTrue
	}
	if problem != nil {
		condition.Reason, condition.Message = reason, fmt.Sprintf("%.2000s", problem)
	}
	i := slices.IndexFunc(status.Conditions, func(c v1alpha1.UnitedDeploymentCondition) bool { return c.Type == kind })
	if i < 0 {
		status.Conditions = append(status.Conditions, condition)
		return
	}
	if status.Conditions[i].Status == condition.Status {
		condition.LastTransitionTime = status.Conditions[i].LastTransitionTime
	}
	status.Conditions[i] = condition
}

func (p *pass) write(ctx context.Context, status *v1alpha1.UnitedDeploymentStatus) error {
	if equality.Semantic.DeepEqual(status, &p.ud.Status) {
		return nil
	}
	reported := *p.ud
	reported.Status = *status
	if _, err := p.store.UpdateStatus(ctx, &reported); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}
