// Package spread serves WorkloadSpread.
//
// A new pod takes a place in a subset by compare-and-swap on the spread's status.
// The controller turns such places into counts once it sees the pods, and keeps
// the pods' deletion costs in the order in which a scale-in should take them.
package spread

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/engine/divide"
	"fairlead.dev/fairlead/internal/kube"
)

type (
	spread       = v1alpha1.WorkloadSpread
	subsetStatus = v1alpha1.WorkloadSpreadSubsetStatus
)

const (
	matchAnnotation = "apps.kruise.io/matched-workloadspread"
	// noRoomAnnotation holds the UID of the spread that had no room for a new pod.
	noRoomAnnotation = "fairlead.dev/no-room-in-spread"
	// keepMetadataAnnotation, if "true" on a spread, spares existing pods its patches.
	keepMetadataAnnotation = "workloadspread.kruise.io/ignore-patch-existing-pods-metadata"
	// unversioned stands for the revision of pods that are counted regardless of theirs.
	unversioned = "versionIgnored"
	// placeHeld is how long a place is kept for a pod that does not appear.
	placeHeld = 20 * time.Second
	// rest is how long a subset that could not place a pod is passed over.
	rest = 300 * time.Second
)

var (
	deployment = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	replicaSet = schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	job        = schema.GroupKind{Group: "batch", Kind: "Job"}
	cloneSet   = schema.GroupKind{Group: v1alpha1.GroupName, Kind: "CloneSet"}
	// costed are the kinds that read deletion costs.
	costed = []schema.GroupKind{deployment, replicaSet, cloneSet}
	// numbered are the kinds whose pods go by ordinal.
	numbered = []schema.GroupKind{{Group: "apps", Kind: "StatefulSet"}, {Group: v1alpha1.GroupName, Kind: "StatefulSet"}}
)

// spreads is what a replica's admission and its controller share.
type spreads struct {
	cluster     *kube.Cluster
	store       *kube.Store[*spread]
	inNamespace func(string) []*spread
	owners      *owners.Reader
	allowList   func() string
	turns       kube.Turns
}

func shared(c *kube.Cluster, s settings.Settings) *spreads {
	return kube.Shared(c, func() *spreads {
		store, key := kube.Watch[*spread](c), kube.Key{Namespace: s.Namespace, Name: settings.ConfigMap}
		configuration := kube.WatchOne[*corev1.ConfigMap](c, key)
		return &spreads{cluster: c, store: store, inNamespace: store.InNamespace(), owners: owners.For(c), allowList: func() string {
			if stored, ok := configuration.Get(key); ok {
				return stored.Data["WorkloadSpread_Watch_Custom_Workload_WhiteList"]
			}
			return ""
		}}
	})
}

func targetOf(ws *spread) owners.Ref {
	if ws.Spec.TargetReference == nil {
		return owners.Ref{}
	}
	return owners.Ref(*ws.Spec.TargetReference)
}

func targets(ws *spread, kinds []schema.GroupKind) bool {
	return slices.Contains(kinds, targetOf(ws).GroupKind())
}

func filterOf(ws *spread) *metav1.LabelSelector {
	if ws.Spec.TargetFilter == nil {
		return nil
	}
	return ws.Spec.TargetFilter.Selector
}

// claimant returns the spread that a pod belongs to, or nil. Of several whose filters overlap, the first by name has it.
func claimant(all []*spread, pod *corev1.Pod, lineage owners.Lineage) (first *spread) {
	for _, ws := range all {
		if !lineage.Includes(targetOf(ws)) || first != nil && first.Name < ws.Name {
			continue
		}
		if filter, err := metav1.LabelSelectorAsSelector(filterOf(ws)); filterOf(ws) == nil || err == nil && filter.Matches(labels.Set(pod.Labels)) {
			first = ws
		}
	}
	return first
}

func shapeOf(s *v1alpha1.WorkloadSpreadSubset) subset.Shape {
	return subset.Shape{Required: s.RequiredNodeSelectorTerm, Preferred: s.PreferredNodeSelectorTerms, Tolerations: s.Tolerations, Patch: s.Patch.Raw}
}

// match is a pod's record of where it was steered.
type match struct {
	Name   string `json:"name"`
	Subset string `json:"subset"`
	// UID stands in for the name of a pod that had none yet.
	UID string `json:"uid,omitempty"`
}

func (m match) String() string {
	text, _ := json.Marshal(m) // strings only
	return string(text)
}

