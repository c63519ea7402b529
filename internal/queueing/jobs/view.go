package jobs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/queueing/topology"
)

// view is a job as its row reads it.
type view struct {
	reader *workload.Row
	object kube.Object
	tree   workload.Object // shared
	sets   []workload.PodSet
	// unreadable says why there are no sets. Such a job can still be stopped.
	unreadable error
}

func read(row *workload.Row, obj kube.Object, lookup workload.Lookup) (v view, err error) {
	v = view{reader: row, object: obj}
	if v.tree, err = treeOf(obj); err != nil {
		return v, err
	}
	if v.sets, v.unreadable = row.Read(v.tree, lookup); v.unreadable == nil {
		v.unreadable = checkSets(v.sets)
	}
	if v.unreadable != nil {
		v.sets = nil
	}
	return v, nil
}

// checkSets finds what no Workload may hold. The manager's writes skip admission.
func checkSets(sets []workload.PodSet) error {
	if len(sets) == 0 || len(sets) > claim.MaxPodSets {
		return field.Invalid(field.NewPath("spec"), len(sets), fmt.Sprintf("a queued job must have from 1 to %d sets of pods", claim.MaxPodSets))
	}
	for i := range sets {
		set := &sets[i]
		if complaints := validation.IsDNS1123Label(set.Name); len(complaints) > 0 {
			return field.Invalid(set.Path.Field(), set.Name, "the name of this set of pods: "+complaints[0])
		}
		if slices.ContainsFunc(sets[:i], func(other workload.PodSet) bool { return other.Name == set.Name }) {
			return field.Invalid(set.Path.Field(), set.Name, "another set of pods has this name")
		}
		size := sizeOf(&set.Template.Spec)
		for _, resources := range slices.Concat(size.Containers, size.InitContainers, []corev1.ResourceRequirements{size.Pod}) {
			for _, list := range []corev1.ResourceList{resources.Requests, resources.Limits, size.Overhead} {
				for _, name := range slices.Sorted(maps.Keys(list)) {
					if amount := list[name]; amount.Sign() < 0 || name == corev1.ResourcePods {
						return field.Invalid(set.Path.Field(), amount.String(), fmt.Sprintf("a pod cannot ask for this amount of %s", name))
					}
				}
			}
		}
	}
	return nil
}

// size is all that decides what a pod is charged.
type size struct {
	Containers, InitContainers []corev1.ResourceRequirements
	Sidecars                   []bool
	Pod                        corev1.ResourceRequirements
	Overhead                   corev1.ResourceList
	RuntimeClass               *string
	Claims                     []corev1.PodResourceClaim
}

func sizeOf(spec *corev1.PodSpec) size {
	s := size{Pod: ptr.Deref(spec.Resources, corev1.ResourceRequirements{}), Overhead: spec.Overhead, RuntimeClass: spec.RuntimeClassName, Claims: spec.ResourceClaims}
	for i := range spec.Containers {
		s.Containers = append(s.Containers, spec.Containers[i].Resources)
	}
	for i := range spec.InitContainers {
		s.InitContainers, s.Sidecars = append(s.InitContainers, spec.InitContainers[i].Resources), append(s.Sidecars, spec.InitContainers[i].RestartPolicy != nil)
	}
	return s
}

// suspended is also true of a job that has no switch, until its controller takes up an admission.
func (v *view) suspended() bool {
	return v.reader.Suspended(v.tree) || v.reader.Suspend == "" && !v.active()
}

func (v *view) active() bool { return v.reader.Active.Holds(v.tree) }

func (v *view) directives(i int) workload.Directives {
	return workload.DirectivesOf(&v.sets[i].Template)
}

// marked reports whether the templates hold what an admission added.
func (v *view) marked() bool {
	return v.reader.Suspend != "" &&
		slices.ContainsFunc(v.sets, func(set workload.PodSet) bool { return claim.Marked(workload.DirectivesOf(&set.Template)) })
}

func (v *view) podClass() string {
	class, _ := v.reader.PriorityClass.Get(v.tree).(string)
	for i := range v.sets {
		class = cmp.Or(class, v.sets[i].Template.Spec.PriorityClassName)
	}
	return class
}

// podSets returns the job's pod sets as a Workload holds them.
func (v *view) podSets() []kueue.PodSet {
	sets := make([]kueue.PodSet, len(v.sets))
	for i, set := range v.sets {
		sets[i] = kueue.PodSet{Name: set.Name, Count: set.Count, Template: set.Template, TopologyRequest: topology.Request(set.Template.Annotations, set.Ranks)}
		if least := v.minParallelism(); least > 0 && least < set.Count {
			sets[i].MinCount = &least
		}
		own := claim.Unmarked(v.directives(i))
		for _, key := range v.identityLabels() {
			delete(own.Labels, key)
		}
		own.Store(&sets[i].Template)
		claim.DropRepeatedEnv(&sets[i].Template.Spec)
	}
	return sets
}

