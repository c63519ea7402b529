package spread

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/apps/podhook"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/engine/divide"
	"fairlead.dev/fairlead/internal/kube"
)

var (
	errUncounted = errors.New("its pods have not been counted since it changed")
	errHeld      = errors.New("its last places are held for pods that may never be created; try again")
)

// steering is one new pod's search for a place.
type steering struct {
	*spreads
	podhook.Request
	// owner is the pod's controller.
	owner *kube.Unstructured
	// place is the key under which a place is held for it.
	place string
}

// steer is the step of the pod hook.
func (s *spreads) steer(ctx context.Context, request podhook.Request) error {
	pod := request.Pod
	all := s.inNamespace(pod.Namespace)
	if len(all) == 0 {
		return nil
	}
	lineage, err := s.owners.Trace(ctx, pod)
	ws := claimant(all, pod, lineage)
	if err != nil || ws == nil {
		return err
	}
	if index, _ := matchOf(ws, pod); index >= 0 {
		return nil
	}
	record, uid := match{Name: ws.Name}, ws.UID
	st := steering{spreads: s, Request: request, owner: lineage.Workloads[0], place: pod.Name}
	if pod.Name == "" {
		record.UID = string(uuid.NewUUID())
		st.place = record.UID
	}
	ws, index, err := st.choose(ctx, ws)
	if err != nil {
		return fmt.Errorf("WorkloadSpread %s: %w", record.Name, err)
	} else if index < 0 {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, noRoomAnnotation, string(uid))
		return nil
	}
	chosen := &ws.Spec.Subsets[index]
	shaped, err := shapeOf(chosen).Apply(&corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec})
	if err != nil {
		return fmt.Errorf("WorkloadSpread %s: spec.subsets[%d].patch: %w", ws.Name, index, err)
	}
	pod.Labels, pod.Annotations, pod.Finalizers, pod.Spec = shaped.Labels, shaped.Annotations, shaped.Finalizers, shaped.Spec
	record.Subset = chosen.Name
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, matchAnnotation, record.String())
	if targets(ws, costed) {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, corev1.PodDeletionCost, cost(index, len(ws.Spec.Subsets), false))
	}
	return nil
}

// choose returns the pod's subset, or -1, and the version of the spread that it is a subset of.
func (s steering) choose(ctx context.Context, cached *spread) (ws *spread, index int, err error) {
	// A controller waits twice as long after each pod that is refused, so a passing failure is ridden out here.
	patience := wait.Backoff{Duration: 5 * time.Millisecond, Factor: 1.3, Jitter: 1, Steps: 19}
	err = retry.OnError(patience, func(err error) bool {
		return apierrors.IsConflict(err) || errors.Is(err, errUncounted) || kube.Transient(err)
	}, func() error {
		// A workload's controller can act on a new size before any cache here has it.
		size, err := s.size(ctx, cached, !targets(cached, numbered))
		if err != nil {
			return err
		}
		defer s.turns.Take(cached)()
		if ws, err = s.store.Fetch(ctx, cached.Namespace, cached.Name); err != nil {
			return err
		}
		domains := domainsOf(ws, size)
		for i := range domains {
			_, domains[i].Full = subset.FullSince(statusOf(ws.Status.SubsetStatuses, domains[i].Name).Conditions)
		}
		switch {
		case targets(ws, numbered):
			index = divide.Nth(ordinalOf(s.Pod, s.owner), domains)
		case ws.Status.ObservedGeneration < ws.Generation:
			return errUncounted
		default:
			index, err = s.take(ctx, ws, domains, size)
		}
		return err
	})
	if apierrors.IsNotFound(err) {
		return nil, -1, nil
	}
	return ws, index, err
}

// take holds a place in the first subset that has room.
func (s steering) take(ctx context.Context, ws *spread, domains []divide.Domain, size int) (int, error) {
	version := versionOf(s.Pod, versioned(s.owner))
	statuses := make([]subsetStatus, len(domains))
	for i, d := range domains {
		statuses[i] = statusOf(ws.Status.VersionedSubsetStatuses[version], d.Name)
		delete(statuses[i].CreatingPods, s.place) // from an attempt to create it that failed
	}
	next := func() (index, placed int) {
		for i := range domains {
			domains[i].Current = taken(statuses[i])
			placed += domains[i].Current
		}
		return divide.Next(domains), placed
	}
	index, placed := next()
	first := slices.IndexFunc(domains, func(d divide.Domain) bool { return !d.Full && d.Max > 0 })
	if index == first && (index < 0 || domains[index].Max == divide.Unlimited) {
		return index, nil // no count could have changed this
	}
	// If the counts leave no need for this pod, it replaces one that they still include.
	if index != first && (index < 0 || placed >= s.wanted(ws, size)) {
		unborn, err := s.recount(ctx, ws, version, statuses)
		if err != nil {
			return -1, err
		}
		// A pod without a subset may land in a full one for good. This may be the retry of one whose creation was lost.
		if index, _ = next(); index < 0 && unborn > 0 {
			return -1, errHeld
		}
	}
	if index < 0 || s.DryRun {
		return index, nil
	}
	if statuses[index].CreatingPods == nil {
		statuses[index].CreatingPods = map[string]metav1.Time{}
	}
	statuses[index].CreatingPods[s.place] = metav1.Now()
	for i := range statuses {
		statuses[i].MissingReplicas = missing(statuses[i], domains[i])
	}
	if ws.Status.VersionedSubsetStatuses == nil {
		ws.Status.VersionedSubsetStatuses = map[string][]v1alpha1.WorkloadSpreadSubsetStatus{}
	}
	ws.Status.VersionedSubsetStatuses[version] = statuses
	_, err := s.store.UpdateStatus(kube.InLane(ctx, kube.Awaited), ws)
	return index, err
}

// wanted is how many pods of this one's revision there should be. Too low an answer only costs a recount.
func (s steering) wanted(ws *spread, size int) int {
	if owner := owners.RefTo(s.owner); owner.GroupKind() == replicaSet && !owner.Same(targetOf(ws)) {
		replicas, _ := owners.Replicas(s.owner)
		return min(size, replicas)
	}
	if targetOf(ws).GroupKind() == job {
		return 0 // toward its end a Job wants fewer than its parallelism
	}
	if filterOf(ws) != nil && len(ws.Spec.TargetFilter.ReplicasPathList) == 0 {
		return 0
	}
	return size
}

// recount corrects the counts from the API server. It frees no held place of a
// live pod: the controller, whose cache may lack that pod, would count it nowhere.
// unborn is the number of places that are held for pods which do not exist.
func (s steering) recount(ctx context.Context, ws *spread, version string, statuses []subsetStatus) (unborn int, err error) {
	narrowing, _, _ := unstructured.NestedStringMap(s.owner.Object, "spec", "selector", "matchLabels")
	pods, err := kube.ClientFor[*corev1.Pod](s.cluster).FetchAll(ctx, ws.Namespace, metav1.ListOptions{LabelSelector: labels.Set(narrowing).String()})
	if err != nil {
		return 0, err
	}
	for i := range statuses {
		statuses[i].Replicas = 0
		unborn += len(statuses[i].CreatingPods)
	}
	for _, pod := range pods {
		index, place := matchOf(ws, pod)
		if index < 0 || versionOf(pod, version != unversioned) != version {
			continue
		}
		_, held := statuses[index].CreatingPods[place]
		if held {
			unborn--
		}
		if !kube.Live(pod) {
			delete(statuses[index].CreatingPods, place)
		} else if !held {
			statuses[index].Replicas++
		}
	}
	return unborn, nil
}
