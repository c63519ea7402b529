// Package manager runs Fairlead against one cluster: admission on every
// replica, and the controllers and the scheduler on the one that leads.
package manager

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/fleet"
	fleetsettings "fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/desk"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/visibility"
	"fairlead.dev/fairlead/internal/scheduler"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/internal/version"
)

// Options are the flags of `fairlead manager`.
type Options struct {
	APIs           []string
	Takeover       []string
	Config         string
	KruiseGates    map[string]string
	Namespace      string
	Standalone     bool
	Identity       string
	WebhookAddress string
	MetricsAddress string
	Profiling      bool
	Hub            bool
	Fleet          fleetsettings.Settings
	FleetFlags     []string // the names of those that were given

	CertificateSecret string
}

type manager struct {
	options    Options
	asked      []string // options.APIs at first; those in waiting are then taken out of it
	waiting    []string
	contested  string // says which API is left to an upstream that has come back
	dialects   []dialect
	settings   *config.Config
	kruise     settings.Settings
	rules      *claim.Rules // nil unless the kueue API is on
	converted  []string     // the CRDs that have several versions
	cluster    *kube.Cluster
	webhooks   *webhook.Server
	registrar  *webhook.Registrar
	visibility *visibility.Server // nil unless configured
	fail       func(error)
	questions  *desk.Service
	admitting  atomic.Bool
	stopping   atomic.Bool
	fault      atomic.Pointer[status.Fault] // nil once the leader is ready
}

