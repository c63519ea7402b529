package propagation

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	config "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/eviction"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

type dependency config.DependentObjectReference

func (d dependency) kind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(d.APIVersion, d.Kind)
}

// subject is in the parent's namespace, whatever the annotation says, since tenants can write that.
func (d dependency) subject(parent *binding) subject {
	return subject{d.kind().GroupKind(), kube.Key{Namespace: parent.Namespace, Name: d.Name}}
}

// dependenciesOf returns what the template of b, which may be nil, takes along.
func dependenciesOf(b *binding) (all []dependency) {
	if b == nil || !b.Spec.PropagateDeps || b.DeletionTimestamp != nil || boundBy(b).bindingKey() != kube.KeyOf(b) {
		return nil
	}
	_ = json.Unmarshal([]byte(b.Annotations[work.DependenciesAnnotation]), &all) // a spoilt one is rewritten from the template
	return all
}

// listDependencies records on b what its template refers to.
func (p *propagator) listDependencies(ctx context.Context, b *binding, obj *kube.Unstructured) error {
	var marks works.Marks
	if b.Spec.PropagateDeps {
		found, err := p.interpreter.Dependencies(ctx, obj)
		if err != nil {
			return err
		}
		text, err := json.Marshal(append([]config.DependentObjectReference{}, found...))
		if err != nil {
			return err
		}
		marks.Annotations = map[string]string{work.DependenciesAnnotation: string(text)}
	}
	marks.Put(b, work.DependenciesAnnotation)
	return nil
}

// parentsOf returns, by name, the bindings that take obj along.
func (p *propagator) parentsOf(s subject, obj *kube.Unstructured) []*binding {
	parents := slices.DeleteFunc(slices.Concat(p.needing(s.exact()), p.needing(s.broad())), func(parent *binding) bool {
		return boundBy(parent) == s || metav1.GetControllerOfNoCopy(parent) == nil && len(p.heldBy(kube.KeyOf(parent).String())) == 0 ||
			!slices.ContainsFunc(dependenciesOf(parent), func(d dependency) bool {
				return d.kind().GroupKind() == s.kind && (d.Name == s.Name || d.Name == "" && policies.HasLabels(obj, d.LabelSelector))
			})
	})
	slices.SortFunc(parents, func(a, b *binding) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(parents, func(a, b *binding) bool { return a.Name == b.Name })
}

// follow sends b wherever its parents have a copy. Without a policy of its own, it takes the most lenient of theirs.
func follow(b *binding, parents []*binding) {
	marks := works.Marks{Labels: map[string]string{}}
	b.Spec.RequiredBy = nil
	if b.Spec.Placement == nil && len(parents) > 0 {
		b.Spec.ConflictResolution, b.Spec.PreserveResourcesOnDeletion = policy.ConflictAbort, nil
	}
	for _, parent := range parents {
		clusters := slices.Clone(parent.Spec.Clusters)
		for _, name := range eviction.Lingering(&parent.Spec) {
			clusters = append(clusters, work.TargetCluster{Name: name})
		}
		b.Spec.RequiredBy = append(b.Spec.RequiredBy, work.BindingSnapshot{Namespace: parent.Namespace, Name: parent.Name, Clusters: clusters})
		marks.Labels[work.DependedByLabelPrefix+works.Hash(kube.KeyOf(parent).String())] = works.Binding.ID(parent)
		if b.Spec.Placement == nil && parent.Spec.ConflictResolution == policy.ConflictOverwrite {
			b.Spec.ConflictResolution = policy.ConflictOverwrite
		}
		if b.Spec.Placement == nil && !works.IsSet(b.Spec.PreserveResourcesOnDeletion) {
			b.Spec.PreserveResourcesOnDeletion = new(works.IsSet(parent.Spec.PreserveResourcesOnDeletion))
		}
	}
	marks.Put(b, work.DependedByLabelPrefix)
}
