package topology

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
)

var gate = corev1.PodSchedulingGate{Name: kueue.TopologyGate}

// Usher says which domain each waiting pod goes to. It keeps nothing: what is
// taken shows in the node selectors of the pods that have been let through.
type Usher struct{ podsOf func(string) []*corev1.Pod }

// NewUsher declares the cache that it reads.
func NewUsher(c *kube.Cluster) Usher {
	return Usher{kube.Watch[*corev1.Pod](c).Index("workload", func(pod *corev1.Pod) []string {
		if key, ok := workloadOf(pod); ok {
			return []string{key.String()}
		}
		return nil
	})}
}

func workloadOf(pod *corev1.Pod) (kube.Key, bool) {
	name := pod.Annotations[kueue.WorkloadAnnotation]
	return kube.Key{Namespace: pod.Namespace, Name: name}, name != ""
}

// members returns the pods that were started for one of wl's pod sets, ended ones too.
func (u Usher) members(wl *kueue.Workload, set string) []*corev1.Pod {
	return slices.DeleteFunc(u.podsOf(kube.KeyOf(wl).String()), func(pod *corev1.Pod) bool { return pod.Labels[kueue.PodSetLabel] != set })
}

// held reports whether a pod has yet to be given a domain.
func held(pod *corev1.Pod) bool {
	return slices.Contains(pod.Spec.SchedulingGates, gate) || queued(pod)
}

// queued pods get their domain in the write that lifts their other gate.
func queued(pod *corev1.Pod) bool {
	return slices.Contains(pod.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: kueue.AdmissionGate})
}

// gatePatience is how long a pod that someone else's gate holds goes without a domain. A node selector
// cannot change, so one given early costs the pod if that node fails. But the other gate may wait for this one.
const gatePatience = 30 * time.Second

// respite returns how much longer a held pod is to go without a domain.
func respite(pod *corev1.Pod, now time.Time) time.Duration {
	if len(pod.Spec.SchedulingGates) < 2 {
		return 0
	}
	return max(0, pod.CreationTimestamp.Add(gatePatience).Sub(now))
}

// Seat returns the node selector to add to each of some waiting pods of a set. It
// leaves out those that must go on waiting, and is nil if the set has no assignment.
func (u Usher) Seat(wl *kueue.Workload, set string, waiting []*corev1.Pod) map[*corev1.Pod]map[string]string {
	granted := state.Assignment(wl, set)
	if granted == nil || granted.TopologyAssignment == nil || podSet(wl, set) == nil {
		return nil
	}
	return seat(wl, podSet(wl, set), granted.TopologyAssignment, u.members(wl, set), waiting)
}

// seat puts each pod where its rank says. The rest, whose rank is missing, too
// high or taken, fill what is left in order.
func seat(wl *kueue.Workload, set *kueue.PodSet, a *kueue.TopologyAssignment, members, waiting []*corev1.Pod) map[*corev1.Pod]map[string]string {
	levels, lots := Listed(a.Levels), Lots(a)
	vacant, ends, total := map[string]int{}, make([]int, len(lots)), 0
	for i, lot := range lots {
		total += lot.Count
		vacant[lot.Leaf], ends[i] = vacant[lot.Leaf]+lot.Count, total
	}
	for _, pod := range members {
		if kube.Live(pod) && !held(pod) {
			vacant[Leaf(valuesOf(pod.Spec.NodeSelector, levels))]--
		}
	}
	failed := func(leaf string) bool {
		return slices.Contains(wl.Status.UnhealthyNodes, kueue.UnhealthyNode{Name: leaf})
	}
	seats := make(map[*corev1.Pod]map[string]string, len(waiting))
	take := func(pod *corev1.Pod, leaf string) {
		if vacant[leaf]--; !failed(leaf) {
			seats[pod] = map[string]string{}
			for i, value := range strings.SplitN(leaf, "/", len(levels)) {
				seats[pod][levels[i]] = value
			}
		}
	}
	var rest []*corev1.Pod
	for _, pod := range slices.SortedFunc(slices.Values(waiting), func(x, y *corev1.Pod) int {
		return cmp.Or(x.CreationTimestamp.Compare(y.CreationTimestamp.Time), cmp.Compare(x.Name, y.Name))
	}) {
		rank, ranked := rankOf(wl, set, pod)
		if i := sort.SearchInts(ends, rank+1); ranked && i < len(lots) && vacant[lots[i].Leaf] > 0 {
			take(pod, lots[i].Leaf)
		} else {
			rest = append(rest, pod)
		}
	}
	for _, lot := range lots {
		for ; len(rest) > 0 && vacant[lot.Leaf] > 0 && !failed(lot.Leaf); rest = rest[1:] {
			take(rest[0], lot.Leaf)
		}
	}
	return seats
}

func rankOf(wl *kueue.Workload, set *kueue.PodSet, pod *corev1.Pod) (rank int, ok bool) {
	r := set.TopologyRequest
	if r == nil || r.PodIndexLabel == nil {
		return 0, false
	}
	ok = true
	number := func(text string) int {
		n, err := strconv.ParseUint(text, 10, 31)
		ok = ok && err == nil
		return int(n)
	}
	rank = number(pod.Labels[*r.PodIndexLabel])
	if offset, said := pod.Annotations[kueue.PodIndexOffsetAnnotation]; said {
		rank -= number(offset)
	} else if len(matesOf(wl.Spec.PodSets, set)) > 0 && set.Count > 0 {
		// A leader has index 0. If its workers count from 0 too, their first closes the ring.
		rank = (rank - 1 + int(set.Count)) % int(set.Count)
	}
	if groups := int(ptr.Deref(r.SubGroupCount, 0)); r.SubGroupIndexLabel != nil && groups > 0 {
		size := int(set.Count) / groups
		ok = ok && rank >= 0 && rank < size
		rank += size * number(pod.Labels[*r.SubGroupIndexLabel])
	}
	return rank, ok && rank >= 0
}
