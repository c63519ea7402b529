package statefulset

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/podowner"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/engine/rollout/ordinal"
	"fairlead.dev/fairlead/internal/kube"
)

// Fairlead never deletes a StatefulSet's claim. It gives the claim an owner, as
// the user's policy says, and leaves the rest to the garbage collector.

type claim = corev1.PersistentVolumeClaim

func growsClaims(spec *v1beta1.StatefulSetSpec) bool {
	return spec.VolumeClaimUpdateStrategy.Type == v1beta1.OnPodRollingUpdateVolumeClaimUpdateStrategyType
}

func requested(c *claim) *resource.Quantity { return c.Spec.Resources.Requests.Storage() }

// sameButSize reports whether a claim is what a template asks for, size aside. The cluster fills in what a template leaves open.
func sameButSize(c, template *corev1.PersistentVolumeClaimSpec) bool {
	mode := func(s *corev1.PersistentVolumeClaimSpec) corev1.PersistentVolumeMode {
		return *cmp.Or(s.VolumeMode, new(corev1.PersistentVolumeFilesystem))
	}
	open := *template
	open.Resources, open.VolumeMode = corev1.VolumeResourceRequirements{}, nil
	return mode(c) == mode(template) && len(c.AccessModes) == len(open.AccessModes) && equality.Semantic.DeepDerivative(&open, c)
}

// short reports whether a claim's volume is smaller than the claim asks.
func short(c *claim) bool { return c.Status.Capacity.Storage().Cmp(*requested(c)) < 0 }

// growing reports whether the pod has to wait for its volume. What is left for the node to do may need a new pod.
func growing(c *claim) bool {
	return c.Status.Phase == corev1.ClaimBound && short(c) && !slices.ContainsFunc(c.Status.Conditions, func(condition corev1.PersistentVolumeClaimCondition) bool {
		return condition.Type == corev1.PersistentVolumeClaimFileSystemResizePending && condition.Status == corev1.ConditionTrue
	})
}

// outgrown reports whether a claim should, and can, ask for its template's size.
func outgrown(c, template *claim) bool {
	return c.Status.Phase == corev1.ClaimBound && requested(c).Cmp(*requested(template)) < 0
}

// ours reports whether ref is to this set, or to the pod of that name, or to an earlier namesake.
func ours(ref metav1.OwnerReference, set *v1beta1.StatefulSet, pod string) bool {
	return ref.APIVersion == "v1" && ref.Kind == "Pod" && ref.Name == pod ||
		ref.Kind == "StatefulSet" && ref.Name == set.Name && strings.HasPrefix(ref.APIVersion, v1beta1.GroupName+"/")
}

// owners returns the owners that a claim should have, and whether they are new. pod has only a name if it does not exist.
func owners(c *claim, set *v1beta1.StatefulSet, pod *metav1.ObjectMeta, keeper ordinal.Keeper) ([]metav1.OwnerReference, bool) {
	var keep metav1.OwnerReference
	switch controller := metav1.GetControllerOfNoCopy(c); {
	case controller != nil && !ours(*controller, set, pod.Name): // its fate is another's to decide
	case keeper == ordinal.TheSet:
		keep = metav1.OwnerReference{APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: "StatefulSet", Name: set.Name, UID: set.UID}
	case keeper == ordinal.ThePod:
		keep = metav1.OwnerReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID}
	}
	refs := slices.DeleteFunc(slices.Clone(c.OwnerReferences), func(ref metav1.OwnerReference) bool { return ours(ref, set, pod.Name) && ref.UID != keep.UID })
	if keep.UID != "" && !slices.ContainsFunc(refs, func(ref metav1.OwnerReference) bool { return ref.UID == keep.UID }) {
		return append(refs, keep), true
	}
	return refs, len(refs) != len(c.OwnerReferences)
}

// doomed reports whether a claim with no pod is on its way out. A new pod must not write to it.
func doomed(c *claim, set *v1beta1.StatefulSet, pod string) bool {
	return c.DeletionTimestamp != nil || len(c.OwnerReferences) > 0 && !slices.ContainsFunc(c.OwnerReferences, func(ref metav1.OwnerReference) bool {
		return !ours(ref, set, pod) || ref.UID == set.UID
	})
}

func (p *pass) cachedClaim(template *claim, pod string) *claim {
	c, _ := p.claims.Get(kube.Key{Namespace: p.Set.Namespace, Name: template.Name + "-" + pod}) // nil if there is none
	return c
}

