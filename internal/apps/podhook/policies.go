package podhook

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const (
	// noteLife covers an admitted policy's way into storage and into the caches.
	noteLife   = 30 * time.Second
	noteFormat = "%d %s %q %q %d"
	cacheWait  = 5 * time.Second
)

// policies is a Policies of any kind.
type policies interface {
	needed() []string
	cached(kube.Key, int64) bool
	await(context.Context, kube.Key, int64) error
}

// Policies is a kind whose objects select pods for a step.
type Policies[T kube.Object] struct {
	hook    *Hook
	store   *kube.Store[T]
	selects func(T) []Selection
}

// Follow makes the hook's reach follow the objects of kind T. A step reads them
// from kube.Watch[T], which holds every admitted policy by the time it runs.
func Follow[T kube.Object](h *Hook, selects func(T) []Selection) *Policies[T] {
	p := &Policies[T]{hook: h, store: kube.Watch[T](h.cluster), selects: selects}
	h.policies[p.store.Name()] = p
	p.store.OnChange(func(old, current T) {
		var none T
		if kube.Object(old) == kube.Object(none) || kube.Object(current) == kube.Object(none) || old.GetGeneration() != current.GetGeneration() {
			h.reach.Changed()
		}
	})
	return p
}

// Admit returns once the pods that a policy selects reach the hook. It is the
// last thing that the admission of a valid policy does.
func (p *Policies[T]) Admit(ctx context.Context, request webhook.Request[T]) error {
	if request.DryRun {
		return nil
	}
	policy := request.Object
	generation := int64(1)
	if none := *new(T); kube.Object(request.Old) != kube.Object(none) {
		generation = request.Old.GetGeneration() + 1
	}
	var notes []string
	if policy.GetName() != "" {
		notes = []string{fmt.Sprintf(noteFormat, time.Now().Unix(), p.store.Name(), policy.GetNamespace(), policy.GetName(), generation)}
	}
	return p.hook.reach.Announce(ctx, p.members(policy), notes)
}

func (p *Policies[T]) members(policy T) (members []string) {
	for _, selection := range p.selects(policy) {
		members = append(members, selection.member())
	}
	return members
}

func (p *Policies[T]) needed() (members []string) {
	for _, policy := range p.store.List() {
		members = append(members, p.members(policy)...)
	}
	return members
}

func (p *Policies[T]) cached(key kube.Key, generation int64) bool {
	policy, ok := p.store.Get(key)
	return ok && policy.GetGeneration() >= generation
}

// await returns once the cache has the announced generation, or is known not to
// lack it: an announced write can still be refused.
func (p *Policies[T]) await(ctx context.Context, key kube.Key, generation int64) error {
	stored, err := p.store.Fetch(ctx, key.Namespace, key.Name)
	if apierrors.IsNotFound(err) || err == nil && stored.GetGeneration() < generation {
		return nil
	}
	if err == nil {
		err = wait.PollUntilContextTimeout(ctx, 2*time.Millisecond, cacheWait, true, func(context.Context) (bool, error) {
			return p.cached(key, generation), nil
		})
	}
	if err != nil {
		return fmt.Errorf("reading the new %s %s: %w", p.store.Name(), key, err)
	}
	return nil
}

func (h *Hook) needed() (members []string) {
	for _, kind := range h.policies {
		members = append(members, kind.needed()...)
	}
	return members
}

// announcement says that a policy has passed admission.
type announcement struct {
	kind       policies
	key        kube.Key
	generation int64
	at         time.Time
}

// announcements remembers which of the notes this replica's cache has yet to bear out.
type announcements struct {
	mu      sync.Mutex
	read    string
	pending []announcement
}

func (h *Hook) pending() []announcement {
	a, notes := &h.announced, h.reach.Notes()
	a.mu.Lock()
	defer a.mu.Unlock()
	if notes != a.read {
		for line := range strings.SplitSeq(notes, "\n") {
			var next announcement
			var kind string
			var at int64
			_, err := fmt.Sscanf(line, noteFormat, &at, &kind, &next.key.Namespace, &next.key.Name, &next.generation)
			if next.kind, next.at = h.policies[kind], time.Unix(at, 0); err == nil && next.kind != nil && !strings.Contains(a.read, line) {
				a.pending = append(a.pending, next)
			}
		}
		a.read = notes
	}
	a.pending = slices.DeleteFunc(a.pending, func(p announcement) bool {
		return time.Since(p.at) > noteLife || p.kind.cached(p.key, p.generation)
	})
	return slices.Clone(a.pending)
}

// catchUp closes the race between a policy's way to this cache and a pod's way to this hook.
func (h *Hook) catchUp(ctx context.Context, namespace string) error {
	for _, p := range h.pending() {
		if p.key.Namespace == "" || p.key.Namespace == namespace {
			if err := p.kind.await(ctx, p.key, p.generation); err != nil {
				return err
			}
		}
	}
	return nil
}
