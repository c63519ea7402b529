package core

import (
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/resources"
)

// reservation reads wl's admission. What was recorded is for the pods counted
// then; the charge follows those that count now, up as well as down.
func (c *core) reservation(space *vector.Space, wl *kueue.Workload, granted time.Time) *admission.Reservation {
	r := &admission.Reservation{
		Since:   state.Condition(wl, kueue.WorkloadQuotaReserved).LastTransitionTime.Time,
		Evicted: state.Evicted(wl), Unready: state.True(wl, kueue.WorkloadPodsReady) == nil,
		PodSets: make([]admission.Assignment, len(wl.Spec.PodSets)),
	}
	if granted.Sub(r.Since).Abs() < 2*time.Second {
		r.Since = granted
	}
	if admitted := state.True(wl, kueue.WorkloadAdmitted); admitted != nil {
		// The stamp was rounded down, and a minimum run time is a promise.
		r.Admitted = admitted.LastTransitionTime.Add(time.Second)
	}
	for i := range wl.Spec.PodSets {
		set := &wl.Spec.PodSets[i]
		assigned := state.Assignment(wl, set.Name)
		if assigned == nil {
			continue
		}
		then, now := int(ptr.Deref(assigned.Count, set.Count)), remaining(wl, set)
		if set.MinCount != nil {
			now = min(now, then)
		}
		r.PodSets[i].Count = now
		usage := assigned.ResourceUsage
		if then == 0 && now > 0 {
			usage, then = c.onePod(wl, set), 1 // the record is all zeros
		}
		for name, total := range usage {
			if flavor, charged := assigned.Flavors[name]; charged {
				r.PodSets[i].Uses = append(r.PodSets[i].Uses, admission.Use{CellName: cell(space, string(flavor), name), Amount: scale(resources.Amount(name, total), now, then)})
			}
		}
	}
	return r
}

// onePod returns the charge for one pod of a set, as far as it can be worked out.
func (c *core) onePod(wl *kueue.Workload, set *kueue.PodSet) corev1.ResourceList {
	charge := corev1.ResourceList{corev1.ResourcePods: resources.Quantity(corev1.ResourcePods, 1)}
	if price, err := c.pricer.Price(wl.Namespace, &set.Template.Spec); err == nil {
		maps.Copy(charge, price)
	}
	return charge
}

// scale returns amount × to / from, rounded up.
func scale(amount int64, to, from int) int64 {
	if from <= 0 {
		return amount
	}
	each, rest := amount/int64(from), amount%int64(from)
	return min(vector.Unlimited, vector.Times(each, to)+(rest*int64(to)+int64(from)-1)/int64(from))
}

// describe words the engine's Admission as the API does.
func describe(space *vector.Space, a admission.Admission) *kueue.Admission {
	spec := a.Workload.Spec()
	described := &kueue.Admission{ClusterQueue: spec.Queue, PodSetAssignments: make([]kueue.PodSetAssignment, len(a.PodSets))}
	for i, set := range a.PodSets {
		assigned := kueue.PodSetAssignment{
			Name: spec.PodSets[i].Name, Count: new(int32(set.Count)),
			Flavors: map[corev1.ResourceName]kueue.FlavorName{}, ResourceUsage: corev1.ResourceList{},
		}
		for _, use := range set.Uses {
			name := resourceName(space, use.Resource)
			assigned.Flavors[name], assigned.ResourceUsage[name] = kueue.FlavorName(use.Flavor), resources.Quantity(name, use.Amount)
		}
		writePlacement(set, &assigned)
		described.PodSetAssignments[i] = assigned
	}
	return described
}
