package pull

import (
	"context"
	"os"

	"fairlead.dev/fairlead/internal/election"
	"fairlead.dev/fairlead/internal/fleet/enrol"
	"fairlead.dev/fairlead/internal/kube"
)

// LeaseName is the Lease, beside the member's Secret, that lets one agent work at a time.
const LeaseName = "fairlead-pull"

// alone runs work while this agent holds the Lease.
// Agents go by their host's name, so one that is restarted carries on at once.
func alone(ctx context.Context, home *kube.Cluster, work func(context.Context) error) error {
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	return election.Candidate{Leases: home.Clientset.CoordinationV1().Leases(enrol.HubSecret.Namespace), Name: LeaseName, Identity: host}.Run(ctx, work)
}
