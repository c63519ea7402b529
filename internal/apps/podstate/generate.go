package podstate

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/kube"
)

// generator keeps the PersistentPodStates that workloads ask for by annotations.
type generator struct {
	*states
	workloads workloads
	queue     *kube.Controller
}

func newGenerator(s *states, w workloads) *generator {
	g := &generator{states: s, workloads: w}
	g.queue = kube.NewController(s.cluster, "persistentpodstates-generated", 2, g.reconcile)
	return g
}

func asks(workload metav1.Object) bool {
	return workload.GetAnnotations()[v1alpha1.AnnotationAutoGeneratePersistentPodState] == "true"
}

// check has a workload's annotations looked at. No part of a Ref holds a space.
func (g *generator) check(namespace string, ref owners.Ref) {
	g.queue.Enqueue(kube.Key{Namespace: namespace, Name: ref.APIVersion + " " + ref.Kind + " " + ref.Name})
}

func (g *generator) reconcile(ctx context.Context, key kube.Key) error {
	parts := strings.SplitN(key.Name, " ", 3)
	ref := owners.Ref{APIVersion: parts[0], Kind: parts[1], Name: parts[2]}
	target, err := g.workloads.get(ctx, key.Namespace, ref)
	if target == nil || target.GetDeletionTimestamp() != nil {
		return err // Kubernetes collects what the workload owned
	}
	existing := g.of(key.Namespace, ref)
	switch generated := existing != nil && metav1.IsControlledBy(existing, target); {
	case existing != nil && !generated, existing == nil && !asks(target):
		return nil
	case !asks(target):
		return g.store.Delete(ctx, existing)
	}
	spec := specOf(target)
	if problems := validate(&spec); problems != nil {
		g.cluster.Warn(target.Object, "InvalidAnnotation", "the annotations make no valid PersistentPodState: "+problems.ToAggregate().Error())
		return nil
	}
	if existing == nil {
		_, err = g.store.Submit(ctx, &state{Spec: spec, ObjectMeta: metav1.ObjectMeta{
			Namespace: key.Namespace, Name: ref.Name, OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(target, target.kind)},
		}})
	} else {
		updated := *existing
		// No annotation speaks of these two.
		spec.TargetReference, spec.PersistentPodStateRetentionPolicy = existing.Spec.TargetReference, existing.Spec.PersistentPodStateRetentionPolicy
		if updated.Spec = spec; !equality.Semantic.DeepEqual(spec, existing.Spec) {
			_, err = g.store.Update(ctx, &updated)
		}
	}
	if err != nil && !apierrors.IsConflict(err) {
		g.cluster.Warn(target.Object, "FailedPersistentPodState", err.Error())
	}
	return err
}

func specOf(target *workload) v1alpha1.PersistentPodStateSpec {
	listed := func(annotation string) []string {
		return strings.Fields(strings.ReplaceAll(target.GetAnnotations()[annotation], ",", " "))
	}
	spec := v1alpha1.PersistentPodStateSpec{
		TargetReference: v1alpha1.PersistentTarget{APIVersion: target.kind.GroupVersion().String(), Kind: target.kind.Kind, Name: target.GetName()},
	}
	if keys := listed(v1alpha1.AnnotationRequiredPersistentTopology); len(keys) > 0 {
		spec.RequiredPersistentTopology = &v1alpha1.NodeTopologyTerm{NodeTopologyKeys: keys}
	}
	if keys := listed(v1alpha1.AnnotationPreferredPersistentTopology); len(keys) > 0 {
		spec.PreferredPersistentTopology = []v1alpha1.PreferredTopologyTerm{{Weight: 100, Preference: v1alpha1.NodeTopologyTerm{NodeTopologyKeys: keys}}}
	}
	for _, key := range listed(v1alpha1.AnnotationPersistentPodAnnotations) {
		spec.PersistentPodAnnotations = append(spec.PersistentPodAnnotations, v1alpha1.PersistentPodAnnotation{Key: key})
	}
	return spec
}
