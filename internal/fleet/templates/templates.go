// Package templates caches the hub's ordinary objects. A kind is watched only
// from when something asks for it, and one that cannot be read holds up no other.
package templates

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"fairlead.dev/fairlead/internal/kube"
)

// A CRD is served a moment after it is stored, and an aggregated API comes without notice.
const (
	shortestPause = 50 * time.Millisecond
	longestPause  = time.Minute
)

// Cache holds the templates of every kind that was asked for. Handlers must be
// declared before the hub's Start.
type Cache struct {
	hub       *kube.Cluster
	discovery *kube.Controller
	onChange  []func(old, current *kube.Unstructured)
	onKnown   []func(schema.GroupKind)

	mu    sync.RWMutex
	kinds map[schema.GroupKind]map[string]*version
}

type version struct {
	served *Kind
	absent bool
	pause  time.Duration
}

// Kind is the cache of one version of a kind.
type Kind struct {
	*kube.Store[*kube.Unstructured]
	HasStatus bool
	// Definition names the kind's CRD, if it has one.
	Definition  string
	inNamespace func(string) []*kube.Unstructured
}

// For returns the hub's one Cache.
func For(hub *kube.Cluster) *Cache {
	return kube.Shared(hub, func() *Cache {
		c := &Cache{hub: hub, kinds: map[schema.GroupKind]map[string]*version{}}
		c.discovery = kube.NewController(hub, "template-kinds", 4, c.discover)
		kube.OnDefinition(hub, c.rediscover)
		return c
	})
}

// OnChange calls handle for the changes that follow the first reading of a kind. It must not block.
func (c *Cache) OnChange(handle func(old, current *kube.Unstructured)) {
	c.onChange = append(c.onChange, handle)
}

// OnKnown calls handle whenever a version of a kind has been read, or found not
// to be served. Whatever waited for Known must be taken up again from there.
func (c *Cache) OnKnown(handle func(schema.GroupKind)) { c.onKnown = append(c.onKnown, handle) }

// Want starts caching a kind, unless that is done, and returns Known.
func (c *Cache) Want(kind schema.GroupVersionKind) bool {
	c.mu.Lock()
	if c.kinds[kind.GroupKind()] == nil {
		c.kinds[kind.GroupKind()] = map[string]*version{}
	}
	if versions := c.kinds[kind.GroupKind()]; versions[kind.Version] == nil {
		versions[kind.Version] = &version{pause: shortestPause}
		c.discovery.Enqueue(keyOf(kind))
	}
	c.mu.Unlock()
	return c.Known(kind.GroupKind())
}

// Known reports whether every wanted version of a kind has been read, or is not
// served. Until then, what the Cache lacks may well exist.
func (c *Cache) Known(kind schema.GroupKind) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, v := range c.kinds[kind] {
		if !v.absent && (v.served == nil || !cache.IsDone(v.served)) {
			return false
		}
	}
	return true
}

// Kind returns the cache of a kind, or nil if there is none.
func (c *Cache) Kind(kind schema.GroupVersionKind) *Kind {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if v := c.kinds[kind.GroupKind()][kind.Version]; v != nil {
		return v.served
	}
	return nil
}

// Kinds returns the wanted kinds, in no particular order.
func (c *Cache) Kinds() []schema.GroupKind {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.Collect(maps.Keys(c.kinds))
}

// Versions returns the wanted versions of a kind, sorted.
func (c *Cache) Versions(kind schema.GroupKind) (versions []schema.GroupVersionKind) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for name := range c.kinds[kind] {
		versions = append(versions, kind.WithVersion(name))
	}
	slices.SortFunc(versions, func(a, b schema.GroupVersionKind) int { return strings.Compare(a.Version, b.Version) })
	return versions
}

// Get returns a cached template, or nil.
func (c *Cache) Get(kind schema.GroupVersionKind, key kube.Key) *kube.Unstructured {
	if k := c.Kind(kind); k != nil {
		obj, _ := k.Get(key)
		return obj
	}
	return nil
}

