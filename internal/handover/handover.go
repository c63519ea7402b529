// Package handover moves an API from its upstream to Fairlead, and back.
//
// Every step states how things should be, and all that is needed to go on or to
// go back is in the cluster, so a run that is interrupted can be repeated or reversed.
package handover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/install"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/status"
)

const program = "fairlead-handover"

// Options say what to move, and where.
type Options struct {
	API     string
	Cluster *rest.Config
	// Namespace is the manager's.
	Namespace string
	// Host is the cluster in which Karmada's programs run, in HostNamespace. It may be nil.
	Host          *rest.Config
	HostNamespace string
	// Timeout bounds each wait.
	Timeout time.Duration
	// WithoutManager goes on although no manager is there to serve the API.
	WithoutManager bool
	// Progress hears of each step as it begins.
	Progress func(string)
}

// Handover is one API of one cluster, as it was found.
type Handover struct {
	Options
	system        upstream.System
	dialect       dialect
	cluster, host *kube.Cluster
	site          *install.Site

	// ours are the CRDs as Fairlead defines them, and stored those of the system that the cluster has.
	ours   []*definition
	stored map[string]*definition
	record record
	// objects are by the name of their CRD, in the version that Fairlead stores.
	objects map[string][]*kube.Unstructured
	// carried is what becomes of the upstream's settings.
	carried  string
	findings []Finding
}

// dialect is what is particular to one API. Any part may be nil.
type dialect struct {
	// webhooks names one in each of the upstream's configurations, except those that are named in its domain and watch its kinds.
	webhooks []string
	// hooks are Fairlead's own for the API's kinds, under the settings that would be carried over.
	hooks func(*Handover, *kube.Cluster) ([]webhook.Hook, error)
	// survey judges the upstream's settings, and sets Handover.carried.
	survey func(context.Context, *Handover) error
	// surveyBack is its counterpart for a handback, and may be nil.
	surveyBack func(context.Context, *Handover) error
	// takeOver and handBack run while neither side's controllers do.
	takeOver, handBack func(context.Context, *Handover) error
	// prepare is the part of a takeover that needs the API's objects, which a resumed run does not read.
	prepare func(context.Context, *Handover) error
	// held are the resources that get Fairlead's own finalizers.
	held []schema.GroupVersionResource
	// differences are for a takeover, and losses for a handback.
	differences, losses []difference
	// either are for both, and depend on the upstream's settings.
	either func(*Handover) []difference
}

var dialects = map[string]dialect{upstream.Kruise: kruise, upstream.Volcano: volcano, upstream.Kueue: kueue, upstream.Karmada: karmada}

// open is connect to a cluster that must have the API.
func open(ctx context.Context, options Options) (*Handover, error) {
	h, err := connect(ctx, options)
	if err != nil {
		return nil, err
	}
	if h.stored[h.system.Anchor] == nil {
		return nil, fmt.Errorf("this cluster does not have %s's API: there is no CRD %s", h.system.Title, h.system.Anchor)
	}
	// In another namespace no manager would be waited for, and its settings and revisions would be missed.
	return h, h.site.CheckPlace(ctx)
}

func connect(ctx context.Context, options Options) (h *Handover, err error) {
	h = &Handover{Options: options, dialect: dialects[options.API]}
	if h.system, err = upstream.Named(options.API); err != nil {
		return nil, err
	}
	if h.cluster, err = kube.Connect(program, options.Cluster, api.NewManagerScheme()); err != nil {
		return nil, err
	}
	if h.site, err = install.At(options.Cluster, options.Namespace); err != nil {
		return nil, err
	}
	switch {
	case h.API != upstream.Karmada && options.Host != nil:
		return nil, errors.New("only Karmada runs in another cluster than its API's")
	case h.API != upstream.Karmada:
		h.host = h.cluster
	case options.Host != nil:
		if h.host, err = kube.Connect(program, options.Host, api.NewScheme()); err != nil {
			return nil, err
		}
	}
	if err := h.readDefinitions(ctx); err != nil {
		return nil, err
	}
	return h, h.readRecord(ctx)
}

type step struct {
	what string
	do   func(context.Context) error
}

func (h *Handover) run(ctx context.Context, steps []step) error {
	for _, s := range steps {
		h.Progress(s.what)
		if err := s.do(ctx); err != nil {
			return fmt.Errorf("%s: %w\nwrites may be refused until a run ends: run the command again to go on from here", s.what, err)
		}
	}
	return nil
}

// own makes a step's action of a part of the dialect.
func (h *Handover) own(part func(context.Context, *Handover) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if part == nil {
			return nil
		}
		return part(ctx, h)
	}
}

// await repeats check until it passes. Past the timeout it returns check's last complaint.
func (h *Handover) await(ctx context.Context, check func(context.Context) error) (last error) {
	err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, h.Timeout, true, func(context.Context) (bool, error) {
		last = check(ctx)
		return last == nil, nil
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("gave up after %s: %w", h.Timeout, last)
	}
	return err
}

// leader returns the report of a manager that is alive, ready or not.
func (h *Handover) leader(ctx context.Context) (report status.Report, alive bool) {
	report, _ = status.CheckIn(ctx, h.Cluster, h.Namespace)
	return report, report.Leader != ""
}

// awaitRelease returns once no manager serves the API.
func (h *Handover) awaitRelease(ctx context.Context) error {
	return h.await(ctx, func(ctx context.Context) error {
		if report, alive := h.leader(ctx); alive && slices.Contains(report.APIs, h.API) {
			return fmt.Errorf("the manager %s still serves %s", report.Leader, h.API)
		}
		return nil
	})
}

// disown leaves an object to the chart or the manifests that apply it.
func (h *Handover) disown(ctx context.Context, kind schema.GroupVersionKind, key kube.Key, heirs ...metav1.ManagedFieldsEntry) error {
	return h.site.Disown(ctx, pluralOf(kind), key, program, heirs...)
}

func pluralOf(kind schema.GroupVersionKind) schema.GroupVersionResource {
	return kind.GroupVersion().WithResource(kube.ResourceOf(kind).Plural)
}

// put creates or changes an object.
func put[T kube.Object](ctx context.Context, client *kube.Client[T], key kube.Key, edit func(T)) error {
	return retry.OnError(retry.DefaultBackoff, kube.Raced, func() error {
		return client.Ensure(ctx, key, func(obj T) (bool, error) {
			edit(obj)
			return true, nil // the API server drops a write that changes nothing
		})
	})
}

// change is put for an object that is not to be made if it is missing.
func change[T kube.Object](ctx context.Context, client *kube.Client[T], key kube.Key, edit func(T)) error {
	return kube.UnlessGone(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		obj, err := client.Fetch(ctx, key.Namespace, key.Name)
		if err == nil {
			edit(obj)
			_, err = client.Update(ctx, obj)
		}
		return err
	}))
}

func remove[T kube.Object](ctx context.Context, client *kube.Client[T], key kube.Key) error {
	obj, err := client.Fetch(ctx, key.Namespace, key.Name)
	if err != nil {
		return kube.UnlessGone(err)
	}
	return client.Delete(ctx, obj)
}
