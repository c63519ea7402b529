package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"time"
)

// The API server shows webhooks no credentials. That is harmless for a hook
// that only refuses and defaults, but not for one that tells its caller
// something. Such a hook is Guarded: its address ends in a password, which
// stands only in the registration. A request goes on if the hook cannot be
// reached, since the API server would otherwise quote the address to the caller.

func (k keyring) password(slot string) string {
	key := k[slot+".key"]
	if len(key) == 0 {
		return ""
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("guarded hooks"))
	return hex.EncodeToString(mac.Sum(nil))
}

// address is the path that the API server is told to call.
func (h Hook) address(keys keyring) string {
	if h.Guarded {
		return h.path() + "/" + keys.password(current)
	}
	return h.path()
}

// passwordGrace is how long a replaced password lasts, since the API server may still hold the old address.
const passwordGrace = time.Minute

type passwords struct {
	// next is one that another replica may have registered already.
	current, next, replaced string
	since                   time.Time
}

func (p *passwords) include(given string) bool {
	is := func(password string) bool { return hmac.Equal([]byte(given), []byte(password)) }
	return p != nil && (is(p.current) || is(p.next) || is(p.replaced) && time.Since(p.since) < passwordGrace)
}

func (s *Server) acceptPasswords(keys keyring) {
	p := passwords{current: keys.password(current), next: keys.password(next)}
	if old := s.passwords.Load(); old != nil {
		if p.replaced, p.since = old.replaced, old.since; old.current != p.current {
			p.replaced, p.since = old.current, time.Now()
		}
	}
	s.passwords.Store(&p)
}

func (s *Server) guard(h Hook) {
	serve := http.MaxBytesHandler(s.OnceOpen(h.serve), maxReview)
	s.Handle("POST "+h.path()+"/{password}", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.passwords.Load().include(r.PathValue("password")) {
			http.Error(w, "this hook is reached through the Kubernetes API server", http.StatusUnauthorized)
			return
		}
		serve.ServeHTTP(w, r)
	}))
}
