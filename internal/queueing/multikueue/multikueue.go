// Package multikueue answers the admission checks that run a job in another
// cluster. A Workload that has quota here is offered to workers as a copy; the
// job goes to the first that admits it, and its status is mirrored back.
//
// One controller reads the workers' caches and writes only here. Each worker has
// a queue of its own that writes only there, so one that hangs delays no other.
// Three rules keep a job from running twice:
//
//   - A job is made in a worker only once the Workload here names that worker, in
//     its status and in an annotation that outlasts an eviction.
//   - The job is made after the Workload's copy and deleted before it, so where
//     there is no copy there is no job.
//   - No other worker is chosen until the named one has no copy, or is lost.
package multikueue

import (
	"fmt"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/jobs"
	"fairlead.dev/fairlead/internal/queueing/state"
)

const (
	// holderAnnotation names, on a Workload here, the worker that may have its job.
	holderAnnotation = "fairlead.dev/multikueue-worker"
	// roundAnnotation says which reservation a copy was made for.
	roundAnnotation = "fairlead.dev/multikueue-round"
	// routeAnnotation names, on a copy and its job, the MultiKueueCluster that sent them. Several may lead to one cluster.
	routeAnnotation = "fairlead.dev/multikueue-cluster"
	// A copy names its job, so that the job can be deleted when nothing is left of it here.
	jobKindAnnotation = "fairlead.dev/multikueue-job-kind"
	jobNameAnnotation = "fairlead.dev/multikueue-job-name"
)

type manager struct {
	settings  config.MultiKueue
	cluster   *kube.Cluster
	namespace string
	pool      *member.Pool

	workloads *claim.Workloads
	checks    *kube.Store[*kueue.AdmissionCheck]
	configs   *kube.Store[*kueue.MultiKueueConfig]
	clusters  *kube.Store[*kueue.MultiKueueCluster]
	kinds     map[schema.GroupKind]*jobs.Delegable
	// checkedBy finds the Workloads that have quota and an entry for a check, and held those that name a worker.
	checkedBy, held func(string) []*kueue.Workload

	dispatcher, connector, checker *kube.Controller

	workers  sync.Map // of *worker, by name
	vanished sync.Map // of the time.Time at which a MultiKueueCluster was first missed, by name
}

// Setup declares the controllers. The workers' Secrets are in namespace.
func Setup(c *kube.Cluster, rules *claim.Rules, namespace string) {
	if rules.Config.MultiKueue.Off {
		return
	}
	m := &manager{
		settings: rules.Config.MultiKueue, cluster: c, namespace: namespace, pool: member.For(c),
		workloads: claim.NewWorkloads(rules), checks: kube.Watch[*kueue.AdmissionCheck](c), kinds: jobs.Delegables(c, rules),
		configs: kube.Watch[*kueue.MultiKueueConfig](c), clusters: kube.Watch[*kueue.MultiKueueCluster](c),
	}
	m.dispatcher = kube.NewController(c, "multikueue", kube.Parallelism/2, m.dispatch)
	m.connector = kube.NewController(c, "multikueue-clusters", 4, m.connect)
	m.checker = kube.NewController(c, "multikueue-checks", 1, m.reportCheck)
	m.checkedBy = m.workloads.Index("multikueue-check", func(wl *kueue.Workload) (names []string) {
		if len(wl.Status.AdmissionChecks) > 0 && live(wl) {
			for _, check := range wl.Status.AdmissionChecks {
				names = append(names, check.Name)
			}
		}
		return names
	})
	m.held = m.workloads.Index("multikueue-worker", func(wl *kueue.Workload) []string {
		if holder := wl.Annotations[holderAnnotation]; holder != "" && !state.Finished(wl) {
			return []string{holder}
		}
		return nil
	})
	m.pool.Pace(timingFor(m.settings.WorkerLostTimeout.Duration))
	m.pool.OnConnect(m.employ)
	m.pool.OnHealth(func(name string) { m.connector.Enqueue(kube.Key{Name: name}) })
	m.listen()
}

