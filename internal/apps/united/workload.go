package united

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/cloneset"
	"fairlead.dev/fairlead/internal/apps/statefulset"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/kube"
)

// renderedAnnotation holds a digest of what a workload was last given, apart from
// its size. The stored workload cannot be compared, since others add defaults to it.
const renderedAnnotation = "fairlead.dev/rendered"

var errNoTemplate = errors.New("spec.template must have exactly one kind of workload")

// workload is an object of any of the four kinds, and the fields that they share.
type workload struct {
	kube.Object
	meta *metav1.ObjectMeta
	// field is the kind's name in spec.template.
	field    string
	replicas **int32
	selector **metav1.LabelSelector
	pods     *corev1.PodTemplateSpec
	// partition is zero if it is unset, and -1 if it is not a number.
	partition int32
	// hold sets the partition. It is nil if the workload cannot have one.
	hold func(int32)
}

func open(obj kube.Object) workload {
	w := workload{Object: obj}
	switch set := obj.(type) {
	case *appsv1.Deployment:
		w.field, w.meta, w.replicas, w.selector, w.pods = "deploymentTemplate", &set.ObjectMeta, &set.Spec.Replicas, &set.Spec.Selector, &set.Spec.Template
	case *v1alpha1.CloneSet:
		w.field, w.meta, w.replicas, w.selector, w.pods = "cloneSetTemplate", &set.ObjectMeta, &set.Spec.Replicas, &set.Spec.Selector, &set.Spec.Template
		strategy := &set.Spec.UpdateStrategy
		if p := strategy.Partition; p != nil {
			if w.partition = p.IntVal; p.Type == intstr.String {
				w.partition = -1
			}
		}
		w.hold = func(n int32) { strategy.Partition = new(intstr.FromInt32(n)) }
	case *appsv1.StatefulSet:
		w.field, w.meta, w.replicas, w.selector, w.pods = "statefulSetTemplate", &set.ObjectMeta, &set.Spec.Replicas, &set.Spec.Selector, &set.Spec.Template
		if strategy := &set.Spec.UpdateStrategy; strategy.Type != appsv1.OnDeleteStatefulSetStrategyType {
			rolling := *cmp.Or(strategy.RollingUpdate, &appsv1.RollingUpdateStatefulSetStrategy{})
			w.partition = *cmp.Or(rolling.Partition, new(int32))
			w.hold = func(n int32) {
				rolling.Partition, strategy.RollingUpdate = &n, &rolling
				strategy.Type = cmp.Or(strategy.Type, appsv1.RollingUpdateStatefulSetStrategyType)
			}
		}
	case *v1beta1.StatefulSet:
		w.field, w.meta, w.replicas, w.selector, w.pods = "advancedStatefulSetTemplate", &set.ObjectMeta, &set.Spec.Replicas, &set.Spec.Selector, &set.Spec.Template
		if strategy := &set.Spec.UpdateStrategy; strategy.Type != appsv1.OnDeleteStatefulSetStrategyType {
			rolling := *cmp.Or(strategy.RollingUpdate, &v1beta1.RollingUpdateStatefulSetStrategy{})
			w.partition = *cmp.Or(rolling.Partition, new(int32))
			w.hold = func(n int32) {
				rolling.Partition, strategy.RollingUpdate = &n, &rolling
				strategy.Type = cmp.Or(strategy.Type, appsv1.RollingUpdateStatefulSetStrategyType)
			}
		}
	}
	return w
}

func (w workload) clone() workload { return open(w.DeepCopyObject().(kube.Object)) }

func (w workload) size() int32 { return *cmp.Or(*w.replicas, new(int32(1))) }

func (w workload) subset() string { return w.meta.Labels[v1alpha1.SubsetNameLabelKey] }

func (w workload) resize(replicas, partition int32) {
	if *w.replicas = &replicas; w.hold != nil {
		w.hold(partition)
	}
}

// setDefaults stands in for the admission of Fairlead's own kinds, which the manager's writes skip.
// It leaves the pod template alone: a pull policy that followed the image's tag would have pods recreated.
func (w workload) setDefaults() {
	switch set := w.Object.(type) {
	case *v1alpha1.CloneSet:
		cloneset.Default(&set.Spec)
	case *v1beta1.StatefulSet:
		set.Spec = statefulset.Defaulted(set.Spec)
	}
}

// templateOf returns a copy of ud's template as a workload.
func templateOf(ud *united) (workload, error) {
	var all []kube.Object
	template := ud.Spec.Template.DeepCopy()
	if t := template.StatefulSetTemplate; t != nil {
		all = append(all, &appsv1.StatefulSet{ObjectMeta: t.ObjectMeta, Spec: t.Spec})
	}
	if t := template.AdvancedStatefulSetTemplate; t != nil {
		all = append(all, &v1beta1.StatefulSet{ObjectMeta: t.ObjectMeta, Spec: t.Spec})
	}
	if t := template.CloneSetTemplate; t != nil {
		all = append(all, &v1alpha1.CloneSet{ObjectMeta: t.ObjectMeta, Spec: t.Spec})
	}
	if t := template.DeploymentTemplate; t != nil {
		all = append(all, &appsv1.Deployment{ObjectMeta: t.ObjectMeta, Spec: t.Spec})
	}
	if len(all) != 1 {
		return workload{}, errNoTemplate
	}
	return open(all[0]), nil
}

