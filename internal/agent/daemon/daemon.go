// Package daemon gives an agent its duties, on a real node and in the sandbox alike.
package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/agent/images"
	"fairlead.dev/fairlead/internal/agent/probes"
	"fairlead.dev/fairlead/internal/agent/recreate"
	"fairlead.dev/fairlead/internal/agent/refresh"
)

// Options are the flags of `fairlead agent` that concern its duties. The sandbox uses the zero value.
type Options struct{ Images images.Options }

// kinds must be served before the duties can watch them.
var kinds = []string{"containerrecreaterequests", "nodepodprobes", "nodeimages"}

// Start returns once the duties run, which they do until ctx ends.
func Start(ctx context.Context, a *agent.Agent, options Options) error {
	if err := awaitKinds(ctx, a); err != nil {
		return err
	}
	recreate.Setup(a)
	refresh.Setup(a)
	probes.Setup(a)
	if err := images.Setup(a, options.Images); err != nil {
		return err
	}
	return a.Cluster.Start(ctx)
}

// awaitKinds notices new kinds sooner than a failing watch, which backs off for up to a minute.
func awaitKinds(ctx context.Context, a *agent.Agent) error {
	var told string
	backoff := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 1.1, Jitter: 0.2, Steps: 100, Cap: 5 * time.Second}
	return backoff.DelayFunc().Until(ctx, true, true, func(context.Context) (bool, error) {
		served, err := a.Cluster.Clientset.Discovery().ServerResourcesForGroupVersion(v1alpha1.SchemeGroupVersion.String())
		for _, kind := range kinds {
			if err == nil && !slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == kind }) {
				err = fmt.Errorf("%s are not served", kind)
			}
		}
		if err != nil && err.Error() != told {
			told = err.Error()
			slog.Info("the agent waits for the kinds of "+v1alpha1.GroupName, "cause", err)
		}
		return err == nil, nil
	})
}