func podSetIn(wl *kueue.Workload, name string) *kueue.PodSet {
	if i := slices.IndexFunc(wl.Spec.PodSets, func(set kueue.PodSet) bool { return set.Name == name }); i >= 0 {
		return &wl.Spec.PodSets[i]
	}
	return nil
}

// granted returns how many pods of one of its sets wl lets run.
func granted(wl *kueue.Workload, set *kueue.PodSet) int32 {
	if assignment := state.Assignment(wl, set.Name); assignment != nil {
		return min(set.Count, ptr.Deref(assignment.Count, set.Count))
	}
	return set.Count
}

// wants is false of a Workload other than the prebuilt one that the job names.
func (v *view) wants(wl *kueue.Workload) bool {
	name := claim.Prebuilt(v.object)
	return name == "" || name == wl.Name || name == wl.Annotations[kueue.WorkloadSliceNameAnnotation]
}

// fits reports whether wl asks for the job's pods: as many and as large.
func (v *view) fits(wl *kueue.Workload) bool {
	return len(v.sets) == len(wl.Spec.PodSets) && !slices.ContainsFunc(v.sets, func(set workload.PodSet) bool {
		asked := podSetIn(wl, set.Name)
		if asked == nil || !equality.Semantic.DeepEqual(sizeOf(&set.Template.Spec), sizeOf(&asked.Template.Spec)) {
			return true
		}
		// A Volcano Job may shrink while it runs, which is no reason to stop it.
		shrunk := v.reader.Suspend == "" && v.active() && set.Count < asked.Count
		return !claim.Elastic(v.object) && !shrunk && set.Count != asked.Count && (!v.marked() || set.Count != granted(wl, asked))
	})
}

// placedAlike reports whether wl has the templates that flavors would be chosen for.
func (v *view) placedAlike(wl *kueue.Workload) bool {
	return !slices.ContainsFunc(v.podSets(), func(set kueue.PodSet) bool {
		asked := podSetIn(wl, set.Name)
		return !ptr.Equal(set.MinCount, asked.MinCount) && !claim.Elastic(v.object) ||
			!workload.DirectivesOf(&set.Template).Equal(workload.DirectivesOf(&asked.Template)) ||
			!equality.Semantic.DeepEqual(set.Template.Spec.Affinity, asked.Template.Spec.Affinity)
	})
}

// covered reports whether the quota that wl holds is for the job as it is now.
func (v *view) covered(wl *kueue.Workload) bool {
	if claim.Prebuilt(v.object) != "" {
		return v.fits(wl)
	}
	return v.fits(wl) && claim.SameTerms(wl, v.object) && (!v.suspended() || v.marked() || v.placedAlike(wl))
}

// describedBy reports whether a waiting Workload needs no new pod sets or priority.
func (v *view) describedBy(wl *kueue.Workload) bool {
	class, ref := v.podClass(), wl.Spec.PriorityClassRef
	reclassed := class != "" && (ref == nil || ref.Kind == kueue.PodPriorityClassKind && ref.Name != class)
	return v.fits(wl) && v.sameCounts(wl) && v.placedAlike(wl) && !reclassed
}

func (v *view) sameCounts(wl *kueue.Workload) bool {
	return !slices.ContainsFunc(v.sets, func(set workload.PodSet) bool { return set.Count != podSetIn(wl, set.Name).Count })
}

// choose sorts a job's Workloads: the one that it runs or waits under, the slice
// that is to replace that, and all others.
func choose(owned []*kueue.Workload) (wl, next *kueue.Workload, surplus []*kueue.Workload) {
	rank := func(wl *kueue.Workload) int {
		switch finished := state.True(wl, kueue.WorkloadFinished); {
		case finished != nil && finished.Reason == kueue.ReasonWorkloadSliceReplaced:
			return 4
		case finished != nil:
			return 3
		case state.Admitted(wl):
			return 0
		case state.Reserved(wl):
			return 1
		}
		return 2
	}
	// A slice comes after the one that it replaces, even if both date from one second.
	replacing := func(wl *kueue.Workload) int {
		return slices.IndexFunc(owned, func(old *kueue.Workload) bool { return replaces(wl, old) && !state.Finished(old) })
	}
	for _, candidate := range slices.SortedFunc(slices.Values(owned), func(a, b *kueue.Workload) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(replacing(a), replacing(b)),
			a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	}) {
		switch {
		case wl == nil && rank(candidate) < 4:
			wl = candidate
		case wl != nil && next == nil && rank(candidate) < 3 && replaces(candidate, wl):
			next = candidate
		default:
			surplus = append(surplus, candidate)
		}
	}
	return wl, next, surplus
}
