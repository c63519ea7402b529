package cri

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

const (
	// unreadRoom is how much of an answer arrives before it is read. The rest waits in the runtime.
	unreadRoom = 64 << 10
	// maxAnswer has room for the 16 MiB that containerd keeps of each of the two outputs.
	maxAnswer = 33 << 20
)

// commands runs commands in containers. CRI cannot limit what they print, and a node may run a
// thousand probes, so answers are read one at a time and cut short before the next is let in.
type commands struct {
	conn    *grpc.ClientConn
	reading *semaphore.Weighted
}

func newCommands(conn *grpc.ClientConn) *commands { return &commands{conn, semaphore.NewWeighted(1)} }

// ending is how a command ended.
type ending struct {
	code   int32
	output string
}

// run keeps the first bytes of the output, up to keep.
func (c *commands) run(ctx context.Context, container string, command []string, timeout time.Duration, keep int) (ending, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout+callTimeout)
	defer cancel()
	stream, err := c.conn.NewStream(ctx, &grpc.StreamDesc{}, runtimeapi.RuntimeService_ExecSync_FullMethodName, grpc.MaxCallRecvMsgSize(maxAnswer))
	if err == nil {
		err = stream.SendMsg(&runtimeapi.ExecSyncRequest{ContainerId: container, Cmd: command, Timeout: int64(timeout / time.Second)})
	}
	if err != nil {
		return ending{}, err
	}
	// The header comes with the answer. If there is none, reading says why.
	_, _ = stream.Header()
	if err := c.reading.Acquire(ctx, 1); err != nil {
		return ending{}, status.FromContextError(err).Err()
	}
	defer c.reading.Release(1)
	var answer runtimeapi.ExecSyncResponse
	if err := stream.RecvMsg(&answer); err != nil {
		return ending{}, err
	}
	stdout := answer.Stdout[:min(len(answer.Stdout), keep)]
	return ending{answer.ExitCode, string(stdout) + string(answer.Stderr[:min(len(answer.Stderr), keep-len(stdout))])}, nil
}