// matchOf returns the subset of ws that a pod is in, or -1, and the key of the place held for it.
func matchOf(ws *spread, pod *corev1.Pod) (index int, place string) {
	var m match
	if json.Unmarshal([]byte(pod.Annotations[matchAnnotation]), &m) != nil || m.Name != ws.Name {
		return -1, ""
	}
	if m.UID == "" {
		m.UID = pod.Name
	}
	return slices.IndexFunc(ws.Spec.Subsets, func(s v1alpha1.WorkloadSpreadSubset) bool { return s.Name == m.Subset }), m.UID
}

// versioned reports whether each revision of owner's pods is spread by itself.
// That is right where new pods come before the old ones go. Where they come after,
// or are the old ones updated in place, they must inherit the old ones' places.
func versioned(owner *kube.Unstructured) bool {
	switch owners.RefTo(owner).GroupKind() {
	case replicaSet:
		return true
	case cloneSet:
		surge, _, _ := unstructured.NestedFieldNoCopy(owner.Object, "spec", "updateStrategy", "maxSurge")
		return surge != nil && surge != int64(0) && surge != "0%"
	}
	return false
}

func versionOf(pod *corev1.Pod, versioned bool) string {
	for _, key := range []string{"pod-template-hash", "controller-revision-hash"} {
		if revision := pod.Labels[key]; versioned && revision != "" {
			return hashOf(revision)
		}
	}
	return unversioned
}

func hashOf(revision string) string { return revision[strings.LastIndex(revision, "-")+1:] }

func ordinalOf(pod *corev1.Pod, owner *kube.Unstructured) int {
	ordinal, _ := strconv.Atoi(hashOf(pod.Name))
	start, _ := owners.Number(owner, "spec.ordinals.start")
	return max(0, ordinal-start)
}

// size returns the number of pods that percentages are of.
func (s *spreads) size(ctx context.Context, ws *spread, fresh bool) (size int, err error) {
	target, err := s.owners.Get(ctx, ws.Namespace, targetOf(ws), fresh)
	if target == nil {
		return 0, err
	}
	var paths []string
	if ws.Spec.TargetFilter != nil {
		paths = ws.Spec.TargetFilter.ReplicasPathList
	}
	var listed struct {
		Workloads []struct{ Group, Kind, ReplicasPath string }
	}
	if text := s.allowList(); len(paths) == 0 && text != "" && json.Unmarshal([]byte(text), &listed) == nil {
		for _, w := range listed.Workloads {
			if w.ReplicasPath != "" && targetOf(ws).GroupKind() == (schema.GroupKind{Group: w.Group, Kind: w.Kind}) {
				paths = []string{w.ReplicasPath}
			}
		}
	}
	if len(paths) == 0 {
		size, _ = owners.Replicas(target)
	}
	for _, path := range paths {
		n, ok := owners.Number(target, path)
		if size += n; !ok {
			s.cluster.Warn(ws, "NoReplicas", "the workload has no integer at "+path)
		}
	}
	return size, nil
}

// domainsOf returns the subsets, still empty, for a workload of the given size.
func domainsOf(ws *spread, size int) []divide.Domain {
	domains := make([]divide.Domain, len(ws.Spec.Subsets))
	for i, s := range ws.Spec.Subsets {
		domains[i] = divide.Domain{Name: s.Name, Max: divide.Unlimited}
		if s.MaxReplicas != nil {
			domains[i].Max, _ = intstr.GetScaledValueFromIntOrPercent(s.MaxReplicas, size, true)
		}
	}
	return domains
}

func statusOf(statuses []subsetStatus, name string) subsetStatus {
	if i := slices.IndexFunc(statuses, func(s subsetStatus) bool { return s.Name == name }); i >= 0 {
		return statuses[i]
	}
	return subsetStatus{Name: name}
}

func taken(s subsetStatus) int { return int(s.Replicas) + len(s.CreatingPods) }

func missing(s subsetStatus, d divide.Domain) int32 {
	if d.Max == divide.Unlimited {
		return -1
	}
	return int32(max(0, d.Max-taken(s)))
}

// patience returns how long a pod may be unschedulable, if it may not be for ever.
func patience(ws *spread) (time.Duration, bool) {
	strategy := ws.Spec.ScheduleStrategy
	if strategy.Type != v1alpha1.AdaptiveScheduleStrategyType || strategy.Adaptive == nil || strategy.Adaptive.RescheduleCriticalSeconds == nil {
		return 0, false
	}
	return time.Duration(*strategy.Adaptive.RescheduleCriticalSeconds) * time.Second, true
}

func cost(index, subsets int, surplus bool) string {
	return strconv.Itoa(100 * divide.Keep(index, subsets, surplus))
}
