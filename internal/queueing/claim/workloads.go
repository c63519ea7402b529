package claim

import (
	"cmp"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	prioritylisters "k8s.io/client-go/listers/scheduling/v1"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/scheduler"
)

// ErrMissing means that a priority class or a flavor is needed and does not exist.
var ErrMissing = errors.New("does not exist")

// Workloads makes and changes Workloads for integrations. Each may have its own:
// they share their caches.
type Workloads struct {
	*kube.Store[*kueue.Workload]
	rules      *Rules
	flavors    *kube.Store[*kueue.ResourceFlavor]
	classes    *kube.Store[*kueue.WorkloadPriorityClass]
	podClasses prioritylisters.PriorityClassLister
}

// NewWorkloads declares the caches that it reads.
func NewWorkloads(r *Rules) *Workloads {
	return &Workloads{
		Store: kube.Watch[*kueue.Workload](r.cluster), rules: r,
		flavors: kube.Watch[*kueue.ResourceFlavor](r.cluster), classes: kube.Watch[*kueue.WorkloadPriorityClass](r.cluster),
		podClasses: r.cluster.Informers.Scheduling().V1().PriorityClasses().Lister(),
	}
}

// OnFound calls changed, which must not block, when an ErrMissing may be over.
func (w *Workloads) OnFound(changed func()) {
	w.flavors.OnChange(func(_, _ *kueue.ResourceFlavor) { changed() })
	w.classes.OnChange(func(_, _ *kueue.WorkloadPriorityClass) { changed() })
	kube.Listen(w.rules.cluster.Informers.Scheduling().V1().PriorityClasses().Informer(), kube.OnAnyChange(changed))
}

// Name returns the name of an object's Workload. extra tells apart several of one object.
func Name(kind schema.GroupKind, name string, uid types.UID, extra ...string) string {
	sum := sha1.Sum([]byte(strings.Join(append([]string{kind.Kind, kind.Group, name, string(uid)}, extra...), "\n")))
	// A name that is cut at a dot would leave a part that starts with a dash.
	prefix := strings.TrimRight(fmt.Sprintf("%.247s", strings.ToLower(kind.Kind)+"-"+name), ".")
	return fmt.Sprintf("%s-%.5s", prefix, fmt.Sprintf("%x", sum))
}

// New returns the Workload for a job, not yet stored. podClass, if not empty,
// outranks the priority classes of the templates.
func (w *Workloads) New(job metav1.Object, kind schema.GroupVersionKind, sets []kueue.PodSet, podClass string) (*kueue.Workload, error) {
	wl := &kueue.Workload{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: job.GetNamespace(), Name: Name(kind.GroupKind(), job.GetName(), job.GetUID()),
			Finalizers: []string{kueue.ResourceInUseFinalizer},
		},
		Spec: kueue.WorkloadSpec{PodSets: sets, Active: new(true)},
	}
	for _, key := range w.rules.Config.Integrations.LabelKeysToCopy {
		if value, set := job.GetLabels()[key]; set {
			metav1.SetMetaDataLabel(&wl.ObjectMeta, key, value)
		}
	}
	for key, value := range job.GetAnnotations() {
		if strings.HasPrefix(key, kueue.ProvisioningParameterPrefix) || key == scheduler.ExpectedRuntimeAnnotation {
			metav1.SetMetaDataAnnotation(&wl.ObjectMeta, key, value)
		}
	}
	Own(wl, job, kind)
	_, err := w.Follow(wl, job)
	if err == nil && wl.Spec.Priority == nil {
		err = w.usePodPriority(wl, podClass)
	}
	return wl, err
}

// Own makes job the controller of wl, which is new or a copy of a prebuilt one.
func Own(wl *kueue.Workload, job metav1.Object, kind schema.GroupVersionKind) {
	others := slices.DeleteFunc(wl.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID == job.GetUID() })
	wl.OwnerReferences = append(others, *metav1.NewControllerRef(job, kind))
	metav1.SetMetaDataLabel(&wl.ObjectMeta, kueue.JobUIDLabel, string(job.GetUID()))
}

