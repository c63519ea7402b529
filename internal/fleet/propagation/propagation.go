// Package propagation carries templates to members, in three steps that each
// have a queue: a template gets its binding, a binding gets its Works, and what
// the Works report goes back into the binding and the template.
package propagation

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/backlog"
	"fairlead.dev/fairlead/internal/fleet/interpret"
	"fairlead.dev/fairlead/internal/fleet/override"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/twin"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// binding and rules stand for their cluster-scoped twins too.
type (
	binding = work.ResourceBinding
	rules   = policy.PropagationPolicy
)

// subject names a template in whichever version.
type subject struct {
	kind schema.GroupKind
	kube.Key
}

func subjectOf(obj *kube.Unstructured) subject {
	return subject{obj.GroupVersionKind().GroupKind(), kube.KeyOf(obj)}
}

// boundBy takes the namespace from the binding, whatever its spec says.
func boundBy(b *binding) subject {
	return subject{kindOf(b).GroupKind(), kube.Key{Namespace: b.Namespace, Name: b.Spec.Resource.Name}}
}

func kindOf(b *binding) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(b.Spec.Resource.APIVersion, b.Spec.Resource.Kind)
}

func (s subject) bindingKey() kube.Key {
	return kube.Key{Namespace: s.Namespace, Name: works.BindingName(s.kind.Kind, s.Name)}
}

func (s subject) queueKey() kube.Key {
	return kube.Key{Namespace: s.Namespace, Name: s.kind.String() + "/" + s.Name}
}

func subjectAt(key kube.Key) subject {
	kind, name, _ := strings.Cut(key.Name, "/")
	return subject{schema.ParseGroupKind(kind), kube.Key{Namespace: key.Namespace, Name: name}}
}

// exact and broad are the index values of what selects s by name, and by kind or labels.
func (s subject) exact() string { return s.Namespace + "/" + s.queueKey().Name }
func (s subject) broad() string { return subject{s.kind, kube.Key{Namespace: s.Namespace}}.exact() }

type propagator struct {
	hub         *kube.Cluster
	settings    settings.Settings
	interpreter *interpret.Interpreter
	overrides   *override.Policies
	scheduler   *scheduling.Scheduler

	templates  *templates.Cache
	policies   twin.Policies
	bindings   twin.Bindings
	works      *works.Store
	clusters   *kube.Store[*cluster.Cluster]
	priorities *kube.Store[*schedulingv1.PriorityClass]

	selecting, awaiting        func(string) []*rules
	ofKind, targeting, needing func(string) []*binding
	heldBy                     func(string) []*v1alpha1.Work
	scaling                    func(string) []*autoscaler // nil unless members' autoscalers are followed

	binder, dispatcher *backlog.Queue
	reporter           *kube.Controller

	rulings    table[subject, ruling]
	dispatches table[kube.Key, dispatch]
	lastReport atomic.Int64 // when the status of any Work last changed, in Unix nanoseconds
}

// Lead declares the controllers.
func Lead(hub *kube.Cluster, s settings.Settings) {
	p := &propagator{
		hub: hub, settings: s, interpreter: interpret.For(hub), overrides: override.For(hub), scheduler: scheduling.For(hub),
		templates: templates.For(hub), policies: twin.WatchPolicies(hub), bindings: twin.WatchBindings(hub),
		works: kube.Watch[*v1alpha1.Work](hub), clusters: kube.Watch[*cluster.Cluster](hub), priorities: kube.Watch[*schedulingv1.PriorityClass](hub),
	}
	p.binder = backlog.New(backlog.On(hub), "binding", kube.Parallelism, p.bind)
	p.dispatcher = backlog.New(backlog.On(hub), "works", kube.Parallelism, p.dispatch)
	p.reporter = kube.NewController(hub, "binding-status", kube.Parallelism/3, func(ctx context.Context, key kube.Key) error {
		return kube.UnlessGone(p.report(kube.InLane(ctx, kube.Background), key))
	})
	kube.Shared(hub, func() Rehearser { return Rehearser{p} })
	p.index()
	p.listen()
	p.releasePolicies()
	p.releaseWorks()
	if s.FollowAutoscalers {
		p.followAutoscalers()
	}
}

func (p *propagator) index() {
	p.selecting = p.policies.Index("selects", func(r *rules) (values []string) {
		for _, selector := range r.Spec.ResourceSelectors {
			values = append(values, subject{policies.KindOf(selector).GroupKind(), kube.Key{Namespace: r.Namespace, Name: selector.Name}}.exact())
		}
		return values
	})
	p.awaiting = p.policies.Index("overrides", func(r *rules) []string { return r.Spec.DependentOverrides })
	p.ofKind = p.bindings.Index("propagation-kind", func(b *binding) []string { return []string{kindOf(b).GroupKind().String()} })
	p.targeting = p.bindings.Index("propagation-targets", targetsOf)
	p.needing = p.bindings.Index("propagation-needs", func(b *binding) (values []string) {
		for _, d := range dependenciesOf(b) {
			values = append(values, d.subject(b).exact())
		}
		return values
	})
	p.heldBy = p.works.Index("propagation-binding", func(w *v1alpha1.Work) []string {
		if key, ok := holderOf(w); ok {
			return []string{key.String()}
		}
		return nil
	})
}

// holderOf names the binding of a Work.
func holderOf(w *v1alpha1.Work) (kube.Key, bool) {
	key, _ := works.Binding.Named(w)
	_, executed := cluster.OfExecutionNamespace(w.Namespace)
	return key, executed && key.Name != ""
}

func memberOf(w *v1alpha1.Work) string {
	name, _ := cluster.OfExecutionNamespace(w.Namespace)
	return name
}

func since(nanoseconds *atomic.Int64) time.Duration {
	return time.Since(time.Unix(0, nanoseconds.Load()))
}

// table is what one step tells the next. All of it is worked out again after a restart.
type table[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]*V
}

func (t *table[K, V]) get(key K) *V {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.values[key]
}

// edit stores what change makes of a key's value. Either may be nil.
func (t *table[K, V]) edit(key K, change func(*V) *V) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.values == nil {
		t.values = map[K]*V{}
	}
	if t.values[key] = change(t.values[key]); t.values[key] == nil {
		delete(t.values, key)
	}
}

func (t *table[K, V]) set(key K, value *V) { t.edit(key, func(*V) *V { return value }) }
