package interpret

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"

	config "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// rule is one script or one webhook.
type rule struct {
	// title names it in errors.
	title   string
	matches func(schema.GroupVersionKind, config.InterpreterOperation) bool
	answer  func(context.Context, question) (*answer, error)
	guard   *guard
	// scripted is false for a webhook.
	scripted bool
}

// rules holds what administrators have taught the hub.
type rules struct {
	ranked atomic.Pointer[[]*rule]

	mu        sync.Mutex
	bySource  map[string][]*rule
	listeners []func(schema.GroupVersionKind)
}

func watchRules(hub *kube.Cluster) *rules {
	scripts, webhooks := kube.Watch[*config.ResourceInterpreterCustomization](hub), kube.Watch[*config.ResourceInterpreterWebhookConfiguration](hub)
	r := &rules{bySource: map[string][]*rule{}}
	scripts.OnChange(func(old, current *config.ResourceInterpreterCustomization) {
		var kinds []schema.GroupVersionKind
		for _, c := range []*config.ResourceInterpreterCustomization{old, current} {
			if c != nil {
				kinds = append(kinds, targetOf(c))
			}
		}
		r.replace("script/"+kube.Either(old, current).Name, scriptRules(current), slices.Compact(kinds)...)
	})
	webhooks.OnChange(func(old, current *config.ResourceInterpreterWebhookConfiguration) {
		r.replace("webhook/"+kube.Either(old, current).Name, webhookRules(current), schema.GroupVersionKind{})
	})
	return r
}

// OnChange calls changed, which must not block, when the answers for a kind may have changed. The empty kind means any.
func (r *rules) OnChange(changed func(kind schema.GroupVersionKind)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.listeners = append(r.listeners, changed)
}

func (r *rules) replace(source string, with []*rule, kinds ...schema.GroupVersionKind) {
	r.mu.Lock()
	if r.bySource[source] = with; len(with) == 0 {
		delete(r.bySource, source)
	}
	var ranked []*rule
	for _, name := range slices.Sorted(maps.Keys(r.bySource)) { // scripts sort before webhooks
		ranked = append(ranked, r.bySource[name]...)
	}
	r.ranked.Store(&ranked)
	listeners := r.listeners
	r.mu.Unlock()
	for _, kind := range kinds {
		for _, changed := range listeners {
			changed(kind)
		}
	}
}

func (r *rules) all() []*rule { return *cmp.Or(r.ranked.Load(), new([]*rule)) }

func (r *rules) find(kind schema.GroupVersionKind, operation config.InterpreterOperation) *rule {
	for _, candidate := range r.all() {
		if candidate.matches(kind, operation) {
			return candidate
		}
	}
	return nil
}

// ask returns nil if no rule covers q.
func (r *rules) ask(ctx context.Context, q question) (*answer, error) {
	found := r.find(q.object.GroupVersionKind(), q.operation)
	if found == nil {
		return nil, nil
	}
	return found.ask(ctx, q)
}

// askDependencies is ask, except that the answers of all scripts add up.
func (r *rules) askDependencies(ctx context.Context, obj *kube.Unstructured) (*answer, error) {
	q, sum := question{operation: config.InterpretDependency, object: obj}, &answer{}
	scripts := slices.DeleteFunc(slices.Clone(r.all()), func(candidate *rule) bool {
		return !candidate.scripted || !candidate.matches(obj.GroupVersionKind(), q.operation)
	})
	if len(scripts) == 0 {
		return r.ask(ctx, q)
	}
	for _, script := range scripts {
		a, err := script.ask(ctx, q)
		if err != nil {
			return nil, err
		}
		sum.Dependencies = append(sum.Dependencies, a.Dependencies...)
	}
	return sum, sum.check(q)
}

func (r *rule) ask(ctx context.Context, q question) (a *answer, err error) {
	err = r.guard.do(ctx, func() (err error) {
		a, err = r.answer(ctx, q)
		return err
	})
	if err == nil {
		err = a.check(q)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %.1000s", r.title, q.operation, err.Error())
	}
	return a, nil
}
