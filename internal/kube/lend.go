package kube

import (
	"context"
	"time"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
)

// Lend makes Cluster.Informers serve T from this Store, so that Kubernetes' libraries
// cause no second cache. Their handlers are called as OnChange's are, and must not block.
func (s *Store[T]) Lend() {
	s.cluster.Informers.InformerFor(New[T](), func(kubernetes.Interface, time.Duration) cache.SharedIndexInformer {
		return lent[T]{cache.NewSharedIndexInformer(&cache.ListWatch{}, New[T](), 0, nil), s}
	})
}

type lent[T Object] struct {
	cache.SharedIndexInformer // never runs
	store                     *Store[T]
}

func (l lent[T]) GetIndexer() cache.Indexer           { return l.store.indexer }
func (l lent[T]) GetStore() cache.Store               { return l.store.indexer }
func (l lent[T]) AddIndexers(i cache.Indexers) error  { return l.store.indexer.AddIndexers(i) }
func (l lent[T]) HasSyncedChecker() cache.DoneChecker { return l.store }
func (l lent[T]) HasSynced() bool                     { return cache.IsDone(l.store) }
func (lent[T]) Run(<-chan struct{})                   {}
func (lent[T]) RunWithContext(context.Context)        {}

// AddEventHandler returns no registration, since a Store keeps its handlers for good.
func (l lent[T]) AddEventHandler(handler cache.ResourceEventHandler) (cache.ResourceEventHandlerRegistration, error) {
	var none T
	l.store.OnChange(func(old, current T) {
		switch Object(none) {
		case Object(old):
			handler.OnAdd(current, false)
		case Object(current):
			handler.OnDelete(old)
		default:
			handler.OnUpdate(old, current)
		}
	})
	return nil, nil
}
