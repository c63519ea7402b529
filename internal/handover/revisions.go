package handover

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/united"
	"fairlead.dev/fairlead/internal/kube"
)

// respellRevisions sees to it that OpenKruise, which compares revisions byte by
// byte, finds each workload's template under the name that its pods carry.
func (h *Handover) respellRevisions(ctx context.Context) error {
	return errors.Join(
		respell(ctx, h, func(set *v1alpha1.CloneSet) (revision.Workload, int64, error) {
			return revision.Workload{Owner: set, Template: &set.Spec.Template, Update: set.Status.UpdateRevision}, set.Status.ObservedGeneration, nil
		}),
		respell(ctx, h, func(set *v1beta1.StatefulSet) (revision.Workload, int64, error) {
			return revision.Workload{Owner: set, Template: &set.Spec.Template, Update: set.Status.UpdateRevision}, set.Status.ObservedGeneration, nil
		}),
		respell(ctx, h, func(set *v1beta1.DaemonSet) (revision.Workload, int64, error) {
			return revision.Workload{Owner: set, Template: &set.Spec.Template, Update: set.Status.UpdateRevision, BareHashLabel: true}, set.Status.ObservedGeneration, nil
		}),
		respell(ctx, h, func(set *v1alpha1.UnitedDeployment) (revision.Workload, int64, error) {
			w, err := united.Revisions(set)
			return w, set.Status.ObservedGeneration, err
		}),
	)
}

func respell[T kube.Object](ctx context.Context, h *Handover, describe func(T) (w revision.Workload, observed int64, err error)) error {
	sets, err := kube.ClientFor[T](h.cluster).FetchAll(ctx, "", metav1.ListOptions{})
	if err != nil {
		return err
	}
	return kube.Each(ctx, sets, func(ctx context.Context, set T) error {
		w, observed, invalid := describe(set)
		if invalid != nil || set.GetDeletionTimestamp() != nil {
			return nil // neither side acts on it
		}
		if err := revision.Respell(ctx, h.cluster, w, observed == set.GetGeneration()); err != nil {
			return fmt.Errorf("%s %s: %w", h.cluster.KindOf(set).Kind, kube.KeyOf(set), err)
		}
		return nil
	})
}
