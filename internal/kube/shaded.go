package kube

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// shaded follows a Store of the origin with one of the Shadow.
type shaded[T Object] struct {
	*Store[T]
	only Key // for a Store of one object

	backlogMu sync.Mutex
	backlog   []*lag[T] // in order of first change
	lags      map[Key]*lag[T]

	real      []lag[T] // what was there before each supposition
	displaced map[Key]bool
}

// lag is the latest version of an object, which does not exist if it is gone.
type lag[T Object] struct {
	key           Key
	first, latest T
	isNew, exists bool
}

// shadeOf returns the Shadow's one Store that follows origin.
func shadeOf[T Object](s *Shadow, origin *Store[T], only Key) *Store[T] {
	shade, known := s.byOrigin[origin].(*shaded[T])
	if known {
		return shade.Store
	}
	shade = &shaded[T]{Store: newStore(ClientFor[T](s.Cluster)), only: only, lags: map[Key]*lag[T]{}, displaced: map[Key]bool{}}
	close(shade.synced)
	s.shades, s.byOrigin[origin] = append(s.shades, shade), shade
	origin.OnChange(shade.hear)
	return shade.Store
}

func (s *shaded[T]) hear(old, current T) {
	var none T
	obj, exists := current, Object(current) != Object(none)
	if !exists {
		obj = old
	}
	s.backlogMu.Lock()
	defer s.backlogMu.Unlock()
	l := s.lags[KeyOf(obj)]
	if l == nil {
		l = &lag[T]{key: KeyOf(obj)}
		s.lags[l.key], s.backlog = l, append(s.backlog, l)
	}
	// Jobs of the same second go by the version in which they were first seen.
	if s.custom && Object(old) == Object(none) {
		l.first, l.isNew = current, true
	}
	l.latest, l.exists = current, exists
}

func (s *shaded[T]) catchUp() bool {
	s.backlogMu.Lock()
	backlog := s.backlog
	s.backlog, s.lags = nil, map[Key]*lag[T]{}
	s.backlogMu.Unlock()
	for _, l := range backlog {
		if l.isNew && l.exists {
			s.show(lag[T]{key: l.key, latest: l.first, exists: true})
		}
		s.show(*l)
	}
	return len(backlog) > 0
}

func (s *shaded[T]) prune() int {
	s.backlogMu.Lock()
	defer s.backlogMu.Unlock()
	s.backlog = slices.DeleteFunc(s.backlog, func(l *lag[T]) bool {
		if !l.exists {
			delete(s.lags, l.key)
		}
		return !l.exists
	})
	return len(s.backlog)
}

func (s *shaded[T]) show(l lag[T]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l.exists {
		s.put(l.key.String(), l.latest)
	} else {
		s.drop(l.key.String())
	}
}

func (s *shaded[T]) holds(kind schema.GroupKind, key Key) bool {
	return s.kind.Kind == kind.Kind && s.kind.Group == kind.Group && (s.only == Key{} || s.only == key)
}

func (s *shaded[T]) lookup(key Key) (Object, bool) { return s.Get(key) }

func (s *shaded[T]) suppose(key Key, obj Object) {
	if !s.displaced[key] {
		was, existed := s.Get(key)
		s.displaced[key], s.real = true, append(s.real, lag[T]{key: key, latest: was, exists: existed})
	}
	typed, exists := obj.(T)
	s.show(lag[T]{key: key, latest: typed, exists: exists})
}

func (s *shaded[T]) restore() {
	for _, l := range s.real {
		s.show(l)
	}
	s.real, s.displaced = nil, map[Key]bool{}
}
