// Package pull is the agent of a member that the hub cannot reach. It runs the
// hub's own applier and survey, over a connection that goes the other way.
package pull

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/applier"
	"fairlead.dev/fairlead/internal/fleet/enrol"
	"fairlead.dev/fairlead/internal/fleet/survey"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

type agent struct {
	name    string
	hub     *kube.Cluster
	secrets *kube.Client[*corev1.Secret] // the member's
	token   atomic.Pointer[string]
}

// Run serves the member that local leads to, until ctx ends or the member leaves the fleet.
func Run(ctx context.Context, local *rest.Config, timing member.Timing) error {
	home, err := kube.Connect(kube.Manager, local, api.NewScheme())
	if err != nil {
		return err
	}
	a := &agent{secrets: kube.ClientFor[*corev1.Secret](home)}
	if err := a.dial(ctx); err != nil {
		return err
	}
	return alone(ctx, home, func(ctx context.Context) error { return a.serve(ctx, home, local, timing) })
}

func (a *agent) serve(ctx context.Context, home *kube.Cluster, local *rest.Config, timing member.Timing) error {
	// The token may have been renewed while this agent stood by.
	if err := a.dial(ctx); err != nil {
		return err
	}
	record, err := a.identify(ctx, home)
	if err != nil {
		return err
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	kube.WatchPart[*work.Work](a.hub, kube.Selection{Namespace: cluster.ExecutionNamespace(a.name)})
	kube.WatchPart[*cluster.Cluster](a.hub, kube.Selection{Fields: "metadata.name=" + a.name}).OnChange(func(_, current *cluster.Cluster) {
		if current == nil || current.Spec.SyncMode != cluster.Pull {
			stop(fmt.Errorf("%s is no longer a pull member of the fleet", a.name))
		}
	})
	pool := member.For(a.hub)
	pool.Pace(timing)
	applier.Setup(a.hub)
	survey.Report(a.hub, timing.Period, cluster.Pull)
	a.every("agent-lease", timing.Period, a.renewLease)
	a.every("agent-token", enrol.RenewalCheck, a.renewToken)
	if a.hub.Start(running) == nil {
		slog.Info("pulling", "cluster", a.name)
		pool.Connect(running, a.name, member.Access{Local: local}, record.Ready())
	}
	<-running.Done()
	return context.Cause(running)
}

func (a *agent) dial(ctx context.Context) error {
	secret, err := a.secrets.Fetch(ctx, enrol.HubSecret.Namespace, enrol.HubSecret.Name)
	if apierrors.IsNotFound(err) {
		return errors.New("this cluster has no hub: run `fairlead join NAME --pull` first")
	} else if err != nil {
		return err
	}
	var access member.Access
	a.name, access = enrol.ReadHubSecret(secret)
	if err := member.CheckServer(access.Server); err != nil {
		return fmt.Errorf("the Secret %s: server: %w", enrol.HubSecret, err)
	}
	a.token.Store(new(access.Token))
	config, err := access.Config(nil)
	if err != nil {
		return err
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return latestToken{next, &a.token} })
	a.hub, err = kube.Connect(kube.Manager, config, api.NewManagerScheme())
	return err
}

// identify keeps a copied Secret from letting one cluster overwrite another's record.
func (a *agent) identify(ctx context.Context, home *kube.Cluster) (*cluster.Cluster, error) {
	id, err := enrol.ID(ctx, home)
	if err != nil {
		return nil, err
	}
	record, err := kube.ClientFor[*cluster.Cluster](a.hub).Fetch(ctx, "", a.name)
	if err != nil {
		return nil, fmt.Errorf("reading the Cluster %s from the hub: %w", a.name, err)
	} else if record.Spec.ID != id {
		return nil, fmt.Errorf("the name %s belongs to the cluster with id %s, and this one is %s", a.name, record.Spec.ID, id)
	}
	return record, nil
}

func (a *agent) every(name string, period time.Duration, do func(context.Context) error) {
	var controller *kube.Controller
	controller = kube.NewController(a.hub, name, 1, func(ctx context.Context, key kube.Key) error {
		controller.EnqueueAfter(key, period)
		return do(kube.InLane(ctx, kube.Urgent))
	})
	controller.Enqueue(kube.Key{Name: a.name})
}

func (a *agent) renewLease(ctx context.Context) error {
	patch, err := json.Marshal(map[string]coordinationv1.LeaseSpec{"spec": {HolderIdentity: &a.name, RenewTime: new(metav1.NowMicro())}})
	if err == nil {
		lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.Namespace, Name: a.name}}
		_, err = kube.ClientFor[*coordinationv1.Lease](a.hub).Patch(ctx, lease, types.MergePatchType, patch)
	}
	return err
}

// renewToken also takes up a token that another run of join has stored.
func (a *agent) renewToken(ctx context.Context) error {
	secret, err := a.secrets.Fetch(ctx, enrol.HubSecret.Namespace, enrol.HubSecret.Name)
	if err == nil {
		secret, err = enrol.Renew(ctx, a.secrets, secret, a.hub)
	}
	if err == nil {
		_, access := enrol.ReadHubSecret(secret)
		a.token.Store(&access.Token)
	}
	return err
}

type latestToken struct {
	next  http.RoundTripper
	token *atomic.Pointer[string]
}

func (l latestToken) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+*l.token.Load())
	return l.next.RoundTrip(request)
}
