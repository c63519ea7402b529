package works

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
)

// Marks are labels and annotations.
type Marks struct{ Labels, Annotations map[string]string }

// Put adds the marks to obj, after removing those whose keys start with any of
// replaced. The maps that obj had are left as they were.
func (m Marks) Put(obj metav1.Object, replaced ...string) {
	merge := func(had, added map[string]string) map[string]string {
		merged := make(map[string]string, len(had)+len(added))
		for key, value := range had {
			if !slices.ContainsFunc(replaced, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
				merged[key] = value
			}
		}
		if maps.Copy(merged, added); len(merged) == 0 {
			return nil
		}
		return merged
	}
	obj.SetLabels(merge(obj.GetLabels(), m.Labels))
	obj.SetAnnotations(merge(obj.GetAnnotations(), m.Annotations))
}

// SameMarks reports whether two objects have the same labels and annotations.
func SameMarks(a, b metav1.Object) bool {
	return maps.Equal(a.GetLabels(), b.GetLabels()) && maps.Equal(a.GetAnnotations(), b.GetAnnotations())
}

// The keys that name a binding, and those that name a policy.
var (
	BindingKeys = []string{
		work.ResourceBindingPermanentIDLabel, work.ResourceBindingNamespaceAnnotation, work.ResourceBindingNameAnnotation,
		work.ClusterResourceBindingPermanentIDLabel, work.ClusterResourceBindingAnnotation,
	}
	ClaimKeys = []string{
		policy.PropagationPolicyPermanentIDLabel, policy.PropagationPolicyNamespaceAnnotation, policy.PropagationPolicyNameAnnotation,
		policy.ClusterPropagationPolicyPermanentIDLabel, policy.ClusterPropagationPolicyAnnotation,
	}
)

// Twins says how a namespaced kind and its cluster-scoped twin are marked.
type Twins struct {
	id, namespace, name, finalizer           string
	clusterID, clusterName, clusterFinalizer string
}

// How bindings and propagation policies are marked.
var (
	Binding = Twins{
		work.ResourceBindingPermanentIDLabel, work.ResourceBindingNamespaceAnnotation, work.ResourceBindingNameAnnotation, work.ResourceBindingFinalizer,
		work.ClusterResourceBindingPermanentIDLabel, work.ClusterResourceBindingAnnotation, work.ClusterResourceBindingFinalizer,
	}
	Policy = Twins{
		policy.PropagationPolicyPermanentIDLabel, policy.PropagationPolicyNamespaceAnnotation, policy.PropagationPolicyNameAnnotation, policy.PropagationPolicyFinalizer,
		policy.ClusterPropagationPolicyPermanentIDLabel, policy.ClusterPropagationPolicyAnnotation, policy.ClusterPropagationPolicyFinalizer,
	}
)

// IDLabel is the key of the label that holds the permanent id of obj.
func (t Twins) IDLabel(obj metav1.Object) string {
	if obj.GetNamespace() == "" {
		return t.clusterID
	}
	return t.id
}

// ID returns the permanent id of obj. Its UID stands in for a missing label.
func (t Twins) ID(obj metav1.Object) string {
	if id := obj.GetLabels()[t.IDLabel(obj)]; id != "" {
		return id
	}
	return string(obj.GetUID())
}

// Finalizer returns the finalizer of obj's kind.
func (t Twins) Finalizer(obj metav1.Object) string {
	if obj.GetNamespace() == "" {
		return t.clusterFinalizer
	}
	return t.finalizer
}

// Of returns the marks that point to obj.
func (t Twins) Of(obj metav1.Object) Marks {
	marks := Marks{map[string]string{t.IDLabel(obj): t.ID(obj)}, map[string]string{t.clusterName: obj.GetName()}}
	if obj.GetNamespace() != "" {
		marks.Annotations = map[string]string{t.namespace: obj.GetNamespace(), t.name: obj.GetName()}
	}
	return marks
}

// Named returns the key and the id that the marks of obj point to. Both are empty if it has none.
func (t Twins) Named(obj metav1.Object) (key kube.Key, id string) {
	labels, annotations := obj.GetLabels(), obj.GetAnnotations()
	if name := annotations[t.name]; name != "" {
		return kube.Key{Namespace: annotations[t.namespace], Name: name}, labels[t.id]
	}
	return kube.Key{Name: annotations[t.clusterName]}, labels[t.clusterID]
}

// Mark makes obj a copy that belongs to a Work, and lists its keys as the hub's.
func Mark(obj *kube.Unstructured, of metav1.Object) {
	marks := Marks{
		Labels: map[string]string{work.ManagedLabel: "true", work.WorkPermanentIDLabel: of.GetLabels()[work.WorkPermanentIDLabel]},
		Annotations: map[string]string{
			work.WorkNamespaceAnnotation: of.GetNamespace(), work.WorkNameAnnotation: of.GetName(),
			work.ManagedLabelsAnnotation: "", work.ManagedAnnotationsAnnotation: "",
		},
	}
	marks.Put(obj)
	annotations := obj.GetAnnotations()
	list := func(m map[string]string) string { return strings.Join(slices.Sorted(maps.Keys(m)), ",") }
	annotations[work.ManagedLabelsAnnotation], annotations[work.ManagedAnnotationsAnnotation] = list(obj.GetLabels()), list(annotations)
	obj.SetAnnotations(annotations)
}

// Unmark makes a copy the member's own.
func Unmark(obj *kube.Unstructured) {
	Marks{}.Put(obj, slices.Concat(BindingKeys, ClaimKeys, []string{
		work.ManagedLabel, work.WorkPermanentIDLabel, work.WorkNamespaceAnnotation, work.WorkNameAnnotation, work.ConflictResolutionAnnotation,
		work.ResourceTemplateUIDAnnotation, work.ResourceTemplateGenerationAnnotation, work.ManagedLabelsAnnotation, work.ManagedAnnotationsAnnotation,
	})...)
}
