package fanout

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// State is how far a job is with one of its members.
type State int

// The states.
const (
	None    State = iota // not a member
	Blocked              // its turn cannot come yet
	Todo
	Starting
	Active
	Succeeded
	Failed
	states
)

// Tally holds the state of each member of one generation of a job. All of it can be rebuilt from the cache.
type Tally struct {
	uid        types.UID
	generation int64
	changed    sets.Set[string] // guarded by the Controller
	reported   time.Time

	state  map[string]State
	counts [states]int32
	// line holds the members that are Todo, in the order in which they became so, and some that no longer are.
	line   []string
	inLine sets.Set[string]
}

func newTally(uid types.UID, generation int64) *Tally {
	return &Tally{uid: uid, generation: generation, state: map[string]State{}, inLine: sets.New[string]()}
}

func (t *Tally) set(member string, state State) {
	t.counts[t.state[member]]--
	t.counts[state]++
	if t.state[member] = state; state == None {
		delete(t.state, member)
	} else if state == Todo && !t.inLine.Has(member) {
		t.inLine.Insert(member)
		t.line = append(t.line, member)
	}
}

// Count returns how many members are in any of the given states.
func (t *Tally) Count(in ...State) (n int32) {
	for _, state := range in {
		n += t.counts[state]
	}
	return n
}

// Total returns how many members there are.
func (t *Tally) Total() int32 { return int32(len(t.state)) }

// Done reports whether every member has succeeded or failed.
func (t *Tally) Done() bool { return t.Count(Succeeded, Failed) == t.Total() }

// In returns the members in a state, by name. It visits all, and so is for reports.
func (t *Tally) In(state State) (members []string) {
	for member, is := range t.state {
		if is == state {
			members = append(members, member)
		}
	}
	slices.Sort(members)
	return members
}

// Next returns the first n members that are Todo. It gives out a few rounds of
// writes at most, so that a failure or a pause is soon noticed.
func (t *Tally) Next(n int) (next []string) {
	const most = 240
	seen := 0
	for ; seen < len(t.line) && len(next) < min(n, most); seen++ {
		if member := t.line[seen]; t.state[member] == Todo {
			next = append(next, member)
		} else {
			t.inLine.Delete(member)
		}
	}
	t.line = t.line[seen-len(next):]
	copy(t.line, next)
	return next
}
