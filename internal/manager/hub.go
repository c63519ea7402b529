package manager

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet"
	"fairlead.dev/fairlead/internal/fleet/vacancy"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/status"
)

const karmadaAPI = "karmada"

func hubDialect() dialect {
	return dialect{
		name: karmadaAPI, groups: fleet.Groups, conversions: fleet.Conversions,
		hooks: func(m *manager) []webhook.Hook { return fleet.Hooks(m.cluster, m.options.Fleet) },
	}
}

// HubCRDs returns the definitions of a hub's kinds, for managers that run in namespace.
func HubCRDs(namespace string) []*apiextensionsv1.CustomResourceDefinition {
	return definitionsOf([]dialect{hubDialect()}, namespace)
}

// InstallTemplateCRDs lets a hub hold the kinds of the other APIs, as templates.
func InstallTemplateCRDs(ctx context.Context, c *kube.Cluster, namespace string) error {
	definitions := definitionsOf(dialects, namespace)
	for _, crd := range definitions {
		stored, err := kube.ClientFor[*definition](c).Fetch(ctx, "", crd.Name)
		if kube.UnlessGone(err) != nil {
			return err
		} else if err == nil && crd.Spec.Conversion != nil && stored.Spec.Conversion.Webhook != nil {
			crd.Spec.Conversion = stored.Spec.Conversion // the manager has pointed it at itself
		}
	}
	return installCRDs(ctx, c, definitions)
}

// checkRole comes before the first write: a hub's manager and a workload
// cluster's must never share a cluster, in whichever order they come.
func (m *manager) checkRole(ctx context.Context) error {
	if !m.options.Hub {
		_, err := kube.ClientFor[*definition](m.cluster).Fetch(ctx, "", "clusters."+cluster.StoredGroupName)
		if err == nil {
			return errors.New("this cluster is a hub, whose objects are templates that must not run: add --hub")
		} else if apierrors.IsForbidden(err) {
			return nil // a manager may have rights to its own CRDs alone
		}
		return kube.UnlessGone(err)
	}
	if apis := status.LeadersAPIs(ctx, m.cluster.Clientset, m.options.Namespace); len(apis) > 0 && !slices.Contains(apis, karmadaAPI) {
		return fmt.Errorf("--hub: another Fairlead manager runs workloads in this cluster (it serves %v); a hub needs an API server of its own", apis)
	}
	if err := vacancy.CheckNodes(ctx, m.cluster); err != nil {
		return fmt.Errorf("--hub: %w", err)
	}
	if err := ensureNamespace(ctx, m.cluster, m.options.Namespace, true); err != nil {
		return err
	}
	if err := vacancy.CheckControllers(ctx, m.cluster, m.options.Namespace); err != nil {
		return fmt.Errorf("--hub: %w", err)
	}
	return nil
}

func (m *manager) leadFleet(ctx context.Context) error {
	if !m.serves(karmadaAPI) {
		return nil
	}
	var templates []string
	for _, crd := range definitionsOf(dialects, m.options.Namespace) {
		if crd.Spec.Conversion != nil {
			templates = append(templates, crd.Name)
		}
	}
	m.registrar.MaintainConversions(templates)
	vacancy.Watch(m.cluster, m.options.Namespace, func(err error) { m.fail(fmt.Errorf("--hub: %w", err)) })
	if err := fleet.Lead(ctx, m.cluster, m.options.Fleet, m.registrar); err != nil {
		return err
	}
	return m.questions.LeadHub(ctx)
}

// probe returns an error until the API server reaches all that the manager serves.
func (m *manager) probe(ctx context.Context) error {
	err := m.registrar.Probe(ctx)
	if err == nil && m.serves(karmadaAPI) {
		err = fleet.Probe(ctx, m.cluster)
	}
	return err
}
