package statefulset

import (
	"cmp"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/engine/rollout/ordinal"
)

// census is a StatefulSet's pods and their claims, as planned on and as counted.
type census struct {
	*controller
	goal     *ordinal.Goal
	invalid  error
	plan     *ordinal.Set
	priority func(map[string]string) rollout.Priority

	counts     v1beta1.StatefulSetStatus
	onRevision map[string]int32
	// fits holds, for each member, how each of its claims was counted.
	fits map[string][]fit
	// unsettled are the members whose claims may not have the owners that they should.
	unsettled map[string]*sets.Member
}

// fit says that a claim asks for what its template does, and that it has got it.
type fit struct{ compatible, ready bool }

func (c *controller) begin(set *v1beta1.StatefulSet) sets.Census[*v1beta1.StatefulSet] {
	unordered := cmp.Or(rollingOf(&set.Spec).UnorderedUpdate, &v1beta1.UnorderedUpdateStrategy{})
	n := &census{
		controller: c, priority: template.Prioritizer(unordered.PriorityStrategy),
		onRevision: map[string]int32{}, fits: map[string][]fit{}, unsettled: map[string]*sets.Member{},
	}
	n.goal, n.invalid = goalOf(set)
	n.plan = ordinal.NewSet(n.goal)
	for i := range set.Spec.VolumeClaimTemplates {
		n.counts.VolumeClaims = append(n.counts.VolumeClaims, v1beta1.VolumeClaimStatus{VolumeClaimName: set.Spec.VolumeClaimTemplates[i].Name})
	}
	return n
}

func (c *census) Note(shared *sets.Pass[*v1beta1.StatefulSet], was, is *sets.Member) {
	m, p := cmp.Or(is, was), &pass{c, shared}
	if m == nil {
		return
	}
	name := m.Pod.Name
	parent, n, ok := split(name)
	if !ok || parent != p.Set.Name {
		return
	}
	if was != nil {
		c.count(was, -1)
		c.plan.Drop(n)
		delete(c.fits, name)
		delete(c.unsettled, name)
	}
	if is == nil {
		return
	}
	pod := &ordinal.Pod{Pod: m.Seen, Ordinal: n, Leaving: m.Leaving, Ended: m.Ended, Stray: !m.Seen.Updated && m.Revision != p.History.Current.Hash()}
	pod.Priority = c.priority(m.Pod.Labels)
	fits := make([]fit, len(p.Set.Spec.VolumeClaimTemplates))
	for i := range fits {
		template := &p.Set.Spec.VolumeClaimTemplates[i]
		stored := p.cachedClaim(template, name)
		if stored == nil {
			continue
		} else if growsClaims(&p.Set.Spec) {
			pod.Outgrown, pod.Growing = pod.Outgrown || outgrown(stored, template), pod.Growing || growing(stored)
		}
		compatible := requested(stored).Cmp(*requested(template)) >= 0 && sameButSize(&stored.Spec, &template.Spec)
		fits[i] = fit{compatible, compatible && !short(stored)}
	}
	c.fits[name], c.unsettled[name] = fits, m
	c.plan.Put(pod)
	c.count(m, 1)
}

func (c *census) count(m *sets.Member, sign sets.Sign) {
	updated := m.Seen.Updated && !m.Leaving
	sign.Count(&c.counts.Replicas, true)
	sign.Count(&c.counts.ReadyReplicas, m.Seen.Ready)
	sign.Count(&c.counts.AvailableReplicas, m.Seen.Available)
	sign.Count(&c.counts.UpdatedReplicas, updated)
	sign.Count(&c.counts.UpdatedReadyReplicas, updated && m.Seen.Ready && !m.Seen.Updating)
	sign.Count(&c.counts.UpdatedAvailableReplicas, updated && m.Seen.Available)
	if !m.Leaving {
		c.onRevision[m.Revision] += int32(sign)
	}
	for i, f := range c.fits[m.Pod.Name] {
		sign.Count(&c.counts.VolumeClaims[i].CompatibleReplicas, f.compatible)
		sign.Count(&c.counts.VolumeClaims[i].CompatibleReadyReplicas, f.ready)
	}
}
