package applier

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// apply creates or repairs one copy. seen says that the cache of its kind can be believed.
func (a *applier) apply(ctx context.Context, w *v1alpha1.Work, manifest *kube.Unstructured, t *target, seen bool) error {
	objects := t.kind.objects
	observed, cached := objects.Get(t.key)
	if !cached || !seen {
		// Creating at once saves a new copy a read, and reading first spares a known conflict a write.
		var err error
		missing := seen && !verdict(w)
		if !missing {
			observed, err = objects.Fetch(ctx, t.key.Namespace, t.key.Name)
			missing = apierrors.IsNotFound(err)
		}
		if missing {
			if observed, err = objects.Create(ctx, manifest); err == nil {
				t.settled = fingerprintOf(manifest, observed)
				return nil
			} else if apierrors.IsAlreadyExists(err) {
				observed, err = objects.Fetch(ctx, t.key.Namespace, t.key.Name)
			}
		}
		if err != nil {
			return err
		}
	}
	if err := a.checkClaim(w, manifest, observed); err != nil {
		return refusal{fmt.Errorf("%s %s %w", t.kind.Kind, t.key, err)}
	}
	return a.update(ctx, manifest, observed, t)
}

// checkClaim says why w may not change observed.
func (a *applier) checkClaim(w *v1alpha1.Work, manifest, observed *kube.Unstructured) error {
	if observed.GetDeletionTimestamp() != nil {
		return errors.New("is being deleted in the cluster, and will be made again once it is gone")
	}
	if !managed(observed) {
		if manifest.GetAnnotations()[work.ConflictResolutionAnnotation] == work.ConflictResolutionOverwrite {
			return nil
		}
		return errors.New("already exists in the cluster and is not managed by the hub; conflictResolution: Overwrite would take it over")
	}
	if other, ok := a.works.Get(holder(observed)); ok && other.Namespace == w.Namespace && other.Name != w.Name {
		objects, _ := works.Objects(other) // one that cannot be read holds nothing
		if slices.ContainsFunc(objects, func(obj *kube.Unstructured) bool {
			return obj.GroupVersionKind().GroupKind() == manifest.GroupVersionKind().GroupKind() && kube.KeyOf(obj) == kube.KeyOf(manifest)
		}) {
			return fmt.Errorf("belongs to the Work %s", other.Name)
		}
	}
	return nil
}

func (a *applier) update(ctx context.Context, manifest, observed *kube.Unstructured, t *target) error {
	found := fingerprintOf(manifest, observed)
	if t.settled == found {
		return nil
	}
	edited := t.settled != fingerprint{} && t.settled.manifest != found.manifest
	desired := manifest.DeepCopy()
	if err := a.interpreter.Retain(ctx, desired, observed); err != nil {
		return refusal{err}
	}
	keepMembersOwn(desired, observed)
	if !equal(desired, observed) {
		stored, err := t.kind.objects.Update(ctx, desired)
		switch {
		case err == nil:
			observed = stored
		case apierrors.IsInvalid(err) && !edited && holds(observed, desired):
			// The member filled in a field that cannot be cleared, such as a container that its webhook adds to a Pod.
		default:
			return err
		}
	}
	t.settled = fingerprintOf(manifest, observed)
	return nil
}

// withdraw takes a Work's copies out of the member, or gives them up, and lets the Work go.
func (a *applier) withdraw(ctx context.Context, w *v1alpha1.Work) error {
	if !slices.Contains(w.Finalizers, v1alpha1.ExecutionFinalizer) {
		return nil
	}
	objects, _ := works.Objects(w) // what cannot be read was never applied
	for _, manifest := range objects {
		k, err := a.kindOf(ctx, manifest)
		if errors.Is(err, errNotServed) {
			continue
		} else if err != nil {
			return err
		}
		observed, err := k.objects.Fetch(ctx, manifest.GetNamespace(), manifest.GetName())
		switch {
		case err != nil, !managed(observed), holder(observed).Name != "" && holder(observed) != kube.KeyOf(w):
		case works.IsSet(w.Spec.PreserveResourcesOnDeletion):
			works.Unmark(observed)
			_, err = k.objects.Update(ctx, observed)
		default:
			err = k.objects.Client.Delete(ctx, observed)
		}
		if kube.UnlessGone(err) != nil {
			return err
		}
	}
	return a.works.SetFinalizer(ctx, w, v1alpha1.ExecutionFinalizer, false)
}
