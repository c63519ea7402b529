package validation

import (
	"context"
	"fmt"
	"maps"
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/valid"
)

var statusPath = field.NewPath("status")

// changesTheClaim selects the writes of status that the rules below are about. All others,
// such as a job's end or a check's plain answer, cost no call and work while Fairlead is down.
const changesTheClaim = `['admission', 'reclaimablePods', 'clusterName', 'nominatedClusterNames'].exists(k, object.?status[?k] != oldObject.?status[?k]) ||
[object, oldObject].exists(o, o.?status.?admissionChecks.orValue([]).exists(c, has(c.podSetUpdates))) && object.?status.?admissionChecks != oldObject.?status.?admissionChecks ||
!object.?status.?admission.hasValue() && object.?status.?conditions.orValue([]).exists(c, c.type == 'QuotaReserved' && c.status == 'True')`

// statusHook checks what other controllers write into a Workload's status.
func statusHook(c *kube.Cluster) webhook.Hook {
	h := webhook.For(c, func(_ context.Context, in webhook.Request[*kueue.Workload]) (field.ErrorList, error) {
		return checkStatus(in.Object, in.Old), nil
	}, webhook.Update).OnlyOn("status")
	h.Every, h.Once = true, true
	h.Scopes = func([]string) []webhook.Scope {
		// The first test spares the manager's own writes, which are most, the cost of the others.
		expression := fmt.Sprintf("request.?options.?fieldManager.orValue('') != %q && (%s)", kube.Manager, changesTheClaim)
		return []webhook.Scope{{Conditions: []registration.MatchCondition{{Name: "changes-the-claim", Expression: expression}}}}
	}
	return h
}

// checkStatus judges only what changes, so that a Workload stored under other rules can still end.
func checkStatus(wl, old *kueue.Workload) field.ErrorList {
	counts := map[string]int32{}
	for _, set := range old.Spec.PodSets {
		counts[set.Name] = set.Count
	}
	return slices.Concat(checkAdmission(wl, old, counts), checkReclaimable(wl, old, counts), checkUpdates(wl, old, counts), checkWorker(&wl.Status, &old.Status))
}

func checkPodSetName(path *field.Path, name string, counts map[string]int32) field.ErrorList {
	return valid.OneOf(path.Child("name"), name, slices.Sorted(maps.Keys(counts))...)
}

func checkAdmission(wl, old *kueue.Workload, counts map[string]int32) (problems field.ErrorList) {
	path, admission := statusPath.Child("admission"), wl.Status.Admission
	unbacked := func(wl *kueue.Workload) bool {
		return wl.Status.Admission == nil && state.True(wl, kueue.WorkloadQuotaReserved) != nil
	}
	if unbacked(wl) && !unbacked(old) {
		return field.ErrorList{field.Required(path, "while QuotaReserved is True")}
	} else if admission == nil || equality.Semantic.DeepEqual(admission, old.Status.Admission) {
		return nil
	}
	sets := path.Child("podSetAssignments")
	if old.Status.Admission != nil {
		problems = fixed(path, unplaced(admission), unplaced(old.Status.Admission), "but for its topology; it can be removed")
	} else if state.Reserved(wl) && len(admission.PodSetAssignments) != len(counts) {
		problems = append(problems, field.Invalid(sets, len(admission.PodSetAssignments), "must have one entry for each pod set"))
	}
	for i, set := range admission.PodSetAssignments {
		at := sets.Index(i)
		problems = slices.Concat(problems, checkPodSetName(at, set.Name, counts), checkPlacement(at.Child("topologyAssignment"), set.TopologyAssignment))
		for _, name := range slices.Sorted(maps.Keys(set.ResourceUsage)) {
			at, total := at.Child("resourceUsage").Key(string(name)), set.ResourceUsage[name]
			if problems = append(problems, notNegative(at, &total)...); ptr.Deref(set.Count, 0) > 0 && resources.Amount(name, total)%int64(*set.Count) != 0 {
				problems = append(problems, field.Invalid(at, total.String(), fmt.Sprintf("must divide evenly among %d pods", *set.Count)))
			}
		}
	}
	return problems
}

