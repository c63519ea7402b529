package webhook

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// maxReview is room for two objects of the largest size that the API server takes.
const maxReview = 7 << 20

var reviews = promauto.NewHistogramVec(prometheus.HistogramOpts{
	Name: "fairlead_admission_duration_seconds", Help: "Time to answer one admission request.",
	Buckets: prometheus.ExponentialBuckets(0.0001, 10, 6),
}, []string{"resource", "outcome"})

// Server answers the API server's calls. Every replica runs one.
type Server struct {
	hooks       []Hook
	listener    net.Listener
	http        *http.Server
	mux         *http.ServeMux
	open        chan struct{}
	draining    atomic.Bool
	called      chan struct{} // tells Drain of a call
	certificate atomic.Pointer[tls.Certificate]
	passwords   atomic.Pointer[passwords]
}

// NewServer prepares to serve hooks on listener.
func NewServer(listener net.Listener, hooks []Hook) *Server {
	s := &Server{hooks: slices.Concat(hooks, []Hook{probeHook}), listener: listener, mux: http.NewServeMux(), open: make(chan struct{}), called: make(chan struct{}, 1)}
	for _, hook := range s.hooks {
		if hook.Guarded {
			s.guard(hook)
			continue
		}
		s.Handle("POST "+hook.path(), http.MaxBytesHandler(s.OnceOpen(hook.serve), maxReview))
	}
	// For short calls, HTTP/1.1 costs both ends less than HTTP/2.
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	s.http = &http.Server{
		Protocols:         &protocols,
		Handler:           http.HandlerFunc(s.route),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		IdleTimeout:       5 * time.Minute,
		TLSConfig: &tls.Config{
			MinVersion:     tls.VersionTLS12,
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificate.Load(), nil },
		},
	}
	return s
}

// Handle serves more than admission. It must be called before Serve.
func (s *Server) Handle(pattern string, handler http.Handler) { s.mux.Handle(pattern, handler) }

// OnceOpen makes the calls of a handler that reads caches wait for Open.
func (s *Server) OnceOpen(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-s.open:
			handler(w, r)
		case <-r.Context().Done():
		}
	}
}

// Open starts to answer admission calls, once the caches are filled.
func (s *Server) Open() { close(s.open) }

// Serve blocks until the server fails or is shut down.
func (s *Server) Serve() error { return s.http.ServeTLS(s.listener, "", "") }

// Shutdown lets the calls under way finish.
func (s *Server) Shutdown(ctx context.Context) error { return s.http.Shutdown(ctx) }

func (h Hook) path() string { return "/admit/" + h.Name }

func (h Hook) serve(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil || review.Request == nil {
		http.Error(w, "expected an AdmissionReview with a request", http.StatusBadRequest)
		return
	}
	start := time.Now()
	response := &admissionv1.AdmissionResponse{UID: review.Request.UID}
	outcome := "allowed"
	if err := h.answer(r.Context(), review.Request, response); err != nil {
		refusal, ok := errors.AsType[*apierrors.StatusError](err)
		if !ok {
			refusal = apierrors.NewInternalError(err)
		}
		if h.Forbids && apierrors.IsInvalid(refusal) {
			refusal.ErrStatus.Code, refusal.ErrStatus.Reason = http.StatusForbidden, metav1.StatusReasonForbidden
		}
		response.Result, outcome = &refusal.ErrStatus, "refused"
		if apierrors.IsServiceUnavailable(refusal) {
			w.Header().Set("Connection", "close") // the next connection may reach another replica
		}
	}
	reviews.WithLabelValues(h.Name, outcome).Observe(time.Since(start).Seconds())
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(admissionv1.AdmissionReview{TypeMeta: review.TypeMeta, Response: response}); err != nil {
		slog.Debug("the API server left before its answer", "error", err)
	}
}

func (h Hook) answer(ctx context.Context, request *admissionv1.AdmissionRequest, response *admissionv1.AdmissionResponse) error {
	patch, err := h.review(ctx, request)
	if err == nil && len(patch) > 0 {
		response.PatchType = new(admissionv1.PatchTypeJSONPatch)
		response.Patch, err = json.Marshal(patch)
	}
	response.Allowed = err == nil
	return err
}
