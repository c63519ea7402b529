package webhook

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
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
	// Coarsen, if set, returns a member that covers the given one, and others like
	// it. It is tried before Everywhere, and must be set before the Reach is used.
	Coarsen func(member string) string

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
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 8*time.Second)
		defer cancel()
		batch.done, batch.err = true, r.add(ctx, batch.members, batch.notes)
	}
	return batch.err
}

func (r *Reach) add(ctx context.Context, members, notes []string) error {
	var revision int64
	err := retry.OnError(wait.Backoff{Duration: 5 * time.Millisecond, Factor: 1.5, Jitter: 1, Steps: 15}, kube.Raced, func() (err error) {
		revision, err = r.registrar.publish(ctx, func(stored reached) { stored.promise(r, members, time.Now()) }, notes...)
		return err
	})
	if err == nil {
		err = r.registrar.awaitLoaded(ctx, revision)
	}
	if err != nil {
		// A conflict over the registration must not read as one over the object being admitted.
		return apierrors.NewServiceUnavailable("extending the admission webhook, which may be tried again: " + err.Error())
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

func crowded(members map[string]int64) bool {
	size := 0
	for member := range members {
		size += len(member)
	}
	_, full := members[Everywhere]
	return full || len(members) > maxMembers || size > maxBytes
}

// fit returns members, or as few wider ones as there is room for.
func (r *Reach) fit(members map[string]int64) map[string]int64 {
	for _, widen := range []func(string) string{r.Coarsen, func(string) string { return Everywhere }} {
		if widen != nil && crowded(members) {
			wider := map[string]int64{}
			for member, until := range members {
				member = widen(member)
				wider[member] = max(wider[member], until)
			}
			members = wider
		}
	}
	return members
}

func (all reached) promise(reach *Reach, members []string, now time.Time) {
	stored := all[reach.name]
	if stored == nil {
		stored = map[string]int64{}
	}
	if _, full := stored[Everywhere]; full {
		members = []string{Everywhere}
	}
	for _, member := range members {
		if stored[member] < now.Add(promise/2).Unix() {
			// Promises end together, since the API server reloads every webhook at each narrowing.
			stored[member] = now.Add(promise).Truncate(promise / 4).Unix()
		}
	}
	all[reach.name] = reach.fit(stored)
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
		for member, until := range stored[reach.name] {
			if until > now.Unix() && !needed.Has(member) {
				members[member] = until
				if end := time.Unix(until, 0); next.IsZero() || end.Before(next) {
					next = end
				}
			}
		}
		if members = reach.fit(members); len(members) > 0 {
			all[reach.name] = members
		}
	}
	return next
}
