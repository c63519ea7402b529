package manager

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/internal/election"
	"fairlead.dev/fairlead/internal/status"
)

const (
	// A stopping replica serves until it has had no call for this long: the time that a
	// Service takes to forget it or, standalone, that a successor takes to register.
	drainQuiet           = 5 * time.Second
	standaloneDrainQuiet = 2 * time.Second
	// drainLimit leaves time to spare within Kubernetes' default grace period.
	drainLimit = 20 * time.Second
	// successorLimit is how long a standalone replica waits for the next leader to be ready.
	successorLimit = time.Minute
	// fillTime is how long a starting replica's caches may take before it asks whether they wait for itself.
	fillTime = 10 * time.Second
)

// elect runs lead once this replica holds the Lease. It returns when ctx ends,
// lead fails or the Lease is lost; the process must then exit.
func (m *manager) elect(ctx context.Context, lead func(context.Context) error) error {
	candidate := election.Candidate{
		Leases: m.cluster.Clientset.CoordinationV1().Leases(m.options.Namespace), Name: status.LeaseName, Identity: m.options.Identity,
		Annotate: func(lease *coordinationv1.Lease) {
			report, _ := json.Marshal(m.report()) // holds only strings, numbers and booleans
			metav1.SetMetaDataAnnotation(&lease.ObjectMeta, status.Annotation, string(report))
		},
	}
	if m.options.Standalone {
		// No Service stands in front, so admission would be down until the Lease ran out. A leader that is only slow takes it back.
		candidate.OnSilence = func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
			defer cancel()
			if err := m.takeCalls(ctx); err != nil {
				slog.Warn("could not take admission over from a silent leader", "error", err)
			}
		}
	}
	return candidate.Run(ctx, lead)
}

// takeCalls has the API server send admission and conversion to where this replica can answer them.
func (m *manager) takeCalls(ctx context.Context) error {
	if m.options.Standalone {
		if err := m.registrar.Register(ctx); err != nil {
			return err
		}
	}
	return m.registrar.RegisterConversions(ctx, m.converted)
}

// readyIfAlone lets the Service reach a replica whose caches are not filled, if no
// leader is alive. They may be waiting for a conversion that only it can serve.
func (m *manager) readyIfAlone(ctx context.Context) {
	for !m.admitting.Load() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(fillTime):
			if !m.admitting.Load() && !status.Alive(ctx, m.cluster.Clientset, m.options.Namespace) {
				m.admitting.Store(true)
			}
		}
	}
}

func (m *manager) drain(ctx context.Context, connection *rest.Config) {
	slog.Info("stopping once admission calls have gone elsewhere")
	if !m.options.Standalone {
		m.webhooks.Drain(drainQuiet, drainLimit)
		return
	}
	m.webhooks.Drain(standaloneDrainQuiet, drainLimit)
	// Quiet proves nothing until a successor, if there is one, has had the calls sent to itself.
	for end := time.Now().Add(successorLimit); time.Now().Before(end); {
		if report, _ := status.CheckIn(ctx, connection, m.options.Namespace); report.Ready || report.Leader == "" {
			return
		}
		m.webhooks.Drain(standaloneDrainQuiet, drainLimit)
	}
}
