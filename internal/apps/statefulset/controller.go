package statefulset

import (
	"context"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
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
	claims        *kube.Store[*claim]
	claimsOwnedBy func(uid string) []*claim
}

// Setup declares the controller.
func Setup(cluster *kube.Cluster, s settings.Settings) {
	c := &controller{claims: kube.Watch[*claim](cluster)}
	c.claimsOwnedBy = c.claims.Index("any-owner", func(c *claim) (owners []string) {
		for _, ref := range c.OwnerReferences {
			owners = append(owners, string(ref.UID))
		}
		return owners
	})
	runner := sets.NewController(cluster, s, describe, c.act)
	users := runner.Store.Index("claim-prefix", func(set *v1beta1.StatefulSet) (prefixes []string) {
		for i := range set.Spec.VolumeClaimTemplates {
			prefixes = append(prefixes, set.Namespace+"/"+set.Spec.VolumeClaimTemplates[i].Name+"-"+set.Name)
		}
		return prefixes
	})
	c.claims.OnChange(func(old, current *claim) {
		prefix, _, _ := split(kube.KeyOf(kube.Either(old, current)).String())
		for _, set := range users(prefix) {
			runner.Nudge(kube.KeyOf(set))
		}
	})
}

type pass struct {
	*controller
	*sets.Pass[*v1beta1.StatefulSet]
	goal    *ordinal.Goal
	members map[string]*sets.Member
}

func (c *controller) act(ctx context.Context, shared *sets.Pass[*v1beta1.StatefulSet]) (err error) {
	p := &pass{controller: c, Pass: shared, members: make(map[string]*sets.Member, len(shared.Members))}
	if p.goal, err = goalOf(p.Set); err != nil {
		p.Warn("InvalidSet", err)
		return nil // only an edit helps
	}
	pods := p.observe()
	if p.Set.Status.CurrentRevision != p.History.Current.Name {
		// Which revision is the old one must be on record before any pod depends on it.
		if err := p.report(ctx, nil, nil); err != nil {
			return err
		}
	}
	plan, style := ordinal.Next(p.goal, pods, maxCreations), styleOf(&p.Set.Spec)
	stepErr := sets.All(ctx, plan.Steps, func(ctx context.Context, step ordinal.Step) error {
		m := p.members[step.Pod.Name]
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

func (p *pass) observe() []*ordinal.Pod {
	var strategy *pub.UpdatePriorityStrategy
	if u := rollingOf(&p.Set.Spec).UnorderedUpdate; u != nil {
		strategy = u.PriorityStrategy
	}
	priority, current := template.Prioritizer(strategy), p.History.Current.Hash()
	pods := make([]*ordinal.Pod, 0, len(p.Members))
	for _, m := range p.Members {
		parent, n, ok := split(m.Pod.Name)
		if !ok || parent != p.Set.Name {
			continue
		}
		pod := &ordinal.Pod{Pod: m.Seen, Ordinal: n, Leaving: m.Leaving, Ended: m.Ended, Stray: !m.Seen.Updated && m.Revision != current}
		pod.Priority = priority(m.Pod.Labels)
		for i := 0; growsClaims(&p.Set.Spec) && i < len(p.Set.Spec.VolumeClaimTemplates); i++ {
			template := &p.Set.Spec.VolumeClaimTemplates[i]
			if c := p.cachedClaim(template, pod.Name); c != nil {
				pod.Outgrown, pod.Growing = pod.Outgrown || outgrown(c, template), pod.Growing || growing(c)
			}
		}
		pods, p.members[pod.Name] = append(pods, pod), m
	}
	return pods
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
