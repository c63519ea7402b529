// Package status is the leading manager's word on itself. It travels on the
// Lease, which is renewed anyway, so it costs no write and cannot outlive its author.
package status

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
)

// Where the report is found.
const (
	DefaultNamespace = "fairlead-system"
	LeaseName        = "fairlead-manager"
	Annotation       = "fairlead.dev/status"
)

// patience is how long a silent leader has to show a sign of life.
const patience = 5 * time.Second

// Report describes the leading manager.
type Report struct {
	Ready bool `json:"ready"`
	// Problem says why Ready is false.
	Problem string `json:"problem,omitempty"`
	// Warnings are faults that Fairlead works around.
	Warnings []string `json:"warnings,omitempty"`
	Leader   string   `json:"leader,omitempty"`
	Version  string   `json:"version,omitempty"`
	APIs     []string `json:"apis,omitempty"`
	Metrics  string   `json:"metrics,omitempty"`
}

// Check is CheckIn the default namespace.
func Check(ctx context.Context, config *rest.Config) (Report, error) {
	return CheckIn(ctx, config, DefaultNamespace)
}

// CheckIn returns an error unless a leader is alive and ready. It waits to see
// the Lease renewed, so it trusts neither a dead leader's last word nor any clock.
func CheckIn(ctx context.Context, config *rest.Config, namespace string) (Report, error) {
	report, err := read(ctx, config, namespace)
	if err != nil {
		report = Report{Problem: err.Error()}
	}
	if !report.Ready {
		return report, errors.New("not ready: " + report.Problem)
	}
	return report, nil
}

func read(ctx context.Context, config *rest.Config, namespace string) (report Report, err error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Timeout = -1, patience
	client, err := coordination.NewForConfig(config)
	if err != nil {
		return report, err
	}
	var first, latest *coordinationv1.Lease
	err = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		latest, err = client.Leases(namespace).Get(ctx, LeaseName, metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(err) || err == nil && holder(latest) == "":
			return false, fmt.Errorf("no manager holds the Lease %s/%s; start one with `fairlead manager`", namespace, LeaseName)
		case err != nil:
			return false, fmt.Errorf("cannot read the Lease: %w", err)
		case first == nil:
			first = latest
		}
		return !latest.Spec.RenewTime.Equal(first.Spec.RenewTime), nil
	})
	if wait.Interrupted(err) && first != nil {
		return report, fmt.Errorf("the leader, %s, has stopped renewing its Lease; restart it, or wait for a standby to take over", holder(first))
	} else if err != nil {
		return report, err
	}
	return report, json.Unmarshal([]byte(latest.Annotations[Annotation]), &report)
}

func holder(lease *coordinationv1.Lease) string {
	if lease.Spec.HolderIdentity == nil {
		return ""
	}
	return *lease.Spec.HolderIdentity
}
