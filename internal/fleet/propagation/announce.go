package propagation

import (
	"fmt"
	"slices"
	"strings"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/override"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// The Events here tell of what a template's owner may not expect. A plain propagation
// has none, and each follows a write, so that a restart repeats none.

// announceClaim is for a template, as it was before match claimed it.
func (p *propagator) announceClaim(obj *kube.Unstructured, match *policies.Match) {
	loser, _ := works.Policy.Named(obj)
	if match == nil || match.Policy.Spec.Preemption != policy.PreemptAlways || loser == kube.KeyOf(match.Policy) {
		return
	}
	if r, ok := p.policies.Get(loser); ok && r.DeletionTimestamp == nil {
		p.hub.Note(obj, "PreemptPolicySucceed", fmt.Sprintf("the policy %s took it from the policy %s", kube.KeyOf(match.Policy), loser))
	}
}

// announceBinding is for a binding that was old, which may be nil, before it was stored.
func (p *propagator) announceBinding(obj *kube.Unstructured, old, b *binding, parents []*binding) {
	if old == b {
		return
	}
	if old == nil {
		old = &binding{}
	}
	var needs []string
	for _, d := range dependenciesOf(b) {
		needs = append(needs, strings.TrimSpace(d.Kind+" "+d.Name))
	}
	if len(needs) > 0 && old.Annotations[work.DependenciesAnnotation] != b.Annotations[work.DependenciesAnnotation] {
		p.hub.Note(obj, "GetDependenciesSucceed", "it takes along: "+strings.Join(needs, ", "))
	}
	for _, parent := range parents {
		if !slices.ContainsFunc(old.Spec.RequiredBy, func(known work.BindingSnapshot) bool { return known.Name == parent.Name }) {
			// The words are the same for all of a parent's dependencies, which makes them one Event.
			p.hub.Note(p.bindings.Actual(parent), "SyncScheduleResultToDependenciesSucceed", "its dependencies follow it")
		}
	}
}

// announceDispute warns of a dependency that is treated more leniently than some of its parents ask.
func (p *propagator) announceDispute(b *binding, parents []*binding) {
	if b.Spec.Placement != nil {
		return
	}
	var disputes []string
	if b.Spec.ConflictResolution == policy.ConflictOverwrite &&
		slices.ContainsFunc(parents, func(parent *binding) bool { return parent.Spec.ConflictResolution != policy.ConflictOverwrite }) {
		disputes = append(disputes, "conflictResolution, so it is Overwrite")
	}
	if works.IsSet(b.Spec.PreserveResourcesOnDeletion) &&
		slices.ContainsFunc(parents, func(parent *binding) bool { return !works.IsSet(parent.Spec.PreserveResourcesOnDeletion) }) {
		disputes = append(disputes, "preserveResourcesOnDeletion, so it is true")
	}
	if len(disputes) > 0 {
		p.hub.Complain(p.bindings.Actual(b), "DependencyPolicyConflict", "the workloads that need it disagree on "+strings.Join(disputes, "; and on "))
	}
}

// announceOverrides is for a copy whose Work was old, which may be nil, before applied was recorded on it.
func (p *propagator) announceOverrides(template *kube.Unstructured, old *v1alpha1.Work, applied map[string]string) {
	names := func(annotations map[string]string) []string {
		return slices.Concat(override.Names(annotations[policy.AppliedClusterOverridesAnnotation]), override.Names(annotations[policy.AppliedOverridesAnnotation]))
	}
	if len(applied) > 0 && (old == nil || !slices.Equal(names(old.Annotations), names(applied))) {
		p.hub.Note(template, "ApplyOverridePolicySucceed", "a copy is changed by the override policies "+strings.Join(names(applied), ", "))
	}
}
