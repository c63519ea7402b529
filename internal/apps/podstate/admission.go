package podstate

import (
	"context"
	"maps"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/apps/podhook"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

var (
	specPath   = field.NewPath("spec")
	targetPath = specPath.Child("targetRef")
)

// Hook checks PersistentPodStates, and declares the step that steers their pods.
func Hook(c *kube.Cluster, chosen settings.Settings) webhook.Hook {
	s, pods := shared(c, chosen), podhook.For(c)
	pods.Add(podhook.PersistentState, s.steer)
	policies := podhook.Follow(pods, func(p *state) []podhook.Selection {
		return []podhook.Selection{{Namespace: p.Namespace, OwnerPrefix: p.Spec.TargetReference.Name}}
	})
	return webhook.For(c, func(ctx context.Context, in webhook.Request[*state]) (field.ErrorList, error) {
		p, target := in.Object, targetOf(in.Object)
		problems := append(validate(&p.Spec), s.validateTarget(p, in.Old)...)
		if pods.Spares(p.Namespace) {
			problems = append(problems, field.Forbidden(field.NewPath("metadata", "namespace"), "the pods of this namespace must not depend on Fairlead"))
		}
		if len(problems) > 0 {
			return problems, nil
		}
		resource, err := owners.For(c).Resource(ctx, target)
		if err == nil {
			problems, err = webhook.Require(ctx, c, in.User, authorizationv1.ResourceAttributes{
				Namespace: p.Namespace, Verb: "update", Group: target.GroupKind().Group, Resource: resource, Name: target.Name,
			}, targetPath)
		}
		if err != nil || problems != nil {
			return problems, err
		}
		return nil, policies.Admit(ctx, in)
	}, webhook.Create, webhook.Update)
}

func (s *states) validateTarget(p, old *state) field.ErrorList {
	target := targetOf(p)
	switch kind, other := target.GroupKind(), s.of(p.Namespace, target); {
	case old != nil && !target.Same(targetOf(old)):
		return field.ErrorList{field.Forbidden(targetPath, "cannot change")}
	case kind != nativeKind.GroupKind() && kind != advancedKind.GroupKind() && !s.custom(kind):
		return field.ErrorList{field.Invalid(targetPath.Child("kind"), target.Kind, "must be a StatefulSet, or be listed under "+allowListKey+" in the ConfigMap "+settings.ConfigMap)}
	case old == nil && other != nil && other.Name != p.Name:
		return field.ErrorList{field.Forbidden(targetPath, "is already the target of PersistentPodState "+other.Name)}
	}
	return target.Validate(targetPath)
}

func validate(spec *v1alpha1.PersistentPodStateSpec) (problems field.ErrorList) {
	term := func(t v1alpha1.NodeTopologyTerm, path *field.Path) {
		for i, key := range t.NodeTopologyKeys {
			problems = append(problems, validation.ValidateLabelName(key, path.Child("nodeTopologyKeys").Index(i))...)
		}
	}
	if at := specPath.Child("requiredPersistentTopology"); spec.RequiredPersistentTopology != nil {
		term(*spec.RequiredPersistentTopology, at)
	} else if len(spec.PreferredPersistentTopology) == 0 {
		problems = append(problems, field.Required(at, "set it or preferredPersistentTopology"))
	}
	for i, preferred := range spec.PreferredPersistentTopology {
		at := specPath.Child("preferredPersistentTopology").Index(i)
		if term(preferred.Preference, at.Child("preference")); preferred.Weight < 1 || preferred.Weight > 100 {
			problems = append(problems, field.Invalid(at.Child("weight"), preferred.Weight, "must be from 1 to 100"))
		}
	}
	if policy := spec.PersistentPodStateRetentionPolicy; policy != "" {
		problems = append(problems, valid.OneOf(specPath.Child("persistentPodStateRetentionPolicy"), policy,
			v1alpha1.PersistentPodStateRetentionPolicyWhenScaled, v1alpha1.PersistentPodStateRetentionPolicyWhenDeleted)...)
	}
	return problems
}

// pick returns the entries of from that have one of keys.
func pick(from map[string]string, keys []string) map[string]string {
	picked := map[string]string{}
	for _, key := range keys {
		if value, ok := from[key]; ok {
			picked[key] = value
		}
	}
	return picked
}

func requiredKeys(p *state) []string {
	if p.Spec.RequiredPersistentTopology == nil {
		return nil
	}
	return p.Spec.RequiredPersistentTopology.NodeTopologyKeys
}

func (s *states) steer(_ context.Context, in podhook.Request) error {
	pod := in.Pod
	owner, owned := controllerOf(pod)
	p := s.of(pod.Namespace, owner)
	if !owned || p == nil || len(p.Status.PodStates[pod.Name].NodeTopologyLabels) == 0 {
		return nil
	}
	recorded := p.Status.PodStates[pod.Name].NodeTopologyLabels
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.InjectedPersistentPodStateKey, p.Name)
	if required := pick(recorded, requiredKeys(p)); len(required) > 0 {
		pod.Spec.NodeSelector = labels.Merge(pod.Spec.NodeSelector, required)
	}
	for _, preferred := range p.Spec.PreferredPersistentTopology {
		term, values := corev1.PreferredSchedulingTerm{Weight: preferred.Weight}, pick(recorded, preferred.Preference.NodeTopologyKeys)
		for _, key := range slices.Sorted(maps.Keys(values)) {
			term.Preference.MatchExpressions = append(term.Preference.MatchExpressions,
				corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{values[key]}})
		}
		if len(values) > 0 {
			prefer(&pod.Spec, term)
		}
	}
	return nil
}

func prefer(spec *corev1.PodSpec, term corev1.PreferredSchedulingTerm) {
	if spec.Affinity == nil {
		spec.Affinity = &corev1.Affinity{}
	}
	if spec.Affinity.NodeAffinity == nil {
		spec.Affinity.NodeAffinity = &corev1.NodeAffinity{}
	}
	terms := &spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution
	if !slices.ContainsFunc(*terms, func(t corev1.PreferredSchedulingTerm) bool { return equality.Semantic.DeepEqual(t, term) }) {
		*terms = append(*terms, term)
	}
}
