package advice

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/kubernetes/pkg/apis/core/v1/helper/qos"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	nodeinfov1alpha1 "fairlead.dev/fairlead/api/nodeinfo.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/decode"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

// layout is a node's CPUs, counted by NUMA node.
type layout struct {
	// policy is the topology manager's, or empty if the kubelet gives no container CPUs of its own.
	policy     batchv1alpha1.NumaPolicy
	size, free []int
	// reported is when free was heard. Pods that the kubelet took later are not in it.
	reported time.Time
}

// SetLayout takes a node's latest report, or with nil forgets it. After an error the node counts as having none.
func (a *Advisor) SetLayout(node string, report *nodeinfov1alpha1.Numatopology, now time.Time) error {
	if delete(a.layouts, node); report == nil {
		return nil
	}
	spec := &report.Spec
	free, err := cpuRanges(spec.NumaResMap[string(corev1.ResourceCPU)].Allocatable)
	if err != nil {
		return fmt.Errorf("spec.numares[cpu].allocatable: %w", err)
	}
	cpus, err := reservedFirst(spec.CPUDetail)
	if err != nil {
		return err
	}
	reserved, err := reservedCPUs(spec.ResReserved[string(corev1.ResourceCPU)])
	if err != nil {
		return fmt.Errorf("spec.resReserved[cpu]: %w", err)
	}
	sizes, frees := map[int]int{}, map[int]int{}
	for i, c := range cpus {
		// The exporter lists the shared pool, which holds the reserved CPUs too.
		if sizes[c.NUMANodeID]++; i >= reserved && slices.ContainsFunc(free, func(r [2]int) bool { return r[0] <= c.number && c.number <= r[1] }) {
			frees[c.NUMANodeID]++
		}
	}
	l := &layout{reported: now}
	if spec.Policies[nodeinfov1alpha1.CPUManagerPolicy] == "static" {
		l.policy = batchv1alpha1.NumaPolicy(spec.Policies[nodeinfov1alpha1.TopologyManagerPolicy])
	}
	for _, id := range slices.Sorted(maps.Keys(sizes)) {
		l.size, l.free = append(l.size, sizes[id]), append(l.free, frees[id])
	}
	if a.layouts == nil {
		a.layouts = map[string]*layout{}
	}
	a.layouts[node] = l
	return nil
}

type cpu struct {
	number int
	nodeinfov1alpha1.CPUInfo
}

// reservedFirst orders CPUs as the kubelet takes them for itself: core by core, from the first socket on.
func reservedFirst(details map[string]nodeinfov1alpha1.CPUInfo) (cpus []cpu, _ error) {
	for key, info := range details {
		number, err := strconv.Atoi(key)
		if err != nil {
			return nil, fmt.Errorf("spec.cpuDetail: the key %.20q is not a CPU's number", key)
		}
		cpus = append(cpus, cpu{number, info})
	}
	slices.SortFunc(cpus, func(a, b cpu) int {
		return cmp.Or(cmp.Compare(a.SocketID, b.SocketID), cmp.Compare(a.NUMANodeID, b.NUMANodeID), cmp.Compare(a.CoreID, b.CoreID), cmp.Compare(a.number, b.number))
	})
	return cpus, nil
}

// reservedCPUs rounds up, since a CPU that is partly reserved can be nobody's own.
func reservedCPUs(text string) (int, error) {
	var amount resource.Quantity
	if err := decode.JSON([]byte(strconv.Quote(cmp.Or(text, "0"))), &amount); err != nil {
		return 0, fmt.Errorf("%.20q is not an amount of CPU", text)
	}
	return int((resources.Amount(corev1.ResourceCPU, amount) + 999) / 1000), nil
}

