package webhook

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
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
	server.acceptPasswords(keys)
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

func TestAReplacedPasswordOutlastsTheRegistrationAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old, due := renew(t, nil, time.Now())
		fresh, _ := renew(t, old, due)
		server := NewServer(nil, nil)
		for _, keys := range []keyring{old, fresh, fresh} {
			server.acceptPasswords(keys)
		}
		if !server.passwords.Load().include(old.password(current)) {
			t.Error("the registered password is refused")
		}
		<-time.After(passwordGrace) // on the bubble's clock
		if p := server.passwords.Load(); p.include(old.password(current)) || !p.include(fresh.password(current)) {
			t.Error("the old password has not given way to the new")
		}
	})
}
