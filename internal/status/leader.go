package status

import (
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// LeadersAPIs returns what the holder of the Lease last said that it serves, if there is one.
func LeadersAPIs(ctx context.Context, client kubernetes.Interface, namespace string) []string {
	var report Report
	lease, err := client.CoordinationV1().Leases(namespace).Get(ctx, LeaseName, metav1.GetOptions{})
	if err != nil || holder(lease) == "" || json.Unmarshal([]byte(lease.Annotations[Annotation]), &report) != nil {
		return nil
	}
	return report.APIs
}
