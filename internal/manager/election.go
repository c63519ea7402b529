package manager

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"fairlead.dev/fairlead/internal/status"
)

const (
	leaseDuration = 15 * time.Second
	renewDeadline = 10 * time.Second
	renewPeriod   = time.Second
	// settleTime lets the writes that a killed leader had already sent land
	// before its successor reads the cluster.
	settleTime = time.Second
)

// elect runs lead once this replica holds the Lease. It returns when ctx ends,
// lead fails or the Lease is lost; the process must then exit.
func (m *manager) elect(ctx context.Context, lead func(context.Context) error) error {
	leases := &reportingLeases{LeaseInterface: m.cluster.Clientset.CoordinationV1().Leases(m.options.Namespace), report: m.report}
	// Work stops first and the Lease is given up afterwards, never the reverse.
	work, stopWork := context.WithCancelCause(ctx)
	defer stopWork(nil)
	holding, release := context.WithCancel(context.WithoutCancel(ctx))
	defer release()
	context.AfterFunc(work, release)

	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock: &resourcelock.LeaseLock{
			LeaseMeta:  metav1.ObjectMeta{Namespace: m.options.Namespace, Name: status.LeaseName},
			Client:     leases,
			LockConfig: resourcelock.ResourceLockConfig{Identity: m.options.Identity},
		},
		LeaseDuration: leaseDuration, RenewDeadline: renewDeadline, RetryPeriod: renewPeriod,
		ReleaseOnCancel: true,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(context.Context) {
				if leases.foundHeld.Load() {
					select {
					case <-time.After(settleTime):
					case <-work.Done():
					}
				}
				if err := lead(work); err != nil {
					stopWork(err)
				}
			},
			OnStoppedLeading: func() {},
		},
	})
	if err != nil {
		return err
	}
	leases.giveUp = func() { stopWork(errors.New("lost the leader's Lease")) }
	elector.Run(holding)
	leases.giveUp()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(work)
}

// reportingLeases puts the manager's report on each write of the Lease.
type reportingLeases struct {
	coordination.LeaseInterface
	report    func() status.Report
	giveUp    func()
	foundHeld atomic.Bool
}

func (l *reportingLeases) Leases(string) coordination.LeaseInterface { return l }

func (l *reportingLeases) Get(ctx context.Context, name string, options metav1.GetOptions) (*coordinationv1.Lease, error) {
	lease, err := l.LeaseInterface.Get(ctx, name, options)
	if err == nil {
		l.foundHeld.Store(held(lease))
	}
	return lease, err
}

func (l *reportingLeases) Create(ctx context.Context, lease *coordinationv1.Lease, options metav1.CreateOptions) (*coordinationv1.Lease, error) {
	return l.LeaseInterface.Create(ctx, l.annotated(lease), options)
}

func (l *reportingLeases) Update(ctx context.Context, lease *coordinationv1.Lease, options metav1.UpdateOptions) (*coordinationv1.Lease, error) {
	if !held(lease) {
		l.giveUp() // the elector releases the Lease before it tells anyone that it has failed to renew
	}
	return l.LeaseInterface.Update(ctx, l.annotated(lease), options)
}

func (l *reportingLeases) annotated(lease *coordinationv1.Lease) *coordinationv1.Lease {
	report, _ := json.Marshal(l.report()) // holds only strings and booleans
	metav1.SetMetaDataAnnotation(&lease.ObjectMeta, status.Annotation, string(report))
	return lease
}

func held(lease *coordinationv1.Lease) bool {
	return lease.Spec.HolderIdentity != nil && *lease.Spec.HolderIdentity != ""
}
