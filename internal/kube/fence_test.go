package kube

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// arrival is what a server got of one request.
type arrival struct{ timeout, body string }

type fenceRig struct {
	term     Term
	url      string
	client   http.Client
	headers  chan struct{}
	arrivals chan arrival
}

func newFenceRig(t *testing.T) *fenceRig {
	r := &fenceRig{headers: make(chan struct{}, 1), arrivals: make(chan arrival, 1)}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		r.headers <- struct{}{}
		body, _ := io.ReadAll(request.Body)
		r.arrivals <- arrival{request.URL.Query().Get("timeout"), string(body)}
	}))
	t.Cleanup(server.Close)
	r.url, r.client.Transport = server.URL, fence{server.Client().Transport, new(atomic.Int64)}
	r.term.Extend(time.Now().Add(time.Hour))
	return r
}

func (r *fenceRig) post(ctx context.Context, body io.Reader) error {
	request := must(http.NewRequestWithContext(Under(ctx, &r.term), http.MethodPost, r.url, body))
	request.ContentLength = int64(len("binding"))
	response, err := r.client.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// after reads only once its channel has something.
type after struct {
	event <-chan struct{}
	io.Reader
}

func (a *after) Read(into []byte) (int, error) {
	if a.event != nil {
		<-a.event
		a.event = nil
	}
	return a.Reader.Read(into)
}

func TestAWriteStartsTheServersClockBeforeItsBodyIsLetGo(t *testing.T) {
	r := newFenceRig(t)
	if err := r.post(t.Context(), &after{r.headers, strings.NewReader("binding")}); err != nil {
		t.Fatal(err)
	}
	got := <-r.arrivals
	if timeout, err := time.ParseDuration(got.timeout); err != nil || timeout > time.Hour-headerTime || got.body != "binding" {
		t.Errorf("the server got %+v", got)
	}
}

func TestAWriteFrozenPastItsTermSendsNoBody(t *testing.T) {
	r := newFenceRig(t)
	freeze := &httptrace.ClientTrace{WroteHeaders: func() { r.term.Extend(time.Now()) }}
	if err := r.post(httptrace.WithClientTrace(t.Context(), freeze), strings.NewReader("binding")); !errors.Is(err, errTermOver) {
		t.Errorf("got %v", err)
	}
	if got := <-r.arrivals; got.body != "" {
		t.Errorf("the server got %+v", got)
	}
}

func TestNoWriteBeginsOutsideATerm(t *testing.T) {
	for name, spoil := range map[string]func(*Term){"lapsed": func(t *Term) { t.Extend(time.Now()) }, "ended": func(t *Term) { <-t.End() }} {
		var term Term
		term.Extend(time.Now().Add(time.Hour))
		gone, cancel := context.WithCancel(t.Context())
		cancel()
		spoil(&term)
		if _, err := term.enter(gone); err == nil {
			t.Errorf("a write began in a Term that had %s", name)
		}
	}
}
