package propagation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/namespaces"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// Rehearser takes a template through the steps of propagation with the writes left out.
type Rehearser struct{ p *propagator }

// RehearserFor is for a hub on which Lead has been called.
func RehearserFor(hub *kube.Cluster) Rehearser {
	return kube.Shared(hub, func() Rehearser { return Rehearser{} })
}

// Supposition holds objects that stand in for the stored ones, or are nil.
type Supposition struct {
	Template *kube.Unstructured
	// Policy is the template's, or its first.
	Policy  *policy.PropagationPolicy
	Binding *work.ResourceBinding
	// Quotas are all those of the namespace.
	Quotas []*policy.FederatedResourceQuota
}

// Rehearsal is as far as a template gets.
type Rehearsal struct {
	Template *kube.Unstructured
	// Unseen says that the hub has yet to read the template.
	Unseen bool
	// Policy is nil if none selects it. Held says that it is Lazy, and waits for an edit.
	Policy *policy.PropagationPolicy
	Held   bool
	// Parents counts the templates that take it along, and Automatic is for a namespace that goes everywhere.
	Parents   int
	Automatic bool
	// Problem keeps it from having the binding that it should.
	Problem error

	// Binding is as it would be given to the scheduler, or nil if there would be none.
	Binding  *work.ResourceBinding
	Forecast scheduling.Forecast
	// Copies are those that the forecast calls for.
	Copies []Copy
	// Sent says that the stored Works are for these copies, or else that Unsent kept them from being written.
	Sent   bool
	Unsent error
}

// Copy is a template's copy in one cluster.
type Copy struct {
	// The item is what the stored Work reports.
	work.AggregatedStatusItem
	// Cluster is nil if it has left the fleet.
	Cluster *cluster.Cluster
	// Overrides are the annotations that say which ran, and Problem why there is no copy to send.
	Overrides map[string]string
	Problem   error
	Suspended bool
}

// TemplateOf returns the template of a stored binding, or says why it has none.
func (r Rehearser) TemplateOf(b *work.ResourceBinding) (*kube.Unstructured, error) {
	s := boundBy(b)
	if err := r.p.objection(b); err != nil {
		return nil, err
	} else if obj := r.p.find(s, b); obj != nil {
		return obj, nil
	}
	return nil, fmt.Errorf("the hub has not seen the %s %s", s.kind.Kind, s.Name)
}

// Rehearse says what would become of a template now.
func (r Rehearser) Rehearse(ctx context.Context, obj *kube.Unstructured, supposed Supposition) Rehearsal {
	p, s, out := r.p, subjectOf(obj), Rehearsal{Template: obj}
	if out.Problem = templates.Check(p.settings, s.kind, s.Key); out.Problem != nil {
		return out
	}
	stored, _ := p.bindings.Get(s.bindingKey())
	if stored != nil && boundBy(stored) != s {
		out.Problem = nameTaken(stored)
		return out
	}
	watched := slices.ContainsFunc(p.templates.Versions(s.kind), func(kind schema.GroupVersionKind) bool { return p.templates.Kind(kind) != nil })
	if cached := p.find(s, stored); cached != nil && cached.GetUID() == obj.GetUID() {
		obj = cached
	} else if out.Unseen = watched || !p.templates.Known(s.kind); out.Unseen {
		return out
	}
	b := cmp.Or(supposed.Binding, stored)
	match := p.match(s, obj, b)
	if match != nil {
		obj = match.Template
	}
	obj = cmp.Or(supposed.Template, obj)
	if match != nil || supposed.Policy != nil {
		match = &policies.Match{Policy: cmp.Or(supposed.Policy, cmp.Or(match, &policies.Match{}).Policy), Template: obj}
		out.Policy = match.Policy
	}
	parents := p.parentsOf(s, obj)
	out.Template, out.Held, out.Parents = obj, holds(match, b), len(parents)
	if (match == nil || out.Held) && len(parents) == 0 && b == nil {
		if out.Automatic = s.kind == templates.Namespace.GroupKind() && namespaces.Automatic(p.settings, obj); out.Automatic {
			out.Copies, out.Sent = p.automaticCopies(s), true
		}
		return out
	}
	next, err := p.compose(ctx, obj, b, match, out.Held, parents)
	if out.Problem = err; err == nil {
		out.Binding, out.Forecast = next, p.scheduler.Forecast(next, supposed.Quotas)
		p.rehearseWorks(ctx, stored, &out)
	}
	return out
}

func (p *propagator) rehearseWorks(ctx context.Context, stored *binding, out *Rehearsal) {
	next, base := new(*out.Binding), out.Template.DeepCopy()
	next.Spec.Clusters = out.Forecast.Targets
	d := p.dispatches.get(kube.KeyOf(next))
	out.Sent = stored != nil && d != nil && d.uid == stored.UID && d.generation == stored.Generation && slices.Equal(stored.Spec.Clusters, next.Spec.Clusters)
	if !out.Sent {
		d = &dispatch{}
	}
	if out.Unsent = d.problem; out.Forecast.Pending {
		return
	}
	unstripped, targets := p.interpreter.Strip(ctx, base), targetsOf(next)
	items, _ := p.gather(next, d)
	for _, item := range items {
		if name := item.ClusterName; slices.Contains(targets, name) {
			c := Copy{AggregatedStatusItem: item, Suspended: suspended(next, name), Problem: unstripped}
			if c.Cluster, _ = p.clusters.Get(kube.Key{Name: name}); unstripped == nil {
				_, c.Overrides, c.Problem = p.render(ctx, next, base, name)
			}
			out.Copies = append(out.Copies, c)
		}
	}
}

func (p *propagator) automaticCopies(s subject) (copies []Copy) {
	for _, member := range p.clusters.List() {
		if w, ok := p.works.Get(works.Key(member.Name, s.kind.Kind, s.Key)); ok {
			c := Copy{AggregatedStatusItem: work.AggregatedStatusItem{ClusterName: member.Name}, Cluster: member}
			read(w, &c.AggregatedStatusItem)
			copies = append(copies, c)
		}
	}
	slices.SortFunc(copies, func(a, b Copy) int { return cmp.Compare(a.ClusterName, b.ClusterName) })
	return copies
}
