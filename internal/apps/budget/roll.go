package budget

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	podstate "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/engine/disruption"
	"fairlead.dev/fairlead/internal/kube"
)

type member struct {
	*corev1.Pod
	lineage owners.Lineage
	// shielded says that its loss would take a debit.
	shielded bool
}

// roll is the pods that a budget covers. It follows them one by one, and is made
// anew when the budget or a workload changes.
type roll struct {
	uid        types.UID
	generation int64

	members map[string]*member
	pods    disruption.Roll
	// sized counts the members of each workload that says how many it wants, and unsized the other members.
	sized   map[types.UID]*share
	unsized int
	// cost is exposure.cost. untold holds the entries that the scheduler has yet to hear of, or is nil if that is all of them.
	cost, untold map[types.UID]int
	debited      sets.Set[string]
}

type share struct{ members, wanted int }

func newRoll() *roll {
	return &roll{members: map[string]*member{}, pods: disruption.NewRoll(), sized: map[types.UID]*share{}, cost: map[types.UID]int{}}
}

// follow brings a budget's roll up to date.
func (n *counter) follow(ctx context.Context, b *budget) (*roll, error) {
	key := kube.KeyOf(b)
	changed, complete := n.news.Drain(key)
	stored, _ := n.rolls.Load(key)
	r, _ := stored.(*roll)
	if !complete || r.uid != b.UID || r.generation != b.Generation {
		r = newRoll()
		r.uid, r.generation = b.UID, b.Generation
		n.rolls.Store(key, r)
		for _, pod := range n.podsIn(b.Namespace) {
			changed.Insert(pod.Name)
		}
	}
	trace, covers := n.owners.Tracer(ctx), coverOf(b)
	for name := range changed {
		r.drop(name)
		pod, ok := n.pods.Get(kube.Key{Namespace: b.Namespace, Name: name})
		if !ok || podstate.IsPodTerminal(pod) || b.Spec.TargetReference == nil && !covers(pod, owners.Lineage{}) {
			continue
		}
		lineage, err := trace(pod)
		if err != nil {
			n.news.Close(key)
			return nil, err
		}
		if covers(pod, lineage) {
			r.put(&member{Pod: pod, lineage: lineage})
		}
	}
	return r, nil
}

func (r *roll) put(m *member) {
	r.members[m.Name] = m
	r.pods.Put(podOf(m.Pod, m.lineage))
	r.size(m, 1)
	r.shield(m, !exempt(m.Pod))
}

func (r *roll) drop(name string) {
	if m := r.members[name]; m != nil {
		delete(r.members, name)
		r.pods.Drop(name)
		r.size(m, -1)
		r.shield(m, false)
	}
}

func (r *roll) size(m *member, sign int) {
	if len(m.lineage.Workloads) == 0 {
		r.unsized += sign
		return
	}
	// In a rollout, a Deployment's ReplicaSets ask for more than it does.
	workload := m.lineage.Workloads[0]
	if len(m.lineage.Workloads) > 1 && workload.GetKind() == "ReplicaSet" {
		workload = m.lineage.Workloads[1]
	}
	wanted, says := owners.Replicas(workload)
	if !says {
		r.unsized += sign
		return
	}
	s := r.sized[workload.GetUID()]
	if s == nil {
		s = &share{wanted: wanted}
		r.sized[workload.GetUID()] = s
	}
	if s.members += sign; s.members == 0 {
		delete(r.sized, workload.GetUID())
	}
}

// wanted is how many pods the members' workloads ask for. A pod whose workload does not say counts for itself.
func (r *roll) wanted() int {
	total := r.unsized
	for _, s := range r.sized {
		total += s.wanted
	}
	return total
}

func (r *roll) shield(m *member, shielded bool) {
	if m.shielded == shielded {
		return
	}
	sign := -1
	if m.shielded = shielded; shielded {
		sign = 1
	}
	charge := func(uid types.UID) {
		if r.cost[uid] += sign; r.untold != nil {
			r.untold[uid] = r.cost[uid]
		}
		if r.cost[uid] == 0 {
			delete(r.cost, uid)
		}
	}
	charge(m.UID)
	for _, workload := range m.lineage.Workloads {
		charge(workload.GetUID())
	}
}

// costs returns the costs that have changed since the last call, or the first time all of them.
func (r *roll) costs(account disruption.Account) (changed map[types.UID]int, all bool) {
	debited := sets.KeySet(account.Debits)
	for name := range debited.Union(r.debited) {
		if m := r.members[name]; m != nil {
			r.shield(m, !exempt(m.Pod) && !account.Paid(podOf(m.Pod, m.lineage)))
		}
	}
	if changed, all = r.untold, r.untold == nil; all {
		changed = maps.Clone(r.cost)
	}
	r.debited, r.untold = debited, map[types.UID]int{}
	return changed, all
}