// cpuRanges reads a list such as 0-3,8. Package cpuset would spell out each range, however long.
func cpuRanges(list string) (ranges [][2]int, err error) {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		first, last, isRange := strings.Cut(item, "-")
		if !isRange {
			last = first
		}
		from, fromErr := strconv.Atoi(first)
		to, toErr := strconv.Atoi(last)
		if fromErr != nil || toErr != nil || to < from {
			return nil, fmt.Errorf("%.20q is neither a CPU nor a range of them", item)
		}
		ranges = append(ranges, [2]int{from, to})
	}
	return ranges, nil
}

// exclusiveCPUs lists what each container gets to itself from a static CPU manager.
func exclusiveCPUs(pod *corev1.Pod) (counts []int) {
	for i, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		lasts := i >= len(pod.Spec.InitContainers) || c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
		if milli := c.Resources.Requests.Cpu().MilliValue(); lasts && milli > 0 && milli%1000 == 0 {
			counts = append(counts, int(milli/1000))
		}
	}
	return counts
}

func guaranteed(pod *corev1.Pod) bool { return qos.GetPodQOS(pod) == corev1.PodQOSGuaranteed }

// take removes CPUs from the fewest NUMA nodes, and returns how many that is, or 0 if there are too few.
func take(free []int, cpus int) (span int) {
	if i := slices.IndexFunc(free, func(n int) bool { return n >= cpus }); i >= 0 {
		free[i] -= cpus // the kubelet too takes the first that is large enough
		return 1
	}
	shares := placement.Split(free, cpus)
	for _, share := range shares {
		free[share.Place], cpus = free[share.Place]-share.Count, cpus-share.Count
	}
	if cpus > 0 {
		return 0
	}
	return len(shares)
}

// span returns the most NUMA nodes that any of the containers would be spread over, or 0 if the kubelet would refuse them.
func (l *layout) span(n *placement.Node, containers []int) (widest int) {
	free := slices.Clone(l.free)
	for other := range filters.PodsOn(n) {
		if began := other.Status.StartTime; (began == nil || began.After(l.reported)) && guaranteed(other) {
			for _, cpus := range exclusiveCPUs(other) {
				take(free, cpus)
			}
		}
	}
	for _, cpus := range containers {
		span := take(free, cpus)
		if span == 0 || l.policy == batchv1alpha1.NumaSingleNumaNode && span > 1 ||
			l.policy == batchv1alpha1.NumaRestricted && span > len(placement.Split(l.size, cpus)) {
			return 0
		}
		widest = max(widest, span)
	}
	return max(widest, 1)
}

func aligns(policy batchv1alpha1.NumaPolicy) bool {
	return policy != "" && policy != batchv1alpha1.NumaNone
}

func (a *Advisor) numa(pod *corev1.Pod) (advice filters.Advice) {
	if !a.Settings.NUMA && a.Settings.NUMAWeight == 0 || !guaranteed(pod) {
		return advice
	}
	wanted, containers := batchv1alpha1.NumaPolicy(pod.Annotations[schedulingv1beta1.NumaTopologyPolicyAnnotation]), exclusiveCPUs(pod)
	if a.Settings.NUMA {
		advice.Kin = fmt.Sprint(wanted, containers)
		advice.Filter = func(n *placement.Node) placement.Refusal {
			switch l := a.layouts[n.Name]; {
			case aligns(wanted) && (l == nil || l.policy != wanted):
				return placement.Refusal(fmt.Sprintf("have no Numatopology with a static CPU manager and the policy %.20s", wanted))
			case l != nil && aligns(l.policy) && l.span(n, containers) == 0:
				return "cannot align the pod's CPUs with their NUMA nodes"
			}
			return ""
		}
	}
	if a.Settings.NUMAWeight > 0 && aligns(wanted) {
		advice.Score = each(a.Settings.NUMAWeight, func(n *placement.Node) float64 {
			if l := a.layouts[n.Name]; l != nil {
				if span := l.span(n, containers); span > 0 {
					return 1 / float64(span)
				}
			}
			return 0
		})
	}
	return advice
}
