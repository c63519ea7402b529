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
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/jobs"
	"fairlead.dev/fairlead/internal/queueing/pods"
	"fairlead.dev/fairlead/internal/queueing/state"
)

const (
	holderAnnotation = state.WorkerAnnotation
	// roundAnnotation says which reservation a copy was made for.
	roundAnnotation = "fairlead.dev/multikueue-round"
	// routeAnnotation names, on a copy and its job, the MultiKueueCluster that sent them. Several may lead to one cluster.
	routeAnnotation = "fairlead.dev/multikueue-cluster"
	// A copy names its job, so that the job can be deleted when nothing is left of it here.
	jobKindAnnotation = "fairlead.dev/multikueue-job-kind"
	jobNameAnnotation = "fairlead.dev/multikueue-job-name"
	// These say which pod or parent here one in a worker stands for. Kueue's workers need the first to find a parent's Workloads.
	originUIDAnnotation        = kueue.KeyPrefix + "multikueue-origin-uid"
	originGenerationAnnotation = "fairlead.dev/multikueue-origin-generation"
)

type manager struct {
	settings config.MultiKueue
	// timed says that a Workload is evicted unless its pods are reported ready.
	timed     bool
	cluster   *kube.Cluster
	namespace string
	pool      *member.Pool
	evictions evictions.Switch

	workloads *claim.Workloads
	checks    *kube.Store[*kueue.AdmissionCheck]
	configs   *kube.Store[*kueue.MultiKueueConfig]
	clusters  *kube.Store[*kueue.MultiKueueCluster]
	kinds     map[schema.GroupKind]*jobs.Delegable
	gated     pods.Delegator
	// resources has all the kinds that are made in workers, but for Workloads.
	resources map[schema.GroupKind]kube.Resource
	// checkedBy finds the Workloads that have quota and an entry for a check, and held those that name a worker.
	checkedBy, held func(string) []*kueue.Workload

	dispatcher, connector, checker *kube.Controller

	workers  sync.Map // of *worker, by name
	vanished sync.Map // of the time.Time at which a MultiKueueCluster was first missed, by name
}

// Setup declares the controllers. The workers' Secrets are in namespace.
func Setup(c *kube.Cluster, rules *claim.Rules, gated pods.Delegator, namespace string) {
	if rules.Config.MultiKueue.Off {
		return
	}
	m := &manager{
		settings: rules.Config.MultiKueue, cluster: c, namespace: namespace, pool: member.For(c), evictions: evictions.For(c),
		workloads: claim.NewWorkloads(rules), checks: kube.Watch[*kueue.AdmissionCheck](c), kinds: jobs.Delegables(c, rules),
		configs: kube.Watch[*kueue.MultiKueueConfig](c), clusters: kube.Watch[*kueue.MultiKueueCluster](c),
		gated: gated, timed: rules.Config.WaitForPodsReady != nil, resources: map[schema.GroupKind]kube.Resource{},
	}
	for name, kind := range m.kinds {
		m.resources[name] = claim.ResourceOf(kind.Row)
	}
	for _, resource := range gated.Resources() {
		m.resources[resource.GroupKind()] = resource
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
	evictions.OnResume(m.evictions, m.workloads.List, m.dispatcher)
	m.listen()
}

func (m *manager) listen() {
	ownedBy := m.workloads.ByController()
	m.workloads.OnChange(func(old, current *kueue.Workload) {
		for _, wl := range []*kueue.Workload{old, current} {
			if wl != nil && (len(wl.Status.AdmissionChecks) > 0 || wl.Annotations[holderAnnotation] != "") {
				m.touchWorkload(wl)
			}
		}
		// The replicas of a parent follow the first.
		if old == nil || old.Annotations[kueue.ComponentWorkloadIndexAnnotation] != "0" || current != nil && current.Status.ClusterName == old.Status.ClusterName {
			return
		}
		for _, ref := range old.OwnerReferences {
			for _, wl := range ownedBy(&metav1.ObjectMeta{Namespace: old.Namespace, UID: ref.UID}) {
				m.dispatcher.Enqueue(kube.KeyOf(wl))
			}
		}
	})
	m.gated.OnChange(m.touchWorkload)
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

func (m *manager) touchWorkload(wl *kueue.Workload) {
	m.dispatcher.Enqueue(kube.KeyOf(wl))
	for _, name := range append([]string{wl.Status.ClusterName}, wl.Status.NominatedClusterNames...) {
		if w := m.worker(name); w != nil {
			w.queue.Enqueue(kube.KeyOf(wl))
		}
	}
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
