// Package election chooses one leader among replicas, by a Lease. Unlike
// client-go's elector it tells the leader's writes how long they may take, never
// resumes after someone else has led, and lets writes land before it steps down.
package election

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/internal/kube"
)

const (
	leaseDuration = 15 * time.Second
	renewPeriod   = time.Second
	lookPeriod    = 250 * time.Millisecond
	callTimeout   = 10 * time.Second
	// silenceTime without a renewal makes a leader suspect.
	silenceTime = 2500 * time.Millisecond
	// settleTime lets writes whose sender has gone land before the successor reads the cluster.
	settleTime = time.Second
)

var errLost = errors.New("lost the leader's Lease")

// Candidate is one replica. It needs the rights to get, create and update the Lease.
type Candidate struct {
	Leases coordination.LeaseInterface
	// Name is the Lease's. No two running replicas may share an Identity.
	Name, Identity string
	// Annotate, if set, edits the Lease before each write.
	Annotate func(*coordinationv1.Lease)
	// OnSilence, if set, is called on a standby when the leader has missed renewals, well before its Lease runs out.
	OnSilence func(context.Context)
}

// Run calls lead once this replica holds the Lease, with a context that lasts
// while it does and whose writes are fenced. It returns nil when ctx ends, having
// given the Lease up, and an error if lead fails or the Lease is lost. It cannot lead again.
func (c Candidate) Run(ctx context.Context, lead func(context.Context) error) error {
	t := &tenure{Candidate: c}
	seized := t.campaign(ctx)
	if t.lease == nil {
		return nil
	}
	work, stop := context.WithCancelCause(kube.Under(context.WithoutCancel(ctx), &t.term))
	defer stop(nil)
	go func() {
		if seized && !pause(work, settleTime) {
			return
		}
		if err := lead(work); err != nil {
			stop(err)
		}
	}()
	for {
		select {
		case <-time.After(renewPeriod):
			if err := t.renew(context.WithoutCancel(ctx)); err != nil {
				t.term.End()
				return err
			}
			continue
		case <-ctx.Done():
		case <-work.Done():
		}
		failure := context.Cause(work)
		t.resign(context.WithoutCancel(ctx), func() { stop(nil) })
		return failure
	}
}

func pause(ctx context.Context, d time.Duration) (whole bool) {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Holder names the replica that holds a Lease, or returns "".
func Holder(lease *coordinationv1.Lease) string { return ptr.Deref(lease.Spec.HolderIdentity, "") }

type tenure struct {
	Candidate
	lease *coordinationv1.Lease // as last written
	term  kube.Term
}

// campaign returns once the Lease is held, or ctx ends. It reports whether the
// last holder did not step down. It compares no clocks: a Lease has run out when
// this replica has seen it unchanged for its duration.
func (t *tenure) campaign(ctx context.Context) (seized bool) {
	last, since := t.blank(), time.Now()
	suspected, complaint := false, ""
	for ok := ctx.Err() == nil; ok; ok = pause(ctx, lookPeriod) {
		lease, err := t.read(ctx)
		if err == nil {
			// A Lease that was deleted under its holder stands as it was last seen.
			if lease.ResourceVersion != "" && lease.ResourceVersion != last.ResourceVersion {
				last, since, suspected = lease.DeepCopy(), time.Now(), false
			}
			holder, silence := Holder(last), time.Since(since)
			if holder == "" || holder == t.Identity || silence >= time.Duration(ptr.Deref(last.Spec.LeaseDurationSeconds, 0))*time.Second {
				lease.Spec.AcquireTime, lease.Spec.LeaseTransitions = new(metav1.NowMicro()), new(ptr.Deref(lease.Spec.LeaseTransitions, -1)+1)
				if err = t.claim(context.WithoutCancel(ctx), lease); err == nil {
					return holder != ""
				}
			} else if silence >= silenceTime && !suspected && t.OnSilence != nil {
				suspected = true
				t.OnSilence(ctx)
			}
		}
		if err != nil && !kube.Raced(err) && ctx.Err() == nil && err.Error() != complaint {
			complaint = err.Error()
			slog.Warn("cannot stand for election", "error", err)
		}
	}
	return false
}

func (t *tenure) blank() *coordinationv1.Lease {
	return &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: t.Name}}
}

// read returns a blank Lease if there is none.
func (t *tenure) read(ctx context.Context) (*coordinationv1.Lease, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	lease, err := t.Leases.Get(ctx, t.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return t.blank(), nil
	}
	return lease, err
}

// claim stores the Lease as this replica's, if it is unchanged. The Term runs from before the write, which nobody can have seen earlier.
func (t *tenure) claim(ctx context.Context, lease *coordinationv1.Lease) (err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	now, lease := time.Now(), lease.DeepCopy()
	lease.Spec.HolderIdentity, lease.Spec.RenewTime = &t.Identity, new(metav1.NewMicroTime(now))
	if lease.Spec.LeaseDurationSeconds = new(int32(leaseDuration.Seconds())); t.Annotate != nil {
		t.Annotate(lease)
	}
	if lease.ResourceVersion == "" {
		lease, err = t.Leases.Create(ctx, lease, metav1.CreateOptions{})
	} else {
		lease, err = t.Leases.Update(ctx, lease, metav1.UpdateOptions{})
	}
	if err == nil {
		t.lease = lease
		t.term.Extend(now.Add(leaseDuration))
	}
	return err
}

// renew fails only if the Lease is lost for good. One that has run out but that nobody has taken is simply renewed.
func (t *tenure) renew(ctx context.Context) error {
	err := t.claim(ctx, t.lease)
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		var stored *coordinationv1.Lease
		if stored, err = t.read(ctx); err == nil {
			if deleted := stored.ResourceVersion == ""; Holder(stored) != t.Identity && (!deleted || t.term.Left() <= 0) {
				return errLost
			}
			err = t.claim(ctx, stored)
		}
	}
	if err != nil && t.term.Left() <= 0 {
		return fmt.Errorf("%w: %w", errLost, err)
	} else if err != nil {
		slog.Warn("could not renew the Lease", "error", err)
	}
	return nil
}

// resign frees the Lease once the leader's writes have landed, so that a successor can read the cluster at once.
func (t *tenure) resign(ctx context.Context, stopWork func()) {
	select {
	case <-t.term.End():
		stopWork()
	case <-time.After(settleTime):
		stopWork()
		pause(ctx, settleTime)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	lease, err := t.read(ctx)
	if err == nil && Holder(lease) == t.Identity {
		lease.Spec.HolderIdentity = new("")
		_, err = t.Leases.Update(ctx, lease, metav1.UpdateOptions{})
	}
	if err != nil {
		slog.Warn("could not give up the Lease, so a standby will wait for it to run out", "error", err)
	}
}
