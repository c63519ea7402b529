package manager

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/batch"
	"fairlead.dev/fairlead/internal/batch/grant"
	"fairlead.dev/fairlead/internal/convert"
	"fairlead.dev/fairlead/internal/crds"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/jobs"
	"fairlead.dev/fairlead/internal/scheduler"
)

// dialect is one upstream API that the manager can serve.
type dialect struct {
	name        string
	groups      []string
	conversions []convert.Group
	// hooks declares what every replica runs. The rules are nil unless the kueue API is on.
	hooks func(*kube.Cluster, *claim.Rules) []webhook.Hook
	// lead declares what only the leader runs.
	lead func(context.Context, *kube.Cluster, *scheduler.Scheduler, *claim.Rules) error
}

const (
	volcanoAPI = "volcano"
	kueueAPI   = "kueue"
)

var dialects = []dialect{
	{
		name: volcanoAPI, groups: batch.Groups,
		hooks: func(c *kube.Cluster, _ *claim.Rules) []webhook.Hook { return batch.Hooks(c) },
		lead: func(ctx context.Context, c *kube.Cluster, core *scheduler.Scheduler, rules *claim.Rules) error {
			if rules == nil {
				return batch.Lead(ctx, c, core, grant.None{})
			}
			return batch.Lead(ctx, c, core, jobs.Grants(rules))
		},
	},
	{name: kueueAPI, groups: queueing.Groups, conversions: queueing.Conversions, hooks: queueing.Hooks, lead: queueing.Lead},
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
	var groups []string
	for _, d := range chosen {
		groups = append(groups, d.groups...)
	}
	definitions := crds.For(groups...)
	for _, crd := range definitions {
		metav1.SetMetaDataLabel(&crd.ObjectMeta, ownerLabel, ownerName)
		if len(crd.Spec.Versions) > 1 {
			// Even before a manager runs: without it, a write in the other version would lose fields.
			crd.Spec.Conversion = webhook.ConversionByService(crd.Spec.Group, namespace)
		}
	}
	return definitions, err
}
