package member

import (
	"context"
	"errors"
	"reflect"
	"sync"

	"fairlead.dev/fairlead/internal/kube"
)

// ErrNotSynced is the Err of a cache that is still being filled, or whose cluster does not answer.
var ErrNotSynced = errors.New("the cluster's objects have not been read yet")

// Watched is a cache of part of one kind in a member. It fills in the background
// and fails alone, so what it lacks is gone only if Err returns nil.
type Watched[T kube.Object] struct {
	*kube.Store[T]

	mu        sync.Mutex
	err       error
	listeners []func()
}

type watchKey struct {
	typed    reflect.Type
	resource kube.Resource
	part     kube.Selection
}

// Watch returns the Member's one cache of that part of T, which the first call starts.
func Watch[T kube.Object](m *Member, part kube.Selection) *Watched[T] {
	return watch(m, watchKey{typed: reflect.TypeFor[T](), part: part}, func() *kube.Client[T] { return kube.ClientFor[T](m.Cluster) })
}

// Follow is Watch for a kind that has no Go type here, or that the cluster may not serve.
func Follow(m *Member, resource kube.Resource, part kube.Selection) *Watched[*kube.Unstructured] {
	return watch(m, watchKey{resource: resource, part: part}, func() *kube.Client[*kube.Unstructured] { return kube.ClientOf(m.Cluster, resource) })
}

func watch[T kube.Object](m *Member, key watchKey, client func() *kube.Client[T]) *Watched[T] {
	once, ok := m.watches.Load(key)
	if !ok {
		once, _ = m.watches.LoadOrStore(key, sync.OnceValue(func() *Watched[T] { return start(m, client(), key.part, func(_, _ T) {}) }))
	}
	return once.(func() *Watched[T])()
}

// Observe starts a cache that is the caller's alone. Nothing but handle may read
// its objects, and handle may strip them down to their name, UID and version.
func Observe[T kube.Object](m *Member, part kube.Selection, handle func(old, current T)) *Watched[T] {
	return start(m, kube.ClientFor[T](m.Cluster), part, handle)
}

func start[T kube.Object](m *Member, client *kube.Client[T], part kube.Selection, handle func(old, current T)) *Watched[T] {
	w := &Watched[T]{err: ErrNotSynced}
	w.Store = kube.MirrorPart(client, part)
	w.OnRead(w.record)
	w.OnChange(handle)
	go func() {
		for spell, ok := m.await(); ok; spell, ok = m.await() {
			w.Run(spell)
			w.record(ErrNotSynced)
		}
	}()
	return w
}

// Err returns nil while the cache follows the cluster, and otherwise says why it does not.
func (w *Watched[T]) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// OnSync calls handle whenever Err turns nil, stops being nil, or names a first
// failure; and at once if it is nil. handle must not block or write.
func (w *Watched[T]) OnSync(handle func()) {
	w.mu.Lock()
	w.listeners = append(w.listeners, handle)
	synced := w.err == nil
	w.mu.Unlock()
	if synced {
		handle()
	}
}

func (w *Watched[T]) record(err error) {
	if errors.Is(err, context.Canceled) {
		err = ErrNotSynced
	}
	w.mu.Lock()
	changed := (err == nil) != (w.err == nil) || errors.Is(err, ErrNotSynced) != errors.Is(w.err, ErrNotSynced)
	w.err = err
	listeners := w.listeners
	w.mu.Unlock()
	if changed {
		for _, handle := range listeners {
			handle()
		}
	}
}
