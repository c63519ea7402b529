package hypernode

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"

	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/configmap"
	"fairlead.dev/fairlead/internal/kube"
)

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func discovered(h *topologyv1alpha1.HyperNode) bool {
	return h.Labels[topologyv1alpha1.SourceLabel] == labelSource
}

// discover keeps a HyperNode for each value of the configured node labels. With
// discovery off, those that it made stay as they are.
func discover(c *kube.Cluster) {
	nodes, hyperNodes := kube.Watch[*corev1.Node](c), kube.Watch[*topologyv1alpha1.HyperNode](c)
	var current atomic.Pointer[layouts]
	controller := kube.NewController(c, "hypernode-discovery", 1, func(ctx context.Context, _ kube.Key) error {
		l := *current.Load()
		if l == nil {
			return nil
		}
		changed, stale := l.plan(nodes.List(), hyperNodes.List())
		return errors.Join(kube.Each(ctx, changed, func(ctx context.Context, h *topologyv1alpha1.HyperNode) (err error) {
			if h.ResourceVersion == "" {
				_, err = hyperNodes.Create(ctx, h)
			} else {
				_, err = hyperNodes.Update(ctx, h)
			}
			return err
		}), kube.Each(ctx, stale, hyperNodes.Delete))
	})
	outdated := func() { controller.EnqueueAfter(kube.Key{}, kube.ReportDelay) }
	configmap.Follow(c, configmap.Source[layouts]{
		Name: ConfigMap, Key: Key, Parse: parseSources,
		Apply: func(l layouts) {
			current.Store(&l)
			outdated()
		},
	})
	onRelabel(nodes, outdated)
	hyperNodes.OnChange(func(old, h *topologyv1alpha1.HyperNode) {
		if discovered(kube.Either(old, h)) && (old == nil || h == nil || old.Generation != h.Generation) {
			outdated()
		}
	})
}

// plan returns the HyperNodes to create or update, and those to delete.
func (l layouts) plan(nodes []*corev1.Node, stored []*topologyv1alpha1.HyperNode) (changed, stale []*topologyv1alpha1.HyperNode) {
	nodes, stored = sortedByName(nodes), sortedByName(stored)
	namer := newNamer(stored)
	var wanted []*topologyv1alpha1.HyperNode
	for _, network := range slices.Sorted(maps.Keys(l)) {
		byPlace := map[string]*topologyv1alpha1.HyperNode{}
		prefix := fmt.Sprintf("hypernode-%.20s", notInName.ReplaceAllString(strings.ToLower(network), "-"))
		for _, node := range nodes {
			member := exactly(topologyv1alpha1.MemberTypeNode, node.Name)
			for i, key := range l[network] {
				if _, labelled := node.Labels[key]; !labelled {
					break
				}
				// Two blocks may each have a rack of the same name, so the labels above count too.
				place := labels.Set{topologyv1alpha1.SourceLabel: labelSource}
				for _, key := range l[network][i:] {
					if value, labelled := node.Labels[key]; labelled {
						place[key] = value
					}
				}
				h, known := byPlace[place.String()]
				if !known {
					h = namer.name(fmt.Sprintf("%s-tier%d-", prefix, i+1), key, place)
					h.Spec = topologyv1alpha1.HyperNodeSpec{Tier: i + 1, TierName: key}
					byPlace[place.String()], wanted = h, append(wanted, h)
				}
				if h.Spec.Members = append(h.Spec.Members, member); known {
					break
				}
				member = exactly(topologyv1alpha1.MemberTypeHyperNode, h.Name)
			}
		}
	}
	changed = slices.DeleteFunc(wanted, func(h *topologyv1alpha1.HyperNode) bool { return equality.Semantic.DeepEqual(h, namer.stored[h.Name]) })
	return changed, slices.DeleteFunc(stored, func(h *topologyv1alpha1.HyperNode) bool { return !discovered(h) || namer.used[h.Name] })
}

func exactly(kind topologyv1alpha1.MemberType, name string) topologyv1alpha1.MemberSpec {
	return topologyv1alpha1.MemberSpec{Type: kind, Selector: topologyv1alpha1.MemberSelector{ExactMatch: &topologyv1alpha1.ExactMatch{Name: name}}}
}

// namer knows a discovered HyperNode by its labels, since Volcano names them at random.
type namer struct {
	stored  map[string]*topologyv1alpha1.HyperNode
	byLabel map[[2]string][]*topologyv1alpha1.HyperNode
	used    map[string]bool
}

func newNamer(stored []*topologyv1alpha1.HyperNode) *namer {
	n := &namer{map[string]*topologyv1alpha1.HyperNode{}, map[[2]string][]*topologyv1alpha1.HyperNode{}, map[string]bool{}}
	for _, h := range stored {
		if n.stored[h.Name] = h; discovered(h) {
			label := [2]string{h.Spec.TierName, h.Labels[h.Spec.TierName]}
			n.byLabel[label] = append(n.byLabel[label], h)
		}
	}
	return n
}

// name returns a copy of the HyperNode that stands for a place, or a new one.
func (n *namer) name(prefix, key string, place labels.Set) *topologyv1alpha1.HyperNode {
	for _, h := range n.byLabel[[2]string{key, place[key]}] {
		if !n.used[h.Name] && !labels.Conflicts(h.Labels, place) {
			adopted := *h
			adopted.Labels, n.used[h.Name] = labels.Merge(h.Labels, place), true
			return &adopted
		}
	}
	h := &topologyv1alpha1.HyperNode{}
	for sum := sha256.Sum256([]byte(place.String())); h.Name == "" || n.used[h.Name] || n.stored[h.Name] != nil; sum = sha256.Sum256(sum[:]) {
		h.Name = prefix + fmt.Sprintf("%x", sum)[:5]
	}
	h.Labels, n.used[h.Name] = place, true
	return h
}
