package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/resources"
)

// maxMoves bounds the other LocalQueues that are tried.
const maxMoves = 2

func kueueKind(kind string) schema.GroupKind {
	return schema.GroupKind{Group: kueue.GroupName, Kind: kind}
}

func clusterQueue(name string) answer.Subject {
	return twin.Name(kueueKind("ClusterQueue"), kube.Key{Name: name})
}

// bare is true if the Workload's terms are set in itself, and queued if in its job. Other owners are left alone.
func (q *inquiry) terms() (bare, queued bool) {
	return twin.KindOf(q.job) == twin.WorkloadKind, q.twin.Drafter.Queues(twin.KindOf(q.job))
}

func (q *inquiry) suggestReopening(wl *kueue.Workload) {
	var names []string
	var changes []change
	resume := func(queue answer.Subject) {
		names = append(names, queue.Kind+" "+queue.Name)
		changes = append(changes, change{answer.Patch, queue, func(obj fields) { set(obj, string(kueue.StopPolicyNone), "spec", "stopPolicy") }})
	}
	s := q.twin.Core.Setting(wl)
	if s.LocalQueue != nil && s.LocalQueue.Spec.StopPolicy.Stops() {
		resume(twin.Name(kueueKind("LocalQueue"), kube.KeyOf(s.LocalQueue)))
	}
	if s.ClusterQueue != nil && s.ClusterQueue.Spec.StopPolicy.Stops() {
		resume(clusterQueue(s.ClusterQueue.Name))
	}
	if len(changes) > 0 {
		q.suggest("have "+strings.Join(names, " and ")+" resumed", changes...)
	}
}

func (q *inquiry) suggestMoving(wl *kueue.Workload) {
	bare, queued := q.terms()
	if !bare && !queued || state.Reserved(wl) {
		return
	}
	own := q.twin.Core.Setting(wl).LocalQueue
	others := slices.DeleteFunc(kube.Watch[*kueue.LocalQueue](q.twin.Shadow.Cluster).InNamespace()(wl.Namespace), func(other *kueue.LocalQueue) bool {
		return other.Spec.StopPolicy.Stops() || own != nil && (other == own || other.Spec.ClusterQueue == own.Spec.ClusterQueue && !own.Spec.StopPolicy.Stops())
	})
	slices.SortFunc(others, func(a, b *kueue.LocalQueue) int { return cmp.Compare(a.Name, b.Name) })
	for _, other := range others[:min(len(others), maxMoves)] {
		q.suggest("move it to LocalQueue "+other.Name, change{answer.Patch, q.job, func(obj fields) {
			if bare {
				set(obj, other.Name, "spec", "queueName")
			} else {
				set(obj, other.Name, "metadata", "labels", kueue.QueueNameLabel)
			}
		}})
	}
}

// suggestRank tries the lowest priority above a bar.
func (q *inquiry) suggestRank(wl *kueue.Workload, bar int32) {
	classes := slices.DeleteFunc(kube.Watch[*kueue.WorkloadPriorityClass](q.twin.Shadow.Cluster).List(), func(c *kueue.WorkloadPriorityClass) bool { return c.Value <= bar })
	ref := wl.Spec.PriorityClassRef
	if _, queued := q.terms(); !queued || len(classes) == 0 || ref != nil && ref.Kind != kueue.WorkloadPriorityClassKind || !q.MayList(kueueKind(kueue.WorkloadPriorityClassKind), "") {
		return
	}
	class := slices.MinFunc(classes, func(a, b *kueue.WorkloadPriorityClass) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Name, b.Name))
	})
	q.suggest("give it the WorkloadPriorityClass "+class.Name, change{answer.Patch, q.job, func(obj fields) {
		set(obj, class.Name, "metadata", "labels", kueue.PriorityClassLabel)
	}})
}

// suggestQuota raises the nominal quota of the first flavor that lacks only that, to what is reserved and what w asks for.
func (q *inquiry) suggestQuota(w *admission.Workload, pending int) {
	misfits, queue := w.Wait().Misfits, w.Spec().Queue
	i := slices.IndexFunc(misfits, func(m admission.Misfit) bool { return m.Flavor != "" && m.Refusal == "" })
	if i < 0 {
		return
	}
	var asked vector.Vector
	for _, set := range w.Spec().PodSets {
		asked.Add(set.Request, int64(set.Count))
		asked.Set(vector.Pods, asked.At(vector.Pods)+int64(set.Count))
	}
	flavor, tally, enough := misfits[i].Flavor, q.twin.Workloads.Tally(queue), map[string]resource.Quantity{}
	for d, amount := range asked.All {
		name := q.twin.Space.Name(d)
		enough[name] = resources.Quantity(corev1.ResourceName(name), amount+tally.Reserved[quota.CellName{Flavor: flavor, Resource: d}])
	}
	short := q.twin.Space.Name(misfits[i].Resource)
	text := fmt.Sprintf("have the quota of ClusterQueue %s raised to %s %s of flavor %s", queue, new(enough[short]), short, flavor)
	q.suggest(text, change{answer.Patch, clusterQueue(queue), func(obj fields) {
		for _, group := range each(obj, "spec", "resourceGroups") {
			for _, entry := range each(group, "flavors") {
				for _, r := range each(entry, "resources") {
					needed, isAsked := enough[fmt.Sprint(r["name"])]
					if has, err := resource.ParseQuantity(fmt.Sprint(r["nominalQuota"])); entry["name"] == flavor && isAsked && err == nil && has.Cmp(needed) < 0 {
						r["nominalQuota"] = needed.String()
					}
				}
			}
		}
	}}).dependents = pending + tally.Reserving
}

// suggestLoosening turns each required level of the topology into a preferred one.
func (q *inquiry) suggestLoosening(wl *kueue.Workload) {
	i := slices.IndexFunc(wl.Spec.PodSets, func(set kueue.PodSet) bool { return set.TopologyRequest != nil && set.TopologyRequest.Required != nil })
	bare, queued := q.terms()
	if i < 0 || !bare && !queued {
		return
	}
	rename := func(obj fields, from, to string, path ...string) {
		if level, ok, _ := unstructured.NestedString(obj, append(path, from)...); ok {
			unstructured.RemoveNestedField(obj, append(path, from)...)
			set(obj, level, append(path, to)...)
		}
	}
	text := "submit it again, preferring one " + *wl.Spec.PodSets[i].TopologyRequest.Required + " and not requiring it"
	q.suggest(text, change{answer.Resubmit, q.job, func(obj fields) {
		if bare {
			for _, podSet := range each(obj, "spec", "podSets") {
				rename(podSet, "required", "preferred", "topologyRequest")
			}
		}
		for _, path := range q.twin.Templates(&kube.Unstructured{Object: obj}) {
			if template, ok := path.Get(obj).(fields); ok {
				rename(template, kueue.PodSetRequiredTopologyAnnotation, kueue.PodSetPreferredTopologyAnnotation, "metadata", "annotations")
			}
		}
	}})
}
