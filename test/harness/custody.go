package harness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"

	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/internal/sandbox/folder"
)

// Custody is a test's hold on the processes of a shared sandbox, to kill and
// start them beneath its subtests. Those then wait longer, and their requests
// wait out an outage as a user's script would.
type Custody struct {
	sandbox *Sandbox
	serving sync.RWMutex // held by the tests' requests, so that a restart leaves none in doubt
	failed  context.Context
	// Fail ends the waits of all subtests.
	Fail context.CancelCauseFunc
}

// custody changes only while no other test runs.
var custody *Custody

// TakeCustody kills the manager. The test, which must not be parallel, runs its own until it ends.
func (e *Env) TakeCustody() *Custody {
	e.T.Helper()
	e.KillManager()
	custody = &Custody{sandbox: e.Sandbox}
	custody.failed, custody.Fail = context.WithCancelCause(context.Background())
	e.T.Cleanup(func() { custody = nil })
	return custody
}

// Err is what Fail was given.
func (c *Custody) Err() error { return context.Cause(c.failed) }

// StartManager does not wait for it to be ready. With "" for program it is the usual one.
func (c *Custody) StartManager(program string, flags ...string) (*child.Process, error) {
	cmd := exec.Command(cmp.Or(program, filepath.Join(runDir, cliProgram)), append(c.sandbox.managerArgs(), flags...)...)
	return child.Start("the manager", c.sandbox.Dir.File(folder.ManagerLog), cmd)
}

// RestartCluster kills the API server, and with it etcd, the stock controllers
// and the simulated nodes, and returns once they are back.
func (c *Custody) RestartCluster() error {
	c.serving.Lock()
	defer c.serving.Unlock()
	s := c.sandbox
	if s != started {
		return errors.New("only the shared single cluster can be restarted")
	}
	s.Stop(os.Interrupt) // on which it kills its children
	if err := os.Remove(s.output); err != nil {
		return err
	}
	again, err := launch(string(s.Dir), s.output, "--no-manager", "--no-fsync")
	if err != nil {
		return err
	}
	s.Process = again.Process
	return s.awaitReady()
}

// AwaitCluster returns once no restart is under way.
func (c *Custody) AwaitCluster() {
	c.serving.RLock()
	defer c.serving.RUnlock()
}

// unserved matches the answers to a request that was given up, for lack of the manager or of an answer to it.
var unserved = regexp.MustCompile(`failed calling webhook|conversion webhook for|service unavailable|error trying to reach service|injected fault|denied the request: Internal error`)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (c *Custody) patient(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(r *http.Request) (response *http.Response, err error) {
		if r.URL.Query().Has("watch") {
			return next.RoundTrip(r)
		}
		// If patience runs out, the caller gets the last answer.
		_ = poll(outageLimit, c.Err, func() error {
			var body []byte
			if response, body, err = c.send(next, r); err == nil && response.StatusCode >= http.StatusTooManyRequests && unserved.Match(body) { //nolint:bodyclose // send has read and closed it
				return errors.New(string(body))
			}
			return nil
		})
		return response, err
	})
}

func (c *Custody) send(next http.RoundTripper, r *http.Request) (response *http.Response, body []byte, err error) {
	c.serving.RLock()
	defer c.serving.RUnlock()
	if r = r.Clone(context.WithoutCancel(r.Context())); r.GetBody != nil {
		if r.Body, err = r.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	if response, err = next.RoundTrip(r); err != nil {
		return nil, nil, err
	}
	body, err = io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, body, nil
}
