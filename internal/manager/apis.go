package manager

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/apps"
	"fairlead.dev/fairlead/internal/batch"
	"fairlead.dev/fairlead/internal/batch/grant"
	"fairlead.dev/fairlead/internal/convert"
	"fairlead.dev/fairlead/internal/crds"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing"
	"fairlead.dev/fairlead/internal/queueing/jobs"
	"fairlead.dev/fairlead/internal/scheduler"
)

// dialect is one upstream API that the manager can serve.
type dialect struct {
	name        string
	groups      []string
	conversions []convert.Group
	// hooks declares what every replica runs.
	hooks func(*manager) []webhook.Hook
	// lead declares what only the leader runs.
	lead func(context.Context, *manager, *scheduler.Scheduler) error
}

const (
	kruiseAPI  = "kruise"
	volcanoAPI = "volcano"
	kueueAPI   = "kueue"
)

var dialects = []dialect{
	{
		name: kruiseAPI, groups: apps.Groups, conversions: apps.Conversions,
		hooks: func(m *manager) []webhook.Hook { return apps.Hooks(m.cluster, m.kruise) },
		lead: func(_ context.Context, m *manager, core *scheduler.Scheduler) error {
			apps.Lead(m.cluster, m.kruise, core)
			return nil
		},
	},
	{
		name: volcanoAPI, groups: batch.Groups,
		hooks: func(m *manager) []webhook.Hook { return batch.Hooks(m.cluster) },
		lead: func(ctx context.Context, m *manager, core *scheduler.Scheduler) error {
			if m.rules == nil {
				return batch.Lead(ctx, m.cluster, core, grant.None{})
			}
			return batch.Lead(ctx, m.cluster, core, jobs.Grants(m.rules))
		},
	},
	{
		name: kueueAPI, groups: queueing.Groups, conversions: queueing.Conversions,
		hooks: func(m *manager) []webhook.Hook { return queueing.Hooks(m.cluster, m.rules, m.options.Namespace) },
		lead: func(ctx context.Context, m *manager, core *scheduler.Scheduler) error {
			return queueing.Lead(ctx, m.cluster, core, m.rules, m.options.Namespace)
		},
	},
}

// conversions are served whatever the APIs: the CRDs of one that was dropped or is
// being handed back still lead here, and a hub holds the others' kinds as templates.
func conversions(hub bool) (groups []convert.Group) {
	if hub {
		groups = slices.Clone(hubDialect().conversions)
	}
	for _, d := range dialects {
		groups = append(groups, d.conversions...)
	}
	return groups
}

// APINames lists the values that --apis takes.
func APINames() []string {
	names := make([]string, len(dialects))
	for i, d := range dialects {
		names[i] = d.name
	}
	return names
}

func choose(names []string) ([]dialect, error) {
	served := strings.Join(APINames(), ", ")
	if len(names) == 0 {
		return nil, fmt.Errorf("--apis: name at least one of %s", served)
	}
	for _, name := range names {
		if !slices.Contains(APINames(), name) {
			return nil, fmt.Errorf("--apis: this release does not serve %q; it serves %s", name, served)
		}
	}
	return slices.DeleteFunc(slices.Clone(dialects), func(d dialect) bool { return !slices.Contains(names, d.name) }), nil
}

// CRDs returns the definitions of the named APIs' kinds, for managers that run in namespace.
func CRDs(apis []string, namespace string) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	chosen, err := choose(apis)
	return definitionsOf(chosen, namespace), err
}

func definitionsOf(chosen []dialect, namespace string) []*apiextensionsv1.CustomResourceDefinition {
	var groups []string
	for _, d := range chosen {
		groups = append(groups, d.groups...)
	}
	var definitions []*apiextensionsv1.CustomResourceDefinition
	if len(groups) > 0 { // every API may be awaiting its takeover
		definitions = crds.For(groups...)
	}
	definitions = append(definitions, crds.Question())
	for _, crd := range definitions {
		metav1.SetMetaDataLabel(&crd.ObjectMeta, webhook.OwnerLabel, webhook.OwnerName)
		if len(crd.Spec.Versions) > 1 {
			// Even before a manager runs: without it, a write in the other version would lose fields.
			crd.Spec.Conversion = webhook.ConversionByService(crd.Spec.Group, namespace)
		}
	}
	return definitions
}
