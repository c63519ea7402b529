package webhook

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// tie makes obj go when the chart's ClusterRole does, so that however an
// installation is deleted, the API server is not left calling managers that are gone.
// A manager that is still stopping has lost its rights by then, and cannot put it back.
func (r *Registrar) tie(ctx context.Context, obj metav1.Object) (changed bool) {
	if r.direct || len(obj.GetOwnerReferences()) > 0 {
		return false
	}
	role, err := kube.ClientFor[*rbacv1.ClusterRole](r.cluster).Fetch(ctx, "", kube.Manager)
	if err != nil || role.Labels[OwnerLabel] != OwnerName {
		return false // the rights may be someone's own work
	}
	obj.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRole", Name: role.Name, UID: role.UID}})
	return true
}
