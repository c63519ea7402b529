package cloneset

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/sets"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	idLength = 5
	// stuckAfter is how long past its grace period a pod keeps its replacement waiting for its name and claims.
	stuckAfter = 10 * time.Second
)

func instance(namespace string, set types.UID, id string) string {
	return namespace + "/" + string(set) + "/" + id
}

func (t *tracker) claimsFor(id string) []*claim {
	if id == "" {
		return nil
	}
	return t.claimsWith(instance(t.key.Namespace, t.uid, id))
}

// chooseIDs returns the ids of up to n new pods. There are fewer while pods
// whose claims are to be reused are still on their way out.
func (t *tracker) chooseIDs(n int) []string {
	// Trying the same name again cannot make two pods out of one.
	ids := sets.List(t.unsure)
	var awaited int
	for id := range t.vacant {
		if t.spec.ScaleStrategy.DisablePVCReuse || len(ids) >= n {
			break
		}
		if t.unsure.Has(id) || t.doomed.Has(id) || slices.ContainsFunc(t.claimsFor(id), t.claims.Deleting) {
			continue
		}
		switch pod := t.cached(t.podName(id)); {
		case pod == nil:
			ids = append(ids, id)
		case !metav1.IsControlledBy(pod, t.set):
		case pod.DeletionTimestamp == nil:
			awaited++
		case time.Since(pod.DeletionTimestamp.Time) < stuckAfter:
			awaited++
			t.wakeAt(pod.DeletionTimestamp.Add(stuckAfter))
		}
	}
	for len(ids) < n-awaited {
		if id := rand.String(idLength); t.cached(t.podName(id)) == nil && len(t.claimsFor(id)) == 0 && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids[:min(n, len(ids))]
}

func (t *tracker) ensureClaim(ctx context.Context, from *claim, id string) (name string, err error) {
	name = from.Name + "-" + t.podName(id)
	if _, found := t.claims.Get(kube.Key{Namespace: t.key.Namespace, Name: name}); found {
		return name, nil
	}
	from = from.DeepCopy()
	pvc := &claim{Spec: from.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: t.key.Namespace, Name: name, Labels: from.Labels, Annotations: from.Annotations, Finalizers: from.Finalizers,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(t.set, kind)},
	}}
	metav1.SetMetaDataLabel(&pvc.ObjectMeta, v1alpha1.CloneSetInstanceID, id)
	maps.Copy(pvc.Labels, t.spec.Selector.MatchLabels)
	if _, err := t.claims.Create(ctx, pvc); err != nil {
		return "", fmt.Errorf("creating claim %s: %w", name, err)
	}
	return name, nil
}

func (t *tracker) deleteClaims(ctx context.Context, id string) error {
	for _, pvc := range t.claimsFor(id) {
		if err := t.claims.Delete(ctx, pvc); err != nil {
			return fmt.Errorf("deleting claim %s: %w", pvc.Name, err)
		}
	}
	return nil
}

// sweepClaims deletes the claims that are not to be reused, and the pods that
// have ended and so stand between their claims and a new pod.
func (t *tracker) sweepClaims() (tasks []task) {
	for id := range t.doomed {
		tasks = append(tasks, task{trouble: &t.deleting, do: func(ctx context.Context) error {
			err := t.deleteClaims(ctx, id)
			t.outcomes.Lock()
			defer t.outcomes.Unlock()
			include(t.doomed, id, err != nil)
			return err
		}})
	}
	for id := range t.unswept {
		var do func(context.Context) error
		switch pod := t.cached(t.podName(id)); {
		case !t.vacant.Has(id) || t.unsure.Has(id):
		case pod == nil && t.spec.ScaleStrategy.DisablePVCReuse && !t.claimsLeaving(id):
			do = func(ctx context.Context) error { return t.deleteClaims(ctx, id) }
		case t.abandoned(pod):
			do = func(ctx context.Context) error { return t.pods.Delete(ctx, pod) }
		}
		if do == nil {
			t.unswept.Delete(id)
		} else {
			tasks = append(tasks, task{trouble: &t.deleting, do: do})
		}
	}
	return tasks
}

func (t *tracker) claimsLeaving(id string) bool {
	return !slices.ContainsFunc(t.claimsFor(id), func(pvc *claim) bool { return !t.claims.Deleting(pvc) })
}

func (t *tracker) abandoned(pod *corev1.Pod) bool {
	return pod != nil && ended(pod) && !t.pods.Deleting(pod) && metav1.IsControlledBy(pod, t.set)
}
