package webhook

import (
	"net/http"
	"time"
)

// Drain goes on serving until no call has come for the quiet time, or the limit
// is reached. Each answer closes its connection, since the API server would
// otherwise keep to it. Closing idle ones instead would fail a call that is just setting out.
func (s *Server) Drain(quiet, limit time.Duration) {
	s.draining.Store(true)
	for end := time.After(limit); ; {
		select {
		case <-s.called:
		case <-time.After(quiet):
			return
		case <-end:
			return
		}
	}
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	if s.draining.Load() && r.Header.Get("Upgrade") == "" {
		w.Header().Set("Connection", "close")
		select {
		case s.called <- struct{}{}:
		default:
		}
	}
	s.mux.ServeHTTP(w, r)
}
