package install

import (
	"encoding/json"

	"k8s.io/apiserver/pkg/authentication/serviceaccount"

	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/config"
)

// Account returns the user and groups of the manager's ServiceAccount, for a certificate that stands in for its token.
func Account(namespace string) (user string, groups []string) {
	return serviceaccount.MakeUsername(namespace, kube.Manager), serviceaccount.MakeGroupNames(namespace)
}

// Standalone returns the values that give a manager outside the cluster its
// account and rights. configFile is its --config, if it has one.
func Standalone(hub bool, configFile string) (chart.Values, error) {
	values := chart.Values{"standalone": true}
	if hub {
		return values.Set("hub.enabled", true).Set("hub.propagateRBAC", true), nil
	}
	settings, err := config.Load(configFile)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	text, err := json.Marshal(settings)
	if err == nil {
		err = json.Unmarshal(text, &fields)
	}
	return values.Set("kueue.config", fields), err
}
