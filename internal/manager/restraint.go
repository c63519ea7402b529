package manager

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/queueing/config"
)

// ErrStartAnew ends a Run whose APIs have changed hands. The program should
// start again, since nothing that it has declared can be taken back.
var ErrStartAnew = errors.New("an API has changed hands")

// restrain leaves out the APIs that are another system's for now. It comes before the first write.
func (m *manager) restrain(ctx context.Context) error {
	m.asked = m.options.APIs
	for _, api := range m.options.Takeover {
		if !slices.Contains(m.asked, api) {
			return fmt.Errorf("--takeover: %q is not among the APIs to serve, %v", api, m.asked)
		}
	}
	obstacles, err := m.obstacles(ctx)
	if err != nil {
		return err
	}
	for _, api := range slices.Sorted(maps.Keys(obstacles)) {
		obstacle, expected := obstacles[api], slices.Contains(m.options.Takeover, api)
		if obstacle.Cause == upstream.Foreign && !expected {
			return fmt.Errorf("%s: leave %s out of --apis, or add --takeover %[2]s and run `fairlead takeover %[2]s`", obstacle.Why, api)
		}
		notice := fmt.Sprintf("%s is not served, since %s; `fairlead takeover %[1]s` moves it to Fairlead", api, obstacle.Why)
		slog.Warn(notice)
		m.cluster.SetWarning("upstream/"+api, notice)
		if m.waiting = append(m.waiting, api); obstacle.Cause == upstream.Active {
			m.contested = notice
		}
	}
	m.options.APIs = slices.DeleteFunc(slices.Clone(m.asked), m.waitsFor)
	m.dialects = slices.DeleteFunc(m.dialects, func(d dialect) bool { return m.waitsFor(d.name) })
	return m.inherit(ctx)
}

func (m *manager) waitsFor(api string) bool { return slices.Contains(m.waiting, api) }

func (m *manager) serves(api string) bool { return slices.Contains(m.options.APIs, api) }

func (m *manager) systems() []upstream.System {
	return slices.DeleteFunc(slices.Clone(upstream.Systems), func(s upstream.System) bool { return !slices.Contains(m.asked, s.API) })
}

func (m *manager) obstacles(ctx context.Context) (map[string]upstream.Obstacle, error) {
	found := map[string]upstream.Obstacle{}
	for _, system := range m.systems() {
		if obstacle, err := system.Obstacle(ctx, m.cluster); err != nil {
			return nil, err
		} else if obstacle.Cause != upstream.None {
			found[system.API] = obstacle
		}
	}
	return found, nil
}

// inherit takes the settings that a takeover carried over, where the manager was given none.
func (m *manager) inherit(ctx context.Context) error {
	carried, err := upstream.ReadCarried(ctx, m.cluster, m.options.Namespace)
	if err != nil {
		return err
	}
	wrong := func(api string, err error) error {
		return fmt.Errorf("the ConfigMap %s: data[%s]: %w", upstream.CarriedConfigMap, api, err)
	}
	switch text := carried[kueueAPI]; {
	case !m.serves(kueueAPI):
		m.settings = config.Default()
	case text != "" && m.options.Config == "":
		if m.settings, err = config.Parse([]byte(text)); err != nil {
			return wrong(kueueAPI, err)
		}
		m.settings.Source = text
		m.settings.Spare(m.options.Namespace)
	case text != "":
		slog.Info("--config is used in place of the Configuration that was carried over from Kueue")
	}
	gates, err := carried.Values(kruiseAPI)
	if err != nil {
		return err
	}
	maps.Copy(gates, m.options.KruiseGates)
	if m.kruise, err = settings.New(m.options.Namespace, gates); err != nil {
		return wrong(kruiseAPI, err)
	}
	m.options.KruiseGates = gates
	if err := carried.SetFlags(karmadaAPI, m.options.Fleet.Flags(), m.options.FleetFlags...); err != nil {
		return err
	}
	return m.options.Fleet.Validate()
}

// watchUpstreams calls stop once other APIs may be served than were at the start.
func (m *manager) watchUpstreams(ctx context.Context, connection *rest.Config, stop func(error)) error {
	client, err := metadata.NewForConfig(connection)
	if err != nil {
		return err
	}
	changes := make(chan struct{}, 1)
	for _, system := range m.systems() {
		system.Watch(ctx, client, func() {
			select {
			case changes <- struct{}{}:
			default:
			}
		})
	}
	go func() {
		// A Lease expires without an event.
		var again <-chan time.Time
		for {
			select {
			case <-changes:
			case <-again:
			case <-ctx.Done():
				return
			}
			obstacles, err := m.obstacles(ctx)
			if err == nil && !slices.Equal(slices.Sorted(maps.Keys(obstacles)), m.waiting) {
				stop(ErrStartAnew)
				return
			}
			if again = nil; err != nil || m.contested != "" {
				again = time.After(5 * time.Second)
			}
			// An upstream's leader renews its Lease all the time.
			select {
			case <-time.After(250 * time.Millisecond):
			case <-ctx.Done():
			}
		}
	}()
	return nil
}
