package kube

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// A process can be frozen between any check and the write that follows it, so
// only the API server can keep a deposed leader's write from landing. It does so
// by the request's timeout, which runs from the arrival of the headers. A write
// therefore sends its headers, with a timeout that ends within the Term; checks
// that the Term still outlasts that; and only then sends its body. Frozen before
// the check, it never sends the body. Frozen after it, it meets the timeout.

const (
	// headerTime is what the timeout leaves for sending the headers.
	headerTime = 2 * time.Second
	// leastTimeout is the shortest that a write is sent with. With less, it waits for a renewal.
	leastTimeout = time.Second
	// patienceTime is how long writes go without a timeout after one has needed more.
	patienceTime = 10 * time.Minute
)

var errTermOver = errors.New("the leader's Lease would run out before the write had landed")

// Term is the time in which a process is known to be the only leader. The zero Term has yet to begin.
type Term struct {
	mu       sync.Mutex
	until    time.Time
	ended    bool
	extended chan struct{} // closed by the next Extend
	flying   sync.WaitGroup
}

type termKey struct{}

// Under makes every write that is sent with ctx, to any Cluster, land within term or not at all.
func Under(ctx context.Context, term *Term) context.Context {
	return context.WithValue(ctx, termKey{}, term)
}

// Extend says that nobody else can lead before until.
func (t *Term) Extend(until time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.until = until; t.extended != nil {
		close(t.extended)
		t.extended = nil
	}
}

// Left returns how much of the Term remains.
func (t *Term) Left() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.left()
}

// left goes by both clocks: the monotonic one stands still while a machine sleeps, and the other can be set back.
func (t *Term) left() time.Duration { return min(time.Until(t.until), time.Until(t.until.Round(0))) }

// End holds back all further writes. The channel is closed once those in flight have ended.
func (t *Term) End() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended = true
	landed := make(chan struct{})
	go func() {
		t.flying.Wait()
		close(landed)
	}()
	return landed
}

// enter waits until there is time for a write, and returns its timeout.
func (t *Term) enter(ctx context.Context) (time.Duration, error) {
	for {
		t.mu.Lock()
		if left := t.left(); !t.ended && left >= headerTime+leastTimeout {
			t.flying.Add(1)
			t.mu.Unlock()
			return (left - headerTime).Truncate(time.Millisecond), nil
		}
		if t.extended == nil {
			t.extended = make(chan struct{})
		}
		extended := t.extended
		t.mu.Unlock()
		select {
		case <-extended:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

// fence is the transport that keeps writes within their Term.
type fence struct {
	next http.RoundTripper
	// outlasted is when a write last needed more than its timeout, in Unix seconds.
	// Someone's slow webhook must not stop all work, so for a while only the check applies.
	outlasted *atomic.Int64
}

func patient(outlasted *atomic.Int64) bool {
	return time.Since(time.Unix(outlasted.Load(), 0)) < patienceTime
}

func (f fence) WrappedRoundTripper() http.RoundTripper { return f.next }

func (f fence) RoundTrip(request *http.Request) (*http.Response, error) {
	term, _ := request.Context().Value(termKey{}).(*Term)
	if term == nil || request.Method == http.MethodGet {
		return f.next.RoundTrip(request)
	}
	timeout, err := term.enter(request.Context())
	if err != nil {
		return nil, err
	}
	defer term.flying.Done()
	fenced, address := *request, *request.URL
	if fenced.URL = &address; !patient(f.outlasted) {
		query := address.Query()
		query.Set("timeout", timeout.String())
		address.RawQuery = query.Encode()
	}
	if request.ContentLength > 0 {
		fenced.Body = heldBody{request.Body, term, timeout}
	}
	if again := request.GetBody; again != nil && request.ContentLength > 0 {
		fenced.GetBody = func() (io.ReadCloser, error) {
			body, err := again()
			return heldBody{body, term, timeout}, err
		}
	}
	sent := time.Now()
	response, err := f.next.RoundTrip(&fenced)
	// If the Term was not renewed meanwhile, it was this process or the network that stood still.
	if err == nil && response.StatusCode >= http.StatusInternalServerError && time.Since(sent) >= timeout && term.Left() >= timeout {
		f.outlasted.Store(time.Now().Unix())
	}
	return response, err
}

// heldBody is first read once the headers are on their way: net/http flushes them
// ahead of any body that it does not know to be in memory.
type heldBody struct {
	io.ReadCloser
	term    *Term
	timeout time.Duration
}

func (b heldBody) Read(into []byte) (int, error) {
	if b.term.Left() < b.timeout {
		return 0, errTermOver
	}
	return b.ReadCloser.Read(into)
}
