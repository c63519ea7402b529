package kube

import (
	"context"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/wait"
)

// AwaitEstablished returns once the API server serves the kind of the named CRD.
func AwaitEstablished(ctx context.Context, c *Cluster, name string) error {
	// On a busy machine, polling at a fixed pace would starve the work that it waits for.
	pace := wait.Backoff{Duration: 20 * time.Millisecond, Factor: 1.5, Steps: 20, Cap: 3 * time.Second}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	client := ClientFor[*apiextensionsv1.CustomResourceDefinition](c)
	return pace.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		stored, err := client.Fetch(ctx, "", name)
		return err == nil && apihelpers.IsCRDConditionTrue(stored, apiextensionsv1.Established), err
	})
}
