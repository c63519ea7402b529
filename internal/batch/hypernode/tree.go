package hypernode

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/engine/placement"
)

// Tree is the HyperNodes, as the scheduler takes them.
type Tree struct {
	Domains []placement.DomainSpec
	// Tiers has the lowest tier that goes by each name.
	Tiers map[string]int
}

// branch is one HyperNode's place in the tree.
type branch struct {
	object *topologyv1alpha1.HyperNode
	parent *branch
	listed []*branch // also those that it could not have
	nodes  []string
	count  int64
	// reason and message tell of the first fault found.
	reason, message string
}

func (b *branch) fault(reason, format string, args ...any) {
	if b.reason == "" {
		b.reason, b.message = reason, fmt.Sprintf("%.1000s", fmt.Sprintf(format, args...))
	}
}

func (b *branch) within(other *branch) bool {
	for b != nil && b != other {
		b = b.parent
	}
	return b != nil
}

// dispute is a member that two HyperNodes list.
type dispute struct {
	member           string
	holder, claimant *branch
}

// build makes a tree of whatever it is given, by leaving out each member that
// would spoil it. A member listed twice stays with the lower tier, then the older.
func build(hyperNodes []*topologyv1alpha1.HyperNode, nodes []*corev1.Node) (Tree, map[string]*branch) {
	named, branches := map[string]*branch{}, make([]*branch, len(hyperNodes))
	for i, object := range sortedByName(hyperNodes) {
		branches[i] = &branch{object: object}
		named[object.Name] = branches[i]
	}
	byRight := slices.SortedStableFunc(slices.Values(branches), func(a, b *branch) int {
		return cmp.Or(cmp.Compare(a.object.Spec.Tier, b.object.Spec.Tier), a.object.CreationTimestamp.Compare(b.object.CreationTimestamp.Time))
	})
	roster, homes := newRoster(nodes), map[string]*branch{}
	var disputes []dispute
	for _, b := range byRight {
		for i, member := range b.object.Spec.Members {
			s, problem := compile(member, i)
			switch child := named[s.name]; {
			case problem != nil:
				b.fault("InvalidSelector", "%v", problem)
			case member.Type != topologyv1alpha1.MemberTypeHyperNode:
				for _, name := range roster.pick(s) {
					if home := homes[name]; home != nil {
						disputes = append(disputes, dispute{"node " + name, home, b})
					} else if homes[name], b.nodes = b, append(b.nodes, name); roster.exists[name] {
						b.count++
					}
				}
			case child == nil:
				b.fault("MissingMember", "there is no HyperNode %s", s.name)
			case child.object.Spec.Tier >= b.object.Spec.Tier:
				b.listed = append(b.listed, child)
			case child.parent != nil:
				b.listed, disputes = append(b.listed, child), append(disputes, dispute{"HyperNode " + s.name, child.parent, b})
			default:
				b.listed, child.parent = append(b.listed, child), b
				b.count += child.count
			}
		}
	}
	for _, b := range branches {
		checkTiers(b)
	}
	for _, d := range disputes {
		// Listing again what lies below anyway does no harm.
		if !d.holder.within(d.claimant) {
			for _, b := range []*branch{d.holder, d.claimant} {
				b.fault("Overlap", "%s is a member of both %s and %s, and counts only in %[2]s", d.member, d.holder.object.Name, d.claimant.object.Name)
			}
		}
	}

	tree := Tree{Tiers: map[string]int{}}
	for _, b := range slices.Backward(byRight) {
		if name := b.object.Spec.TierName; name != "" {
			tree.Tiers[name] = Tier(b.object.Spec.Tier)
		}
	}
	for _, b := range branches {
		domain := placement.DomainSpec{Name: b.object.Name, Tier: Tier(b.object.Spec.Tier), Nodes: b.nodes}
		if b.parent != nil {
			domain.Parent = b.parent.object.Name
		}
		tree.Domains = append(tree.Domains, domain)
	}
	return tree, named
}

// Tier keeps a stated tier below that of the whole cluster.
func Tier(stated int) int { return min(stated, placement.TopTier-1) }

// checkTiers reports members that are not of a lower tier. Every cycle has one.
func checkTiers(b *branch) {
	for _, child := range b.listed {
		if child.object.Spec.Tier < b.object.Spec.Tier {
			continue
		}
		for _, member := range pathTo(b, child, map[*branch]bool{}) {
			member.fault("Cycle", "it is part of a cycle, which is broken by leaving %s out of %s", child.object.Name, b.object.Name)
		}
		b.fault("TierOrder", "its member %s is left out, since tier %d is not below its own %d", child.object.Name, child.object.Spec.Tier, b.object.Spec.Tier)
	}
}

func pathTo(goal, from *branch, visited map[*branch]bool) []*branch {
	if from == goal {
		return []*branch{goal}
	}
	visited[from] = true
	for _, next := range from.listed {
		if !visited[next] {
			if path := pathTo(goal, next, visited); path != nil {
				return append(path, from)
			}
		}
	}
	return nil
}

func sortedByName[T metav1.Object](objects []T) []T {
	return slices.SortedFunc(slices.Values(objects), func(a, b T) int { return cmp.Compare(a.GetName(), b.GetName()) })
}
