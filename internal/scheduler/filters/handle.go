package filters

import (
	"context"

	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodevolumelimits"
)

// Handle is the plugins' way to the cluster.
type Handle struct {
	Clientset kubernetes.Interface
	Informers informers.SharedInformerFactory
	// Profile tells apart the Filters that share Informers.
	Profile string
}

// handle has the parts of fwk.Handle that the filter plugins call. The rest
// serve preemption and kube-scheduler's own queue.
type handle struct {
	fwk.Handle
	host    Handle
	view    *view
	devices fwk.SharedDRAManager
}

func (h *handle) ClientSet() kubernetes.Interface                        { return h.host.Clientset }
func (h *handle) SharedInformerFactory() informers.SharedInformerFactory { return h.host.Informers }
func (h *handle) SnapshotSharedLister() fwk.SharedLister                 { return h.view }
func (h *handle) SharedDRAManager() fwk.SharedDRAManager                 { return h.devices }
func (h *handle) ProfileName() string                                    { return "fairlead" + h.host.Profile }
func (*handle) Parallelizer() fwk.Parallelizer                           { return inTurn{} }
func (*handle) PodGroupManager() fwk.PodGroupManager                     { return nil }

// EventRecorder discards the plugins' Events, which are per pod.
func (*handle) EventRecorder() events.EventRecorderLogger { return &events.FakeRecorder{} }

func (h *handle) SharedCSIManager() fwk.CSIManager {
	return nodevolumelimits.NewCSIManager(h.host.Informers.Storage().V1().CSINodes().Lister())
}

// inTurn runs the pieces one by one. Each is a few nanoseconds' work for a node
// with no matching pod, far less than handing it to another goroutine.
type inTurn struct{}

func (inTurn) Until(_ context.Context, pieces int, work workqueue.DoWorkPieceFunc, _ string) {
	for i := range pieces {
		work(i)
	}
}
