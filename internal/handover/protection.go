package handover

import (
	"context"
	"maps"
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/batch/configmap"
	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/nodeimage"
)

// keepPolicy refuses the deletion of what has upstream.KeepLabel.
const keepPolicy = "fairlead-keep"

// keptNamespaces are, by API, those that the upstream's manifests make and Fairlead goes on using.
var keptNamespaces = map[string]string{upstream.Volcano: configmap.Namespace, upstream.Kruise: nodeimage.SecretNamespace}

// keep asks the usual tools not to prune an object. The policy is for the rest,
// and for `helm uninstall`, which goes by its stored manifest and not by the object.
func keep(object *metav1.ObjectMeta) {
	metav1.SetMetaDataLabel(object, upstream.KeepLabel, "true")
	metav1.SetMetaDataAnnotation(object, "helm.sh/resource-policy", "keep")
	metav1.SetMetaDataAnnotation(object, "kustomize.toolkit.fluxcd.io/prune", "disabled")
	const argo, never = "argocd.argoproj.io/sync-options", "Prune=false,Delete=false"
	if options := object.Annotations[argo]; options == "" {
		object.Annotations[argo] = never
	} else if !strings.Contains(options, never) {
		object.Annotations[argo] += "," + never
	}
}

func (h *Handover) protectDefinitions(ctx context.Context) error {
	key := kube.Key{Name: keepPolicy}
	rule := func(group, resource string) registration.NamedRuleWithOperations {
		return registration.NamedRuleWithOperations{RuleWithOperations: registration.RuleWithOperations{
			Operations: []registration.OperationType{registration.Delete},
			Rule:       registration.Rule{APIGroups: []string{group}, APIVersions: []string{"v1"}, Resources: []string{resource}},
		}}
	}
	if err := put(ctx, kube.ClientFor[*registration.ValidatingAdmissionPolicy](h.cluster), key, func(p *registration.ValidatingAdmissionPolicy) {
		p.Spec = registration.ValidatingAdmissionPolicySpec{
			MatchConstraints: &registration.MatchResources{
				ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{upstream.KeepLabel: "true"}},
				ResourceRules:  []registration.NamedRuleWithOperations{rule("apiextensions.k8s.io", "customresourcedefinitions"), rule("", "namespaces"), rule("", "configmaps")},
			},
			Validations: []registration.Validation{{
				// Tenants may label what they like, and must not hold up the deletion of their namespaces.
				Expression: "request.resource.group == '' && !(oldObject.metadata.?namespace.orValue(oldObject.metadata.name) in ['" +
					strings.Join(slices.Sorted(maps.Values(keptNamespaces)), "', '") + "'])",
				Message: "Fairlead has taken this over, and needs it; to delete it all the same, first remove its label " + upstream.KeepLabel,
			}},
		}
	}); err != nil {
		return err
	}
	if err := put(ctx, kube.ClientFor[*registration.ValidatingAdmissionPolicyBinding](h.cluster), key, func(b *registration.ValidatingAdmissionPolicyBinding) {
		b.Spec = registration.ValidatingAdmissionPolicyBindingSpec{PolicyName: keepPolicy, ValidationActions: []registration.ValidationAction{registration.Deny}}
	}); err != nil {
		return err
	}
	return h.mark(ctx, keep)
}

// mark edits the metadata of all that the API needs.
func (h *Handover) mark(ctx context.Context, edit func(*metav1.ObjectMeta)) error {
	err := kube.Each(ctx, h.ours, func(ctx context.Context, crd *definition) error {
		return change(ctx, h.definitions(), kube.KeyOf(crd), func(crd *definition) { edit(&crd.ObjectMeta) })
	})
	if name, kept := keptNamespaces[h.API]; kept && err == nil {
		err = change(ctx, kube.ClientFor[*corev1.Namespace](h.cluster), kube.Key{Name: name}, func(n *corev1.Namespace) { edit(&n.ObjectMeta) })
		if err == nil {
			err = h.disown(ctx, corev1.SchemeGroupVersion.WithKind("Namespace"), kube.Key{Name: name})
		}
	}
	if err != nil || h.API != upstream.Volcano {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(volcanoFiles)) {
		key := kube.Key{Namespace: configmap.Namespace, Name: name}
		if err := change(ctx, kube.ClientFor[*corev1.ConfigMap](h.cluster), key, func(c *corev1.ConfigMap) { edit(&c.ObjectMeta) }); err != nil {
			return err
		}
	}
	return nil
}

// unprotect leaves the annotations, since Fairlead's own chart may be about to drop the CRDs.
func (h *Handover) unprotect(ctx context.Context) error {
	if err := h.mark(ctx, func(object *metav1.ObjectMeta) { delete(object.Labels, upstream.KeepLabel) }); err != nil {
		return err
	}
	others, err := h.definitions().FetchAll(ctx, "", metav1.ListOptions{LabelSelector: upstream.KeepLabel, Limit: 1})
	if err != nil || len(others) > 0 {
		return err
	}
	key := kube.Key{Name: keepPolicy}
	if err := remove(ctx, kube.ClientFor[*registration.ValidatingAdmissionPolicyBinding](h.cluster), key); err != nil {
		return err
	}
	return remove(ctx, kube.ClientFor[*registration.ValidatingAdmissionPolicy](h.cluster), key)
}
