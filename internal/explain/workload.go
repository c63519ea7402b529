package explain

import (
	"fmt"
	"slices"
	"strings"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/resources"
)

// NoFlavor begins the explanation of a workload that fits no flavor. Tools look for these words.
const NoFlavor = "couldn't assign flavors to pod set"

// Workload says why w has no quota, or returns "" if the engine has no reason.
func Workload(w *admission.Workload, space *vector.Space) Text {
	wait, queue := w.Wait(), w.Spec().Queue
	if wait == nil {
		return ""
	}
	switch wait.Cause {
	case admission.Halted:
		return Text(fmt.Sprintf("waiting for its queue: ClusterQueue %s is inactive", queue))
	case admission.Cycle:
		return Text(fmt.Sprintf("waiting for its cohorts to be mended: those above ClusterQueue %s form a cycle", queue))
	case admission.Behind:
		return Text(fmt.Sprintf("waiting its turn: ClusterQueue %s is StrictFIFO, and an earlier workload has not started", queue))
	case admission.Blocked:
		return "waiting for all admitted workloads to be in PodsReady condition: admission is set to block until they are"
	case admission.Shielded:
		return "waiting to borrow: the quota's owner has a workload at the head of its queue that is waiting for it"
	case admission.Victims:
		if slices.ContainsFunc(wait.Misfits, func(m admission.Misfit) bool { return m.Room != nil }) {
			return "waiting for preempted workloads to stop: the quota and the nodes that they free are held for this one"
		}
		return "waiting for preempted workloads to stop: the quota that they free is held for this one"
	}
	text := fmt.Sprintf("%s %s: %s", NoFlavor, wait.PodSet, misfits(wait.Misfits, space))
	if wait.Budget != "" {
		text += "; " + Budget(wait.Budget, w.ID) + " protects workloads that it could preempt"
	}
	if wait.Protected {
		text += "; workloads that it could preempt are within their minimum run time"
	}
	if wait.Spared {
		text += "; " + Spared
	}
	if wait.Restrained {
		text += "; it keeps being preempted in its turn, and will preempt again once some workload ends"
	}
	return Text(text)
}

// Budget names a disruption budget to the owner of a gang or a workload, unless it is another namespace's.
func Budget(budget, waiter string) string {
	namespace, _, namespaced := strings.Cut(waiter, "/")
	if kind, key, _ := strings.Cut(budget, " "); namespaced && !strings.HasPrefix(key, namespace+"/") {
		return "another team's " + kind
	}
	return budget
}

func misfits(all []admission.Misfit, space *vector.Space) string {
	reasons := make([]string, len(all))
	for i, m := range all {
		reasons[i] = string(Misfit(m, space))
	}
	return strings.Join(reasons, ", ")
}

// Misfit says what is wrong with one flavor.
func Misfit(m admission.Misfit, space *vector.Space) Text {
	name := space.Name(m.Resource)
	amount := func(n int64) string { return resources.Format(name, n) }
	switch {
	case m.Flavor == "" && m.Refusal != "":
		return Text(m.Refusal)
	case m.Flavor == "":
		return Text(fmt.Sprintf("resource %s unavailable in ClusterQueue", name))
	case m.Refusal != "":
		return Text(fmt.Sprintf("flavor %s does not suit it (%s)", m.Flavor, m.Refusal))
	case m.Room != nil:
		return Text(fmt.Sprintf("flavor %s %s", m.Flavor, lackOfRoom(m.Room, space)))
	case m.Asked > m.Capacity:
		return Text(fmt.Sprintf("insufficient quota for %s in flavor %s, which can never give more than %s of the %s asked", name, m.Flavor, amount(m.Capacity), amount(m.Asked)))
	}
	return Text(fmt.Sprintf("insufficient unused quota for %s in flavor %s, %s more needed", name, m.Flavor, amount(m.Asked-m.Available)))
}

func lackOfRoom(room *admission.Room, space *vector.Space) string {
	if room.Nodes == 0 {
		return "has no nodes"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "has room for %d of %s of %s", room.Fit, Count(room.Need, "pod"), room.PodSet)
	if t := room.Topology; t != nil {
		if t.Group != "" {
			fmt.Fprintf(&text, " and the rest of group %s", t.Group)
		}
		if t.Closeness == placement.Required {
			fmt.Fprintf(&text, " in one %s", t.Level)
		}
		for _, layer := range t.Slices {
			fmt.Fprintf(&text, ", in slices of %d to a %s", layer.Size, layer.Level)
		}
	}
	if room.Never {
		text.WriteString(", and would have too little if nothing else ran")
	}
	fmt.Fprintf(&text, " (%s)", obstacles(&room.Shortage, space))
	return text.String()
}
