package kube

import (
	"reflect"

	"k8s.io/apimachinery/pkg/labels"
)

// Selection is a part of a kind's objects. The zero value is all of them.
type Selection struct {
	Namespace string
	// Labels and Fields are selectors, as in a request.
	Labels, Fields string
}

// WatchSelected returns a Store of a part of a kind, which is the caller's alone.
func WatchSelected[T Object](c *Cluster, part Selection) *Store[T] {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := declare[T](c)
	s.narrow(part)
	return s
}

// WatchPart makes the cluster's one Store of T hold only a part of the kind,
// for a program that may read no more. It must come before any Watch of T.
func WatchPart[T Object](c *Cluster, part Selection) *Store[T] {
	s := WatchSelected[T](c, part)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stores[reflect.TypeFor[T]()] = s
	return s
}

// MirrorPart is Mirror for a part of any kind.
func MirrorPart[T Object](client *Client[T], part Selection) *Store[T] {
	s := newStore(client)
	s.narrow(part)
	return s
}

func (s *Store[T]) narrow(part Selection) {
	s.namespace, s.labels, s.selector = part.Namespace, part.Labels, part.Fields
	selector := must(labels.Parse(part.Labels))
	s.wrote = func(obj T) {
		// The watch would never say that an object outside the selection is gone.
		if selector.Matches(labels.Set(obj.GetLabels())) && (part.Namespace == "" || part.Namespace == obj.GetNamespace()) {
			s.remember(obj)
		}
	}
}
