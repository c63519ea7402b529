// Package revision keeps a workload's pod templates as ControllerRevisions. It
// matches them by meaning, so those that another controller wrote keep their
// names, and their pods stay as they are.
package revision

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/rand"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	// HashLabel is the label in which a revision carries its hash.
	HashLabel = "controller.kubernetes.io/hash"
	// DefaultLimit is how many unused revisions are kept unless a workload says otherwise.
	DefaultLimit  = 10
	maxCollisions = 100
)

// Revision is a stored template. Both parts are shared and must not be changed.
type Revision struct {
	*appsv1.ControllerRevision
	Template *corev1.PodTemplateSpec
}

// Hash returns the hash in a revision's name or in a pod's revision label.
func Hash(nameOrHash string) string { return nameOrHash[strings.LastIndexByte(nameOrHash, '-')+1:] }

// OfPod returns the hash of the revision that a pod is on.
func OfPod(pod *corev1.Pod) string { return Hash(pod.Labels[appsv1.ControllerRevisionHashLabelKey]) }

// Hash returns the revision's hash.
func (r *Revision) Hash() string { return Hash(r.Name) }

// data is a strategic merge patch that gives a workload the template.
type data struct {
	Spec struct {
		Template corev1.PodTemplateSpec `json:"template"`
	} `json:"spec"`
}

// Decode reads a stored revision.
func Decode(stored *appsv1.ControllerRevision) (*Revision, error) {
	var d data
	if err := json.Unmarshal(stored.Data.Raw, &d); err != nil {
		return nil, fmt.Errorf("reading ControllerRevision %s: %w", stored.Name, err)
	}
	if own := &d.Spec.Template; len(own.Spec.Containers) == 0 {
		return &Revision{stored, cmp.Or(nested(stored.Data.Raw), own)}, nil
	}
	return &Revision{stored, &d.Spec.Template}, nil
}

// History is a workload's revisions.
type History struct {
	// All holds those that can be read, oldest first.
	All []*Revision
	// Update is the revision of the workload's template.
	Update *Revision
	// Current is the one that the workload's status names as current, or else Update.
	Current *Revision
	// Collisions is for the workload's status.collisionCount.
	Collisions int32
}

// Find returns the revision with a name or a hash, or nil.
func (h *History) Find(nameOrHash string) *Revision {
	for _, r := range h.All {
		if r.Hash() == Hash(nameOrHash) {
			return r
		}
	}
	return nil
}

// Workload is what a History is made from.
type Workload struct {
	Owner    kube.Object
	Template *corev1.PodTemplateSpec
	// Whole, a UnitedDeployment's, holds Template and is stored in its place.
	Whole *v1alpha1.SubsetTemplate
	// Current, Update and Collisions come from the owner's status, where it has them.
	Current, Update string
	Collisions      *int32
	// BareHashLabel also labels a new revision with controller-revision-hash, as a DaemonSet's are.
	BareHashLabel bool
}

// Keeper reads and writes revisions.
type Keeper struct {
	cluster *kube.Cluster
	store   *kube.Store[*appsv1.ControllerRevision]
	owned   func(metav1.Object) []*appsv1.ControllerRevision
	orphans func(string) []*appsv1.ControllerRevision
}

// NewKeeper declares a Keeper, which works from the cluster's next Start.
func NewKeeper(c *kube.Cluster) *Keeper {
	store := kube.Watch[*appsv1.ControllerRevision](c)
	return &Keeper{cluster: c, store: store, owned: store.ByController(), orphans: store.Index("orphans", func(r *appsv1.ControllerRevision) []string {
		if metav1.GetControllerOfNoCopy(r) != nil {
			return nil
		}
		return []string{r.Namespace + "/" + strings.TrimSuffix(r.Name, Hash(r.Name))}
	})}
}

func prefix(owner kube.Object) string { return fmt.Sprintf("%.223s-", owner.GetName()) }

