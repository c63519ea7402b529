// Package critest serves a stand-in for a container runtime on a real socket, for tests.
package critest

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

// uidLength is that of a pod's UID, with which the IDs of its containers begin.
const uidLength = 36

// Runtime knows every container whose ID starts with a pod's UID, and runs these
// commands: true, false, hang, env, yes, which prints a lot, and flood, which prints all that containerd keeps.
// Others are not found.
type Runtime struct {
	runtimeapi.UnimplementedRuntimeServiceServer
	runtimeapi.UnimplementedImageServiceServer
	Endpoint string
	// Commands counts those that were run.
	Commands atomic.Int64
	// Terse keeps a container's status from telling its environment.
	Terse atomic.Bool

	t       *testing.T
	server  *grpc.Server
	stopped sync.Map
}

// New returns a Runtime that is down.
func New(t *testing.T) *Runtime {
	dir, err := os.MkdirTemp("", "cri") // a test's own folder can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	r := &Runtime{t: t, Endpoint: "unix://" + filepath.Join(dir, "socket"), server: grpc.NewServer()}
	t.Cleanup(func() {
		r.Down()
		_ = os.RemoveAll(dir)
	})
	return r
}

// Up starts to serve.
func (r *Runtime) Up() {
	listener, err := net.Listen("unix", strings.TrimPrefix(r.Endpoint, "unix://"))
	if err != nil {
		r.t.Fatal(err)
	}
	server := grpc.NewServer()
	runtimeapi.RegisterRuntimeServiceServer(server, r)
	runtimeapi.RegisterImageServiceServer(server, r)
	r.server = server
	go func() { _ = server.Serve(listener) }()
}

// Down closes the socket and its connections.
func (r *Runtime) Down() { r.server.Stop() }

// Version implements CRI.
func (*Runtime) Version(context.Context, *runtimeapi.VersionRequest) (*runtimeapi.VersionResponse, error) {
	return &runtimeapi.VersionResponse{}, nil
}

// ImageFsInfo implements CRI.
func (*Runtime) ImageFsInfo(context.Context, *runtimeapi.ImageFsInfoRequest) (*runtimeapi.ImageFsInfoResponse, error) {
	return &runtimeapi.ImageFsInfoResponse{}, nil
}

// ContainerStatus implements CRI.
func (r *Runtime) ContainerStatus(_ context.Context, in *runtimeapi.ContainerStatusRequest) (*runtimeapi.ContainerStatusResponse, error) {
	if len(in.ContainerId) < uidLength {
		return nil, status.Error(codes.NotFound, "no such container")
	}
	answer := &runtimeapi.ContainerStatusResponse{Status: &runtimeapi.ContainerStatus{
		Id: in.ContainerId, State: runtimeapi.ContainerState_CONTAINER_RUNNING, CreatedAt: 1,
		Metadata: &runtimeapi.ContainerMetadata{Name: "c"}, Image: &runtimeapi.ImageSpec{Image: "app"}, ImageRef: "app",
		Labels:      map[string]string{"io.kubernetes.pod.uid": in.ContainerId[:uidLength]},
		Annotations: map[string]string{"io.kubernetes.container.hash": "ff"},
	}}
	if _, stopped := r.stopped.Load(in.ContainerId); stopped {
		answer.Status.State = runtimeapi.ContainerState_CONTAINER_EXITED
	}
	if in.Verbose && !r.Terse.Load() {
		answer.Info = map[string]string{"info": `{"runtimeSpec": {"process": {"env": ["FROM=the=status"]}}}`}
	}
	return answer, nil
}

// StopContainer implements CRI.
func (r *Runtime) StopContainer(_ context.Context, in *runtimeapi.StopContainerRequest) (*runtimeapi.StopContainerResponse, error) {
	r.stopped.Store(in.ContainerId, true)
	return &runtimeapi.StopContainerResponse{}, nil
}

// ExecSync implements CRI.
func (r *Runtime) ExecSync(_ context.Context, in *runtimeapi.ExecSyncRequest) (*runtimeapi.ExecSyncResponse, error) {
	count := r.Commands.Add(1)
	switch in.Cmd[0] {
	case "true":
		return &runtimeapi.ExecSyncResponse{}, nil
	case "false":
		return &runtimeapi.ExecSyncResponse{ExitCode: 1}, nil
	case "env":
		return &runtimeapi.ExecSyncResponse{Stdout: []byte("FROM=a command\n")}, nil
	case "yes":
		return &runtimeapi.ExecSyncResponse{Stdout: []byte(strings.Repeat("€", 100_000))}, nil
	case "flood":
		flood := []byte(strings.Repeat("x", 16<<20))
		return &runtimeapi.ExecSyncResponse{Stdout: flood, Stderr: flood}, nil
	case "hang":
		return nil, status.Error(codes.DeadlineExceeded, "timeout")
	default:
		return nil, status.Errorf(codes.Unknown, `failed to start exec "%064x": not found`, count)
	}
}
