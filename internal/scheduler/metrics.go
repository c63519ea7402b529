package scheduler

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var (
	passes = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "fairlead_scheduler_pass_duration_seconds", Help: "Time to take in pending events and decide on them.",
		Buckets: prometheus.ExponentialBuckets(0.00001, 10, 7),
	})
	bindings = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "fairlead_scheduler_bindings_total", Help: "Placed pods, by whether they were bound.",
	}, []string{"result"})
	evicted = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "fairlead_scheduler_evictions_total", Help: "Pods chosen for eviction, by ground and by whether the API server allowed it.",
	}, []string{"ground", "result"})
	releases = promauto.NewCounter(prometheus.CounterOpts{
		Name: "fairlead_scheduler_released_pods_total", Help: "Bound pods deleted because their gang could not be completed.",
	})
)
