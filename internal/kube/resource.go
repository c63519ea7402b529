package kube

import (
	"context"
	"log/slog"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	builtin "k8s.io/client-go/kubernetes/scheme"
)

// followPatience is how long a followed kind may hold up Start.
const followPatience = 10 * time.Second

// Unstructured is an object of a kind that has no Go type here.
type Unstructured = unstructured.Unstructured

// Resource is a kind, and the name that it goes by in URLs.
type Resource struct {
	schema.GroupVersionKind
	Plural string
}

// ResourceOf is for kinds whose plural is regular.
func ResourceOf(kind schema.GroupVersionKind) Resource {
	plural, _ := meta.UnsafeGuessKindToResource(kind)
	return Resource{kind, plural.Resource}
}

// Name is the plural and the group, which is also the name of the kind's CRD.
func (r Resource) Name() string {
	return schema.GroupResource{Group: r.Group, Resource: r.Plural}.String()
}

// BuiltIn reports whether the kind is one of Kubernetes' own.
func (r Resource) BuiltIn() bool { return builtin.Scheme.Recognizes(r.GroupVersionKind) }

// ClientOf returns a Client for a kind that need not be in the cluster's scheme.
func ClientOf(c *Cluster, resource Resource) *Client[*Unstructured] {
	return newClient[*Unstructured](c, resource, true)
}

// Mirror returns a Store that is the caller's alone, to start and stop with Run.
func Mirror(c *Cluster, resource Resource) *Store[*Unstructured] {
	return newStore(ClientOf(c, resource))
}

// Follow returns the cluster's one Store of a kind whose CRD may come and go. It
// is empty while the kind is not served. A kind that cannot be read does not fail
// Start, so an object's absence from this Store is no proof that it is gone.
func Follow(c *Cluster, resource Resource) *Store[*Unstructured] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.followed[resource] == nil {
		f := &follower{Store: Mirror(c, resource), defined: c.definitions(), crd: resource.Name(), tried: make(chan struct{})}
		c.followed[resource] = f.Store
		c.unbegun = append(c.unbegun, f)
	}
	return c.followed[resource]
}

// follower runs a Store for as long as its kind is served.
type follower struct {
	*Store[*Unstructured]
	defined *definitions
	crd     string
	tried   chan struct{}
}

func (f *follower) Done() <-chan struct{} { return f.tried }

func (f *follower) Run(ctx context.Context) {
	settle := sync.OnceFunc(func() { close(f.tried) })
	go func() {
		select {
		case <-f.synced:
		case <-time.After(followPatience):
		}
		settle()
	}()
	changes := f.defined.listen(f.crd)
	const shortest = 20 * time.Millisecond
	for pause := shortest; ctx.Err() == nil; {
		definition := f.defined.uid(f.crd)
		_, err := f.list(ctx, "", metav1.ListOptions{Limit: 1})
		if err == nil {
			f.serve(ctx, changes, definition)
			continue
		}
		settle()
		// A CRD is stored a moment before it is served, and may lack our version.
		var retry <-chan time.Time
		if !apierrors.IsNotFound(err) || definition != "" {
			retry, pause = time.After(pause), min(2*pause, time.Minute)
			if pause > 10*time.Second && ctx.Err() == nil {
				slog.Warn("cannot read a kind", "resource", f.crd, "version", f.kind.Version, "error", err)
			}
		}
		select {
		case <-changes:
			pause = shortest
		case <-retry:
		case <-ctx.Done():
		}
	}
}

// serve feeds the Store until the kind's definition is removed, and then empties it.
func (f *follower) serve(ctx context.Context, changes <-chan struct{}, definition string) {
	served, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { f.Store.Run(served) })
	for ctx.Err() == nil && (definition == "" || definition == f.defined.uid(f.crd)) {
		if definition == "" {
			definition = f.defined.uid(f.crd)
		}
		select {
		case <-changes:
		case <-ctx.Done():
		}
	}
	stop()
	running.Wait()
	if ctx.Err() != nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, key := range f.indexer.ListKeys() {
		f.drop(key)
	}
}
