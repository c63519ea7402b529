package status

import (
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"fairlead.dev/fairlead/internal/election"
	"fairlead.dev/fairlead/internal/kube"
)

// LeadersAPIs returns what the holder of the Lease last said that it serves, if there is one.
func LeadersAPIs(ctx context.Context, client kubernetes.Interface, namespace string) []string {
	var report Report
	lease, err := client.CoordinationV1().Leases(namespace).Get(ctx, LeaseName, metav1.GetOptions{})
	if err != nil || election.Holder(lease) == "" || json.Unmarshal([]byte(lease.Annotations[Annotation]), &report) != nil {
		return nil
	}
	return report.APIs
}

// Alive reports whether a leader renews its Lease, ready or not.
func Alive(ctx context.Context, client kubernetes.Interface, namespace string) bool {
	return read(ctx, client.CoordinationV1(), namespace).Leader != ""
}

// Known is false if no manager has ever led in namespace.
func Known(ctx context.Context, client kubernetes.Interface, namespace string) bool {
	_, err := client.CoordinationV1().Leases(namespace).Get(ctx, LeaseName, metav1.GetOptions{})
	return err == nil || kube.UnlessGone(err) != nil
}