func (m *manager) listen() {
	m.workloads.OnChange(func(old, current *kueue.Workload) {
		for _, wl := range []*kueue.Workload{old, current} {
			if wl == nil || len(wl.Status.AdmissionChecks) == 0 && wl.Annotations[holderAnnotation] == "" {
				continue
			}
			m.dispatcher.Enqueue(kube.KeyOf(wl))
			for _, name := range append([]string{wl.Status.ClusterName}, wl.Status.NominatedClusterNames...) {
				if w := m.worker(name); w != nil {
					w.queue.Enqueue(kube.KeyOf(wl))
				}
			}
		}
	})
	ownedBy := m.workloads.ByController()
	for _, kind := range m.kinds {
		kind.OnChange(func(job kube.Object) {
			for _, wl := range ownedBy(job) {
				if len(wl.Status.AdmissionChecks) > 0 {
					m.dispatcher.Enqueue(kube.KeyOf(wl))
				}
			}
		})
	}
	m.checks.OnChange(func(_, check *kueue.AdmissionCheck) { m.touch(check) })
	m.configs.OnChange(func(_, _ *kueue.MultiKueueConfig) { m.touchAll() })
	m.clusters.OnChange(func(old, current *kueue.MultiKueueCluster) {
		name := kube.Either(old, current).Name
		m.vanished.Delete(name)
		m.connector.Enqueue(kube.Key{Name: name})
		m.touchWorker(name)
		if current == nil {
			for _, w := range m.workers.Range {
				w.(*worker).review()
			}
		}
	})
}

// touch has a check, which may be nil, and its Workloads looked at again.
func (m *manager) touch(check *kueue.AdmissionCheck) {
	if check != nil && answeredHere(check) {
		m.checker.Enqueue(kube.KeyOf(check))
		for _, wl := range m.checkedBy(check.Name) {
			m.dispatcher.Enqueue(kube.KeyOf(wl))
		}
	}
}

func (m *manager) touchAll() {
	for _, check := range m.checks.List() {
		m.touch(check)
	}
}

func (m *manager) touchWorker(name string) {
	m.touchAll()
	for _, wl := range m.held(name) {
		m.dispatcher.Enqueue(kube.KeyOf(wl))
	}
}

func answeredHere(check *kueue.AdmissionCheck) bool {
	return check.Spec.ControllerName == kueue.MultiKueueControllerName
}

// checkOf returns the check for MultiKueue that wl has an entry for, or nil.
func (m *manager) checkOf(wl *kueue.Workload) *kueue.AdmissionCheck {
	for _, entry := range wl.Status.AdmissionChecks {
		if check, ok := m.checks.Get(kube.Key{Name: entry.Name}); ok && answeredHere(check) {
			return check
		}
	}
	return nil
}

// live reports whether wl holds quota and means to use it.
func live(wl *kueue.Workload) bool {
	return state.Reserved(wl) && !state.Evicted(wl) && !state.Finished(wl) && wl.DeletionTimestamp == nil
}

// roundOf tells one reservation of a live Workload from all others, even within one second.
func roundOf(wl *kueue.Workload) string {
	var evictions int32
	if stats := wl.Status.SchedulingStats; stats != nil {
		for _, counted := range stats.Evictions {
			evictions += counted.Count
		}
	}
	return fmt.Sprintf("%s/%d/%d", wl.UID, evictions, state.True(wl, kueue.WorkloadQuotaReserved).LastTransitionTime.Unix())
}

// wants reports whether a worker should have a copy of wl, which may be nil.
func (m *manager) wants(wl *kueue.Workload, worker string) bool {
	if wl == nil || !live(wl) {
		return false
	} else if wl.Status.ClusterName != "" {
		return wl.Status.ClusterName == worker
	}
	check := m.checkOf(wl)
	if check == nil || !slices.Contains(wl.Status.NominatedClusterNames, worker) {
		return false
	}
	listed, _ := m.workersOf(check)
	return slices.Contains(listed, worker)
}

// job is the job that a Workload stands for.
type job struct {
	*kube.Unstructured
	kind *jobs.Delegable
}

// refusal says why a Workload can never run in a worker.
type refusal string

func (r refusal) Error() string { return string(r) }

// jobOf returns nil while the job is not in the cache.
func (m *manager) jobOf(wl *kueue.Workload) (*job, error) {
	owner := metav1.GetControllerOfNoCopy(wl)
	switch {
	case owner == nil && len(wl.OwnerReferences) == 0:
		return nil, nil // it is prebuilt, and its job is yet to come
	case owner == nil:
		owner = &wl.OwnerReferences[0]
	}
	kind := m.kinds[claim.KindOf(owner)]
	if kind == nil {
		return nil, refusal(fmt.Sprintf("MultiKueue cannot run a %s", claim.KindOf(owner)))
	}
	obj, err := kind.Get(kube.Key{Namespace: wl.Namespace, Name: owner.Name}, owner.UID)
	switch {
	case obj == nil || err != nil:
		return nil, err
	case kind.ManagedBy.Get(obj.Object) != kueue.MultiKueueControllerName:
		return nil, refusal(fmt.Sprintf("The job's %s must be %s, or it would also run here; create the job again, now that its queue exists", kind.ManagedBy, kueue.MultiKueueControllerName))
	case claim.Elastic(obj):
		return nil, refusal(fmt.Sprintf("MultiKueue cannot run a job that has the annotation %s", kueue.ElasticJobAnnotation))
	}
	return &job{obj, kind}, nil
}
