package scheduling

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/engine/assign"
	"fairlead.dev/fairlead/internal/fleet/affinity"
)

// fleet is the clusters at one moment. It never changes.
type fleet struct {
	views  []*assign.Cluster // by name
	byName map[string]*site
}

type site struct {
	object *cluster.Cluster
	view   *assign.Cluster
	kinds  map[kind]bool
}

type kind struct{ apiVersion, name string }

func newSite(c *cluster.Cluster) *site {
	s := &site{object: c, view: affinity.View(c), kinds: map[kind]bool{}}
	for _, api := range c.Status.APIEnablements {
		for _, resource := range api.Resources {
			s.kinds[kind{api.GroupVersion, resource.Kind}] = true
		}
	}
	return s
}

// with returns the fleet after a change to one cluster, which is nil if it is gone, and
// whether that could change any decision other than through free room.
func (f *fleet) with(name string, c *cluster.Cluster) (next *fleet, matters bool) {
	next = &fleet{byName: map[string]*site{}}
	maps.Copy(next.byName, f.byName)
	delete(next.byName, name)
	if matters = true; c != nil {
		was, now := f.byName[name], newSite(c)
		next.byName[name] = now
		matters = was == nil || !reflect.DeepEqual(was.view, now.view) || !maps.Equal(was.kinds, now.kinds) ||
			!slices.EqualFunc(was.object.Spec.Taints, c.Spec.Taints, func(a, b corev1.Taint) bool { return reflect.DeepEqual(a, b) })
	}
	for _, s := range next.byName {
		next.views = append(next.views, s.view)
	}
	slices.SortFunc(next.views, func(a, b *assign.Cluster) int { return cmp.Compare(a.Name, b.Name) })
	return next, matters
}
