package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/internal/kube"
)

const (
	// Everywhere is the only member of a Reach that has more than maxMembers,
	// which is what the registration has room for.
	Everywhere = "*"
	maxMembers = 2000
	// maxBytes is the same limit for long members: all share one annotation.
	maxBytes = 64 << 10
	maxNotes = 100
	// promise is how long a member stays without an object that needs it. It
	// covers that object's way to the leader's cache, and clocks that differ.
	promise = 2 * time.Minute
)

// Reach is a set of names, such as namespaces, that scopes are made from and that
// follows the objects in the cluster. Any replica adds to it, ahead of the object
// that needs the member. Only the leader takes away, and late. It is stored with
// the registration, so a restart changes nothing.
type Reach struct {
	name      string
	needed    func() []string
	registrar *Registrar
	changed   atomic.Pointer[func()]

	mu      sync.Mutex
	waiting *widening
	writing sync.Mutex
}

// widening is the members that share one write.
type widening struct {
	members []string
	notes   []string
	done    bool
	err     error
}

// NewReach makes a Reach. needed lists the members that the cached objects call
// for. It takes effect as the Reach of at least one Hook.
func NewReach(name string, needed func() []string) *Reach { return &Reach{name: name, needed: needed} }

// Changed says that needed may have a new answer. It does not block.
func (r *Reach) Changed() {
	if tell := r.changed.Load(); tell != nil {
		(*tell)()
	}
}

// Widen returns once the API server calls the hooks for member. The admission of
// an object that needs the member calls it, except on a dry run.
func (r *Reach) Widen(ctx context.Context, member string) error {
	return r.Announce(ctx, []string{member}, nil)
}

// Notes returns the latest notes that any replica has announced, one to a line.
func (r *Reach) Notes() string {
	if stored, ok := r.registrar.configurations.Get(kube.Key{Name: ConfigurationName}); ok {
		return stored.Annotations[notesAnnotation]
	}
	return ""
}

// Announce is Widen that also leaves notes, of one line each, for all replicas.
// They travel with the registration, and so ahead of the object being admitted.
func (r *Reach) Announce(ctx context.Context, members, notes []string) error {
	r.mu.Lock()
	if r.waiting == nil {
		r.waiting = &widening{}
	}
	batch := r.waiting
	batch.members, batch.notes = append(batch.members, members...), append(batch.notes, notes...)
	r.mu.Unlock()

	r.writing.Lock()
	defer r.writing.Unlock()
	if !batch.done {
		r.mu.Lock()
		r.waiting = nil
		r.mu.Unlock()
		// The others in the batch must not fail because this caller has left.
		ctx, cancel := context.WithTimeout(kube.InLane(context.WithoutCancel(ctx), kube.Urgent), 8*time.Second)
		defer cancel()
		batch.done, batch.err = true, r.add(ctx, batch.members, batch.notes)
	}
	return batch.err
}

func (r *Reach) add(ctx context.Context, members, notes []string) error {
	backoff := wait.Backoff{Duration: 5 * time.Millisecond, Factor: 1.5, Jitter: 1, Steps: 15}
	err := retry.OnError(backoff, raced, func() error {
		return r.registrar.publish(ctx, func(stored reached) { stored.promise(r.name, members, time.Now()) }, notes...)
	})
	if err == nil {
		err = retry.OnError(backoff, func(error) bool { return ctx.Err() == nil }, func() error { return r.registrar.Probe(ctx) })
	}
	if err != nil {
		return fmt.Errorf("extending the admission webhook: %w", err)
	}
	return nil
}

// reached holds, for each Reach by name, its members and the Unix time until
// which each stays in any case.
type reached map[string]map[string]int64

func readReached(text string) reached {
	var stored reached
	if json.Unmarshal([]byte(text), &stored) != nil || stored == nil {
		return reached{}
	}
	return stored
}

func (all reached) of(reach *Reach) []string {
	if reach == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(all[reach.name]))
}

func crowded(members []string) bool {
	size := 0
	for _, member := range members {
		size += len(member)
	}
	return len(members) > maxMembers || size > maxBytes
}

func (all reached) promise(name string, members []string, now time.Time) {
	if all[name] == nil {
		all[name] = map[string]int64{}
	}
	if _, full := all[name][Everywhere]; full || crowded(slices.Concat(slices.Collect(maps.Keys(all[name])), members)) {
		all[name], members = map[string]int64{Everywhere: all[name][Everywhere]}, []string{Everywhere}
	}
	for _, member := range members {
		if all[name][member] < now.Add(promise/2).Unix() {
			all[name][member] = now.Add(promise).Unix()
		}
	}
}

// settle keeps the members that are needed or promised, and returns when the
// first promise that matters runs out, or zero.
func (all reached) settle(reaches []*Reach, now time.Time) (next time.Time) {
	stored := maps.Clone(all)
	clear(all)
	for _, reach := range reaches {
		needed, members := sets.New(reach.needed()...), map[string]int64{}
		for member := range needed {
			members[member] = stored[reach.name][member]
		}
		var last int64
		for member, until := range stored[reach.name] {
			if last = max(last, until); until > now.Unix() && !needed.Has(member) {
				members[member] = until
				if end := time.Unix(until, 0); next.IsZero() || end.Before(next) {
					next = end
				}
			}
		}
		if _, full := members[Everywhere]; full || crowded(slices.Collect(maps.Keys(members))) {
			members = map[string]int64{Everywhere: last}
		}
		if len(members) > 0 {
			all[reach.name] = members
		}
	}
	return next
}
