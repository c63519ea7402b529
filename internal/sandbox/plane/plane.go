// Package plane runs Kubernetes' control plane within this process. Its
// components keep global state, so a process can hold only one.
package plane

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/gofrs/flock"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/util/compatibility"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"fairlead.dev/fairlead/internal/sandbox/folder"
)

// Loopback is the only address on which a sandbox listens.
const Loopback = "127.0.0.1"

// Options describe one control plane.
type Options struct {
	// Dir holds etcd's data and what Issue wrote.
	Dir folder.Path
	// Listener is where the API server serves.
	Listener net.Listener
	// NoFsync trades safety from a power cut for speed.
	NoFsync bool
	// Hub leaves out all that runs workloads.
	Hub bool
	// Programs, if set, is a folder whose Kubernetes runs in place of the built-in one.
	Programs string
	// Simulate starts whatever plays the nodes, once the API server is ready.
	Simulate func(context.Context, *rest.Config) error
}

// component runs until it fails.
type component func(context.Context) error

// Run serves until a component fails. There is no orderly shutdown: etcd has
// logged every write that it acknowledged, so the process can just be killed.
func Run(ctx context.Context, o Options) error {
	// The previous plane may outlive a killed sandbox by a moment.
	lock := flock.New(o.Dir.File(folder.ClusterLock))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	config, err := clientcmd.BuildConfigFromFlags("", o.Dir.File(folder.SystemKubeconfig))
	if err != nil {
		return err
	}
	config.QPS = -1
	rest.SetDefaultWarningHandler(rest.NoWarnings{})
	etcd, endpoint, err := startEtcd(ctx, o)
	if err != nil {
		return err
	}
	if err := preload(ctx, o.Dir, etcd); err != nil {
		return err
	}
	klog.InfoS("etcd is serving", "endpoint", endpoint)

	// All three register their flags with one global registry, which must be
	// settled before any of them runs.
	server, serverErr := apiServer(o, endpoint)
	controllers, controllersErr := controllerManager(o)
	scheduler, schedulerErr := kubeScheduler(o)
	if err := errors.Join(serverErr, controllersErr, schedulerErr, compatibility.DefaultComponentGlobalsRegistry.Set()); err != nil {
		return err
	}

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	start := func(name string, run component) {
		go func() { fail(errors.Join(fmt.Errorf("%s stopped", name), run(ctx))) }()
	}
	start("etcd", func(context.Context) error {
		select {
		case err := <-etcd.Err():
			return err
		case <-etcd.Server.StopNotify():
			return nil
		}
	})
	start("kube-apiserver", server)
	if err := AwaitReady(ctx, config); err != nil {
		return err
	}
	start("kube-controller-manager", controllers)
	start("the garbage collector", garbageCollector(config))
	if !o.Hub {
		start("kube-scheduler", scheduler)
		if err := o.Simulate(ctx, config); err != nil {
			fail(err)
		}
	}
	<-ctx.Done()
	return context.Cause(ctx)
}

// AwaitReady returns once the API server says that it is ready.
func AwaitReady(ctx context.Context, config *rest.Config) error {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	if wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		return client.RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error() == nil, nil
	}) != nil {
		return context.Cause(ctx)
	}
	return nil
}
