package manager

import (
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

var leading = promauto.NewGauge(prometheus.GaugeOpts{Name: "fairlead_leader", Help: "1 on the replica that leads."})

// endpoints serves probes and metrics. A standby is ready too, since every
// replica answers admission calls.
func (m *manager) endpoints() *http.Server {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.Handler())
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !m.admitting.Load() || m.stopping.Load() {
			http.Error(w, "starting or stopping", http.StatusServiceUnavailable)
		}
	})
	if m.options.Profiling {
		mux.HandleFunc("GET /debug/pprof/", pprof.Index)
		mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	}
	return &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
}
