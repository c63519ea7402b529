package handover

import (
	"context"
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	aggregation "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// A registration has the API server call one of the upstream's programs. One
// that outlives its program refuses requests, or holds up namespaces' deletion.
var (
	apiServices   = kube.ResourceOf(aggregation.SchemeGroupVersion.WithKind("APIService"))
	registrations = []kube.Resource{
		kube.ResourceOf(registration.SchemeGroupVersion.WithKind("MutatingWebhookConfiguration")),
		kube.ResourceOf(registration.SchemeGroupVersion.WithKind("ValidatingWebhookConfiguration")),
		apiServices,
	}
)

// findRegistrations adds to the record those that exist now.
func (h *Handover) findRegistrations(ctx context.Context) error {
	for _, resource := range registrations {
		all, err := kube.ClientOf(h.cluster, resource).FetchAll(ctx, "", metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, obj := range all {
			obj.SetGroupVersionKind(resource.GroupVersionKind)
			if theirs, err := h.isTheirs(obj); err != nil {
				return err
			} else if !theirs {
				continue
			}
			owners, err := h.site.Owners(ctx, pluralOf(resource.GroupVersionKind), obj.GetName())
			if err != nil {
				return err
			}
			recorded := portable(obj)
			recorded.SetManagedFields(owners)
			h.record.Registrations = append(slices.DeleteFunc(h.record.Registrations, func(known *kube.Unstructured) bool {
				return known.GetKind() == obj.GetKind() && known.GetName() == obj.GetName()
			}), recorded)
		}
	}
	return nil
}

// servesTheirs reports whether an APIService leads to one of the upstream's programs.
func (h *Handover) servesTheirs(obj *kube.Unstructured) bool {
	service, _, _ := unstructured.NestedString(obj.Object, "spec", "service", "name")
	return service != "" && service != webhook.ServiceName && obj.GetName() != searchAPI &&
		(h.system.Owns(obj.GetName()) || slices.ContainsFunc(h.system.Programs, func(p upstream.Program) bool { return p.Image == service }))
}

func (h *Handover) isTheirs(obj *kube.Unstructured) (bool, error) {
	if obj.GetKind() == apiServices.Kind {
		return h.servesTheirs(obj), nil
	}
	// Both kinds of configuration have the fields that matter here.
	var configuration registration.ValidatingWebhookConfiguration
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &configuration); err != nil || obj.GetName() == webhook.ConfigurationName {
		return false, err
	}
	// A policy engine may watch the same kinds, but it does not name its webhooks as the upstream does.
	return slices.ContainsFunc(configuration.Webhooks, func(hook registration.ValidatingWebhook) bool {
		return slices.Contains(h.dialect.webhooks, hook.Name) || h.system.Owns(hook.Name) && slices.ContainsFunc(hook.Rules, func(rule registration.RuleWithOperations) bool {
			return slices.ContainsFunc(h.ours, func(crd *definition) bool { return slices.Contains(rule.APIGroups, crd.Spec.Group) })
		})
	}), nil
}

// noteUnanswered notes Fairlead's webhooks if no manager is there to withdraw the API's.
func (h *Handover) noteUnanswered(ctx context.Context) error {
	_, err := kube.ClientFor[*registration.MutatingWebhookConfiguration](h.cluster).Fetch(ctx, "", webhook.ConfigurationName)
	if err != nil {
		return kube.UnlessGone(err)
	}
	if _, alive := h.leader(ctx); !alive {
		h.note(Differs, "MutatingWebhookConfiguration "+webhook.ConfigurationName, "", "no manager leads in the namespace "+h.Namespace+
			", so it goes on refusing "+h.system.Title+"'s writes until one starts or you run `fairlead uninstall`")
	}
	return nil
}

// portable strips what the API server sets.
func portable(obj *kube.Unstructured) *kube.Unstructured {
	obj = obj.DeepCopy()
	for _, name := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(obj.Object, "metadata", name)
	}
	delete(obj.Object, "status")
	return obj
}

func (h *Handover) clientOf(obj *kube.Unstructured) *kube.Client[*kube.Unstructured] {
	return kube.ClientOf(h.cluster, kube.ResourceOf(obj.GroupVersionKind()))
}

// withdrawRegistrations leaves an APIService that the manager has made its own.
func (h *Handover) withdrawRegistrations(ctx context.Context) error {
	return kube.Each(ctx, h.record.Registrations, func(ctx context.Context, recorded *kube.Unstructured) error {
		client := h.clientOf(recorded)
		obj, err := client.Fetch(ctx, "", recorded.GetName())
		if err != nil {
			return kube.UnlessGone(err)
		}
		if theirs, err := h.isTheirs(obj); err != nil || !theirs {
			return err
		}
		return client.Delete(ctx, obj)
	})
}

// restoreRegistrations restores none for programs that are gone, since nothing would ever answer.
func (h *Handover) restoreRegistrations(ctx context.Context) error {
	if !h.restartable() {
		return nil
	}
	return kube.Each(ctx, h.record.Registrations, func(ctx context.Context, recorded *kube.Unstructured) error {
		client := h.clientOf(recorded)
		_, err := client.Create(ctx, recorded)
		if apierrors.IsAlreadyExists(err) {
			err = change(ctx, client, kube.KeyOf(recorded), func(obj *kube.Unstructured) {
				// Otherwise its certificate may be newer than the record's.
				if recorded.GetKind() == apiServices.Kind && !h.servesTheirs(obj) {
					obj.Object["spec"] = recorded.Object["spec"]
					obj.SetOwnerReferences(recorded.GetOwnerReferences()) // or it would go with Fairlead's release
				}
			})
		}
		if err != nil {
			return err
		}
		return h.disown(ctx, recorded.GroupVersionKind(), kube.KeyOf(recorded), recorded.GetManagedFields()...)
	})
}
