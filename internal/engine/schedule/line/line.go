// Package line keeps waiting jobs in order. Jobs that ask for the same share a
// bucket: when the first is refused, so are all, and one look at the bucket
// tells whether an event could help any of them. The cost of an event thus
// follows the number of different asks, not the length of the backlog.
package line

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/heap"
)

// Line is jobs of type T in buckets that each carry a note of type N.
type Line[T comparable, N any] struct {
	ahead   func(a, b T) bool
	place   func(T) *Place[T, N]
	buckets map[string]*Bucket[T, N]
	ready   *heap.Heap[*Bucket[T, N]]
	parked  []*Bucket[T, N] // in order
}

// Place is where a job stands. It belongs to the Line.
type Place[T comparable, N any] struct {
	Bucket   *Bucket[T, N] // nil outside a line
	position int
}

// Bucket is the jobs of one key.
type Bucket[T comparable, N any] struct {
	Key  string
	Note N

	line     *Line[T, N]
	jobs     *heap.Heap[T]
	position int
	parked   bool
	wasFirst []T // at the last Park, if there was one, then all who have joined since
}

// New returns an empty line. ahead must be a strict total order. It may change
// only between buckets, and Reorder must then be called at once.
func New[T comparable, N any](ahead func(a, b T) bool, place func(T) *Place[T, N]) *Line[T, N] {
	l := &Line[T, N]{ahead: ahead, place: place, buckets: map[string]*Bucket[T, N]{}}
	l.ready = heap.New(func(a, b *Bucket[T, N]) bool { return ahead(a.First(), b.First()) }, func(b *Bucket[T, N]) *int { return &b.position })
	return l
}

// Add puts a job in the bucket of its key, which becomes ready.
func (l *Line[T, N]) Add(job T, key string) {
	b := l.buckets[key]
	if b == nil {
		b = &Bucket[T, N]{Key: key, line: l, jobs: heap.New(l.ahead, func(job T) *int { return &l.place(job).position })}
		l.buckets[key] = b
	} else {
		b.stepOut()
	}
	l.place(job).Bucket = b
	b.jobs.Push(job)
	if b.wasFirst != nil {
		b.wasFirst = append(b.wasFirst, job)
	}
	l.ready.Push(b)
}

// Remove takes a job out of its bucket, which becomes ready.
func (b *Bucket[T, N]) Remove(job T) {
	b.stepOut()
	b.jobs.Remove(job)
	b.line.place(job).Bucket = nil
	if b.jobs.Len() > 0 {
		b.line.ready.Push(b)
	} else {
		delete(b.line.buckets, b.Key)
	}
}

func (b *Bucket[T, N]) stepOut() {
	if l := b.line; b.parked {
		i, _ := slices.BinarySearchFunc(l.parked, b, l.compare)
		l.parked, b.parked = slices.Delete(l.parked, i, i+1), false
	} else {
		l.ready.Remove(b)
	}
}

func (l *Line[T, N]) compare(a, b *Bucket[T, N]) int { return l.compareJobs(a.First(), b.First()) }

func (l *Line[T, N]) compareJobs(a, b T) int {
	switch {
	case a == b:
		return 0
	case l.ahead(a, b):
		return -1
	default:
		return 1
	}
}

// First returns the bucket's first job.
func (b *Bucket[T, N]) First() T { return b.jobs.Top() }

// Len returns the number of jobs in the bucket.
func (b *Bucket[T, N]) Len() int { return b.jobs.Len() }

// Ready returns the first bucket that is not parked, or nil.
func (l *Line[T, N]) Ready() *Bucket[T, N] {
	if l.ready.Len() == 0 {
		return nil
	}
	return l.ready.Top()
}

// Parked returns the parked buckets in order. It is valid until the next change.
func (l *Line[T, N]) Parked() []*Bucket[T, N] { return l.parked }

// Park sets b aside, and yields the jobs behind its first that should be told
// why: everyone if asked, and otherwise only those not told before. So jobs deep
// in a bucket keep the numbers they last heard, and an event does not rewrite them all.
func (b *Bucket[T, N]) Park(everyone bool, tell func(T)) {
	if l := b.line; !b.parked {
		l.ready.Remove(b)
		i, _ := slices.BinarySearchFunc(l.parked, b, l.compare)
		l.parked, b.parked = slices.Insert(l.parked, i, b), true
	}
	audience := b.wasFirst
	if everyone || audience == nil {
		audience = b.jobs.Items()
	}
	for _, job := range audience {
		if job != b.First() && b.line.place(job).Bucket == b {
			tell(job)
		}
	}
	clear(b.wasFirst)
	b.wasFirst = append(b.wasFirst[:0], b.First())
}

// Wake makes ready the parked buckets for which helps is true.
func (l *Line[T, N]) Wake(helps func(*Bucket[T, N]) bool) {
	l.parked = slices.DeleteFunc(l.parked, func(b *Bucket[T, N]) bool {
		if b.parked = !helps(b); !b.parked {
			l.ready.Push(b)
		}
		return !b.parked
	})
}

// Reorder puts the buckets in order again.
func (l *Line[T, N]) Reorder() {
	l.ready.Reorder()
	slices.SortFunc(l.parked, l.compare)
}

// All returns every job, in order.
func (l *Line[T, N]) All() (jobs []T) {
	for _, b := range l.buckets {
		jobs = append(jobs, b.jobs.Items()...)
	}
	slices.SortFunc(jobs, l.compareJobs)
	return jobs
}
