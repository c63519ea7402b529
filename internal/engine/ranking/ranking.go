// Package ranking keeps items in order while they come and go, each for a logarithm.
package ranking

import (
	"iter"

	"github.com/google/btree"
)

// Ranking is an ordered set. No two items may compare as equal, and none may change while it is in.
type Ranking[T any] struct {
	*btree.BTreeG[T]
	compare func(a, b T) int
}

// New returns an empty Ranking.
func New[T any](compare func(a, b T) int) Ranking[T] {
	return Ranking[T]{btree.NewG(16, func(a, b T) bool { return compare(a, b) < 0 }), compare}
}

// File adds item, or with a negative sign removes it.
func (r Ranking[T]) File(item T, sign int) {
	if sign < 0 {
		r.Delete(item)
	} else {
		r.ReplaceOrInsert(item)
	}
}

// All yields the items, least first.
func (r Ranking[T]) All() iter.Seq[T] { return func(yield func(T) bool) { r.Ascend(yield) } }

// After yields the items that follow pivot.
func (r Ranking[T]) After(pivot T) iter.Seq[T] {
	return func(yield func(T) bool) {
		r.AscendGreaterOrEqual(pivot, func(item T) bool { return r.compare(item, pivot) == 0 || yield(item) })
	}
}

// Split is a Ranking in two parts, so that it can say whether an item is among the first so many.
type Split[T any] struct{ Front, Back Ranking[T] }

// NewSplit returns an empty Split.
func NewSplit[T any](compare func(a, b T) int) Split[T] { return Split[T]{New(compare), New(compare)} }

// Len counts both parts.
func (s Split[T]) Len() int { return s.Front.Len() + s.Back.Len() }

// File is Ranking.File, in whichever part keeps the order.
func (s Split[T]) File(item T, sign int) {
	if first, ok := s.Back.Min(); ok && s.Back.compare(item, first) >= 0 {
		s.Back.File(item, sign)
	} else {
		s.Front.File(item, sign)
	}
}

// Cut leaves the first n items in Front, and returns those that changed parts.
func (s Split[T]) Cut(n int) (moved []T) {
	for s.Front.Len() > max(0, n) {
		item, _ := s.Front.DeleteMax()
		s.Back.File(item, 1)
		moved = append(moved, item)
	}
	for s.Front.Len() < n && s.Back.Len() > 0 {
		item, _ := s.Back.DeleteMin()
		s.Front.File(item, 1)
		moved = append(moved, item)
	}
	return moved
}
