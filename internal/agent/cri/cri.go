// Package cri is the agent's way to a real node: its container runtime, through
// CRI v1, and its pods' addresses.
package cri

import (
	"context"
	"errors"
	"fmt"
	goruntime "runtime"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	criapi "k8s.io/cri-api/pkg/apis"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
	remote "k8s.io/cri-client/pkg"
	"k8s.io/cri-client/pkg/util"
	"k8s.io/klog/v2"

	"fairlead.dev/fairlead/internal/agent"
)

// callTimeout is on top of what a command or a grace period takes. Pulls are exempt.
const callTimeout = 30 * time.Second

// UsualEndpoints are where containerd, CRI-O and cri-dockerd listen by default.
func UsualEndpoints() []string {
	if goruntime.GOOS == "windows" {
		return []string{"npipe:////./pipe/containerd-containerd", "npipe:////./pipe/cri-dockerd"}
	}
	// A node that runs k3s or Docker may have a second containerd that the kubelet does not use.
	return []string{
		"unix:///run/k3s/containerd/containerd.sock", "unix:///run/cri-dockerd.sock",
		"unix:///run/crio/crio.sock", "unix:///run/containerd/containerd.sock",
	}
}

// Runtime is an agent.Runtime. It connects at the first call, to the first
// endpoint that answers; from then on gRPC reconnects by itself.
type Runtime struct {
	endpoints []string

	mu        sync.Mutex
	connected *services
}

type services struct {
	containers criapi.RuntimeService
	images     criapi.ImageManagerService
	commands   *commands
}

// New returns a Runtime that need not be up yet.
func New(endpoints ...string) *Runtime { return &Runtime{endpoints: endpoints} }

func (r *Runtime) connect(ctx context.Context) (*services, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.connected != nil {
		return r.connected, nil
	}
	var problems []error
	for _, endpoint := range r.endpoints {
		var err error
		if r.connected, err = open(ctx, endpoint); err == nil {
			return r.connected, nil
		}
		problems = append(problems, err)
	}
	return nil, fmt.Errorf("%w: %w", agent.ErrUnreachable, errors.Join(problems...))
}

func open(ctx context.Context, endpoint string) (*services, error) {
	// The client leaves its connection open, and redialling, when its first call fails.
	conn, err := dial(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	containers, err := remote.NewRemoteRuntimeServiceBuilder().WithEndpoint(endpoint).WithConnectionTimeout(callTimeout).WithTracerProvider(nil).Build(ctx)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	images, err := remote.NewRemoteImageServiceBuilder().WithEndpoint(endpoint).WithConnectionTimeout(callTimeout).WithTracerProvider(nil).Build(ctx)
	if err != nil {
		return nil, errors.Join(err, containers.Close(ctx), conn.Close())
	}
	return &services{containers, images, newCommands(conn)}, nil
}

// dial connects to an endpoint at which CRI v1 is served. If it fails it leaves nothing open.
func dial(ctx context.Context, endpoint string) (*grpc.ClientConn, error) {
	address, dialer, err := util.GetAddressAndDialer(endpoint)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	// Every call comes here while no runtime listens, and gRPC would log each failure.
	knock, err := dialer(ctx, address)
	if err != nil {
		return nil, err
	}
	_ = knock.Close()
	conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithContextDialer(dialer), grpc.WithAuthority("localhost"),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(unreadRoom),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, MaxDelay: 3 * time.Second}, MinConnectTimeout: callTimeout}))
	if err != nil {
		return nil, err
	}
	if _, err = runtimeapi.NewRuntimeServiceClient(conn).Version(ctx, &runtimeapi.VersionRequest{}); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// call silences the client's log, since callers put errors where users look.
func call[T any](ctx context.Context, r *Runtime, do func(context.Context, *services) (T, error)) (result T, err error) {
	ctx = klog.NewContext(ctx, klog.Logger{})
	s, err := r.connect(ctx)
	if err != nil {
		return result, err
	}
	if result, err = do(ctx, s); status.Code(err) == codes.Unavailable {
		err = fmt.Errorf("%w: %w", agent.ErrUnreachable, err)
	}
	return result, err
}

// ImageStatus implements agent.Images.
func (r *Runtime) ImageStatus(ctx context.Context, image *runtimeapi.ImageSpec, verbose bool) (*runtimeapi.ImageStatusResponse, error) {
	return call(ctx, r, func(ctx context.Context, s *services) (*runtimeapi.ImageStatusResponse, error) {
		return s.images.ImageStatus(ctx, image, verbose)
	})
}

// PullImage implements agent.Images.
func (r *Runtime) PullImage(ctx context.Context, image *runtimeapi.ImageSpec, auth *runtimeapi.AuthConfig, sandbox *runtimeapi.PodSandboxConfig) (string, error) {
	return call(ctx, r, func(ctx context.Context, s *services) (string, error) {
		return s.images.PullImage(ctx, image, auth, sandbox)
	})
}

// CheckEndpoints refuses endpoints at which no runtime could ever answer.
func CheckEndpoints(endpoints []string) error {
	if len(endpoints) == 0 {
		return errors.New("name at least one")
	}
	for _, endpoint := range endpoints {
		if _, _, err := util.GetAddressAndDialer(endpoint); err != nil {
			return fmt.Errorf("%q: %w", endpoint, err)
		}
	}
	return nil
}
