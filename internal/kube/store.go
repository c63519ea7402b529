package kube

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
)

// Key names an object within its kind.
type Key = cache.ObjectName

// KeyOf returns the key of obj.
func KeyOf(obj metav1.Object) Key { return cache.MetaObjectToName(obj) }

// Store is the cache of one kind, and its Client. A write is in the cache when
// the call returns, so callers always read their own writes. Objects are shared
// and never copied: whoever changes one copies it first.
type Store[T Object] struct {
	*Client[T]
	indexer   cache.Indexer
	namespace string
	selector  string
	labels    string
	read      func(error)
	synced    chan struct{}
	siblings  siblings

	deleting sync.Map // of *atomic.Bool, by UID: whether anyone has been told of the deletion

	mu       sync.Mutex // serialises changes, and the handlers that hear of them
	handlers []func(old, current T)
	seen     string            // the resource version that the watch has reached
	ahead    map[string]string // versions of own writes that it has not reached
}

// Watch returns the cluster's one Store of T.
func Watch[T Object](c *Cluster) *Store[T] {
	if c.shadow != nil {
		return shadeOf(c.shadow, Watch[T](c.shadow.origin), Key{})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	t := reflect.TypeFor[T]()
	if c.stores[t] == nil {
		c.stores[t] = declare[T](c)
	}
	return c.stores[t].(*Store[T])
}

// WatchOne returns a Store of a single object, for kinds that are not worth
// caching, or not safe to cache, across the cluster.
func WatchOne[T Object](c *Cluster, key Key) *Store[T] {
	if c.shadow != nil {
		return shadeOf(c.shadow, WatchOne[T](c.shadow.origin, key), key)
	}
	return WatchSelected[T](c, Selection{Namespace: key.Namespace, Fields: "metadata.name=" + key.Name})
}

func declare[T Object](c *Cluster) *Store[T] {
	s := newStore(ClientFor[T](c))
	c.unbegun = append(c.unbegun, s)
	return s
}

func newStore[T Object](client *Client[T]) *Store[T] {
	s := &Store[T]{
		Client:   client,
		indexer:  cache.NewIndexer(cache.MetaNamespaceKeyFunc, cache.Indexers{}),
		read:     func(error) {},
		synced:   make(chan struct{}),
		ahead:    map[string]string{},
		siblings: newSiblings(),
	}
	s.wrote = s.remember
	return s
}

// Get returns the cached object.
func (s *Store[T]) Get(key Key) (T, bool) { return s.get(key.String()) }

func (s *Store[T]) get(key string) (T, bool) {
	item, _, _ := s.indexer.GetByKey(key)
	obj, ok := item.(T)
	return obj, ok
}

// List returns every cached object, in no particular order.
func (s *Store[T]) List() []T { return typed[T](s.indexer.List()) }

// Index keeps the objects sorted under the values that keys gives each, and
// returns the lookup, whose results come in no particular order. Callers that
// use the same name share one index.
func (s *Store[T]) Index(name string, keys func(T) []string) func(value string) []T {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.indexer.GetIndexers()[name] == nil {
		must(0, s.indexer.AddIndexers(cache.Indexers{name: func(obj any) ([]string, error) { return keys(obj.(T)), nil }}))
	}
	return func(value string) []T { return typed[T](must(s.indexer.ByIndex(name, value))) }
}

// ByController returns a lookup of the objects that a given owner controls.
func (s *Store[T]) ByController() func(owner metav1.Object) []T {
	lookup := s.Index("controller", func(obj T) []string {
		if ref := metav1.GetControllerOfNoCopy(obj); ref != nil {
			return []string{obj.GetNamespace() + "/" + string(ref.UID)}
		}
		return nil
	})
	return func(owner metav1.Object) []T { return lookup(owner.GetNamespace() + "/" + string(owner.GetUID())) }
}

func typed[T Object](items []any) []T {
	objects := make([]T, len(items))
	for i, item := range items {
		objects[i] = item.(T)
	}
	return objects
}

// OnChange calls handle for every object now cached and for every later change,
// in order. old is nil for a new object, current for one that is gone; an object
// replaced by a namesake is heard as both. handle must not block or write.
func (s *Store[T]) OnChange(handle func(old, current T)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers = append(s.handlers, handle)
	var none T
	for _, obj := range s.List() {
		handle(none, obj)
	}
}

// Delete removes obj unless it is already on its way out.
func (s *Store[T]) Delete(ctx context.Context, obj T) error {
	_, err := s.Take(ctx, obj)
	return err
}

// Take is Client.Take, remembered until the watch confirms it.
func (s *Store[T]) Take(ctx context.Context, obj T) (bool, error) {
	if !s.markDeleting(obj.GetUID(), KeyOf(obj)) {
		return false, nil
	}
	taken, err := s.Client.Take(ctx, obj)
	if err != nil {
		s.unmarkDeleting(obj)
	}
	return taken, err
}

func (s *Store[T]) markDeleting(uid types.UID, key Key) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	cached, ok := s.Get(key)
	if !ok || cached.GetUID() != uid || s.Deleting(cached) {
		return false
	}
	s.deleting.Store(uid, new(atomic.Bool))
	return true
}

// retractionDelay keeps a deletion that is refused again and again from waking its controller without pause.
const retractionDelay = time.Second

// unmarkDeleting follows a deletion that failed. Whoever was told of it meanwhile
// may have written the object off, and the watch will not say that it stays.
func (s *Store[T]) unmarkDeleting(obj T) {
	told, marked := s.deleting.LoadAndDelete(obj.GetUID())
	if !marked {
		return
	}
	time.AfterFunc(retractionDelay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if cached, ok := s.Get(KeyOf(obj)); ok && told.(*atomic.Bool).Load() {
			for _, handle := range s.handlers {
				handle(cached, cached)
			}
		}
	})
}

// Deleting reports whether obj is on its way out, even if the watch has yet to say so.
// If the deletion then fails, OnChange's handlers hear of obj again, unchanged.
func (s *Store[T]) Deleting(obj T) bool {
	told, marked := s.deleting.Load(obj.GetUID())
	if marked {
		told.(*atomic.Bool).Store(true)
	}
	return marked || obj.GetDeletionTimestamp() != nil
}

// Done is closed once the cache has been filled.
func (s *Store[T]) Done() <-chan struct{} { return s.synced }

// Name returns the kind's plural name.
func (s *Store[T]) Name() string { return s.resource }

// Either returns whichever side of a change exists, preferring current.
func Either[T interface {
	Object
	comparable
}](old, current T) T {
	var none T
	if current != none {
		return current
	}
	return old
}
