package kube

import (
	"context"
	"log/slog"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// Two streams feed a Store: the watch, and the answers to its own writes.
// Resource versions put them in one order.

// Run feeds the Store until ctx ends. Only one made by Mirror needs the call.
func (s *Store[T]) Run(ctx context.Context) {
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.FieldSelector, options.LabelSelector = s.selector, s.labels
			return s.listOnceServed(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.FieldSelector, options.LabelSelector = s.selector, s.labels
			events, err := s.watch(ctx, s.namespace, options)
			if err == nil && options.SendInitialEvents == nil {
				s.read(nil) // it resumes from what is cached
			}
			return events, s.failedToRead(err)
		},
	}
	cache.NewReflectorWithOptions(source, New[T](), feed[T]{s}, cache.ReflectorOptions{Name: s.resource}).RunWithContext(ctx)
}

// listOnceServed waits out a kind that is not served. Its CRD may have been
// deleted for good, and the reflector would log every try.
func (s *Store[T]) listOnceServed(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	const shortest = 100 * time.Millisecond
	for pause := shortest; ; pause = min(2*pause, 30*time.Second) {
		list, err := s.list(ctx, s.namespace, options)
		if !apierrors.IsNotFound(s.failedToRead(err)) {
			return list, err
		}
		if pause == shortest {
			slog.Info("waiting for a kind to be served", "kind", s.kind)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// OnRead calls read with each failure to list or watch, and with nil when the Store
// follows the kind again. It must come before Run, and read must not block.
func (s *Store[T]) OnRead(read func(error)) { s.read = read }

func (s *Store[T]) failedToRead(err error) error {
	if err != nil {
		s.read(err)
	}
	return err
}

func newer(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order > 0
}

// remember caches the answer to a write, unless the watch was quicker.
func (s *Store[T]) remember(obj T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key, version := KeyOf(obj).String(), obj.GetResourceVersion()
	if cached, ok := s.get(key); !newer(version, s.seen) || ok && !newer(version, cached.GetResourceVersion()) {
		return
	}
	s.ahead[key] = version
	s.admit(key, obj)
}

// admit caches an object that has just been decoded.
func (s *Store[T]) admit(key string, obj T) {
	old, ok := s.get(key)
	if ok && old.GetUID() == obj.GetUID() && old.GetResourceVersion() == obj.GetResourceVersion() {
		return
	}
	slim(obj)
	s.siblings.compact(obj, old)
	s.put(key, obj)
}

func (s *Store[T]) put(key string, obj T) {
	old, ok := s.get(key)
	if ok && old.GetUID() != obj.GetUID() {
		s.drop(key)
		old, _ = s.get(key)
	} else if ok && old.GetResourceVersion() == obj.GetResourceVersion() {
		return
	}
	must(0, s.indexer.Update(obj))
	for _, handle := range s.handlers {
		handle(old, obj)
	}
}

func (s *Store[T]) drop(key string) {
	old, ok := s.get(key)
	if !ok {
		return
	}
	must(0, s.indexer.Delete(old))
	var none T
	for _, handle := range s.handlers {
		handle(old, none)
	}
	s.deleting.Delete(old.GetUID())
}

// outrun reports whether an own write to key is later than what the watch has reached.
func (s *Store[T]) outrun(key string) bool {
	if version, ok := s.ahead[key]; ok && newer(version, s.seen) {
		return true
	}
	delete(s.ahead, key)
	return false
}

// feed is the side of a Store that the reflector writes to.
type feed[T Object] struct{ *Store[T] }

func (f feed[T]) Add(item any) error { return f.Update(item) }

func (f feed[T]) Update(item any) error {
	f.observe(item.(T), f.admit)
	return nil
}

func (f feed[T]) Delete(item any) error {
	f.observe(item.(T), func(key string, _ T) { f.drop(key) })
	return nil
}

func (f feed[T]) observe(obj T, apply func(key string, obj T)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.seen = obj.GetResourceVersion()
	if key := KeyOf(obj).String(); !f.outrun(key) {
		apply(key, obj)
	}
}

func (f feed[T]) Replace(items []any, version string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	first := f.seen == ""
	f.seen = version
	listed := make(map[string]bool, len(items))
	for _, obj := range typed[T](items) {
		key := KeyOf(obj).String()
		listed[key] = true
		if !f.outrun(key) {
			f.admit(key, obj)
		}
	}
	for _, key := range f.indexer.ListKeys() {
		if !listed[key] && !f.outrun(key) {
			f.drop(key)
		}
	}
	if first {
		close(f.synced)
	}
	f.read(nil)
	return nil
}

func (feed[T]) Resync() error { return nil }

func (feed[T]) Transformer() cache.TransformFunc { return dropManagedFields }
