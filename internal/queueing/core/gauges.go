package core

import (
	"iter"
	"maps"
	"math"
	"runtime"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
	"fairlead.dev/fairlead/internal/version"
)

// gauges reads the engine at each scrape, so that admission pays nothing for them.
type gauges struct{ *core }

func gauge(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

func quotaGauge(name, help string) *prometheus.Desc {
	return gauge("cluster_queue_"+name, help, "cohort", queueLabel, "flavor", "resource")
}

func localGauge(name, help string, labels ...string) *prometheus.Desc {
	return gauge("local_queue_"+name, help, append([]string{"name", "namespace"}, labels...)...)
}

const (
	pendingHelp     = "Workloads that wait for quota."
	reservingHelp   = "Unfinished Workloads that hold quota."
	admittedHelp    = "Unfinished Workloads that are admitted."
	reservationHelp = "Quota that Workloads hold."
	usageHelp       = "Quota that admitted Workloads hold."
	statusHelp      = "1 for the state that the queue is in."
	shareHelp       = "The largest fraction borrowed of any resource, in thousandths, over the weight."
	placeHelp       = "1, with the place in the tree of cohorts."
)

var (
	queuePending   = gauge("pending_workloads", pendingHelp, queueLabel, "status")
	queueReserving = gauge("reserving_active_workloads", reservingHelp, queueLabel)
	queueAdmitted  = gauge("admitted_active_workloads", admittedHelp, queueLabel)
	queueStatus    = gauge("cluster_queue_status", statusHelp, queueLabel, "status")
	queuePlace     = gauge("cluster_queue_info", placeHelp, queueLabel, "parent_cohort", "root_cohort")
	queueShare     = gauge("cluster_queue_weighted_share", shareHelp, queueLabel, "cohort")
	cohortPlace    = gauge("cohort_info", placeHelp, "cohort", "parent_cohort", "root_cohort")
	cohortShare    = gauge("cohort_weighted_share", shareHelp, "cohort")
	buildInfo      = gauge("build_info", "1, with the version of Fairlead.", "git_version", "go_version", "compiler", "platform")

	cohortAdmitted    = gauge("cohort_subtree_admitted_active_workloads", admittedHelp, "cohort")
	cohortQuota       = gauge("cohort_subtree_quota", "The cohort's own quota and what its members lend.", "cohort", "flavor", "resource")
	cohortReservation = gauge("cohort_subtree_resource_reservations", reservationHelp, "cohort", "flavor", "resource")

	queueBacklog     = gauge("cluster_queue_resource_pending", "What the waiting Workloads ask for.", queueLabel, "resource")
	queueNominal     = quotaGauge("nominal_quota", "Quota that the queue owns.")
	queueBorrowing   = quotaGauge("borrowing_limit", "The most that the queue may borrow.")
	queueLending     = quotaGauge("lending_limit", "The most that the queue lends.")
	queueReservation = quotaGauge("resource_reservation", reservationHelp)
	queueUsage       = quotaGauge("resource_usage", usageHelp)

	localPending     = localGauge("pending_workloads", pendingHelp, "status")
	localReserving   = localGauge("reserving_active_workloads", reservingHelp)
	localAdmitted    = localGauge("admitted_active_workloads", admittedHelp)
	localStatus      = localGauge("status", statusHelp, "active")
	localReservation = localGauge("resource_reservation", reservationHelp, "flavor", "resource")
	localUsed        = localGauge("resource_usage", usageHelp, "flavor", "resource")
	localPastUse     = localGauge("admission_fair_sharing_usage", "The decayed and weighed use that orders the queue.", queueLabel)
)

// Describe says nothing, which lets the series follow the configuration.
func (gauges) Describe(chan<- *prometheus.Desc) {}

// Collect sends only once it has let go of the scheduler.
func (g gauges) Collect(out chan<- prometheus.Metric) {
	var r readings
	r.add(buildInfo, 1, version.String(), runtime.Version(), runtime.Compiler, runtime.GOOS+"/"+runtime.GOARCH)
	g.scheduler.View(func(s scheduler.State) {
		below := map[*quota.Node][]admission.Tally{}
		for _, v := range g.verdicts {
			tally := s.Workloads.Tally(v.queue.Name)
			g.readQueue(&r, s, v.queue, tally)
			for n := s.Workloads.Node(v.queue.Name).Parent; n != nil; n = n.Parent {
				below[n] = append(below[n], tally)
			}
		}
		for n, queues := range below {
			g.readCohort(&r, s, n, queues)
		}
		for _, lq := range g.localQueues.List() {
			if g.metrics.locals.Matches(labels.Set(lq.Labels)) {
				g.readLocalQueue(&r, s, lq)
			}
		}
	})
	for _, reading := range r {
		out <- prometheus.MustNewConstMetric(reading.gauge, prometheus.GaugeValue, reading.value, reading.labels...)
	}
}

type readings []reading

type reading struct {
	gauge  *prometheus.Desc
	value  float64
	labels []string
}

func (r *readings) add(gauge *prometheus.Desc, value float64, labels ...string) {
	*r = append(*r, reading{gauge, value, labels})
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// place names the cohort above n and the one at the top, where there are such.
func place(n *quota.Node) (parent, root string) {
	if n.Parent != nil {
		parent = n.Parent.Name
	}
	if top := rootOf(n); top.Cohort {
		root = top.Name
	}
	return parent, root
}

func (g gauges) readCohort(r *readings, s scheduler.State, n *quota.Node, queues []admission.Tally) {
	parent, root := place(n)
	if r.add(cohortPlace, 1, n.Name, parent, root); g.config.FairSharing != nil {
		r.add(cohortShare, n.Share(), n.Name)
	}
	admitted, reserved := 0, map[quota.CellName]int64{}
	for _, tally := range queues {
		admitted += tally.Admitted
		for at, amount := range tally.Reserved {
			reserved[at] += amount
		}
	}
	r.add(cohortAdmitted, float64(admitted), n.Name)
	for gauge, amounts := range map[*prometheus.Desc]iter.Seq2[quota.CellName, int64]{cohortQuota: n.Quotas, cohortReservation: maps.All(reserved)} {
		for at, amount := range amounts {
			r.add(gauge, float64(amount)/perUnit(at.Resource), n.Name, at.Flavor, s.Space.Name(at.Resource))
		}
	}
}

func (g gauges) readQueue(r *readings, s scheduler.State, cq *kueue.ClusterQueue, tally admission.Tally) {
	name, cohort := cq.Name, cq.Spec.CohortName
	node, a := s.Workloads.Node(name), g.activity(s, name)
	r.add(queuePending, float64(tally.Pending-tally.Inadmissible), name, "active")
	r.add(queuePending, float64(tally.Inadmissible), name, "inadmissible")
	r.add(queueReserving, float64(tally.Reserving), name)
	r.add(queueAdmitted, float64(tally.Admitted), name)
	terminating := a.reason == kueue.ReasonTerminating
	r.add(queueStatus, flag(a.active()), name, "active")
	r.add(queueStatus, flag(terminating), name, "terminating")
	r.add(queueStatus, flag(!a.active() && !terminating), name, "pending")
	parent, root := place(node)
	if r.add(queuePlace, 1, name, parent, root); g.config.FairSharing != nil {
		r.add(queueShare, node.Share(), name, cohort)
	}
	if !g.config.Metrics.EnableClusterQueueResources {
		return
	}
	backlog, told := s.Workloads.Backlog(name), map[corev1.ResourceName]bool{}
	for flavor, q := range quotas(cq.Spec.ResourceGroups) {
		at, labels := cell(s.Space, flavor, q.Name), []string{cohort, name, flavor, string(q.Name)}
		if !told[q.Name] {
			told[q.Name] = true
			r.add(queueBacklog, float64(backlog.At(at.Resource))/perUnit(at.Resource), name, string(q.Name))
		}
		r.add(queueReservation, float64(tally.Reserved[at])/perUnit(at.Resource), labels...)
		r.add(queueUsage, float64(tally.Used[at])/perUnit(at.Resource), labels...)
		for gauge, amount := range map[*prometheus.Desc]*resource.Quantity{queueNominal: &q.NominalQuota, queueBorrowing: q.BorrowingLimit, queueLending: q.LendingLimit} {
			value := math.Inf(1)
			if amount != nil {
				value = amount.AsApproximateFloat64()
			}
			r.add(gauge, value, labels...)
		}
	}
}

func (g gauges) readLocalQueue(r *readings, s scheduler.State, lq *kueue.LocalQueue) {
	id, name, namespace := kube.KeyOf(lq).String(), lq.Name, lq.Namespace
	tally, active := s.Workloads.LocalTally(id), g.localActivity(s, lq).active()
	cq := g.verdicts[lq.Spec.ClusterQueue].queue
	// After a pass, a queue that is not strict has tried and refused all who wait.
	if cq != nil && cq.Spec.QueueingStrategy != kueue.StrictFIFO {
		tally.Inadmissible = tally.Pending
	}
	r.add(localPending, float64(tally.Pending-tally.Inadmissible), name, namespace, "active")
	r.add(localPending, float64(tally.Inadmissible), name, namespace, "inadmissible")
	r.add(localStatus, flag(active), name, namespace, "True")
	r.add(localStatus, flag(!active), name, namespace, "False")
	if cq == nil {
		return
	}
	r.add(localReserving, float64(tally.Reserving), name, namespace)
	r.add(localAdmitted, float64(tally.Admitted), name, namespace)
	for flavor, q := range quotas(cq.Spec.ResourceGroups) {
		at := cell(s.Space, flavor, q.Name)
		r.add(localReservation, float64(tally.Reserved[at])/perUnit(at.Resource), name, namespace, flavor, string(q.Name))
		r.add(localUsed, float64(tally.Used[at])/perUnit(at.Resource), name, namespace, flavor, string(q.Name))
	}
	if g.config.AdmissionFairSharing != nil && byUsage(cq) {
		_, weighed := s.Workloads.Consumed(id)
		r.add(localPastUse, weighed, name, namespace, cq.Name)
	}
}
