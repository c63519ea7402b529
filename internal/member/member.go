// Package member connects a manager to other clusters: a hub's members, or
// MultiKueue's workers. Each has its own connections, writer, caches and queues,
// so one that hangs holds up no other.
package member

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"

	"fairlead.dev/fairlead/internal/kube"
)

// reconcileTimeout bounds the reads too, which have no deadline of their own.
const reconcileTimeout = time.Minute

// Member is one connection to a cluster. New credentials make a new Member.
type Member struct {
	// Name is the cluster's name in its Pool.
	Name string
	// Cluster is for kube.ClientFor, kube.ClientOf and its Clientset. Caches come
	// from Watch and Follow instead of kube.Watch, and queues from NewController.
	Cluster *kube.Cluster
	// Config is for other clients. It is shared, so copy it to change it.
	Config *rest.Config

	ctx     context.Context
	close   context.CancelFunc
	dialer  *connrotation.Dialer
	health  *tracker
	watches sync.Map // of a function that returns a *Watched, by watchKey

	mu       sync.Mutex
	spell    context.Context // nil between the spells in which the cluster answers
	endSpell context.CancelFunc
	resumed  chan struct{} // closed when the next spell begins
}

func newMember(ctx context.Context, name string, access Access, scheme *runtime.Scheme, health *tracker) (*Member, error) {
	m := &Member{
		Name: name, health: health, resumed: make(chan struct{}),
		dialer: connrotation.NewDialer((&net.Dialer{Timeout: 10 * time.Second, KeepAlive: 30 * time.Second}).DialContext),
	}
	var err error
	if m.Config, err = access.Config(m.dialer.DialContext); err != nil {
		return nil, err
	}
	if m.Cluster, err = kube.Connect(kube.Manager, m.Config, scheme); err != nil {
		return nil, err
	}
	m.ctx, m.close = context.WithCancel(ctx)
	context.AfterFunc(m.ctx, m.dialer.CloseAll)
	return m, nil
}

// Context ends when the Member is replaced or removed.
func (m *Member) Context() context.Context { return m.ctx }

// Answering reports whether the cluster has answered its latest probes.
func (m *Member) Answering() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.spell != nil
}

// NewController starts a queue that is this Member's alone, and ends with it.
// While the cluster does not answer, its keys wait: whatever must happen
// regardless belongs in a controller of the manager's own cluster.
func (m *Member) NewController(name string, workers int, reconcile func(context.Context, kube.Key) error) *kube.Controller {
	controller := kube.NewController(m.Cluster, name+"/"+m.Name, workers, func(_ context.Context, key kube.Key) error {
		for {
			spell, ok := m.await()
			if !ok {
				return nil
			}
			ctx, cancel := context.WithTimeout(spell, reconcileTimeout)
			err := reconcile(ctx, key)
			cancel()
			if err == nil || spell.Err() == nil {
				return err
			}
		}
	})
	// It has no cache to wait for, and so fails only when the Member has ended.
	go func() { _ = m.Cluster.Start(m.ctx) }()
	return controller
}

// await returns a context that lasts while the cluster answers, or false once the Member has ended.
func (m *Member) await() (context.Context, bool) {
	for m.ctx.Err() == nil {
		m.mu.Lock()
		spell, resumed := m.spell, m.resumed
		m.mu.Unlock()
		if spell != nil {
			return spell, true
		}
		select {
		case <-resumed:
		case <-m.ctx.Done():
		}
	}
	return nil, false
}

func (m *Member) resume() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.spell == nil {
		m.spell, m.endSpell = context.WithCancel(m.ctx)
		close(m.resumed)
	}
}

// pause stops calls and watches, which would otherwise sit in dead connections
// and long backoffs well after the cluster is back.
func (m *Member) pause() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.spell != nil {
		m.endSpell()
		m.spell, m.resumed = nil, make(chan struct{})
	}
	m.dialer.CloseAll()
}

// noRedirects keeps a cluster from sending the manager, with its credentials, elsewhere.
type noRedirects struct{ http.RoundTripper }

func (n noRedirects) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := n.RoundTripper.RoundTrip(request)
	if err == nil && response.StatusCode/100 == 3 && response.Header.Get("Location") != "" {
		return nil, errors.Join(errors.New("the cluster answered with a redirect, which is not followed"), response.Body.Close())
	}
	return response, err
}
