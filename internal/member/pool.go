package member

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/kube"
)

var scheme = sync.OnceValue(api.NewScheme)

// Pool holds a manager's connections by name. One controller feeds it through
// Connect, Fail and Remove, and others follow it through OnConnect and OnHealth.
// Handlers must be declared before the first of those calls.
type Pool struct {
	timing    Timing
	onConnect []func(*Member)
	onHealth  []func(name string)

	mu      sync.Mutex
	entries map[string]*entry
}

type entry struct {
	health  tracker
	stop    context.CancelFunc
	ctx     context.Context
	wake    chan struct{}
	access  Access
	member  *Member // nil while there are no usable credentials
	problem error
}

// For returns the one Pool of the manager of c.
func For(c *kube.Cluster) *Pool {
	return kube.Shared(c, func() *Pool { return &Pool{timing: DefaultTiming, entries: map[string]*entry{}} })
}

// Pace replaces DefaultTiming. It must come before the first connection.
func (p *Pool) Pace(timing Timing) { p.timing = timing }

// OnConnect has handle declare its watches and queues on every new Member, which
// Get returns by then. The cluster may not be answering. handle must not block.
func (p *Pool) OnConnect(handle func(*Member)) { p.onConnect = append(p.onConnect, handle) }

// OnHealth calls handle when a cluster's Health changes, and when it is removed. handle must not block.
func (p *Pool) OnHealth(handle func(name string)) { p.onHealth = append(p.onHealth, handle) }

// Get returns the current connection to a cluster.
func (p *Pool) Get(name string) (*Member, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if e := p.entries[name]; e != nil && e.member != nil {
		return e.member, true
	}
	return nil, false
}

// List returns the current connections, ordered by name.
func (p *Pool) List() (members []*Member) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(p.entries)) {
		if m := p.entries[name].member; m != nil {
			members = append(members, m)
		}
	}
	return members
}

// Health returns the verdict on a cluster, even one that has no connection.
func (p *Pool) Health(name string) Health {
	p.mu.Lock()
	defer p.mu.Unlock()
	if e := p.entries[name]; e != nil {
		return e.health.get()
	}
	return Health{}
}

// NotReady counts the clusters whose verdict is against them.
func (p *Pool) NotReady() (count int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range p.entries {
		if health := e.health.get(); !health.Ready && health.Reason != "" {
			count++
		}
	}
	return count
}

// Connect makes access the way to a cluster, until ctx ends or a later call says
// otherwise. It does not wait for the cluster, and does nothing if access is
// unchanged. wasReady is the stored verdict, which stands until probes have
// disputed it for the threshold. Calls for one name must not overlap.
func (p *Pool) Connect(ctx context.Context, name string, access Access, wasReady bool) {
	e := p.entry(ctx, name, wasReady)
	if _, connected := p.Get(name); connected && reflect.DeepEqual(e.access, access) {
		return
	}
	e.access = access
	m, err := newMember(e.ctx, name, access, scheme(), &e.health)
	p.replace(e, m, err)
	if err == nil {
		for _, handle := range p.onConnect {
			handle(m)
		}
	}
}

// Fail says that a cluster has no usable credentials. Its connection is closed,
// and that counts as failing its probes.
func (p *Pool) Fail(ctx context.Context, name string, problem error, wasReady bool) {
	p.replace(p.entry(ctx, name, wasReady), nil, problem)
}

// Remove forgets a cluster.
func (p *Pool) Remove(name string) {
	p.mu.Lock()
	e := p.entries[name]
	delete(p.entries, name)
	p.mu.Unlock()
	if e != nil {
		e.stop()
		p.announce(name)
	}
}

func (p *Pool) entry(ctx context.Context, name string, wasReady bool) *entry {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.entries[name] == nil {
		e := &entry{wake: make(chan struct{}, 1)}
		if wasReady {
			e.health.verdict, e.health.proven = healthy, true
		}
		e.ctx, e.stop = context.WithCancel(ctx)
		p.entries[name] = e
		go p.monitor(name, e)
	}
	return p.entries[name]
}

func (p *Pool) replace(e *entry, m *Member, problem error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if e.member != nil {
		e.member.close()
	}
	e.member, e.problem = m, problem
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

func (p *Pool) announce(name string) {
	for _, handle := range p.onHealth {
		handle(name)
	}
}

func (p *Pool) monitor(name string, e *entry) {
	var next <-chan time.Time
	for missed := 0; ; {
		select {
		case <-e.wake:
		case <-next:
		case <-e.ctx.Done():
			return
		}
		p.mu.Lock()
		m, problem := e.member, e.problem
		p.mu.Unlock()

		var seen Health
		if m == nil {
			seen = Health{Reason: ReasonNoCredentials, Message: shorten(problem.Error())}
		} else if seen = m.probe(p.timing); m.ctx.Err() != nil {
			continue // it was replaced meanwhile
		} else if seen.Ready {
			missed = 0
			m.resume()
		} else if missed++; missed > 1 { // one lost probe is not worth listing everything anew
			m.pause()
		}
		if e.health.observe(seen, time.Now(), p.timing) {
			p.announce(name)
		}
		if next = time.After(p.timing.Period); !seen.Ready {
			next = time.After(min(p.timing.Period, 2*time.Second))
		}
	}
}
