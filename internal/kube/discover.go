package kube

import (
	"context"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Served is a kind as a cluster serves it.
type Served struct {
	Resource
	Namespaced, HasStatus bool
}

// Discover asks a cluster about one kind. It returns nil if the kind is not
// served, or cannot be watched.
func Discover(ctx context.Context, c *Cluster, kind schema.GroupVersionKind) (*Served, error) {
	// The kind may come from a user, and must not steer the request elsewhere.
	if kind.Version == "" || strings.ContainsAny(kind.Version, "./%?") || strings.HasPrefix(kind.Group, ".") || strings.ContainsAny(kind.Group, "/%?") {
		return nil, nil
	}
	root := "/apis"
	if kind.Group == "" {
		root = "/api"
	}
	var list metav1.APIResourceList
	err := c.Clientset.Discovery().RESTClient().Get().AbsPath(path.Join(root, kind.Group, kind.Version)).Timeout(callTimeout).Do(ctx).Into(&list)
	if err != nil {
		return nil, UnlessGone(err)
	}
	for _, r := range list.APIResources {
		if r.Kind == kind.Kind && !strings.Contains(r.Name, "/") && slices.Contains(r.Verbs, "watch") {
			hasStatus := slices.ContainsFunc(list.APIResources, func(sub metav1.APIResource) bool { return sub.Name == r.Name+"/status" })
			return &Served{Resource{kind, r.Name}, r.Namespaced, hasStatus}, nil
		}
	}
	return nil, nil
}

// OnDefinition calls changed whenever any CRD changes, from the cluster's next Start.
func OnDefinition(c *Cluster, changed func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	Listen(c.definitions().informer, OnAnyChange(changed))
}

// definitions needs c.mu held.
func (c *Cluster) definitions() *definitions {
	if c.defined == nil {
		c.defined = newDefinitions(c)
		c.unbegun = append(c.unbegun, c.defined)
	}
	return c.defined
}
