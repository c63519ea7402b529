package sidecarset

import (
	"context"
	"fmt"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/controller/history"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	// NameLabel is on the revisions of a set.
	NameLabel     = "kruise.io/sidecarset-name"
	maxCollisions = 100
)

func (all *catalog) history(s *set) []*appsv1.ControllerRevision {
	revisions := all.revisions(all.owner(s))
	history.SortControllerRevisions(revisions)
	return revisions
}

func records(r *appsv1.ControllerRevision, s *set) bool {
	content, err := contentOf(r)
	return err == nil && equality.Semantic.DeepEqual(content, s.latest.SidecarSetContent)
}

// record makes sure that the set's content has a revision, and that it is the latest.
func (all *catalog) record(ctx context.Context, s *set, collisions *int32) (*appsv1.ControllerRevision, error) {
	store := kube.Watch[*appsv1.ControllerRevision](all.cluster)
	var found *appsv1.ControllerRevision
	var last int64
	for _, r := range all.history(s) {
		if last = r.Revision; records(r, s) {
			found = r
		}
	}
	if found != nil {
		wanted := found.DeepCopy()
		if found.Revision < last {
			wanted.Revision = last + 1
		}
		if labelVersion(wanted, s); equality.Semantic.DeepEqual(wanted, found) {
			return found, nil
		}
		return store.Update(ctx, wanted)
	}

	wanted, err := all.newRevision(s, last+1)
	if err != nil {
		return nil, err
	}
	for range maxCollisions {
		wanted.Name = history.ControllerRevisionName(s.Name, history.HashControllerRevision(wanted, collisions))
		stored, err := store.Create(ctx, wanted)
		if apierrors.IsAlreadyExists(err) {
			stored, err = store.Fetch(ctx, wanted.Namespace, wanted.Name)
		}
		if err != nil || metav1.IsControlledBy(stored, s) && records(stored, s) {
			return stored, err
		}
		*collisions++
	}
	return nil, fmt.Errorf("%d revision names in a row are taken", maxCollisions)
}

func (all *catalog) newRevision(s *set, number int64) (*appsv1.ControllerRevision, error) {
	var data revisionData
	data.Spec.Patch, data.Spec.SidecarSetContent = "replace", *s.latest.SidecarSetContent
	// As a tree its keys are sorted, as they must be for the revision to be patched later.
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&data)
	if err != nil {
		return nil, err
	}
	// Readers of revisions expect every list, even an empty one.
	spec := tree["spec"].(map[string]any)
	for _, list := range []string{"containers", "initContainers", "volumes", "imagePullSecrets", "patchPodMetadata"} {
		if spec[list] == nil {
			spec[list] = []string{}
		}
	}
	r := &appsv1.ControllerRevision{Revision: number, Data: runtime.RawExtension{Raw: []byte(encode(tree))}, ObjectMeta: metav1.ObjectMeta{
		Namespace: all.settings.Namespace, Labels: maps.Clone(s.Labels), Annotations: maps.Clone(s.Annotations),
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(s, all.cluster.KindOf(s.SidecarSet))},
	}}
	metav1.SetMetaDataAnnotation(&r.ObjectMeta, hashKey, s.latest.hash)
	metav1.SetMetaDataAnnotation(&r.ObjectMeta, hashWithoutImageKey, s.latest.hashWithoutImage)
	metav1.SetMetaDataLabel(&r.ObjectMeta, NameLabel, s.Name)
	labelVersion(r, s)
	return r, nil
}

// labelVersion never takes away the version that new pods are pinned to.
func labelVersion(r *appsv1.ControllerRevision, s *set) {
	pin := s.Spec.InjectionStrategy.Revision
	pinned := pin != nil && pin.CustomVersion != nil && *pin.CustomVersion == r.Labels[v1alpha1.SidecarSetCustomVersionLabel]
	if s.Spec.CustomVersion != "" && !pinned {
		metav1.SetMetaDataLabel(&r.ObjectMeta, v1alpha1.SidecarSetCustomVersionLabel, s.Spec.CustomVersion)
	}
}

// prune deletes the oldest revisions beyond the limit, except the latest, the pinned one and those that pods have.
func (all *catalog) prune(ctx context.Context, r *roster) error {
	revisions, pinned := all.history(r.set), all.pinnedRevision(r.set)
	excess := len(revisions) - int(*r.set.Spec.RevisionHistoryLimit)
	for _, old := range revisions[:max(0, len(revisions)-1)] {
		if excess > 0 && old != pinned && r.editions[old.Name]+r.editions[old.Annotations[hashKey]] == 0 {
			if err := kube.Watch[*appsv1.ControllerRevision](all.cluster).Delete(ctx, old); err != nil {
				return err
			}
			excess--
		}
	}
	return nil
}
