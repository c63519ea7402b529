// Package core does what Kueue does with Workloads, queues, cohorts, flavors and
// checks once they exist: it describes them to the admission engine, records the
// engine's decisions, and takes each Workload through its life.
package core

import (
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/types"
	corelisters "k8s.io/client-go/listers/core/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/core/demand"
	"fairlead.dev/fairlead/internal/queueing/core/lifecycle"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/scheduler"
)

// In the engine, a Workload or a LocalQueue goes by its kube.Key as a string,
// and a ClusterQueue or a cohort by its name.
type core struct {
	cluster   *kube.Cluster
	scheduler *scheduler.Scheduler
	config    *config.Config
	pricer    *demand.Pricer
	metrics   *metrics
	evictions evictions.Switch
	caches

	news news
	// Of kube.Key to *grant and *preemption. The scheduler's goroutine adds
	// to them, and the committer works them off.
	grants, preemptions sync.Map

	committer, life, waits     *kube.Controller
	queueReports, localReports *reports
	cohortReports              *reports
	queueGuard                 *kube.Controller

	// The rest belongs to the scheduler's Update and View.
	records  map[string]*record
	verdicts map[string]verdict // by ClusterQueue
	offers   map[string]*kueue.ResourceFlavorSpec
	sites    map[string][]string    // the levels, if any, of each flavor that needs room on nodes
	moved    map[treeName]time.Time // when each tree last admitted
	arrivals uint64
	fedAt    time.Time

	sequences map[types.UID]uint64 // of the Workloads that a Dry has supposed gone
}

type caches struct {
	workloads     *kube.Store[*kueue.Workload]
	clusterQueues *kube.Store[*kueue.ClusterQueue]
	localQueues   *kube.Store[*kueue.LocalQueue]
	cohorts       *kube.Store[*kueue.Cohort]
	flavors       *kube.Store[*kueue.ResourceFlavor]
	checks        *kube.Store[*kueue.AdmissionCheck]
	topologies    *kube.Store[*kueue.Topology]
	nodes         *kube.Store[*corev1.Node]
	namespaces    corelisters.NamespaceLister

	// These two leave out finished Workloads.
	inLocalQueue, reservedIn func(string) []*kueue.Workload
	leadingTo, inNamespace   func(string) []*kueue.LocalQueue
	usingFlavor, usingCheck  func(string) []*kueue.ClusterQueue
	usingTopology            func(string) []*kueue.ResourceFlavor
}

// Setup declares the controllers, which run from the cluster's next Start.
func Setup(cluster *kube.Cluster, s *scheduler.Scheduler, settings *config.Config) error {
	_, err := setup(cluster, s, settings)
	return err
}

func setup(cluster *kube.Cluster, s *scheduler.Scheduler, settings *config.Config) (*core, error) {
	if len(settings.Resources.DeviceClassMappings) > 0 {
		if _, err := cluster.Clientset.Discovery().ServerResourcesForGroupVersion(resourcev1.SchemeGroupVersion.String()); err != nil {
			return nil, fmt.Errorf("resources.deviceClassMappings needs the API %s: %w", resourcev1.SchemeGroupVersion, err)
		}
	}
	c := &core{
		cluster: cluster, scheduler: s, config: settings, caches: newCaches(cluster), evictions: evictions.For(cluster),
		pricer:  demand.NewPricer(settings.Resources, cluster.Informers),
		records: map[string]*record{}, verdicts: map[string]verdict{},
		offers: map[string]*kueue.ResourceFlavorSpec{}, sites: map[string][]string{}, moved: map[treeName]time.Time{},
	}
	c.committer = kube.NewController(cluster, "workload-admission", kube.Parallelism, c.commit)
	c.life = kube.NewController(cluster, "workload", kube.Parallelism/2, c.advance)
	c.waits = kube.NewController(cluster, "workload-waits", kube.Parallelism/3, c.reportWait)
	c.queueReports = newReports(c, c.clusterQueues, "clusterqueue-status", c.renderClusterQueue)
	c.localReports = newReports(c, c.localQueues, "localqueue-status", c.renderLocalQueue)
	c.cohortReports = newReports(c, c.cohorts, "cohort-status", c.renderCohort)
	evictions.OnResume(c.evictions, c.workloads.List, c.life)
	c.guardDeletions()
	c.followPriorities()

	s.Update(c.configure)
	s.Update(c.honourBudgets)
	s.OnOutcome(c.decided)
	c.listen()
	return c, c.publishMetrics()
}

func newCaches(cluster *kube.Cluster) caches {
	c := caches{
		workloads: kube.Watch[*kueue.Workload](cluster), cohorts: kube.Watch[*kueue.Cohort](cluster),
		clusterQueues: kube.Watch[*kueue.ClusterQueue](cluster), localQueues: kube.Watch[*kueue.LocalQueue](cluster),
		flavors: kube.Watch[*kueue.ResourceFlavor](cluster), checks: kube.Watch[*kueue.AdmissionCheck](cluster),
		topologies: kube.Watch[*kueue.Topology](cluster), nodes: kube.Watch[*corev1.Node](cluster),
		namespaces: cluster.Informers.Core().V1().Namespaces().Lister(),
	}
	c.inLocalQueue = c.workloads.Index("unfinished-by-localqueue", func(wl *kueue.Workload) []string {
		if state.Finished(wl) {
			return nil
		}
		return []string{localKey(wl).String()}
	})
	c.reservedIn = c.workloads.Index("unfinished-by-reservation", func(wl *kueue.Workload) []string {
		if state.Finished(wl) || !state.Reserved(wl) {
			return nil
		}
		return []string{wl.Status.Admission.ClusterQueue}
	})
	c.leadingTo = c.localQueues.Index("clusterqueue", func(lq *kueue.LocalQueue) []string { return []string{lq.Spec.ClusterQueue} })
	c.inNamespace = c.localQueues.InNamespace()
	c.usingFlavor = c.clusterQueues.Index("flavors", flavorsOf)
	c.usingCheck = c.clusterQueues.Index("checks", checksOf)
	c.usingTopology = c.flavors.Index("topology", func(f *kueue.ResourceFlavor) []string { return []string{f.Spec.TopologyName} })
	return c
}

func localKey(wl *kueue.Workload) kube.Key {
	return kube.Key{Namespace: wl.Namespace, Name: wl.Spec.QueueName}
}

// queueOf names the ClusterQueue that wl has quota in or waits in, or returns "".
func (c *caches) queueOf(wl *kueue.Workload) string {
	if state.Reserved(wl) {
		return wl.Status.Admission.ClusterQueue
	} else if local, ok := c.localQueues.Get(localKey(wl)); ok {
		return local.Spec.ClusterQueue
	}
	return ""
}

func (c *core) setting(wl *kueue.Workload) lifecycle.Setting {
	s := lifecycle.Setting{Config: c.config, Now: time.Now(), Sparing: c.evictions.Stopped()}
	s.LocalQueue, _ = c.localQueues.Get(localKey(wl))
	s.ClusterQueue, _ = c.clusterQueues.Get(kube.Key{Name: c.queueOf(wl)})
	return s
}
