package hypernode

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
)

// nodesOf takes a name, a space and labels for each.
func nodesOf(t *testing.T, descriptions ...string) (nodes []*corev1.Node) {
	t.Helper()
	for _, description := range descriptions {
		name, text, _ := strings.Cut(description, " ")
		set, err := labels.ConvertSelectorToLabelsMap(text)
		if err != nil {
			t.Fatal(err)
		}
		nodes = append(nodes, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: set}})
	}
	return nodes
}

// hyper takes members written as node, ~pattern, key=value or ^HyperNode.
func hyper(name string, tier int, members ...string) *topologyv1alpha1.HyperNode {
	h := &topologyv1alpha1.HyperNode{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: topologyv1alpha1.HyperNodeSpec{Tier: tier}}
	for _, text := range members {
		member := exactly(topologyv1alpha1.MemberTypeNode, text)
		switch key, value, labelled := strings.Cut(text, "="); {
		case text[0] == '^':
			member = exactly(topologyv1alpha1.MemberTypeHyperNode, text[1:])
		case text[0] == '~':
			member.Selector = topologyv1alpha1.MemberSelector{RegexMatch: &topologyv1alpha1.RegexMatch{Pattern: text[1:]}}
		case labelled:
			member.Selector = topologyv1alpha1.MemberSelector{LabelMatch: &metav1.LabelSelector{MatchLabels: map[string]string{key: value}}}
		}
		h.Spec.Members = append(h.Spec.Members, member)
	}
	return h
}

func TestBuild(t *testing.T) {
	type all = []*topologyv1alpha1.HyperNode
	nodes := nodesOf(t, "a1", "a2", "b1 rack=b", "b2 rack=b", "c1 rack=c")
	for want, hyperNodes := range map[string]all{
		"a<top 2; b<top 2; c< 1; top< 4":                       {hyper("a", 1, "~^a"), hyper("b", 1, "rack=b"), hyper("c", 1, "c1", "gone"), hyper("top", 2, "^a", "^b")},
		"a<top 1; top< 2":                                      {hyper("a", 1, "a1", "a1"), hyper("top", 2, "^a", "~^a")},
		"a< 1 InvalidSelector; b< 2":                           {hyper("a", 1, "~(", "a1"), hyper("b", 1, "rack=b")},
		"a< 2 Overlap; b< 2 Overlap; c< 1":                     {hyper("a", 1, "~^a"), hyper("b", 1, "a2", "rack=b"), hyper("c", 1, "c1")},
		"a<x 1; x< 1 Overlap; y< 0 Overlap":                    {hyper("a", 1, "a1"), hyper("x", 2, "^a"), hyper("y", 2, "^a")},
		"a<x 1 Cycle; b< 2; x<y 1 Cycle; y< 1 Cycle":           {hyper("a", 1, "a1", "^y"), hyper("x", 2, "^a"), hyper("y", 3, "^x"), hyper("b", 1, "rack=b")},
		"a< 1; s< 0 Cycle; x< 0 TierOrder; y< 0 MissingMember": {hyper("s", 1, "^s"), hyper("a", 1, "a1"), hyper("x", 1, "^a"), hyper("y", 2, "^none")},
	} {
		tree, branches := build(hyperNodes, nodes)
		var got []string
		for _, d := range tree.Domains {
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s<%s %d %s", d.Name, d.Parent, branches[d.Name].count, branches[d.Name].reason)))
		}
		if text := strings.Join(got, "; "); text != want {
			t.Errorf("got %s, want %s", text, want)
		}
	}
}

const sources = `networkTopologyDiscovery:
- {source: ufm, enabled: false, interval: 10m, config: {endpoint: anywhere}}
- source: label
  enabled: true
  config: {networkTopologyTypes: {Fat_Tree: [{nodeLabel: block}, {nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]}}`

func TestDiscovery(t *testing.T) {
	l, err := parseSources(sources)
	if err != nil {
		t.Fatal(err)
	}
	inherited := hyper("hypernode-fat-tree-tier1-xk2pq", 1, "a")
	inherited.Spec.TierName, inherited.Labels = "rack", map[string]string{topologyv1alpha1.SourceLabel: labelSource, "rack": "1"}
	byHand := hyper("mine", 1, "e")
	nodes := nodesOf(t, "a block=x,rack=1", "b block=x,rack=1", "c block=x,rack=2", "d block=y,rack=1", "e")
	made, stale := l.plan(nodes, []*topologyv1alpha1.HyperNode{inherited, byHand})
	if len(made) != 5 || len(stale) != 0 || made[0].Name != inherited.Name || !strings.HasPrefix(made[1].Name, "hypernode-fat-tree-tier2-") {
		t.Fatalf("made %+v, and would delete %+v", made, stale)
	}
	tree, branches := build(made, nodes)
	var counts []int64
	for _, h := range made {
		if counts = append(counts, branches[h.Name].count); branches[h.Name].reason != "" {
			t.Error(branches[h.Name].message)
		}
	}
	if !slices.Equal(counts, []int64{2, 3, 1, 1, 1}) || tree.Tiers["block"] != 2 {
		t.Errorf("the counts are %v and the tiers %v", counts, tree.Tiers)
	}
	if changed, stale := l.plan(nodes, made); len(changed)+len(stale) > 0 {
		t.Errorf("with nothing changed, it would write %+v and delete %+v", changed, stale)
	}
	if changed, stale := l.plan(nodes[:3], append(made, byHand)); len(changed) != 0 || len(stale) != 2 {
		t.Errorf("without block y, it would write %+v and delete %+v", changed, stale)
	}

	for text, want := range map[string]string{
		strings.Replace(sources, "enabled: false", "enabled: true", 1):   `networkTopologyDiscovery[0].source: Unsupported value: "ufm"`,
		strings.Replace(sources, "kubernetes.io/hostname", "chassis", 1): "networkTopologyTypes[Fat_Tree]: Required",
		strings.Replace(sources, "block", "rack", 1):                     "[1].nodeLabel: Duplicate",
	} {
		if _, err := parseSources(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
