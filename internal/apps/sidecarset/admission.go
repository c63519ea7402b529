package sidecarset

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/podhook"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// allowListKey is where an administrator lists the annotations that sets may put on pods.
const allowListKey = "SidecarSet_PatchPodMetadata_WhiteList"

var specPath = field.NewPath("spec")

// Hooks declares the admission of SidecarSets, and their step in the pod hook.
func Hooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	all, pods := catalogOf(c, s), podhook.For(c)
	pods.Add(podhook.Sidecars, all.inject)
	policies := podhook.Follow(pods, selections)
	hook := webhook.For(c, func(ctx context.Context, request webhook.Request[*v1beta1.SidecarSet]) (field.ErrorList, error) {
		next, old := request.Object, &v1beta1.SidecarSet{}
		if request.Old != nil {
			old = compile(request.Old).SidecarSet
		}
		setDefaults(&next.Spec)
		setHashes(next, old)
		if request.Old != nil && equality.Semantic.DeepEqual(next.Spec, old.Spec) {
			return nil, nil
		}
		if problems, err := all.check(ctx, next, old); err != nil || len(problems) > 0 {
			return problems, err
		}
		return nil, policies.Admit(ctx, request)
	}, webhook.Create, webhook.Update)
	hook.Keys = []string{hashKey}
	return []webhook.Hook{hook}
}

func selections(s *v1beta1.SidecarSet) []podhook.Selection {
	if s.Spec.InjectionStrategy.Paused || selector(s.Spec.Selector).Empty() {
		return nil
	}
	// One namespace by name needs no webhook of its own.
	if n := s.Spec.NamespaceSelector; n != nil && n.MatchLabels[corev1.LabelMetadataName] != "" {
		return []podhook.Selection{{Pods: s.Spec.Selector, Namespace: n.MatchLabels[corev1.LabelMetadataName]}}
	}
	return []podhook.Selection{{Pods: s.Spec.Selector, Namespaces: s.Spec.NamespaceSelector}}
}

// setHashes keeps a stored hash for as long as what it stands for is unchanged,
// even one that another controller computed differently.
func setHashes(next, old *v1beta1.SidecarSet) {
	var was, is [2]string
	was[0], was[1] = hashes(&old.Spec.SidecarSetContent)
	is[0], is[1] = hashes(&next.Spec.SidecarSetContent)
	for i, key := range []string{hashKey, hashWithoutImageKey} {
		if was[i] == is[i] && old.Annotations[key] != "" {
			is[i] = old.Annotations[key]
		}
		metav1.SetMetaDataAnnotation(&next.ObjectMeta, key, is[i])
	}
}

// check holds against a set only what the write changes, where the verdict depends on other objects.
func (all *catalog) check(ctx context.Context, next, old *v1beta1.SidecarSet) (field.ErrorList, error) {
	problems := validate(next, old)
	if len(problems) > 0 {
		return problems, nil
	}
	if next.Spec.InjectionStrategy.Revision != nil {
		s := compile(next)
		// A replacement need not carry the UID, by which revisions are found.
		if stored, ok := all.store.Get(kube.KeyOf(next)); ok {
			s.UID = stored.UID
		}
		if _, err := all.pinned(s); err != nil {
			problems = append(problems, field.Invalid(specPath.Child("injectionStrategy", "revision"), field.OmitValueType{}, err.Error()))
		}
	}
	for _, stored := range all.store.List() {
		if other := all.compile(stored); other.Name != next.Name {
			if found := clashes(&next.Spec, other.SidecarSet); len(found) > len(clashes(&old.Spec, other.SidecarSet)) {
				problems = append(problems, found...)
			}
		}
	}
	if len(next.Spec.PatchPodMetadata) == 0 || equality.Semantic.DeepEqual(next.Spec.PatchPodMetadata, old.Spec.PatchPodMetadata) {
		return problems, nil
	}
	allowed, err := all.allowedKeys(ctx, next)
	if err != nil || len(allowed) == 0 && all.settings.On(settings.SidecarSetPatchPodMetadataDefaultsAllowed) {
		return problems, err
	}
	for i, patch := range next.Spec.PatchPodMetadata {
		for _, key := range slices.Sorted(maps.Keys(patch.Annotations)) {
			if !slices.ContainsFunc(allowed, func(pattern *regexp.Regexp) bool { return pattern.MatchString(key) }) {
				problems = append(problems, field.Forbidden(specPath.Child("patchPodMetadata").Index(i).Child("annotations").Key(key),
					fmt.Sprintf("not allowed by %s in the ConfigMap %s/%s", allowListKey, all.settings.Namespace, settings.ConfigMap)))
			}
		}
	}
	return problems, nil
}

func (all *catalog) allowedKeys(ctx context.Context, s *v1beta1.SidecarSet) (patterns []*regexp.Regexp, err error) {
	stored, err := kube.ClientFor[*corev1.ConfigMap](all.cluster).Fetch(ctx, all.settings.Namespace, settings.ConfigMap)
	if apierrors.IsNotFound(err) || err == nil && stored.Data[allowListKey] == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	unreadable := func(err error) error {
		return fmt.Errorf("%s in the ConfigMap %s/%s: %w", allowListKey, all.settings.Namespace, settings.ConfigMap, err)
	}
	var list struct {
		Rules []struct {
			Selector *metav1.LabelSelector `json:"selector"`
			Keys     []string              `json:"allowedAnnotationKeyExprs"`
		} `json:"rules"`
	}
	if err := json.Unmarshal([]byte(stored.Data[allowListKey]), &list); err != nil {
		return nil, unreadable(err)
	}
	for _, rule := range list.Rules {
		for _, expression := range rule.Keys {
			pattern, err := regexp.Compile(expression)
			if err != nil {
				return nil, unreadable(err)
			}
			if selector(rule.Selector).Matches(labels.Set(s.Labels)) {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns, nil
}
