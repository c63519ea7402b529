package sidecarset

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	listers "k8s.io/client-go/listers/core/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/podhook"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/kube"
)

// catalog is every replica's knowledge of the sets and their revisions.
type catalog struct {
	cluster    *kube.Cluster
	settings   settings.Settings
	store      *kube.Store[*v1beta1.SidecarSet]
	revisions  func(owner metav1.Object) []*appsv1.ControllerRevision
	namespaces listers.NamespaceLister
	ranges     listers.LimitRangeLister
	compiled   sync.Map // of *set, by name
}

func catalogOf(c *kube.Cluster, s settings.Settings) *catalog {
	return kube.Shared(c, func() *catalog {
		core := c.Informers.Core().V1()
		all := &catalog{
			cluster: c, settings: s, store: kube.Watch[*v1beta1.SidecarSet](c),
			revisions:  kube.Watch[*appsv1.ControllerRevision](c).ByController(),
			namespaces: core.Namespaces().Lister(), ranges: core.LimitRanges().Lister(),
		}
		all.store.OnChange(func(old, current *v1beta1.SidecarSet) {
			if current == nil {
				all.compiled.Delete(old.Name)
			}
		})
		return all
	})
}

func (all *catalog) compile(stored *v1beta1.SidecarSet) *set {
	if known, ok := all.compiled.Load(stored.Name); ok && known.(*set).stored == stored {
		return known.(*set)
	}
	s := compile(stored)
	all.compiled.Store(stored.Name, s)
	return s
}

// selecting returns, by name, the sets that would inject the pod in a namespace that suits them.
func (all *catalog) selecting(pod *corev1.Pod) (sets []*set) {
	for _, stored := range all.store.List() {
		if s := all.compile(stored); !s.Spec.InjectionStrategy.Paused && s.pods.Matches(labels.Set(pod.Labels)) {
			sets = append(sets, s)
		}
	}
	slices.SortFunc(sets, func(a, b *set) int { return cmp.Compare(a.Name, b.Name) })
	return sets
}

// covers reports whether, by the cache, a set selects a namespace.
func (all *catalog) covers(s *set, namespace string) bool {
	if s.namespaces.Empty() {
		return true
	}
	cached, err := all.namespaces.Get(namespace)
	return err == nil && s.namespaces.Matches(labels.Set(cached.Labels))
}

func (all *catalog) inject(ctx context.Context, request podhook.Request) error {
	pod := request.Pod
	sets := all.selecting(pod)
	if len(sets) == 0 {
		return nil
	}
	namespace, err := all.namespaces.Get(pod.Namespace)
	if err != nil {
		// It was applied in one file with the pod.
		if namespace, err = kube.ClientFor[*corev1.Namespace](all.cluster).Fetch(ctx, "", pod.Namespace); err != nil {
			return err
		}
	}
	var editions []chosen
	for _, s := range sets {
		if s.namespaces.Matches(labels.Set(namespace.Labels)) {
			e, err := all.choose(s, pod)
			if err != nil {
				return refusal(pod, fmt.Errorf("SidecarSet %s: %w", s.Name, err))
			}
			editions = append(editions, chosen{s.Name, e})
		}
	}
	if len(editions) == 0 {
		return nil
	}
	in := injection{pod: pod, now: metav1.Now(), sortByName: all.settings.On(settings.EnableSortSidecarContainerByName)}
	if in.ranges, err = all.ranges.LimitRanges(pod.Namespace).List(labels.Everything()); err != nil {
		return err
	}
	if err := in.run(editions); err != nil {
		return refusal(pod, err)
	}
	return nil
}

func refusal(pod *corev1.Pod, why error) error {
	return apierrors.NewForbidden(corev1.Resource("pods"), cmp.Or(pod.Name, pod.GenerateName), why)
}

func (all *catalog) choose(s *set, pod *corev1.Pod) (edition, error) {
	latest := all.latest(s)
	pin := s.Spec.InjectionStrategy.Revision
	if pin == nil || pin.RevisionName == nil && pin.CustomVersion == nil {
		return latest, nil
	}
	pinned, err := all.pinned(s)
	if err != nil || staysBehind(s, pod, pinned.hash, rand.IntN(100)) {
		return pinned, err
	}
	return latest, nil
}

// staysBehind reports whether a new pod gets the pinned revision. lot is from 0 to 99.
func staysBehind(s *set, pod *corev1.Pod, pinnedHash string, lot int) bool {
	u := s.Spec.UpdateStrategy
	if s.Spec.InjectionStrategy.Revision.Policy != v1beta1.PartialSidecarSetInjectRevisionPolicy || u.Paused || !s.upgraded.Matches(labels.Set(pod.Labels)) {
		return true
	}
	// A pod that passes the hook twice draws only once.
	if drawn := entry[record](pod.Annotations[hashKey], s.Name).Hash; drawn == pinnedHash || drawn == s.latest.hash {
		return drawn == pinnedHash
	}
	percent, _ := intstr.GetScaledValueFromIntOrPercent(u.Partition, 100, true)
	return u.Partition.Type == intstr.String && lot < percent
}

// latest names the edition's revision too, once the controller has recorded it.
func (all *catalog) latest(s *set) edition {
	e := s.latest
	if s.Status.ObservedGeneration == s.Generation {
		e.revision = s.Status.LatestRevision
	}
	return e
}

// owner stands for a set in the manager's namespace. A revision anywhere else could be a tenant's forgery.
func (all *catalog) owner(s *set) metav1.Object {
	return &metav1.ObjectMeta{Namespace: all.settings.Namespace, UID: s.UID}
}

// pinnedRevision returns the revision that a set's injection strategy names, or nil.
func (all *catalog) pinnedRevision(s *set) (found *appsv1.ControllerRevision) {
	pin := s.Spec.InjectionStrategy.Revision
	if pin == nil {
		return nil
	}
	for _, r := range all.revisions(all.owner(s)) {
		named := pin.RevisionName != nil && r.Name == *pin.RevisionName
		versioned := pin.RevisionName == nil && pin.CustomVersion != nil && r.Labels[v1alpha1.SidecarSetCustomVersionLabel] == *pin.CustomVersion
		if (named || versioned) && (found == nil || r.Revision > found.Revision) {
			found = r
		}
	}
	return found
}

func (all *catalog) pinned(s *set) (edition, error) {
	pin := s.Spec.InjectionStrategy.Revision
	if pin.RevisionName == nil && pin.CustomVersion != nil && *pin.CustomVersion == s.Spec.CustomVersion {
		return all.latest(s), nil
	}
	r := all.pinnedRevision(s)
	if r == nil {
		return edition{}, fmt.Errorf("the set has no revision %q in the namespace %s", *cmp.Or(pin.RevisionName, pin.CustomVersion), all.settings.Namespace)
	}
	content, err := contentOf(r)
	e := editionOf(content, r.Annotations)
	e.revision = r.Name
	return e, err
}

// revisionData is the stored form of a revision.
type revisionData struct {
	Spec struct {
		Patch string `json:"$patch"`
		v1beta1.SidecarSetContent
	} `json:"spec"`
}

func contentOf(r *appsv1.ControllerRevision) (*v1beta1.SidecarSetContent, error) {
	var data revisionData
	err := json.Unmarshal(r.Data.Raw, &data)
	setContentDefaults(&data.Spec.SidecarSetContent)
	return &data.Spec.SidecarSetContent, err
}
