package rollout

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/heap"
)

// Counts sums up a Set's pods.
type Counts struct {
	Pods, Ready, Available                  int
	Updated, UpdatedReady, UpdatedAvailable int
}

// Set holds interchangeable pods, counted and queued for each decision that may
// be asked of it. A change to a pod costs O(log n), and so does each step of a Plan.
type Set struct {
	pods    map[string]*member
	queues  map[queueKey]*heap.Heap[*member]
	counts  Counts
	leaving int // pods in PreparingDelete
	marked  int // marked pods that are not yet leaving
	down    int // of those, the unavailable
	old     side
	updated side
	scatter Scatter
	crowds  map[domain]int
}

// side counts the pods of one side of the partition that are neither marked nor leaving.
type side struct{ pods, unavailable, preparing int }

type domain struct {
	level int
	name  string
}

type member struct {
	Pod
	// crowding holds, for each domain, how many pods it had once this one joined.
	crowding []int
	position [2]int
}

type purpose int

// A member is in at most one queue up to toUpdate, and at most one from there on.
const (
	toRevive purpose = iota
	toTrim
	toReplace
	toUpdate
	toResume // prepared for an update, and released
	toAwait  // prepared for an update, and held
	toFinish // prepared for deletion, and released
)

type queueKey struct {
	purpose            purpose
	updated, available bool
	scatter            uint64
}

// NewSet returns a Set of pods.
func NewSet(pods []Pod) *Set {
	s := &Set{pods: make(map[string]*member, len(pods)), queues: map[queueKey]*heap.Heap[*member]{}, crowds: map[domain]int{}}
	// The pods that are worth most join their domains first, and so count as the least crowded.
	for _, pod := range slices.SortedFunc(slices.Values(pods), func(a, b Pod) int { return ByHealth(&b, &a) }) {
		s.Put(pod)
	}
	return s
}

// Counts sums up the pods.
func (s *Set) Counts() Counts { return s.counts }

// Put adds a pod, or replaces the one of that name.
func (s *Set) Put(pod Pod) {
	m := &member{Pod: pod}
	if was := s.pods[pod.Name]; was != nil && slices.Equal(was.Domains, pod.Domains) {
		m.crowding = was.crowding
	}
	s.Drop(pod.Name)
	s.pods[pod.Name] = m
	s.count(m, 1)
	for level := len(m.crowding); level < len(m.Domains); level++ {
		m.crowding = append(m.crowding, s.crowds[domain{level, m.Domains[level]}])
	}
	for _, key := range m.queues() {
		if s.queues[key] == nil {
			s.queues[key] = newQueue(key.purpose)
		}
		s.queues[key].Push(m)
	}
}

// Drop forgets a pod, if it is known.
func (s *Set) Drop(name string) {
	m := s.pods[name]
	if m == nil {
		return
	}
	delete(s.pods, name)
	s.count(m, -1)
	for _, key := range m.queues() {
		if s.queues[key].Remove(m); s.queues[key].Len() == 0 {
			delete(s.queues, key)
		}
	}
}

func (s *Set) side(updated bool) *side {
	if updated {
		return &s.updated
	}
	return &s.old
}

func (s *Set) count(m *member, n int) {
	add := func(counter *int, counts bool) {
		if counts {
			*counter += n
		}
	}
	add(&s.counts.Pods, true)
	add(&s.counts.Ready, m.Ready)
	add(&s.counts.Available, m.Available)
	add(&s.counts.Updated, m.Updated)
	add(&s.counts.UpdatedReady, m.Updated && m.Ready && !m.Updating)
	add(&s.counts.UpdatedAvailable, m.Updated && m.Available)
	for level, name := range m.Domains {
		key := domain{level, name}
		if s.crowds[key] += n; s.crowds[key] == 0 {
			delete(s.crowds, key)
		}
	}
	switch side := s.side(m.Updated); {
	case m.State == PreparingDelete:
		s.leaving += n
	case m.Marked:
		s.marked += n
		add(&s.down, !m.Available)
	default:
		side.pods += n
		add(&side.unavailable, !m.Available)
		add(&side.preparing, m.State == PreparingUpdate)
		s.scatter.Count(m.Scatter, m.Updated || m.State == PreparingUpdate, n)
	}
}

func (m *member) queues() (keys []queueKey) {
	switch trim := (queueKey{purpose: toTrim, updated: m.Updated}); {
	case m.State == PreparingDelete:
		if !m.Marked {
			keys = append(keys, queueKey{purpose: toRevive})
		}
		if !m.Held {
			keys = append(keys, queueKey{purpose: toFinish})
		}
		return keys
	case m.Marked:
		return []queueKey{{purpose: toReplace, available: m.Available}}
	case m.State == PreparingUpdate && m.Held:
		return []queueKey{trim, {purpose: toAwait, updated: m.Updated}}
	case m.State == PreparingUpdate:
		return []queueKey{trim, {purpose: toResume, updated: m.Updated}}
	default:
		return []queueKey{trim, {toUpdate, m.Updated, m.Available, m.Scatter}}
	}
}

func newQueue(p purpose) *heap.Heap[*member] {
	if p >= toUpdate {
		return heap.New(func(a, b *member) bool { return ByUpdateOrder(&a.Pod, &b.Pod) < 0 }, func(m *member) *int { return &m.position[1] })
	}
	return heap.New(func(a, b *member) bool {
		return cmp.Or(byCondition(&a.Pod, &b.Pod), slices.Compare(b.crowding, a.crowding), byRecord(&a.Pod, &b.Pod)) < 0
	}, func(m *member) *int { return &m.position[0] })
}

func (s *Set) first(key queueKey) *member {
	if queue := s.queues[key]; queue != nil {
		return queue.Top()
	}
	return nil
}
