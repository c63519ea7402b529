package member

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/spf13/pflag"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// The reasons of a Health.
const (
	ReasonReady         = "ClusterReady"
	ReasonNotReady      = "ClusterNotReady"
	ReasonNotReachable  = "ClusterNotReachable"
	ReasonNoCredentials = "StatusCollectionFailed"
)

// Health is the verdict on a cluster. It changes only with its reason, so it can be stored as it is.
type Health struct {
	Ready bool
	// Reason is empty until the first verdict.
	Reason, Message string
	// Since is when the probes began to say so.
	Since time.Time
}

// Timing paces the probes of a cluster.
type Timing struct {
	// Period is the time between probes.
	Period time.Duration
	// Failure and Success are how long probes must disagree with the verdict to change it.
	Failure, Success time.Duration
}

// DefaultTiming rides out the restart of an API server.
var DefaultTiming = Timing{Period: 10 * time.Second, Failure: 30 * time.Second, Success: 30 * time.Second}

// AddFlags declares the flags that change t.
func (t *Timing) AddFlags(flags *pflag.FlagSet) {
	flags.DurationVar(&t.Period, "cluster-status-update-frequency", t.Period, "how often a member is probed and its status is collected")
	flags.DurationVar(&t.Failure, "cluster-failure-threshold", t.Failure, "how long a Ready member must fail its probes to lose that condition")
	flags.DurationVar(&t.Success, "cluster-success-threshold", t.Success, "how long a failed member must pass its probes to be Ready again")
}

// Validate names the flag whose value cannot work.
func (t Timing) Validate() error {
	switch {
	case t.Period <= 0:
		return errors.New("--cluster-status-update-frequency: must be positive")
	case t.Failure < 0 || t.Success < 0:
		return errors.New("--cluster-failure-threshold and --cluster-success-threshold: must not be negative")
	}
	return nil
}

// tracker applies the thresholds. It outlives the Members of one cluster.
type tracker struct {
	mu       sync.Mutex
	verdict  Health
	proven   bool      // it has been Ready, so a recovery has to last
	disputed time.Time // since when the probes disagree with the verdict
}

func (t *tracker) get() Health {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.verdict
}

// observe takes in the result of a probe, and reports whether the verdict changed.
func (t *tracker) observe(seen Health, now time.Time, timing Timing) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	seen.Since = now
	if seen.Ready != t.verdict.Ready && t.proven {
		if t.disputed.IsZero() {
			t.disputed = now
		}
		threshold := timing.Failure
		if seen.Ready {
			threshold = timing.Success
		}
		if now.Sub(t.disputed) < threshold {
			return false
		}
		seen.Since = t.disputed
	} else if seen.Ready == t.verdict.Ready && t.verdict.Reason != "" {
		seen.Since = t.verdict.Since
	}
	t.disputed, t.proven = time.Time{}, t.proven || seen.Ready
	if seen.Reason == t.verdict.Reason {
		return false
	}
	t.verdict = seen
	return true
}

var healthy = Health{Ready: true, Reason: ReasonReady, Message: "the cluster's API server is ready"}

func (m *Member) probe(timing Timing) Health {
	ctx, cancel := context.WithTimeout(m.ctx, min(max(timing.Period, 5*time.Second), 10*time.Second))
	defer cancel()
	ask := func(path string) error {
		return m.Cluster.Clientset.Discovery().RESTClient().Get().AbsPath(path).MaxRetries(0).Do(ctx).Error()
	}
	err := ask("/readyz")
	if apierrors.IsNotFound(err) {
		err = ask("/healthz")
	}
	if _, answered := errors.AsType[*apierrors.StatusError](err); answered {
		return Health{Reason: ReasonNotReady, Message: shorten("the cluster's API server refused the probe: " + err.Error())}
	} else if err != nil {
		return Health{Reason: ReasonNotReachable, Message: shorten("the cluster's API server does not answer: " + err.Error())}
	}
	return healthy
}

func shorten(message string) string {
	runes := []rune(message)
	return string(runes[:min(len(runes), 500)])
}
