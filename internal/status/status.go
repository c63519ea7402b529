// Package status is the leading manager's word on itself. It travels on the
// Lease, which is renewed anyway, so it costs no write and cannot outlive its author.
package status

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/internal/election"
)

// Where the report is found.
const (
	DefaultNamespace = "fairlead-system"
	LeaseName        = "fairlead-manager"
	Annotation       = "fairlead.dev/status"
)

// patience is how long a silent leader has to show a sign of life.
const patience = 5 * time.Second

// Fault is something that is wrong, and what to do about it.
type Fault struct {
	Problem string `json:"problem,omitempty"`
	Remedy  string `json:"remedy,omitempty"`
}

// Report describes the leading manager.
type Report struct {
	Ready bool `json:"ready"`
	// Fault says why Ready is false.
	Fault
	// Warnings are faults that Fairlead works around.
	Warnings []string `json:"warnings,omitempty"`
	// Retrying has some of the RetryingCount objects on which a controller keeps failing.
	Retrying      []string `json:"retrying,omitempty"`
	RetryingCount int      `json:"retryingCount,omitempty"`
	Leader        string   `json:"leader,omitempty"`
	Version       string   `json:"version,omitempty"`
	APIs          []string `json:"apis,omitempty"`
	Metrics       string   `json:"metrics,omitempty"`
	// Waiting are the APIs that it would serve too, if they were not their upstreams'.
	Waiting []string `json:"waiting,omitempty"`
}

// Err is nil if the leader is ready.
func (r Report) Err() error {
	if r.Ready {
		return nil
	}
	return fmt.Errorf("not ready: %s; %s", r.Problem, r.Remedy)
}

// Check is CheckIn the default namespace.
func Check(ctx context.Context, config *rest.Config) (Report, error) {
	return CheckIn(ctx, config, DefaultNamespace)
}

// CheckIn returns an error unless a leader is alive and ready. It waits to see
// the Lease renewed, so it trusts neither a dead leader's last word nor any clock.
func CheckIn(ctx context.Context, config *rest.Config, namespace string) (Report, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Timeout = -1, patience
	client, err := coordination.NewForConfig(config)
	report := unreadable(err, namespace)
	if err == nil {
		report = read(ctx, client, namespace)
	}
	return report, report.Err()
}

func read(ctx context.Context, client coordination.LeasesGetter, namespace string) (report Report) {
	var first *coordinationv1.Lease
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		latest, err := client.Leases(namespace).Get(ctx, LeaseName, metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(err) || err == nil && election.Holder(latest) == "":
			return Report{Fault: Fault{
				fmt.Sprintf("no manager holds the Lease %s/%s", namespace, LeaseName),
				"wait for one that is starting, start one with `fairlead install` or `fairlead manager`, or give its namespace with -n (and, for a hub, its own kubeconfig)",
			}}
		case err != nil:
			return unreadable(err, namespace)
		case first == nil:
			first = latest
		case !latest.Spec.RenewTime.Equal(first.Spec.RenewTime):
			if err := json.Unmarshal([]byte(latest.Annotations[Annotation]), &report); err != nil {
				return Report{Fault: Fault{
					fmt.Sprintf("the Lease is held by %s, which does not report as a Fairlead manager does", election.Holder(latest)), "stop that program",
				}}
			}
			return report
		case time.Now().After(deadline):
			return Report{Fault: Fault{
				fmt.Sprintf("the leader, %s, has stopped renewing its Lease", election.Holder(first)), "restart it, or wait for a standby to take over",
			}}
		}
	}
}

func unreadable(err error, namespace string) Report {
	remedy := "check the kubeconfig, and that the API server is up"
	if apierrors.IsForbidden(err) {
		remedy = fmt.Sprintf("ask for the right to get the Lease %s/%s", namespace, LeaseName)
	}
	return Report{Fault: Fault{fmt.Sprintf("cannot read the Lease: %v", err), remedy}}
}
