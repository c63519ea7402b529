package webhook

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestAGuardedHookIsOnlyAtItsRegisteredAddress(t *testing.T) {
	ring := func() keyring {
		keys, _, err := keyring{}.renewed("host", time.Now())
		if err != nil {
			t.Fatal(err)
		}
		return keys
	}
	hook, keys := Hook{Name: "guarded", Guarded: true}, ring()
	server := NewServer(nil, []Hook{hook})
	server.keys.Store(&keys)
	server.Open()
	for path, want := range map[string]int{
		hook.address(keys):   http.StatusBadRequest, // the hook itself, which got no review
		hook.address(ring()): http.StatusUnauthorized,
		hook.path():          http.StatusNotFound,
		hook.path() + "/":    http.StatusNotFound,
	} {
		recorder := httptest.NewRecorder()
		if server.mux.ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, path, nil)); recorder.Code != want {
			t.Errorf("%s answers %d, not %d", path, recorder.Code, want)
		}
	}
}