// List returns the cached templates of a kind; "" means in every namespace.
func (c *Cache) List(kind schema.GroupVersionKind, namespace string) []*kube.Unstructured {
	switch k := c.Kind(kind); {
	case k == nil:
		return nil
	case namespace == "":
		return k.List()
	default:
		return k.inNamespace(namespace)
	}
}

// Gone asks the API server whether there is no template of that name, or only
// one that same disowns. Nothing is deleted on the word of the Cache alone.
func (c *Cache) Gone(ctx context.Context, kind schema.GroupVersionKind, key kube.Key, same func(*kube.Unstructured) bool) (bool, error) {
	k := c.Kind(kind)
	if k == nil {
		return false, nil
	}
	obj, err := k.Fetch(ctx, key.Namespace, key.Name)
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsNotFound(err) {
		// A version that is no longer served is not found either, but its objects remain.
		return !apierrors.IsUnexpectedServerError(err) && status.Status().Details != nil && status.Status().Details.Name != "", nil
	}
	return err == nil && !same(obj), err
}

var definitions = kube.ResourceOf(schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"})

// Undefined asks the API server whether there is no CRD of that name. The objects of a CRD go with it.
func (c *Cache) Undefined(ctx context.Context, name string) (bool, error) {
	_, err := kube.ClientOf(c.hub, definitions).Fetch(ctx, "", name)
	return apierrors.IsNotFound(err), kube.UnlessGone(err)
}

func keyOf(kind schema.GroupVersionKind) kube.Key {
	return kube.Key{Namespace: kind.GroupVersion().String(), Name: kind.Kind}
}

func (c *Cache) rediscover() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for kind, versions := range c.kinds {
		for name, v := range versions {
			if v.absent {
				v.pause = shortestPause
				c.discovery.Enqueue(keyOf(kind.WithVersion(name)))
			}
		}
	}
}

func (c *Cache) discover(ctx context.Context, key kube.Key) error {
	kind := schema.FromAPIVersionAndKind(key.Namespace, key.Name)
	if c.Kind(kind) != nil {
		return nil
	}
	served, err := kube.Discover(ctx, c.hub, kind)
	if err != nil {
		return err
	}
	var k *Kind
	if served != nil {
		var definition string
		if !served.BuiltIn() {
			if undefined, err := c.Undefined(ctx, served.Name()); err != nil {
				return err
			} else if !undefined {
				definition = served.Name()
			}
		}
		k = c.watch(ctx, served)
		k.Definition = definition
	}
	c.mu.Lock()
	v := c.kinds[kind.GroupKind()][kind.Version]
	news := k == nil && !v.absent
	if v.served, v.absent = k, k == nil; v.absent {
		c.discovery.EnqueueAfter(key, v.pause)
		v.pause = min(2*v.pause, longestPause)
	}
	c.mu.Unlock()
	if k != nil {
		go k.Run(ctx)
	} else if news {
		slog.Info("waiting for the hub to serve a kind", "kind", kind)
		c.announce(kind.GroupKind())
	}
	return nil
}

func (c *Cache) watch(ctx context.Context, served *kube.Served) *Kind {
	store := kube.Mirror(c.hub, served.Resource)
	store.OnChange(func(old, current *kube.Unstructured) {
		if cache.IsDone(store) {
			for _, handle := range c.onChange {
				handle(old, current)
			}
		}
	})
	go func() {
		select {
		case <-store.Done():
			c.announce(served.GroupKind())
		case <-ctx.Done():
		}
	}()
	return &Kind{Store: store, HasStatus: served.HasStatus, inNamespace: store.InNamespace()}
}

func (c *Cache) announce(kind schema.GroupKind) {
	for _, handle := range c.onKnown {
		handle(kind)
	}
}
