package pull

import (
	"context"
	"errors"
	"os"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"fairlead.dev/fairlead/internal/fleet/enrol"
	"fairlead.dev/fairlead/internal/kube"
)

// LeaseName is the Lease, beside the member's Secret, that lets one agent work at a time.
const LeaseName = "fairlead-pull"

// alone runs work once this agent holds the Lease, and gives that up only after work has returned.
// Agents go by their host's name, so one that is restarted carries on at once.
func alone(ctx context.Context, home *kube.Cluster, work func(context.Context) error) error {
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	elected := make(chan context.Context, 1)
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock: &resourcelock.LeaseLock{
			LeaseMeta: metav1.ObjectMeta{Namespace: enrol.HubSecret.Namespace, Name: LeaseName},
			Client:    home.Clientset.CoordinationV1(), LockConfig: resourcelock.ResourceLockConfig{Identity: host},
		},
		LeaseDuration: 15 * time.Second, RenewDeadline: 10 * time.Second, RetryPeriod: 2 * time.Second, ReleaseOnCancel: true,
		Callbacks: leaderelection.LeaderCallbacks{OnStartedLeading: func(term context.Context) { elected <- term }, OnStoppedLeading: func() {}},
	})
	if err != nil {
		return err
	}
	holding, release := context.WithCancel(context.WithoutCancel(ctx))
	released := make(chan struct{})
	go func() {
		elector.Run(holding)
		close(released)
	}()
	defer func() {
		release()
		<-released
	}()
	select {
	case <-ctx.Done():
		return nil
	case term := <-elected:
		working, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		context.AfterFunc(term, func() { stop(errors.New("lost the agent's Lease")) })
		if err := work(working); ctx.Err() == nil {
			return err
		}
		return nil
	}
}
