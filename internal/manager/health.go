package manager

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/util/wait"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/internal/version"
)

const (
	probePeriod = 10 * time.Second
	// probePatience rides out the moments in which the API server loads a new registration.
	probePatience = 5 * time.Second
	// maxStuck bounds the Lease, which is written every second.
	maxStuck = 5
)

var reading = &status.Fault{
	Problem: "the leader is reading the cluster",
	Remedy:  "wait; if it lasts, grant any right that a warning names, or read the leader's log",
}

// watchHealth keeps checking that the API server reaches the manager.
func (m *manager) watchHealth(ctx context.Context) {
	var reached time.Time
	eager := wait.Backoff{Duration: 20 * time.Millisecond, Factor: 2, Steps: 10, Cap: 2 * time.Second}
	for retry := eager; ; {
		next := probePeriod
		attempt, cancel := context.WithTimeout(ctx, 3*probePeriod)
		err := m.probe(attempt)
		if cancel(); err == nil {
			if retry, reached = eager, time.Now(); m.fault.Swap(nil) != nil {
				slog.Info("ready")
			}
		} else if next = retry.Step(); time.Since(reached) > probePeriod+probePatience {
			m.fault.Store(&status.Fault{Problem: err.Error(), Remedy: m.pathRemedy()})
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(next):
		}
	}
}

func (m *manager) pathRemedy() string {
	if m.options.Standalone {
		return "with --standalone, run the manager on the API server's own machine"
	}
	return "check that the Service fairlead-webhook has endpoints, and that no firewall or NetworkPolicy keeps the API server from port 9443 of the manager's pods"
}

func (m *manager) report() status.Report {
	report := status.Report{Ready: true, Leader: m.options.Identity, Version: version.String(), APIs: m.options.APIs, Metrics: m.options.MetricsAddress}
	stuck := m.cluster.Stuck()
	report.Warnings, report.Retrying, report.RetryingCount = m.cluster.Warnings(), stuck[:min(len(stuck), maxStuck)], len(stuck)
	if report.Waiting = m.waiting; m.contested != "" {
		report.Ready, report.Fault = false, status.Fault{Problem: m.contested, Remedy: "keep whatever started the upstream from doing so again"}
	}
	if fault := m.fault.Load(); fault != nil {
		report.Ready, report.Fault = false, *fault
	}
	return report
}

// publishHealth serves what `fairlead status` says as metrics. Only the leader has them.
func (m *manager) publishHealth() {
	gauge := func(name, help string, read func() int) {
		promauto.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	one := map[bool]int{true: 1}
	gauge("fairlead_ready", "1 if the leader has read the cluster and the API server reaches its webhooks.", func() int { return one[m.fault.Load() == nil] })
	gauge("fairlead_warnings", "Faults that Fairlead works around.", func() int { return len(m.cluster.Warnings()) })
	gauge("fairlead_reconcile_stuck", "Objects on which a controller keeps failing.", func() int { return len(m.cluster.Stuck()) })
	notReady := member.For(m.cluster).NotReady
	if m.serves(karmadaAPI) { // its pool lacks the pull members
		clusters := kube.Watch[*cluster.Cluster](m.cluster)
		notReady = func() int { return len(slices.DeleteFunc(clusters.List(), (*cluster.Cluster).Ready)) }
	}
	gauge("fairlead_members_not_ready", "A hub's members, or MultiKueue's workers, that are not ready.", notReady)
	gauge("fairlead_evictions_stopped", "1 while the switch that stops all evictions is set.", func() int { return one[evictions.For(m.cluster).Stopped()] })
}
