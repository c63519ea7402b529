package propagation

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// listen turns events into keys. What concerns a kind that has yet to be read is
// dropped, since the sweep of that kind covers it. So a restart queues nothing
// ahead of real changes.
func (p *propagator) listen() {
	p.templates.OnKnown(p.sweep)
	p.templates.OnChange(p.templateChanged)
	p.policies.OnChange(func(old, current *rules) {
		if old == nil || current == nil || old.Generation != current.Generation || works.Policy.ID(old) != works.Policy.ID(current) {
			p.rebind(old)
			p.rebind(current)
		}
	})
	p.bindings.OnChange(p.bindingChanged)
	p.works.OnChange(p.workChanged)
	p.clusters.OnChange(func(old, current *cluster.Cluster) {
		if old == nil || current == nil || old.Generation != current.Generation || !reflect.DeepEqual(old.Labels, current.Labels) {
			for _, b := range p.targeting(kube.Either(old, current).Name) {
				if p.rulings.get(boundBy(b)) != nil {
					p.dispatcher.Later(kube.KeyOf(b))
				}
			}
		}
	})
	p.priorities.OnChange(func(old, current *schedulingv1.PriorityClass) {
		for _, r := range p.policies.List() {
			if wanted := r.Spec.SchedulePriority; wanted != nil && wanted.PriorityClassName == kube.Either(old, current).Name {
				p.rebind(r)
			}
		}
	})
	inNamespace := p.bindings.Index("propagation-namespace", func(b *binding) []string { return []string{b.Namespace, ""} })
	p.overrides.OnChange(func(namespace, name string, selects func(*kube.Unstructured) bool) {
		for _, r := range p.awaiting(name) {
			p.rebind(r)
		}
		for _, b := range inNamespace(namespace) {
			if r := p.rulings.get(boundBy(b)); r != nil && r.template != nil && selects(r.template) {
				p.dispatcher.Now(kube.KeyOf(b))
			}
		}
	})
	p.interpreter.OnChange(func(kind schema.GroupVersionKind) {
		for _, known := range p.templates.Kinds() {
			if kind.Empty() || known == kind.GroupKind() {
				p.sweep(known)
			}
		}
	})
}

// sweep queues a whole kind, the latest first: those are what changed while nobody was looking.
func (p *propagator) sweep(kind schema.GroupKind) {
	if !p.templates.Known(kind) {
		return
	}
	type entry struct {
		key     kube.Key
		version string
	}
	var entries []entry
	for _, version := range p.templates.Versions(kind) {
		for _, obj := range p.templates.List(version, "") {
			entries = append(entries, entry{subjectOf(obj).queueKey(), obj.GetResourceVersion()})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		order, _ := resourceversion.CompareResourceVersion(b.version, a.version) // it only sets the order
		return order
	})
	for _, e := range entries {
		p.binder.Later(e.key)
	}
	for _, b := range p.ofKind(kind.String()) {
		if s := boundBy(b); p.templates.Get(kindOf(b), s.Key) == nil {
			p.binder.Later(s.queueKey())
		}
	}
}

// consider queues the templates of a kind that have a name, or all in a namespace, or all.
func (p *propagator) consider(kind schema.GroupVersionKind, key kube.Key) {
	if !p.templates.Want(kind) {
		return
	}
	if key.Name != "" && key.Namespace != "" {
		p.binder.Now(subject{kind.GroupKind(), key}.queueKey())
		return
	}
	for _, obj := range p.templates.List(kind, key.Namespace) {
		if key.Name == "" || key.Name == obj.GetName() {
			p.binder.Now(subjectOf(obj).queueKey())
		}
	}
}

func (p *propagator) rebind(r *rules) {
	for i := 0; r != nil && i < len(r.Spec.ResourceSelectors); i++ {
		selector := r.Spec.ResourceSelectors[i]
		if kind := policies.KindOf(selector); templates.CheckKind(p.settings, kind.GroupKind()) == nil {
			p.consider(kind, kube.Key{Namespace: cmp.Or(r.Namespace, selector.Namespace), Name: selector.Name})
		}
	}
}

func (p *propagator) templateChanged(old, current *kube.Unstructured) {
	s := subjectOf(kube.Either(old, current))
	if templates.Edited(old, current) {
		p.binder.Now(s.queueKey())
		return
	}
	p.rulings.edit(s, func(r *ruling) *ruling {
		if r != nil && r.template != nil && !templates.Edited(r.template, current) {
			r = &ruling{binding: r.binding, template: current} // so that only one of them stays in memory
			p.touch(s.bindingKey())
		}
		return r
	})
}

func (p *propagator) bindingChanged(old, current *binding) {
	b := kube.Either(old, current)
	if old != nil && current != nil && old.Generation == current.Generation && works.SameMarks(old, current) &&
		reflect.DeepEqual(old.OwnerReferences, current.OwnerReferences) && slices.Equal(old.Finalizers, current.Finalizers) {
		p.touch(kube.KeyOf(b))
		return
	}
	switch s := boundBy(b); {
	case current == nil, b.DeletionTimestamp != nil, p.objection(b) != nil:
		p.dispatcher.Now(kube.KeyOf(b))
		p.binder.Now(s.queueKey())
	case p.templates.Want(kindOf(b)):
		p.binder.Now(s.queueKey())
	}
	for _, parent := range []*binding{old, current} {
		for _, d := range dependenciesOf(parent) {
			if s := d.subject(parent); templates.Check(p.settings, s.kind, s.Key) == nil {
				p.consider(d.kind(), s.Key)
			}
		}
	}
}

func (p *propagator) workChanged(old, current *v1alpha1.Work) {
	for _, w := range []*v1alpha1.Work{old, current} {
		if w == nil {
			continue
		}
		switch key, held := holderOf(w); {
		case !held:
		case old == nil:
			// A create that timed out may be stored after its cluster was given up.
			if b, ok := p.bindings.Get(key); ok && !slices.Contains(targetsOf(b), memberOf(w)) {
				p.dispatcher.Now(key)
			}
		case current == nil, old.Generation != current.Generation, !works.SameMarks(old, current):
			p.dispatcher.Now(key)
		default:
			p.lastReport.Store(time.Now().UnixNano())
			p.touch(key)
		}
	}
}

func (p *propagator) touch(key kube.Key) { p.reporter.EnqueueAfter(key, kube.ReportDelay) }
