package audit

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// cell is one resource of one flavor. Its amounts are in thousandths.
type cell struct {
	flavor   kueue.FlavorName
	resource corev1.ResourceName
}

func holdsQuota(wl *kueue.Workload) bool {
	conditions := wl.Status.Conditions
	return wl.Status.Admission != nil && meta.IsStatusConditionTrue(conditions, kueue.WorkloadQuotaReserved) && !meta.IsStatusConditionTrue(conditions, kueue.WorkloadFinished)
}

// charges leaves out the pods that are done.
func charges(wl *kueue.Workload) iter.Seq2[cell, int64] {
	return func(yield func(cell, int64) bool) {
		for _, set := range wl.Status.Admission.PodSetAssignments {
			admitted := int64(ptr.Deref(set.Count, 1))
			left := admitted
			for _, spec := range wl.Spec.PodSets {
				if spec.Name == set.Name {
					left = int64(spec.Count)
				}
			}
			for _, done := range wl.Status.ReclaimablePods {
				if done.Name == set.Name {
					left -= int64(done.Count)
				}
			}
			for name, amount := range set.ResourceUsage {
				if !yield(cell{set.Flavors[name], name}, amount.MilliValue()*max(0, min(left, admitted))/max(1, admitted)) {
					return
				}
			}
		}
	}
}

func quotaIn(groups []kueue.ResourceGroup, c cell) (none kueue.ResourceQuota) {
	for _, group := range groups {
		for _, flavor := range group.Flavors {
			for _, quota := range flavor.Resources {
				if (cell{kueue.FlavorName(flavor.Name), quota.Name}) == c {
					return quota
				}
			}
		}
	}
	return none
}

// rootOf names the top of the tree that a cohort is in.
func (w world) rootOf(cohort string) string {
	for seen := sets.New[string](); !seen.Has(cohort); {
		seen.Insert(cohort)
		if c := get[*kueue.Cohort](w, "", cohort); c != nil && c.Spec.ParentName != "" {
			cohort = c.Spec.ParentName
		}
	}
	return cohort
}

// usage does not count an elastic job's Workload beside the one that replaces it.
func (w world) usage(queue string, c cell) (total int64) {
	replaced := sets.New[string]()
	for wl := range all[*kueue.Workload](w, "") {
		if holdsQuota(wl) {
			replaced.Insert(wl.Annotations[kueue.WorkloadSliceReplacementForAnnotation])
		}
	}
	for wl := range all[*kueue.Workload](w, "") {
		if holdsQuota(wl) && wl.Status.Admission.ClusterQueue == queue && !replaced.HasAny(wl.Name, wl.Namespace+"/"+wl.Name) {
			for charged, amount := range charges(wl) {
				if charged == c {
					total += amount
				}
			}
		}
	}
	return total
}

func (a *Auditor) checkQuota(admitted *kueue.Workload) {
	w := a.world
	queue := get[*kueue.ClusterQueue](w, "", admitted.Status.Admission.ClusterQueue)
	if queue == nil {
		return
	}
	for c, amount := range charges(admitted) {
		check := func(where string, used, limit int64) {
			if amount > 0 && used > limit {
				a.breach("over-committed quota", "Workload %s/%s takes %s to %dm of %dm in %v", admitted.Namespace, admitted.Name, where, used, limit, c)
			}
		}
		own := quotaIn(queue.Spec.ResourceGroups, c)
		if queue.Spec.CohortName == "" {
			check("ClusterQueue "+queue.Name, w.usage(queue.Name, c), own.NominalQuota.MilliValue())
			continue
		} else if own.BorrowingLimit != nil {
			check("ClusterQueue "+queue.Name, w.usage(queue.Name, c), own.NominalQuota.MilliValue()+own.BorrowingLimit.MilliValue())
		}
		var used, limit int64
		root := w.rootOf(queue.Spec.CohortName)
		for other := range all[*kueue.ClusterQueue](w, "") {
			if w.rootOf(other.Spec.CohortName) == root {
				used, limit = used+w.usage(other.Name, c), limit+new(quotaIn(other.Spec.ResourceGroups, c).NominalQuota).MilliValue()
			}
		}
		for cohort := range all[*kueue.Cohort](w, "") {
			if w.rootOf(cohort.Name) == root {
				limit += new(quotaIn(cohort.Spec.ResourceGroups, c).NominalQuota).MilliValue()
			}
		}
		check("Cohort "+root, used, limit)
	}
}
