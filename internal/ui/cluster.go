package ui

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	kinds "fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/ask"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/overview"
	"fairlead.dev/fairlead/internal/rollouts"
)

const (
	// retryPeriod is for kinds that are not served or not allowed, and pulsePeriod for the connection.
	retryPeriod = 15 * time.Second
	pulsePeriod = 5 * time.Second
)

// Scope says where to look for namespaced objects.
type Scope struct {
	// Namespace is for kinds that the viewer may not list everywhere or, with Only, for all.
	Namespace string
	Only      bool
}

// Cluster is a Source that watches an API server, from the first time that anyone looks.
type Cluster struct {
	manager *ask.Client
	config  *rest.Config
	name    string
	scope   Scope
	api     *kube.Cluster
	start   func()
	version atomic.Uint64

	mu       sync.Mutex
	feeds    []func(*overview.Objects)
	loading  int
	troubles map[string]string // by kind
}

// Connect sends no request. The watches last as long as ctx.
func Connect(ctx context.Context, config *rest.Config, name string, scope Scope) (c *Cluster, err error) {
	c = &Cluster{config: config, name: name, scope: scope, troubles: map[string]string{}}
	if c.api, err = kube.Connect("fairlead", config, kinds.NewScheme()); err != nil {
		return nil, err
	}
	c.start = sync.OnceFunc(func() { c.watch(ctx) })
	c.manager, err = ask.New(config)
	return c, err
}

// Ping checks that the API server can be reached, and knows the viewer.
func (c *Cluster) Ping(ctx context.Context) error {
	return c.api.Clientset.Discovery().RESTClient().Get().AbsPath("/api").Timeout(2 * pulsePeriod).Do(ctx).Error()
}

// Explain implements Source.
func (c *Cluster) Explain(ctx context.Context, subject answer.Subject) (answer.Answer, error) {
	return rollouts.Explain(ctx, c.config, subject, c.manager.Explain)
}

// Version implements Source.
func (c *Cluster) Version() uint64 {
	c.start()
	return c.version.Load()
}

// Read implements Source.
func (c *Cluster) Read() View {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := View{Name: c.name, Loading: c.loading > 0}
	for _, feed := range c.feeds {
		feed(&v.Objects)
	}
	affected := map[string][]string{}
	for _, kind := range slices.Sorted(maps.Keys(c.troubles)) {
		affected[c.troubles[kind]] = append(affected[c.troubles[kind]], kind)
	}
	for _, trouble := range slices.Sorted(maps.Keys(affected)) {
		if trouble != "" {
			v.Notes = append(v.Notes, strings.Join(affected[trouble], ", ")+": "+trouble)
		}
	}
	return v
}

func (c *Cluster) change(edit func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit()
	c.version.Add(1)
}

func (c *Cluster) note(topic, trouble string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.troubles[topic] != trouble {
		c.troubles[topic] = trouble
		c.version.Add(1)
	}
}

// pulse notices a lost connection, of which a watch says nothing while it retries.
func (c *Cluster) pulse(ctx context.Context) {
	trouble := ""
	if err := c.Ping(ctx); err != nil {
		trouble = fmt.Sprintf("it does not answer, so this page is out of date (%v)", err)
	}
	c.note("The API server", trouble)
}

// mirrored is one kind, and where its objects go.
type mirrored[T kube.Object] struct {
	client     *kube.Client[T]
	kind       kube.Resource
	namespaced bool
	fields     string
	// ownOnly leaves the kind out unless the viewer is confined to a namespace.
	ownOnly bool
	into    func(*overview.Objects) *[]T
}

// follow starts to mirror a kind as soon as it is served and allowed.
func (m mirrored[T]) follow(ctx context.Context, c *Cluster) {
	c.change(func() { c.loading++ })
	tried := sync.OnceFunc(func() { c.change(func() { c.loading-- }) })
	go func() {
		var namespace string
		if wait.PollUntilContextCancel(ctx, retryPeriod, true, func(ctx context.Context) (readable bool, _ error) {
			if namespace, readable = m.probe(ctx, c); !readable {
				tried()
			}
			return readable, nil
		}) != nil {
			return
		}
		defer tried()
		if m.ownOnly && namespace == "" {
			return
		}
		store := kube.MirrorPart(m.client, kube.Selection{Namespace: namespace, Fields: m.fields})
		store.OnChange(func(_, _ T) { c.version.Add(1) })
		c.change(func() {
			c.feeds = append(c.feeds, func(o *overview.Objects) { *m.into(o) = append(*m.into(o), store.List()...) })
		})
		go store.Run(ctx)
		select {
		case <-store.Done():
		case <-ctx.Done():
		}
	}()
}

func (m mirrored[T]) probe(ctx context.Context, c *Cluster) (namespace string, readable bool) {
	if m.namespaced && c.scope.Only {
		namespace = c.scope.Namespace
	}
	trouble := ""
	_, err := m.client.FetchAll(ctx, namespace, metav1.ListOptions{Limit: 1})
	if apierrors.IsForbidden(err) && m.namespaced && namespace == "" {
		namespace, trouble = c.scope.Namespace, "shown for the namespace "+c.scope.Namespace+" only, since you may not list them everywhere"
		_, err = m.client.FetchAll(ctx, namespace, metav1.ListOptions{Limit: 1})
	}
	if apierrors.IsForbidden(err) {
		// Rights are checked first, even for an API that the cluster does not have.
		if _, missing := c.api.Clientset.Discovery().ServerResourcesForGroupVersion(m.kind.GroupVersion().String()); apierrors.IsNotFound(missing) {
			err = missing
		}
	}
	switch {
	case apierrors.IsNotFound(err):
		trouble = ""
	case apierrors.IsForbidden(err):
		trouble = "not shown, since you may not list them"
	case err != nil:
		trouble = fmt.Sprintf("not shown (%v)", err)
	}
	c.note(m.kind.Plural, trouble)
	return namespace, err == nil
}
