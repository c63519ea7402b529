package statefulset

import (
	"context"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/engine/rollout/ordinal"
	"fairlead.dev/fairlead/internal/kube"
)

// maxCreations bounds a pass, so that an edit is noticed during a large scale-out.
const maxCreations = 500

type controller struct {
	sets          *kube.Store[*v1beta1.StatefulSet]
	pods          *kube.Client[*corev1.Pod]
	claims        *kube.Store[*claim]
	claimsOwnedBy func(uid string) []*claim
}

func newController(cluster *kube.Cluster) *controller {
	return &controller{sets: kube.Watch[*v1beta1.StatefulSet](cluster), pods: kube.ClientFor[*corev1.Pod](cluster), claims: kube.Watch[*claim](cluster)}
}

// Setup declares the controller.
func Setup(cluster *kube.Cluster, s settings.Settings) {
	c := newController(cluster)
	c.claimsOwnedBy = c.claims.Index("any-owner", func(c *claim) (owners []string) {
		for _, ref := range c.OwnerReferences {
			owners = append(owners, string(ref.UID))
		}
		return owners
	})
	runner := sets.NewController(cluster, s, describe, c.begin)
	users := runner.Store.Index("claim-prefix", func(set *v1beta1.StatefulSet) (prefixes []string) {
		for i := range set.Spec.VolumeClaimTemplates {
			prefixes = append(prefixes, set.Namespace+"/"+set.Spec.VolumeClaimTemplates[i].Name+"-"+set.Name)
		}
		return prefixes
	})
	c.claims.OnChange(func(old, current *claim) {
		prefix, n, _ := split(kube.KeyOf(kube.Either(old, current)).String())
		for _, set := range users(prefix) {
			runner.Tell(kube.KeyOf(set), sets.Part{Pod: podName(set, n)})
		}
	})
}

type pass struct {
	*census
	*sets.Pass[*v1beta1.StatefulSet]
}

func (c *census) Act(ctx context.Context, shared *sets.Pass[*v1beta1.StatefulSet]) error {
	p := &pass{c, shared}
	if c.invalid != nil {
		p.Warn("InvalidSet", c.invalid)
		return nil // only an edit helps
	}
	if p.Set.Status.CurrentRevision != p.History.Current.Name {
		// Which revision is the old one must be on record before any pod depends on it.
		if err := p.report(ctx, nil, nil); err != nil {
			return err
		}
	}
	plan, style := c.plan.Next(maxCreations), styleOf(&p.Set.Spec)
	stepErr := sets.All(ctx, plan.Steps, func(ctx context.Context, step ordinal.Step) error {
		m := p.Member(step.Pod.Name)
		if step.Verb == ordinal.Grow {
			return p.grow(ctx, m.Pod.Name)
		}
		return p.Apply(ctx, step.Verb, m, style, func() error { return p.settleClaims(ctx, m.Pod, step.Pod.Ordinal) })
	})
	createErr := kube.Each(ctx, plan.Create, p.create)
	updateErr := sets.Worst(stepErr, p.Tend(ctx, style), p.tendClaims(ctx))
	p.Warn("FailedCreate", createErr)
	p.Warn("FailedUpdate", updateErr)
	return sets.Worst(createErr, updateErr, p.report(ctx, createErr, updateErr))
}

func styleOf(spec *v1beta1.StatefulSetSpec) sets.Style {
	r := rollingOf(spec)
	only := r.PodUpdatePolicy == v1beta1.InPlaceOnlyPodUpdateStrategyType
	return sets.Style{InPlace: only || r.PodUpdatePolicy == v1beta1.InPlaceIfPossiblePodUpdateStrategyType, Only: only, Strategy: r.InPlaceUpdateStrategy}
}

func (p *pass) create(ctx context.Context, birth ordinal.Birth) error {
	if err := p.provide(ctx, birth.Ordinal); err != nil {
		return err
	}
	from := p.History.Current
	if birth.Updated {
		from = p.History.Update
	}
	return p.Create(ctx, from, func(pod *corev1.Pod) {
		pod.Name = podName(p.Set, birth.Ordinal)
		pod.Spec.Hostname, pod.Spec.Subdomain = pod.Name, p.Set.Spec.ServiceName
		pod.Labels[appsv1.StatefulSetPodNameLabel], pod.Labels[appsv1.PodIndexLabel] = pod.Name, strconv.Itoa(birth.Ordinal)
		for i := range p.Set.Spec.VolumeClaimTemplates {
			name := p.Set.Spec.VolumeClaimTemplates[i].Name
			template.Mount(&pod.Spec, name, name+"-"+pod.Name)
		}
	})
}
