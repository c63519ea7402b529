package harness

import (
	"context"
	"fmt"
	"strings"

	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/install"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/status"
)

// grant applies the chart's accounts and rights for the sandbox's manager, as it is now configured.
func (s *Sandbox) grant(more chart.Values) error {
	file := s.configFile
	for _, flag := range s.flags {
		if given, ok := strings.CutPrefix(flag, "--config="); ok {
			file = given
		}
	}
	values, err := install.Standalone(s.hub, file)
	if err != nil {
		return err
	}
	for _, flag := range s.flags {
		if given, ok := strings.CutPrefix(flag, "--apis="); ok {
			if values = values.Set("apis", strings.Split(given, ",")); file == "" {
				values = values.Set("kueue.config", nil)
			}
		}
	}
	config, err := s.config()
	if err != nil {
		return err
	}
	site, err := install.At(config, status.DefaultNamespace)
	if err != nil {
		return err
	}
	return site.Apply(context.Background(), values.With(more))
}

// LetManagerRead adds an API group to the manager's rights until the test ends, as rbac.extraRules would.
func (e *Env) LetManagerRead(group string) {
	e.T.Helper()
	e.MustApply(fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: read-%[1]s-$NS},
  rules: [{apiGroups: [%[1]s], resources: ["*"], verbs: [get, list, watch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: read-%[1]s-$NS}, roleRef: {kind: ClusterRole, name: read-%[1]s-$NS},
  subjects: [{kind: ServiceAccount, namespace: %[2]s, name: %[3]s}]}`, group, status.DefaultNamespace, kube.Manager))
}