// Run serves until ctx ends. After an error the process must exit, since the
// caches and decisions of a deposed leader cannot be trusted.
func Run(ctx context.Context, connection *rest.Config, options Options) (err error) {
	if options.Hub {
		options.APIs, options.Fleet.Namespace = []string{karmadaAPI}, options.Namespace
	}
	m := &manager{options: options}
	m.fault.Store(reading)
	if options.Hub {
		m.dialects = []dialect{hubDialect()}
	} else if m.dialects, err = choose(options.APIs); err != nil {
		return err
	}
	if m.settings, err = loadConfig(options); err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	if m.kruise, err = settings.New(options.Namespace, options.KruiseGates); err != nil {
		return fmt.Errorf("--kruise-gates: %w", err)
	}
	if m.cluster, err = kube.Connect(kube.Manager, connection, api.NewManagerScheme()); err != nil {
		return err
	}
	if options.Identity == "" {
		host, err := os.Hostname()
		if err != nil {
			return err
		}
		m.options.Identity = host + "-" + strings.ToLower(rand.Text()[:6])
	}

	if err := m.restrain(ctx); err != nil {
		return err
	}

	// Admission, and the caches that it reads, outlast ctx by the time that it takes to drain.
	running, fail := context.WithCancelCause(context.WithoutCancel(ctx))
	defer fail(nil)
	started := context.AfterFunc(ctx, func() { fail(nil) })
	m.fail = fail
	endpoints, err := m.serveEndpoints(fail)
	if err != nil {
		return err
	}
	if err = m.serveAdmission(running, fail); err == nil {
		err = m.watchUpstreams(running, connection, fail)
	}
	if err == nil {
		slog.Info("serving admission", "identity", m.options.Identity, "apis", m.options.APIs, "metrics", m.options.MetricsAddress, "version", version.String())
		standing, withdraw := context.WithCancel(running)
		defer withdraw()
		started()
		context.AfterFunc(ctx, withdraw)
		err = m.elect(standing, m.lead)
		leading.Set(0)
		if m.stopping.Store(true); err == nil && running.Err() == nil {
			m.drain(running, connection)
		}
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		err = errors.Join(cmp.Or(context.Cause(running), err), m.webhooks.Shutdown(grace), endpoints.Close())
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func loadConfig(options Options) (*config.Config, error) {
	if options.Config != "" && !slices.Contains(options.APIs, kueueAPI) {
		return nil, errors.New("the file configures the kueue API, which --apis leaves out")
	}
	settings, err := config.Load(options.Config)
	if err != nil {
		return nil, err
	}
	settings.Spare(options.Namespace)
	if len(settings.Unneeded) > 0 {
		slog.Info("these fields of the configuration are not needed, and have no effect", "fields", settings.Unneeded)
	}
	return settings, nil
}

func (m *manager) serveEndpoints(fail func(error)) (*http.Server, error) {
	address := ":8080"
	if m.options.Standalone {
		address = "127.0.0.1:0"
	}
	listener, err := net.Listen("tcp", cmp.Or(m.options.MetricsAddress, address))
	if err != nil {
		return nil, fmt.Errorf("--metrics-address: %w", err)
	}
	m.options.MetricsAddress = listener.Addr().String()
	server := m.endpoints()
	go func() { fail(server.Serve(listener)) }()
	return server, nil
}

func (m *manager) serveAdmission(ctx context.Context, fail func(error)) error {
	definitions := definitionsOf(m.dialects, m.options.Namespace)
	if err := m.checkRole(ctx); err != nil {
		return err
	}
	if err := checkOwnership(ctx, m.cluster, definitions, m.options.Standalone); err != nil {
		return err
	}
	if err := ensureNamespace(ctx, m.cluster, m.options.Namespace, m.options.Hub); err != nil {
		return err
	}
	listener, err := m.listenForAdmission(ctx)
	if err != nil {
		return fmt.Errorf("--webhook-address: %w", err)
	}
	if slices.Contains(m.options.APIs, kueueAPI) {
		m.rules = claim.NewRules(m.cluster, m.settings, slices.Contains(m.options.APIs, volcanoAPI))
	}
	m.questions = desk.NewService(m.cluster, answer.Settings{APIs: m.options.APIs, Config: m.settings.Source, Namespace: m.options.Namespace, KruiseGates: m.options.KruiseGates})
	hooks := m.questions.Hooks()
	for _, d := range m.dialects {
		hooks = append(hooks, d.hooks(m)...)
	}
	m.webhooks = webhook.NewServer(listener, hooks)
	for _, group := range conversions(m.options.Hub) {
		m.webhooks.Convert(group)
	}
	if m.settings.Fairlead.Visibility {
		m.visibility = visibility.Serve(m.cluster, m.webhooks)
	}
	if m.serves(karmadaAPI) {
		fleet.Serve(m.cluster, m.options.Fleet, m.webhooks)
	}
	m.registrar = webhook.NewRegistrar(m.cluster, m.webhooks, m.options.Namespace, m.options.Standalone, m.options.CertificateSecret)
	// The hooks go in before their kinds, so that no object is stored unchecked.
	if err := m.registrar.Register(ctx); err != nil {
		return err
	}
	// Filling a cache may need conversion, so serving starts first.
	go func() { fail(m.webhooks.Serve()) }()
	if err := m.define(ctx, definitions); err != nil {
		return err
	}
	go m.readyIfAlone(ctx)
	if err := m.cluster.Start(ctx); err != nil {
		return err
	}
	m.webhooks.Open()
	m.admitting.Store(true)
	return nil
}

// define points the CRDs' conversion at this manager and, standalone, installs them.
func (m *manager) define(ctx context.Context, definitions []*definition) error {
	for _, crd := range definitions {
		if crd.Spec.Conversion != nil {
			crd.Spec.Conversion = m.registrar.Conversion(crd.Spec.Group)
			m.converted = append(m.converted, crd.Name)
		}
	}
	if m.options.Standalone {
		return installCRDs(ctx, m.cluster, definitions)
	}
	return m.registrar.RegisterConversions(ctx, m.converted)
}

func (m *manager) listenForAdmission(ctx context.Context) (net.Listener, error) {
	if m.options.Standalone && m.options.WebhookAddress == "" {
		return webhook.ListenOnLoopback(ctx, m.cluster)
	}
	listener, err := net.Listen("tcp", cmp.Or(m.options.WebhookAddress, ":9443"))
	if err == nil && m.options.Standalone && !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		return nil, errors.Join(errors.New("with --standalone it must be a loopback address"), listener.Close())
	}
	return listener, err
}

func (m *manager) lead(ctx context.Context) error {
	slog.Info("leading")
	leading.Set(1)
	evictions.Watch(m.cluster, m.options.Namespace)
	m.publishHealth()
	m.registrar.Maintain()
	// The caches to come may need conversion, and the last leader's address may be dead.
	if err := m.takeCalls(ctx); err != nil {
		return err
	}
	m.registrar.MaintainConversions(m.converted)
	declare := m.leadWorkloads
	if m.options.Hub {
		declare = m.leadFleet
	}
	if err := declare(ctx); err != nil {
		return err
	}
	if err := m.cluster.Start(ctx); err != nil {
		return err
	}
	m.watchHealth(ctx)
	return nil
}

func (m *manager) leadWorkloads(ctx context.Context) error {
	core, err := scheduler.New(ctx, m.cluster)
	if err != nil {
		return fmt.Errorf("starting the scheduler: %w", err)
	}
	for _, d := range m.dialects {
		if err := d.lead(ctx, m, core); err != nil {
			return fmt.Errorf("starting %s: %w", d.name, err)
		}
	}
	if err := m.questions.Lead(ctx); err != nil {
		return fmt.Errorf("preparing for questions: %w", err)
	}
	if m.visibility != nil {
		m.visibility.Lead(core)
		visibility.Register(m.registrar)
	} else if err := visibility.Withdraw(ctx, m.cluster, m.options.Namespace); err != nil {
		return fmt.Errorf("withdrawing the visibility API: %w", err)
	}
	return nil
}
