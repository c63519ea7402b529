package core

import (
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
)

// metrics counts what happens, under Kueue's names. What merely is, gauges reads at each scrape.
type metrics struct {
	locals labels.Selector // the LocalQueues that have series of their own

	reserved, admitted, finished, evicted                            counters
	reservationWait, admissionWait, checksWait, readyWait, startWait histograms

	preemptions, replaced, attempts, firstEvictions *prometheus.CounterVec
	attemptTime, readyTime, stopTime                *prometheus.HistogramVec

	perQueue, perLocalQueue []*prometheus.MetricVec
}

// counters and histograms are a series by ClusterQueue and its twin by LocalQueue.
type (
	counters   struct{ queue, local *prometheus.CounterVec }
	histograms struct{ queue, local *prometheus.HistogramVec }
)

// subject is the labels of one Workload's series.
type subject struct {
	queue, class string
	local        *kueue.LocalQueue // nil if it has no series
}

const queueLabel = "cluster_queue"

func (c *core) publishMetrics() (err error) {
	// Only the leader runs any of this.
	registry := prometheus.WrapRegistererWith(prometheus.Labels{"replica_role": "leader"}, prometheus.WrapRegistererWithPrefix("kueue_", prometheus.DefaultRegisterer))
	if c.cluster.IsShadow() {
		registry = nil
	}
	m, factory := &metrics{locals: labels.Nothing()}, promauto.With(registry)
	if local := c.config.Metrics.LocalQueueMetrics; local.Enable && local.LocalQueueSelector == nil {
		m.locals = labels.Everything()
	} else if local.Enable {
		m.locals, err = metav1.LabelSelectorAsSelector(local.LocalQueueSelector)
	}

	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	byQueue, byLocal := []string{queueLabel, "priority_class"}, []string{"name", "namespace", "priority_class"}
	events := func(name, help string, further ...string) counters {
		pair := counters{counter(name, help, slices.Concat(byQueue, further)...), counter("local_queue_"+name, help, slices.Concat(byLocal, further)...)}
		m.perQueue, m.perLocalQueue = append(m.perQueue, pair.queue.MetricVec), append(m.perLocalQueue, pair.local.MetricVec)
		return pair
	}
	buckets := append([]float64{1}, prometheus.ExponentialBuckets(2.5, 2, 13)...)
	histogram := func(name, help string, labels ...string) *prometheus.HistogramVec {
		return factory.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	waits := func(name, help string) histograms {
		name += "_wait_time_seconds"
		pair := histograms{histogram(name, help, byQueue...), histogram("local_queue_"+name, help, byLocal...)}
		m.perQueue, m.perLocalQueue = append(m.perQueue, pair.queue.MetricVec), append(m.perLocalQueue, pair.local.MetricVec)
		return pair
	}
	m.reserved = events("quota_reserved_workloads_total", "Reservations made.")
	m.admitted = events("admitted_workloads_total", "Admissions made.")
	m.finished = events("finished_workloads_total", "Workloads that have ended.")
	m.evicted = events("evicted_workloads_total", "Evictions of Workloads that held quota.", "reason", "underlying_cause")
	m.reservationWait = waits("quota_reserved", "From entering the queue to getting quota.")
	m.admissionWait = waits("admission", "From entering the queue to admission.")
	m.checksWait = waits("admission_checks", "From getting quota to passing the last check.")
	m.readyWait = waits("ready", "From entering the queue to having ready pods.")
	m.startWait = waits("admitted_until_ready", "From admission to having ready pods.")
	m.preemptions = counter("preempted_workloads_total", "Preemptions, by the queue that gained.", "preempting_cluster_queue", "reason")
	m.replaced = counter("replaced_workload_slices_total", "Slices of elastic jobs that a larger one took over from.", queueLabel)
	m.firstEvictions = counter("evicted_workloads_once_total", "Workloads evicted, each once for a reason and cause.", queueLabel, "priority_class", "reason", "underlying_cause")
	m.readyTime = histogram("pods_ready_to_evicted_time_seconds", "From having ready pods to eviction.", queueLabel, "reason", "underlying_cause")
	m.stopTime = histogram("workload_eviction_latency_seconds", "From eviction to giving up the quota.", queueLabel, "reason")
	m.perQueue = append(m.perQueue, m.replaced.MetricVec, m.firstEvictions.MetricVec, m.readyTime.MetricVec, m.stopTime.MetricVec)
	m.attempts = counter("admission_attempts_total", "Workloads that were given quota, or a new reason to wait.", "result")
	m.attemptTime = factory.NewHistogramVec(prometheus.HistogramOpts{Name: "admission_attempt_duration_seconds", Help: "Time of a pass that decided on some Workload."}, []string{"result"})

	c.metrics = m
	// A scrape would otherwise wait for the caches to fill.
	c.cluster.Go(func(context.Context) { registry.MustRegister(gauges{c}) })
	return err
}

func (m *metrics) subject(queue string, wl *kueue.Workload, local *kueue.LocalQueue) subject {
	s := subject{queue: queue}
	if ref := wl.Spec.PriorityClassRef; ref != nil {
		s.class = ref.Name
	}
	if local != nil && m.locals.Matches(labels.Set(local.Labels)) {
		s.local = local
	}
	return s
}

func (c counters) count(s subject, further ...string) {
	if s.queue != "" {
		c.queue.WithLabelValues(append([]string{s.queue, s.class}, further...)...).Inc()
	}
	if s.local != nil {
		c.local.WithLabelValues(append([]string{s.local.Name, s.local.Namespace, s.class}, further...)...).Inc()
	}
}

func (h histograms) observe(s subject, wait time.Duration) {
	h.queue.WithLabelValues(s.queue, s.class).Observe(wait.Seconds())
	if s.local != nil {
		h.local.WithLabelValues(s.local.Name, s.local.Namespace, s.class).Observe(wait.Seconds())
	}
}

func (m *metrics) preempted(queue, reason string) { m.preemptions.WithLabelValues(queue, reason).Inc() }

func (m *metrics) attempted(admitted, refused int, took time.Duration) {
	const success, inadmissible = "success", "inadmissible"
	m.attempts.WithLabelValues(success).Add(float64(admitted))
	m.attempts.WithLabelValues(inadmissible).Add(float64(refused))
	if admitted > 0 {
		m.attemptTime.WithLabelValues(success).Observe(took.Seconds())
	} else if refused > 0 {
		m.attemptTime.WithLabelValues(inadmissible).Observe(took.Seconds())
	}
}

func (m *metrics) forgetQueue(name string) {
	m.preemptions.DeletePartialMatch(prometheus.Labels{"preempting_cluster_queue": name})
	for _, series := range m.perQueue {
		series.DeletePartialMatch(prometheus.Labels{queueLabel: name})
	}
}

func (m *metrics) forgetLocalQueue(key kube.Key) {
	for _, series := range m.perLocalQueue {
		series.DeletePartialMatch(prometheus.Labels{"name": key.Name, "namespace": key.Namespace})
	}
}
