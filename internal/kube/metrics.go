package kube

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var (
	writes = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "fairlead_api_writes_total", Help: "Writes sent to the API server. Code 0 means that no answer came.",
	}, []string{"resource", "verb", "code"})
	droppedEvents = promauto.NewCounter(prometheus.CounterOpts{
		Name: "fairlead_events_dropped_total", Help: "Events that were not stored.",
	})
	reconciles = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "fairlead_reconcile_duration_seconds", Help: "Time to reconcile one object.",
		Buckets: prometheus.ExponentialBuckets(0.0001, 10, 7),
	}, []string{"controller"})
	failures = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "fairlead_reconcile_failures_total", Help: "Reconciles that failed and will be retried.",
	}, []string{"controller"})
	backlog = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "fairlead_reconcile_backlog", Help: "Objects waiting to be reconciled.",
	}, []string{"controller"})
)