func shapeOf(s *v1alpha1.Subset) subset.Shape {
	return subset.Shape{Required: &s.NodeSelectorTerm, Tolerations: s.Tolerations, Patch: s.Patch.Raw}
}

// render makes a subset's workload, which has yet to be given its size and its owner.
func render(ud *united, template workload, s *v1alpha1.Subset, revision string) (workload, error) {
	w := template.clone()
	shaped, err := shapeOf(s).Apply(w.pods)
	if err != nil {
		return w, fmt.Errorf("the patch of subset %s: %w", s.Name, err)
	}
	marks := labels.Set{v1alpha1.SubsetNameLabelKey: s.Name, v1alpha1.ControllerRevisionHashLabelKey: revision}
	*w.pods = *shaped
	w.pods.Labels = labels.Merge(w.pods.Labels, marks)
	*w.selector = metav1.AddLabelToSelector(ud.Spec.Selector.DeepCopy(), v1alpha1.SubsetNameLabelKey, s.Name)
	*w.meta = metav1.ObjectMeta{
		Namespace: ud.Namespace, Labels: labels.Merge(labels.Merge(w.meta.Labels, ud.Spec.Selector.MatchLabels), marks), Annotations: w.meta.Annotations,
	}
	metav1.SetMetaDataAnnotation(w.meta, v1alpha1.SubsetPatchAnnotationKey, string(s.Patch.Raw))
	text, err := json.Marshal(w.Object)
	metav1.SetMetaDataAnnotation(w.meta, renderedAnnotation, fmt.Sprintf("%.8x", sha256.Sum256(text)))

	// The name is predictable, so that a repeated create is harmless, and short enough for a StatefulSet's labels.
	w.meta.GenerateName = fmt.Sprintf("%.45s-", strings.ReplaceAll(ud.Name, ".", "-")+"-"+s.Name)
	digest := sha256.Sum256([]byte(string(ud.UID) + "/" + w.field + "/" + s.Name))
	w.meta.Name = w.meta.GenerateName + fmt.Sprintf("%x", digest)[:5]
	return w, err
}

// succeed returns what stored must become to be w, and whether that is more than a change of size.
func (w workload) succeed(stored workload) (next workload, changed bool) {
	digest, ours := stored.meta.Annotations[renderedAnnotation]
	if digest == w.meta.Annotations[renderedAnnotation] {
		return stored.clone(), false
	}
	next = w.clone()
	*next.meta = *stored.meta.DeepCopy()
	next.meta.Labels = labels.Merge(stored.meta.Labels, w.meta.Labels)
	next.meta.Annotations = labels.Merge(stored.meta.Annotations, w.meta.Annotations)
	// What OpenKruise made from the same revision stays as it is, or its pods would restart.
	const revision = v1alpha1.ControllerRevisionHashLabelKey
	if !ours && stored.meta.Labels[revision] == w.meta.Labels[revision] {
		*next.pods = *stored.pods.DeepCopy()
	}
	return next, true
}

// driver reads and writes one of the kinds.
type driver interface {
	// in lists the workloads in a namespace that are labelled as a subset's.
	in(namespace string) []workload
	save(context.Context, workload) error
	remove(context.Context, workload) error
}

type typedDriver[T kube.Object] struct {
	store   *kube.Store[T]
	subsets func(string) []T
}

// drive adds T's driver to drivers, and has changed hear of T's subset workloads.
func drive[T interface {
	kube.Object
	comparable
}](c *kube.Cluster, drivers map[string]driver, changed func(namespace string)) {
	store := kube.Watch[T](c)
	drivers[open(kube.New[T]()).field] = typedDriver[T]{store, store.Index("subsets", func(obj T) []string {
		if obj.GetLabels()[v1alpha1.SubsetNameLabelKey] == "" {
			return nil
		}
		return []string{obj.GetNamespace()}
	})}
	store.OnChange(func(old, current T) {
		var none T
		if old == none || current == none || old.GetGeneration() != current.GetGeneration() ||
			len(old.GetOwnerReferences()) != len(current.GetOwnerReferences()) || !maps.Equal(old.GetLabels(), current.GetLabels()) {
			changed(kube.Either(old, current).GetNamespace())
		}
	})
}

func (d typedDriver[T]) in(namespace string) (all []workload) {
	for _, obj := range d.subsets(namespace) {
		if !d.store.Deleting(obj) {
			all = append(all, open(obj))
		}
	}
	return all
}

func (d typedDriver[T]) save(ctx context.Context, w workload) error {
	write := d.store.Update
	if w.meta.UID == "" {
		write = d.store.Create
	}
	_, err := write(ctx, w.Object.(T))
	return err
}

func (d typedDriver[T]) remove(ctx context.Context, w workload) error {
	return d.store.Delete(ctx, w.Object.(T))
}