// Follow brings wl up to date with its job's labels and annotations, and reports
// whether that changed it. wl may be a shallow copy of a cached one. The queue and
// the time limit stay as they are while it holds quota.
func (w *Workloads) Follow(wl *kueue.Workload, job metav1.Object) (changed bool, err error) {
	if !state.Reserved(wl) && !SameTerms(wl, job) {
		wl.Spec.QueueName, wl.Spec.MaximumExecutionTimeSeconds, changed = Queue(job), maxTime(job), true
	}
	if gates := job.GetAnnotations()[kueue.AdmissionGatedByAnnotation]; gates != wl.Annotations[kueue.AdmissionGatedByAnnotation] {
		wl.Annotations, changed = labels.Merge(wl.Annotations, labels.Set{kueue.AdmissionGatedByAnnotation: gates}), true
		if gates == "" {
			delete(wl.Annotations, kueue.AdmissionGatedByAnnotation)
		}
	}
	ref := kueue.PriorityClassRef{Group: kueue.WorkloadPriorityClassGroup, Kind: kueue.WorkloadPriorityClassKind, Name: job.GetLabels()[kueue.PriorityClassLabel]}
	if ref.Name == "" || ptr.Equal(wl.Spec.PriorityClassRef, &ref) {
		return changed, nil
	}
	class, ok := w.classes.Get(kube.Key{Name: ref.Name})
	if !ok {
		return changed, fmt.Errorf("the WorkloadPriorityClass %q %w", ref.Name, ErrMissing)
	}
	wl.Spec.PriorityClassRef, wl.Spec.Priority = &ref, new(class.Value)
	return true, nil
}

// SameTerms reports whether wl has the queue and the time limit that its job asks for.
func SameTerms(wl *kueue.Workload, job metav1.Object) bool {
	return wl.Spec.QueueName == Queue(job) && ptr.Equal(wl.Spec.MaximumExecutionTimeSeconds, maxTime(job))
}

func (w *Workloads) usePodPriority(wl *kueue.Workload, name string) error {
	for i := range wl.Spec.PodSets {
		name = cmp.Or(name, wl.Spec.PodSets[i].Template.Spec.PriorityClassName)
	}
	class, err := w.podClasses.Get(name)
	if err != nil && name != "" {
		return fmt.Errorf("the PriorityClass %q %w", name, ErrMissing)
	} else if err != nil {
		all, _ := w.podClasses.List(labels.Everything()) // a cache's List does not fail
		for _, other := range all {
			if other.GlobalDefault && (class == nil || other.Value < class.Value) {
				class = other
			}
		}
	}
	if wl.Spec.Priority = new(int32(0)); class != nil {
		wl.Spec.PriorityClassRef = &kueue.PriorityClassRef{Group: kueue.PodPriorityClassGroup, Kind: kueue.PodPriorityClassKind, Name: class.Name}
		*wl.Spec.Priority = class.Value
	}
	return nil
}

// Report stores the status that edit gives a copy of wl, if edit reports a change.
// It returns the Workload as it then is.
func (w *Workloads) Report(ctx context.Context, wl *kueue.Workload, edit func(*kueue.Workload) bool) (*kueue.Workload, error) {
	if edited := state.Edit(wl); edit(edited) {
		return w.UpdateStatus(ctx, state.StatusOnly(edited))
	}
	return wl, nil
}

// LetGo takes the finalizer off wl, if it has it.
func (w *Workloads) LetGo(ctx context.Context, wl *kueue.Workload) error {
	return w.SetFinalizer(ctx, wl, kueue.ResourceInUseFinalizer, false)
}

// Discard removes a Workload whose pods have stopped.
func (w *Workloads) Discard(ctx context.Context, wl *kueue.Workload) error {
	if err := w.LetGo(ctx, wl); err != nil {
		return err
	}
	return w.Delete(ctx, wl)
}
