package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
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

// guard takes the next password too, which another replica may have registered already.
func (s *Server) guard(h Hook) {
	serve := http.MaxBytesHandler(s.OnceOpen(h.serve), maxReview)
	s.Handle("POST "+h.path()+"/{password}", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if keys := s.keys.Load(); keys != nil {
			for _, slot := range []string{current, next} {
				if hmac.Equal([]byte(r.PathValue("password")), []byte(keys.password(slot))) {
					serve.ServeHTTP(w, r)
					return
				}
			}
		}
		http.Error(w, "this hook is reached through the Kubernetes API server", http.StatusUnauthorized)
	}))
}