// Sync makes sure that the template has a revision, and that it is the latest.
// It decodes every revision, so call it when the workload changes, not its pods.
func (k *Keeper) Sync(ctx context.Context, w Workload) (*History, error) {
	if err := k.adopt(ctx, w.Owner); err != nil {
		return nil, err
	}
	stored := k.owned(w.Owner)
	slices.SortFunc(stored, func(a, b *appsv1.ControllerRevision) int {
		return cmp.Or(cmp.Compare(a.Revision, b.Revision), strings.Compare(a.Name, b.Name))
	})
	h := &History{Collisions: *cmp.Or(w.Collisions, new(int32))}
	var latest int64
	for _, s := range stored {
		latest = s.Revision
		// One that cannot be read is as good as lost: its pods are recreated when their turn comes.
		if r, err := Decode(s); err == nil {
			h.All = append(h.All, r)
		}
	}
	var err error
	if h.Update = match(h.All, w); h.Update == nil {
		if h.Update, err = k.create(ctx, w, latest+1, &h.Collisions); err != nil {
			return nil, err
		}
	} else if h.Update.Revision < latest {
		renumbered := h.Update.DeepCopy()
		renumbered.Revision = latest + 1
		if cause, ok := w.Owner.GetAnnotations()[changeCause]; ok {
			metav1.SetMetaDataAnnotation(&renumbered.ObjectMeta, changeCause, cause)
		}
		if h.Update.ControllerRevision, err = k.store.Update(ctx, renumbered); err != nil {
			return nil, err
		}
	}
	h.All = append(slices.DeleteFunc(h.All, func(r *Revision) bool { return r.Name == h.Update.Name }), h.Update)
	h.Current = cmp.Or(h.Find(w.Current), h.Update)
	return h, nil
}

const changeCause = "kubernetes.io/change-cause"

// match prefers, among revisions that mean the same, the one that pods are already on.
func match(all []*Revision, w Workload) (found *Revision) {
	rank := func(r *Revision) int { return slices.Index([]string{w.Current, w.Update}, r.Name) }
	for _, r := range all {
		if (found == nil || rank(r) >= rank(found)) && template.Same(r.Template, w.Template) {
			found = r
		}
	}
	return found
}

func ref(c *kube.Cluster, owner kube.Object) metav1.OwnerReference {
	return *metav1.NewControllerRef(owner, c.KindOf(owner))
}

// adopt takes back the revisions of a namesake that was deleted without its dependents.
func (k *Keeper) adopt(ctx context.Context, owner kube.Object) error {
	if owner.GetDeletionTimestamp() != nil {
		return nil
	}
	for _, orphan := range k.orphans(owner.GetNamespace() + "/" + prefix(owner)) {
		orphan = orphan.DeepCopy()
		orphan.OwnerReferences = append(orphan.OwnerReferences, ref(k.cluster, owner))
		if _, err := k.store.Update(ctx, orphan); err != nil {
			return err
		}
	}
	return nil
}

func (k *Keeper) create(ctx context.Context, w Workload, number int64, collisions *int32) (*Revision, error) {
	raw, err := encode(w.content())
	if err != nil {
		return nil, err
	}
	for range maxCollisions {
		hasher := fnv.New32()
		_, _ = hasher.Write(strconv.AppendInt(slices.Clip(raw), int64(*collisions), 10))
		hash := rand.SafeEncodeString(fmt.Sprint(hasher.Sum32()))
		wanted := w.newRevision(k.cluster, hash, raw, number)
		stored, err := k.store.Create(ctx, wanted)
		if apierrors.IsAlreadyExists(err) {
			stored, err = k.store.Fetch(ctx, wanted.Namespace, wanted.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("storing revision %s: %w", wanted.Name, err)
		}
		if r, err := Decode(stored); err == nil && metav1.IsControlledBy(stored, w.Owner) && template.Same(r.Template, w.Template) {
			return r, nil
		}
		*collisions++
	}
	return nil, fmt.Errorf("%d revision names in a row are taken", maxCollisions)
}

func (w Workload) newRevision(c *kube.Cluster, hash string, raw []byte, number int64) *appsv1.ControllerRevision {
	r := &appsv1.ControllerRevision{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: w.Owner.GetNamespace(), Name: prefix(w.Owner) + hash,
			Labels: maps.Clone(w.Template.Labels), Annotations: maps.Clone(w.Owner.GetAnnotations()),
			OwnerReferences: []metav1.OwnerReference{ref(c, w.Owner)},
		},
		Data: runtime.RawExtension{Raw: raw}, Revision: number,
	}
	metav1.SetMetaDataLabel(&r.ObjectMeta, HashLabel, hash)
	if w.BareHashLabel {
		r.Labels[appsv1.ControllerRevisionHashLabelKey] = hash
	}
	return r
}

// Prune deletes the oldest revisions beyond limit that neither the workload nor,
// by inUse, a pod is on, and takes them out of h. A nil limit is DefaultLimit.
func (k *Keeper) Prune(ctx context.Context, h *History, limit *int32, inUse func(hash string) bool) error {
	unused := slices.DeleteFunc(slices.Clone(h.All), func(r *Revision) bool { return r == h.Update || r == h.Current || inUse(r.Hash()) })
	keep := max(0, int(*cmp.Or(limit, new(int32(DefaultLimit)))))
	for _, r := range unused[:max(0, len(unused)-keep)] {
		if err := k.store.Delete(ctx, r.ControllerRevision); err != nil {
			return err
		}
		h.All = slices.DeleteFunc(h.All, func(other *Revision) bool { return other == r })
	}
	return nil
}