// provide makes sure that a pod that is to be created has its claims.
func (p *pass) provide(ctx context.Context, n int) error {
	pod := podName(p.Set, n)
	for i := range p.Set.Spec.VolumeClaimTemplates {
		template := &p.Set.Spec.VolumeClaimTemplates[i]
		// The cache may not show that the collector has just deleted it.
		c, err := p.claims.Fetch(ctx, p.Set.Namespace, template.Name+"-"+pod)
		if apierrors.IsNotFound(err) {
			c = &claim{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
				Namespace: p.Set.Namespace, Name: template.Name + "-" + pod, Finalizers: template.Finalizers,
				Labels: labels.Merge(template.Labels, p.Set.Spec.Selector.MatchLabels), Annotations: template.Annotations,
			}}
			c.OwnerReferences, _ = owners(c, p.Set, &metav1.ObjectMeta{Name: pod}, p.goal.Keeper(n))
			_, err = p.claims.Create(ctx, c)
		} else if err == nil && doomed(c, p.Set, pod) {
			err = fmt.Errorf("claim %s is being deleted, and pod %s waits until it is gone", c.Name, pod)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// settleClaims gives a pod's claims their keeper. It reads them afresh, since the pod may be deleted next.
func (p *pass) settleClaims(ctx context.Context, pod *corev1.Pod, n int) error {
	for _, name := range claimNames(pod) {
		c, err := p.claims.Fetch(ctx, pod.Namespace, name)
		if err == nil {
			err = p.reown(ctx, c, p.Set, &pod.ObjectMeta, p.goal.Keeper(n))
		}
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}

// claimNames lists a pod's own claims, even those whose template has been removed since.
func claimNames(pod *corev1.Pod) (names []string) {
	for _, v := range pod.Spec.Volumes {
		if c := v.PersistentVolumeClaim; c != nil && c.ClaimName == v.Name+"-"+pod.Name {
			names = append(names, c.ClaimName)
		}
	}
	return names
}

// reown gives a claim its keeper. The caches may show one that has gone, and the collector
// would then delete a claim that was to stay, so a new owner is first read afresh.
func (s *controller) reown(ctx context.Context, c *claim, set *v1beta1.StatefulSet, pod *metav1.ObjectMeta, keeper ordinal.Keeper) error {
	refs, changed := owners(c, set, pod, keeper)
	switch {
	case !changed:
		return nil
	case len(refs) == 0 || slices.Contains(c.OwnerReferences, refs[len(refs)-1]): // none is new
	case keeper == ordinal.ThePod:
		if live, err := s.pods.Fetch(ctx, c.Namespace, pod.Name); err != nil || live.UID != pod.UID {
			return kube.UnlessGone(err)
		}
	default:
		if stays, err := podowner.MayAdopt(ctx, s.sets, set); err != nil {
			return err
		} else if !stays {
			return s.reown(ctx, c, set, pod, ordinal.Nobody)
		}
	}
	list, err := json.Marshal(refs)
	if err == nil {
		patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q,"ownerReferences":%s}}`, c.ResourceVersion, list)
		_, err = s.claims.Patch(ctx, c, types.MergePatchType, patch)
	}
	return err
}

// tendClaims makes the cached claims' owners follow the policy.
func (p *pass) tendClaims(ctx context.Context) error {
	var due []func(context.Context) error
	consider := func(c *claim, pod *metav1.ObjectMeta, keeper ordinal.Keeper) {
		if _, changed := owners(c, p.Set, pod, keeper); changed && c.DeletionTimestamp == nil {
			due = append(due, func(ctx context.Context) error { return p.reown(ctx, c, p.Set, pod, keeper) })
		}
	}
	for name, m := range p.unsettled {
		_, n, _ := split(name)
		for _, name := range claimNames(m.Pod) {
			if c, ok := p.claims.Get(kube.Key{Namespace: p.Set.Namespace, Name: name}); ok {
				consider(c, &m.Pod.ObjectMeta, p.goal.Keeper(n))
			}
		}
	}
	// Consent that is withdrawn also covers the claims that have no pod, or no template, any more.
	if !p.goal.ClaimsGoWithSet {
		for _, c := range p.claimsOwnedBy(string(p.Set.UID)) {
			if _, n, ok := split(c.Name); ok && strings.HasSuffix(c.Name, "-"+podName(p.Set, n)) {
				consider(c, &metav1.ObjectMeta{}, ordinal.Nobody)
			}
		}
	}
	err := sets.All(ctx, due, func(ctx context.Context, write func(context.Context) error) error { return write(ctx) })
	if err == nil {
		p.unsettled = map[string]*sets.Member{}
	}
	return err
}

func (p *pass) grow(ctx context.Context, pod string) error {
	for i := range p.Set.Spec.VolumeClaimTemplates {
		template := &p.Set.Spec.VolumeClaimTemplates[i]
		if c := p.cachedClaim(template, pod); c != nil && outgrown(c, template) {
			patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"spec":{"resources":{"requests":{"storage":%q}}}}`, c.ResourceVersion, requested(template))
			if _, err := p.claims.Patch(ctx, c, types.MergePatchType, patch); err != nil {
				return fmt.Errorf("growing claim %s: %w", c.Name, err)
			}
		}
	}
	return nil
}
