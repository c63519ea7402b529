package visibility

import (
	"context"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// Register has the API server send the API here, from the cluster's next Start. Only the leader calls it.
func Register(r *webhook.Registrar) { r.MaintainAPI(GroupName, versions) }

// Withdraw undoes an earlier manager's Register: while an APIService is not
// answered, no namespace can be deleted.
func Withdraw(ctx context.Context, c *kube.Cluster, namespace string) error {
	return webhook.WithdrawAPI(ctx, c, namespace, GroupName, versions)
}
