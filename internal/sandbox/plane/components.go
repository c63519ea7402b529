package plane

import (
	"context"
	"errors"
	"net"
	"strings"

	"github.com/spf13/pflag"
	cliflag "k8s.io/component-base/cli/flag"
	apiserver "k8s.io/kubernetes/cmd/kube-apiserver/app"
	apiserveroptions "k8s.io/kubernetes/cmd/kube-apiserver/app/options"
	controllers "k8s.io/kubernetes/cmd/kube-controller-manager/app"
	controlleroptions "k8s.io/kubernetes/cmd/kube-controller-manager/app/options"
	"k8s.io/kubernetes/cmd/kube-controller-manager/names"
	scheduler "k8s.io/kubernetes/cmd/kube-scheduler/app"
	scheduleroptions "k8s.io/kubernetes/cmd/kube-scheduler/app/options"

	"fairlead.dev/fairlead/internal/sandbox/folder"
)

// parse configures a component by its flags, which are steadier from one
// release of Kubernetes to the next than the structures behind them.
func parse(sets cliflag.NamedFlagSets, args ...string) error {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, set := range sets.FlagSets {
		flags.AddFlagSet(set)
	}
	return flags.Parse(args)
}

func apiServer(o Options, etcd string) (component, error) {
	_, port, err := net.SplitHostPort(o.Listener.Addr().String())
	if err != nil {
		return nil, err
	}
	at := o.Dir.File
	// A node that is created Ready needs no taint to be put on and taken off.
	idle := "TaintNodesByCondition"
	if o.Hub {
		// These would bind a template to what exists only on the hub.
		idle += ",ServiceAccount,StorageObjectInUseProtection"
	}
	args := []string{
		"--etcd-servers=" + etcd, "--etcd-cafile=" + at(etcdCA+".crt"),
		"--etcd-certfile=" + at(etcdIdentity), "--etcd-keyfile=" + at(etcdIdentity),
		"--bind-address=" + Loopback, "--advertise-address=" + Loopback, "--secure-port=" + port,
		"--tls-cert-file=" + at(serverIdentity), "--tls-private-key-file=" + at(serverIdentity),
		"--anonymous-auth=false", "--client-ca-file=" + at(clusterCA+".crt"), "--authorization-mode=Node,RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + at(tokenKey), "--service-account-signing-key-file=" + at(tokenKey),
		"--proxy-client-cert-file=" + at(proxyIdentity), "--proxy-client-key-file=" + at(proxyIdentity),
		"--requestheader-client-ca-file=" + at(proxyCA+".crt"), "--requestheader-allowed-names=" + proxyUser,
		"--requestheader-username-headers=X-Remote-User", "--requestheader-group-headers=X-Remote-Group",
		"--requestheader-extra-headers-prefix=X-Remote-Extra-",
		"--service-cluster-ip-range=10.96.0.0/16", "--allow-privileged",
		// Endpoints may not name a loopback address.
		"--endpoint-reconciler-type=none",
		// Simulated nodes have no address of this type, so logs and exec fail at
		// once and never dial a made-up IP that the user's network might route.
		"--kubelet-preferred-address-types=ExternalDNS",
		// It lets a namespace keep its pods to some nodes, and is idle otherwise.
		"--enable-admission-plugins=PodNodeSelector",
		"--disable-admission-plugins=" + idle,
	}
	if o.Programs != "" {
		return program(o, apiServerProgram, args), o.Listener.Close()
	}
	options := apiserveroptions.NewServerRunOptions()
	options.SecureServing.Listener = o.Listener
	err = parse(options.Flags(), args...)
	return func(ctx context.Context) error {
		completed, err := options.Complete(ctx)
		if err != nil {
			return err
		}
		if err := errors.Join(completed.Validate()...); err != nil {
			return err
		}
		return apiserver.Run(ctx, completed)
	}, err
}

// clientFlags make a component a plain, unthrottled client with no port.
func clientFlags(dir folder.Path) []string {
	return []string{
		"--kubeconfig=" + dir.File(folder.SystemKubeconfig), "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=5000", "--kube-api-burst=5000",
	}
}

func controllerManager(o Options) (component, error) {
	leftOut := []string{
		names.GarbageCollectorController, // see garbageCollector
		// These serve only real kubelets and storage drivers.
		names.PersistentVolumeAttachDetachController, names.PersistentVolumeExpanderController, names.TTLController,
	}
	chosen := "*,-" + strings.Join(leftOut, ",-")
	if o.Hub {
		chosen = strings.Join([]string{
			names.NamespaceController, names.ServiceAccountTokenController, names.TTLAfterFinishedController, names.ClusterRoleAggregationController,
		}, ",")
	}
	args := append(clientFlags(o.Dir),
		"--controllers="+chosen,
		"--root-ca-file="+o.Dir.File(clusterCA+".crt"), "--service-account-private-key-file="+o.Dir.File(tokenKey),
	)
	if o.Programs != "" {
		return program(o, controllersProgram, args), nil
	}
	options, err := controlleroptions.NewKubeControllerManagerOptions()
	if err != nil {
		return nil, err
	}
	known, disabled, aliases := controllers.KnownControllers(), controllers.ControllersDisabledByDefault(), controllers.ControllerAliases()
	flags := options.Flags(known, disabled, aliases)
	options.ParsedFlags = &flags
	err = parse(flags, args...)
	return func(ctx context.Context) error {
		config, err := options.Config(ctx, known, disabled, aliases)
		if err != nil {
			return err
		}
		return controllers.Run(ctx, config.Complete())
	}, err
}

func kubeScheduler(o Options) (component, error) {
	if o.Programs != "" {
		return program(o, schedulerProgram, clientFlags(o.Dir)), nil
	}
	options := scheduleroptions.NewOptions()
	err := parse(*options.Flags, clientFlags(o.Dir)...)
	return func(ctx context.Context) error {
		config, instance, err := scheduler.Setup(ctx, options)
		if err != nil {
			return err
		}
		return scheduler.Run(ctx, config, instance)
	}, err
}
