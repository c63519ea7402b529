// Package override makes the copies of a template differ from cluster to cluster.
package override

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/affinity"
	"fairlead.dev/fairlead/internal/fleet/interpret"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/twin"
	"fairlead.dev/fairlead/internal/kube"
)

// Policies holds both kinds of override policy. A ClusterOverridePolicy is one without a namespace.
type Policies struct {
	store twin.Store[*policy.OverridePolicy, *policy.ClusterOverridePolicy]
	// within finds policies by "namespace/kind". Those without selectors have no kind.
	within func(string) []*policy.OverridePolicy
}

// For returns the one Policies of a hub.
func For(hub *kube.Cluster) *Policies {
	return kube.Shared(hub, func() *Policies {
		store := twin.Watch(hub,
			func(p *policy.ClusterOverridePolicy) *policy.OverridePolicy { return (*policy.OverridePolicy)(p) },
			func(p *policy.OverridePolicy) *policy.ClusterOverridePolicy {
				return (*policy.ClusterOverridePolicy)(p)
			})
		return &Policies{store, store.Index("scope", scopesOf)}
	})
}

func scopesOf(p *policy.OverridePolicy) (scopes []string) {
	for _, selector := range p.Spec.ResourceSelectors {
		scopes = append(scopes, p.Namespace+"/"+selector.Kind)
	}
	if len(scopes) == 0 {
		return []string{p.Namespace + "/"}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// closeness is 0 unless p, which may be nil, selects obj.
func closeness(p *policy.OverridePolicy, obj *kube.Unstructured) int {
	switch {
	case p == nil || p.Namespace != "" && p.Namespace != obj.GetNamespace():
		return 0
	case len(p.Spec.ResourceSelectors) == 0 && (p.Namespace == "" || !policies.Restrains(obj.GroupVersionKind().GroupKind())):
		return 1
	}
	return policies.Closeness(p.Namespace, p.Spec.ResourceSelectors, obj)
}

// OnChange calls changed, which must not block, when a policy comes, goes or gets
// a new spec. selects tells whether it matches a template now, or did before.
func (p *Policies) OnChange(changed func(namespace, name string, selects func(template *kube.Unstructured) bool)) {
	p.store.OnChange(func(old, current *policy.OverridePolicy) {
		if old == nil || current == nil || old.Generation != current.Generation {
			either := kube.Either(old, current)
			changed(either.Namespace, either.Name, func(obj *kube.Unstructured) bool { return closeness(old, obj)+closeness(current, obj) > 0 })
		}
	})
}

// Missing returns those of names that are neither a policy in namespace nor a cluster-scoped one.
func (p *Policies) Missing(namespace string, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, near := p.store.Get(kube.Key{Namespace: namespace, Name: name})
		_, far := p.store.Get(kube.Key{Name: name})
		return near || far
	})
}

// Apply edits the caller's copy of a template for one cluster, and returns the
// annotations that tell its Work what ran. An error names the policy and the
// field; it stands until a policy, the template or the cluster changes.
func (p *Policies) Apply(obj *kube.Unstructured, member *cluster.Cluster) (map[string]string, error) {
	var candidates []*policy.OverridePolicy
	for _, namespace := range slices.Compact([]string{"", obj.GetNamespace()}) {
		candidates = slices.Concat(candidates, p.within(namespace+"/"), p.within(namespace+"/"+obj.GetKind()))
	}
	return apply(candidates, obj, member)
}

type record struct {
	Items []item `json:"appliedItems"`
}

type item struct {
	Policy     string            `json:"policyName"`
	Overriders policy.Overriders `json:"overriders"`
}

func apply(candidates []*policy.OverridePolicy, obj *kube.Unstructured, member *cluster.Cluster) (annotations map[string]string, _ error) {
	// All are matched first, so that an override of labels does not decide which others apply.
	candidates = slices.DeleteFunc(candidates, func(p *policy.OverridePolicy) bool { return closeness(p, obj) == 0 })
	slices.SortFunc(candidates, func(a, b *policy.OverridePolicy) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(closeness(a, obj), closeness(b, obj)), cmp.Compare(a.Name, b.Name))
	})
	records := map[string]record{}
	for _, p := range candidates {
		kind, key := "OverridePolicy", policy.AppliedOverridesAnnotation
		if p.Namespace == "" {
			kind, key = "ClusterOverridePolicy", policy.AppliedClusterOverridesAnnotation
		}
		for path, rule := range rulesOf(&p.Spec) {
			if !affinity.Matches(rule.TargetCluster, member) {
				continue
			}
			if err := applyRule(obj, &rule.Overriders, len(p.Spec.ResourceSelectors) > 0, path.Child("overriders")); err != nil {
				return nil, fmt.Errorf("%s %s: %w", kind, p.Name, err)
			}
			records[key] = record{append(records[key].Items, item{p.Name, rule.Overriders})}
		}
	}
	for key, ran := range records {
		text, err := json.Marshal(ran)
		if err != nil {
			return nil, err
		} else if annotations == nil {
			annotations = map[string]string{}
		}
		annotations[key] = string(text)
	}
	return annotations, nil
}

func hasOldRule(spec *policy.OverrideSpec) bool {
	return spec.TargetCluster != nil || !reflect.ValueOf(spec.Overriders).IsZero()
}

// rulesOf yields a policy's rules in either spelling, with their paths.
func rulesOf(spec *policy.OverrideSpec) func(func(*field.Path, policy.RuleWithCluster) bool) {
	return func(yield func(*field.Path, policy.RuleWithCluster) bool) {
		path := field.NewPath("spec")
		if hasOldRule(spec) && !yield(path, policy.RuleWithCluster{TargetCluster: spec.TargetCluster, Overriders: spec.Overriders}) {
			return
		}
		for i, rule := range spec.OverrideRules {
			if !yield(path.Child("overrideRules").Index(i), rule) {
				return
			}
		}
	}
}

var errIdentity = errors.New("an override cannot change apiVersion, kind, metadata.namespace or metadata.name")

// applyRule is told by named whether its policy names the object's kind.
func applyRule(obj *kube.Unstructured, o *policy.Overriders, named bool, path *field.Path) error {
	before := &kube.Unstructured{}
	before.SetGroupVersionKind(obj.GroupVersionKind())
	before.SetNamespace(obj.GetNamespace())
	before.SetName(obj.GetName())

	if len(o.ImageOverrider)+len(o.CommandOverrider)+len(o.ArgsOverrider) > 0 {
		containers := containersOf(obj, named)
		if err := changeImages(obj, containers, o.ImageOverrider, path.Child("imageOverrider")); err != nil {
			return err
		}
		changeWords(containers, "command", o.CommandOverrider)
		changeWords(containers, "args", o.ArgsOverrider)
	}
	changeEntries(obj.GetLabels, obj.SetLabels, o.LabelsOverrider)
	changeEntries(obj.GetAnnotations, obj.SetAnnotations, o.AnnotationsOverrider)
	for i, overrider := range o.FieldOverrider {
		if err := changeDocument(obj, overrider, path.Child("fieldOverrider").Index(i)); err != nil {
			return err
		}
	}
	if err := changeObject(obj, o.Plaintext, path.Child("plaintext")); err != nil {
		return err
	} else if !interpret.SameIdentity(before, obj) {
		return fmt.Errorf("%s: %w", path, errIdentity)
	}
	return nil
}
