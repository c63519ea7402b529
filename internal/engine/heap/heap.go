// Package heap is a typed priority queue whose items can be removed.
package heap

import "container/heap"

// Heap keeps its least item on top.
type Heap[T any] struct{ inner inner[T] }

// New returns an empty heap. position, which may be nil if Remove is
// not needed, points to where the heap may keep an item's index.
func New[T any](less func(a, b T) bool, position func(T) *int) *Heap[T] {
	return &Heap[T]{inner[T]{less: less, position: position}}
}

// Len returns the number of items.
func (h *Heap[T]) Len() int { return len(h.inner.items) }

// Top returns the least item. The heap must not be empty.
func (h *Heap[T]) Top() T { return h.inner.items[0] }

// Items returns the items in no particular order. It is valid until the next change.
func (h *Heap[T]) Items() []T { return h.inner.items }

// Push adds an item.
func (h *Heap[T]) Push(item T) {
	h.inner.items = append(h.inner.items, item)
	h.inner.settle(h.Len() - 1)
	heap.Fix(&h.inner, h.Len()-1)
}

// Pop removes and returns the least item.
func (h *Heap[T]) Pop() T {
	top := h.Top()
	heap.Pop(&h.inner)
	return top
}

// Remove takes out an item that is in the heap.
func (h *Heap[T]) Remove(item T) { heap.Remove(&h.inner, *h.inner.position(item)) }

// Reorder is for after the order of the items has changed.
func (h *Heap[T]) Reorder() { heap.Init(&h.inner) }

type inner[T any] struct {
	items    []T
	less     func(a, b T) bool
	position func(T) *int
}

func (h *inner[T]) settle(i int) {
	if h.position != nil {
		*h.position(h.items[i]) = i
	}
}

func (h *inner[T]) Len() int           { return len(h.items) }
func (h *inner[T]) Less(i, j int) bool { return h.less(h.items[i], h.items[j]) }
func (h *inner[T]) Push(item any)      { h.items = append(h.items, item.(T)) }

func (h *inner[T]) Swap(i, j int) {
	h.items[i], h.items[j] = h.items[j], h.items[i]
	h.settle(i)
	h.settle(j)
}

func (h *inner[T]) Pop() any {
	last := len(h.items) - 1
	clear(h.items[last:])
	h.items = h.items[:last]
	return nil
}
