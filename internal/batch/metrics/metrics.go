// Package metrics serves the series that Volcano's dashboards read. Gauges are
// read at scrape time, so a series ends with the Queue or PodGroup that it is about.
package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

type collector struct {
	core   *scheduler.Scheduler
	queues *kube.Store[*schedulingv1beta1.Queue]
	groups *kube.Store[*schedulingv1beta1.PodGroup]

	jobLatency prometheus.Histogram
	victims    prometheus.Gauge
	attempts   prometheus.Counter
	// waited is how long each group took to be placed. It belongs to the scheduler's Update and View.
	waited map[kube.Key]time.Duration
}

// Setup adds the series to the process's registry. Only the leader has them.
func Setup(cluster *kube.Cluster, core *scheduler.Scheduler) {
	registry := prometheus.WrapRegistererWithPrefix("volcano_", prometheus.DefaultRegisterer)
	factory := promauto.With(registry)
	c := &collector{
		core: core, queues: kube.Watch[*schedulingv1beta1.Queue](cluster), groups: kube.Watch[*schedulingv1beta1.PodGroup](cluster),
		jobLatency: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "e2e_job_scheduling_latency_milliseconds", Help: "From a PodGroup's creation to the placement of its minimum.",
			Buckets: prometheus.ExponentialBuckets(100, 2, 20),
		}),
		victims:  factory.NewGauge(prometheus.GaugeOpts{Name: "pod_preemption_victims", Help: "Pods chosen in the latest pass that preempted or reclaimed."}),
		attempts: factory.NewCounter(prometheus.CounterOpts{Name: "total_preemption_attempts", Help: "Times that victims were chosen for a gang."}),
		waited:   map[kube.Key]time.Duration{},
	}
	passes := factory.NewHistogram(prometheus.HistogramOpts{
		Name: "e2e_scheduling_latency_milliseconds", Help: "Time of one pass of the scheduler.", Buckets: prometheus.ExponentialBuckets(0.01, 2, 20),
	})
	core.OnOutcome(func(_ scheduler.State, outcome schedule.Outcome) {
		c.placed(outcome.Placements)
		c.evicted(outcome.Evictions)
		passes.Observe(milliseconds(time.Since(core.PassBegan())))
	})
	c.groups.OnChange(func(old, current *schedulingv1beta1.PodGroup) {
		if current == nil {
			core.Update(func(scheduler.State) { delete(c.waited, kube.KeyOf(old)) })
		}
	})
	// A scrape would otherwise wait for the caches to fill.
	cluster.Go(func(context.Context) { registry.MustRegister(c) })
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func (c *collector) placed(placements []schedule.Placement) {
	for _, placement := range placements {
		key := scheduler.KeyOf(placement.Gang)
		if _, timed := c.waited[key]; timed || placement.Gang.Phase() != schedule.Admitted {
			continue
		}
		if group, ok := c.groups.Get(key); ok {
			c.waited[key] = max(0, time.Since(group.CreationTimestamp.Time))
			c.jobLatency.Observe(milliseconds(c.waited[key]))
		}
	}
}

func (c *collector) evicted(evictions []schedule.Eviction) {
	claimants, victims := map[*schedule.Gang]bool{}, 0
	for _, eviction := range evictions {
		if eviction.Ground != schedule.Overran {
			claimants[eviction.Claimant] = true
			victims++
		}
	}
	if victims > 0 {
		c.victims.Set(float64(victims))
		c.attempts.Add(float64(len(claimants)))
	}
}

// Describe implements prometheus.Collector. It leaves the collector unchecked.
func (*collector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c *collector) Collect(out chan<- prometheus.Metric) {
	queues, groups := c.queues.List(), c.groups.List()
	var all samples
	c.core.View(func(state scheduler.State) {
		for _, queue := range queues {
			all.addQueue(state, queue)
		}
		all.addGroups(state, groups, c.waited)
	})
	// The scheduler does not wait for this.
	for _, s := range all {
		out <- prometheus.MustNewConstMetric(s.series, prometheus.GaugeValue, s.value, s.labels...)
	}
}