func unplaced(admission *kueue.Admission) *kueue.Admission {
	sets := slices.Clone(admission.PodSetAssignments)
	for i := range sets {
		sets[i].TopologyAssignment, sets[i].DelayedTopologyRequest = nil, ""
	}
	return &kueue.Admission{ClusterQueue: admission.ClusterQueue, PodSetAssignments: sets}
}

func checkPlacement(path *field.Path, placed *kueue.TopologyAssignment) (problems field.ErrorList) {
	if placed == nil {
		return nil
	}
	for i, run := range placed.Slices {
		at := path.Child("slices").Index(i)
		oneForm := func(path *field.Path, universal bool, individual int) {
			if universal == (individual > 0) || !universal && individual != int(run.DomainCount) {
				problems = append(problems, field.Invalid(path, field.OmitValueType{}, "must have either universal, or individual with an entry for each domain"))
			}
		}
		oneForm(at.Child("podCounts"), run.PodCounts.Universal != nil, len(run.PodCounts.Individual))
		if at = at.Child("valuesPerLevel"); len(run.ValuesPerLevel) != len(placed.Levels) {
			problems = append(problems, field.Invalid(at, len(run.ValuesPerLevel), "must have one entry for each level"))
		}
		for j, values := range run.ValuesPerLevel {
			oneForm(at.Index(j), values.Universal != nil, len(ptr.Deref(values.Individual, kueue.SliceIndividualValues{}).Roots))
		}
	}
	return problems
}

// checkReclaimable lets a count fall, since pods that were done may be started again.
func checkReclaimable(wl, old *kueue.Workload, counts map[string]int32) (problems field.ErrorList) {
	path := statusPath.Child("reclaimablePods")
	for i, pods := range wl.Status.ReclaimablePods {
		if count, known := counts[pods.Name]; slices.Contains(old.Status.ReclaimablePods, pods) {
			continue
		} else if problems = append(problems, checkPodSetName(path.Index(i), pods.Name, counts)...); known && pods.Count > count {
			problems = append(problems, field.Invalid(path.Index(i).Child("count"), pods.Count, fmt.Sprintf("must not exceed the pod set's %d", count)))
		}
	}
	return problems
}

func checkUpdates(wl, old *kueue.Workload, counts map[string]int32) (problems field.ErrorList) {
	for i, check := range wl.Status.AdmissionChecks {
		path, was := statusPath.Child("admissionChecks").Index(i).Child("podSetUpdates"), state.Check(old, check.Name)
		if was != nil && equality.Semantic.DeepEqual(was.PodSetUpdates, check.PodSetUpdates) {
			continue
		} else if was != nil && was.State == kueue.CheckStateReady && check.State == kueue.CheckStateReady {
			problems = append(problems, field.Forbidden(path, "cannot change while the check is Ready"))
		}
		for j, update := range check.PodSetUpdates {
			at := path.Index(j)
			problems = slices.Concat(problems, checkPodSetName(at, update.Name, counts),
				metavalidation.ValidateLabels(update.Labels, at.Child("labels")), apivalidation.ValidateAnnotations(update.Annotations, at.Child("annotations")),
				metavalidation.ValidateLabels(update.NodeSelector, at.Child("nodeSelector")), checkTolerations(at.Child("tolerations"), update.Tolerations))
		}
	}
	return problems
}

func checkWorker(status, old *kueue.WorkloadStatus) (problems field.ErrorList) {
	if status.ClusterName != "" && old.ClusterName != "" {
		problems = fixed(statusPath.Child("clusterName"), status.ClusterName, old.ClusterName, "once it is set")
	}
	if status.ClusterName != "" && len(status.NominatedClusterNames) > 0 {
		problems = append(problems, field.Forbidden(statusPath.Child("nominatedClusterNames"), "cannot be set together with clusterName"))
	}
	return problems
}
