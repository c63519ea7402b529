package upstream

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fairlead.dev/fairlead/internal/kube"
)

// CarriedConfigMap, in the manager's namespace, holds the settings that takeovers
// found, under each API's name. For Kueue that is its Configuration, and for the
// others a JSON object of gates or flags.
const CarriedConfigMap = "fairlead-carried"

// Carried is the content of CarriedConfigMap.
type Carried map[string]string

// ReadCarried returns nothing if there has been no takeover.
func ReadCarried(ctx context.Context, c *kube.Cluster, namespace string) (Carried, error) {
	stored, err := kube.ClientFor[*corev1.ConfigMap](c).Fetch(ctx, namespace, CarriedConfigMap)
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the ConfigMap %s: %w", CarriedConfigMap, err)
	}
	return stored.Data, nil
}

// SetFlags gives flags the values that an API has, except those that are named in given.
func (c Carried) SetFlags(api string, flags *pflag.FlagSet, given ...string) error {
	values, err := c.Values(api)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if slices.Contains(given, name) {
			continue
		}
		if err := flags.Set(name, values[name]); err != nil {
			return fmt.Errorf("the ConfigMap %s: data[%s]: %w", CarriedConfigMap, api, err)
		}
	}
	return err
}

// Values returns the gates or flags of an API.
func (c Carried) Values(api string) (map[string]string, error) {
	values := map[string]string{}
	if c[api] == "" {
		return values, nil
	}
	if err := json.Unmarshal([]byte(c[api]), &values); err != nil {
		return nil, fmt.Errorf("the ConfigMap %s: data[%s]: %w", CarriedConfigMap, api, err)
	}
	return values, nil
}
