package multikueue

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// worker is one connection to a worker cluster. Its keys are those of Workloads.
type worker struct {
	*member.Member
	manager *manager
	queue   *kube.Controller
	copies  *member.Watched[*kueue.Workload]

	jobs     sync.Map // of a function that returns a *remoteJobs, by kube.Resource
	troubles sync.Map // of the last failure's text, by kube.Key

	// spell counts the times that the cache has lost or found the cluster.
	spell    atomic.Int64
	sweeping sync.Mutex
	swept    int64 // the last spell in which all stale copies were deleted
}

type remoteClient = kube.Client[*kube.Unstructured]

// remoteJobs is a worker's jobs of one kind that came from this manager.
type remoteJobs struct {
	*member.Watched[*kube.Unstructured]
	byWorkload func(string) []*kube.Unstructured
}

func (m *manager) ours() kube.Selection {
	return kube.Selection{Labels: kueue.MultiKueueOriginLabel + "=" + m.settings.Origin}
}

func (m *manager) employ(connection *member.Member) {
	w := &worker{Member: connection, manager: m, copies: member.Watch[*kueue.Workload](connection, m.ours()), swept: -1}
	w.queue = connection.NewController("multikueue", kube.Parallelism/3, w.reconcile)
	m.workers.Store(w.Name, w)
	if interval := m.settings.GCInterval.Duration; interval > 0 {
		go wait.UntilWithContext(connection.Context(), w.search, interval)
	}
	w.copies.OnChange(func(old, current *kueue.Workload) { w.touch(kube.KeyOf(kube.Either(old, current))) })
	w.copies.OnSync(func() {
		w.spell.Add(1)
		m.connector.Enqueue(kube.Key{Name: w.Name})
		m.touchWorker(w.Name)
		w.review()
	})
}

func (w *worker) review() {
	for _, offered := range w.copies.List() {
		w.queue.Enqueue(kube.KeyOf(offered))
	}
}

// tends reports whether a copy or a job is this worker's business: it sent it, or whichever did is gone.
func (w *worker) tends(obj metav1.Object) bool {
	sender := obj.GetAnnotations()[routeAnnotation]
	_, exists := w.manager.clusters.Get(kube.Key{Name: sender})
	return sender == w.Name || !exists
}

func (w *worker) copyAt(key kube.Key) (*kueue.Workload, bool) {
	offered, ok := w.copies.Get(key)
	return offered, ok && w.tends(offered)
}

func (m *manager) worker(name string) *worker {
	if w, ok := m.workers.Load(name); ok {
		return w.(*worker)
	}
	return nil
}

// synced returns nil unless what the worker's cache lacks is gone.
func (m *manager) synced(name string) *worker {
	if w := m.worker(name); w != nil && w.Context().Err() == nil && w.copies.Err() == nil {
		return w
	}
	return nil
}

func (w *worker) touch(key kube.Key) {
	w.queue.Enqueue(key)
	w.manager.dispatcher.Enqueue(key)
}

// prompt asks for something to be sent, unless that has failed and is backing off.
func (w *worker) prompt(key kube.Key) {
	if _, failing := w.troubles.Load(key); !failing {
		w.queue.Enqueue(key)
	}
}

func workloadOf(job metav1.Object) kube.Key {
	return kube.Key{Namespace: job.GetNamespace(), Name: claim.Prebuilt(job)}
}

// jobsOf starts to watch a kind when it is first needed.
func (w *worker) jobsOf(kind kube.Resource) *remoteJobs {
	once, _ := w.jobs.LoadOrStore(kind, sync.OnceValue(func() *remoteJobs {
		watched := member.Follow(w.Member, kind, w.manager.ours())
		byWorkload := watched.Index("workload", func(job *kube.Unstructured) []string {
			if claim.Prebuilt(job) == "" {
				return nil // it has only inherited the label from a job
			}
			return []string{workloadOf(job).String()}
		})
		watched.OnChange(func(old, current *kube.Unstructured) { w.touch(workloadOf(kube.Either(old, current))) })
		watched.OnSync(func() {
			w.manager.touchWorker(w.Name)
			w.review()
		})
		return &remoteJobs{watched, byWorkload}
	}))
	return once.(func() *remoteJobs)()
}

// made returns the objects of a Workload's job; known is false while the cache cannot tell.
func (w *worker) made(kind kube.Resource, key kube.Key) (objects []*kube.Unstructured, known bool) {
	watched := w.jobsOf(kind)
	known = watched.Err() == nil
	return slices.DeleteFunc(watched.byWorkload(key.String()), func(obj *kube.Unstructured) bool { return !w.tends(obj) }), known
}

// eachJob visits the cached jobs, of any kind, that were made for a Workload.
func (w *worker) eachJob(key kube.Key) func(func(*remoteJobs, *kube.Unstructured) bool) {
	return func(yield func(*remoteJobs, *kube.Unstructured) bool) {
		for _, once := range w.jobs.Range {
			watched := once.(func() *remoteJobs)()
			for _, job := range watched.byWorkload(key.String()) {
				if w.tends(job) && !yield(watched, job) {
					return
				}
			}
		}
	}
}

// has reports whether anything of a Workload is left in the worker.
func (w *worker) has(key kube.Key) bool {
	for range w.eachJob(key) {
		return true
	}
	_, ok := w.copyAt(key)
	return ok
}

// current returns the copy that was made for the present reservation of a live Workload, or nil.
func (w *worker) current(wl *kueue.Workload) *kueue.Workload {
	if offered, ok := w.copies.Get(kube.KeyOf(wl)); ok && w.madeFor(offered, wl) && !w.copies.Deleting(offered) {
		return offered
	}
	return nil
}

// obstacle says why the worker does not run a Workload, whose copy may be nil, or returns "".
func (w *worker) obstacle(key kube.Key, offered *kueue.Workload) string {
	if trouble, ok := w.troubles.Load(key); ok {
		return trouble.(string)
	} else if offered != nil && state.False(offered, kueue.WorkloadQuotaReserved) != nil {
		return fmt.Sprintf("%.300s", state.False(offered, kueue.WorkloadQuotaReserved).Message)
	}
	return ""
}
