package kube

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

const (
	// refusalMemory outlasts the longest pause between a cache's attempts.
	refusalMemory = 2 * time.Minute
	// stuckAfter failures in a row take ten seconds.
	stuckAfter = 10
)

// SetWarning publishes a fault that Fairlead works around, for `fairlead status`
// to show. It replaces the last one on the same topic; "" withdraws that.
func (c *Cluster) SetWarning(topic, warning string) {
	if warning == "" {
		c.warnings.Delete(topic)
	} else {
		c.warnings.Store(topic, warning)
	}
}

// Warnings returns those that stand, sorted.
func (c *Cluster) Warnings() (warnings []string) {
	for _, warning := range c.warnings.Range {
		warnings = append(warnings, warning.(string))
	}
	for path, when := range c.refused.Range {
		if time.Since(when.(time.Time)) < refusalMemory {
			warnings = append(warnings, fmt.Sprintf("the manager may not watch %s: grant its account get, list and watch there", path))
		}
	}
	if patient(&c.outlasted) {
		warnings = append(warnings, "a write took nearly as long as the Lease lasts, so for now the API server would not cut off "+
			"those of a frozen leader: look for a slow admission webhook or a slow etcd")
	}
	slices.Sort(warnings)
	return warnings
}

// Stuck says, of each object on which a controller keeps failing, what went wrong last. It is sorted.
func (c *Cluster) Stuck() (failures []string) {
	for _, failure := range c.stuck.Range {
		failures = append(failures, failure.(string))
	}
	slices.Sort(failures)
	return failures
}

type stuckKey struct {
	controller *Controller
	key        Key
}

// note keeps Stuck up to date. It comes before the outcome is counted.
func (c *Controller) note(key Key, err error) {
	if c.Failures(key) < stuckAfter {
		return
	} else if err == nil {
		c.cluster.stuck.Delete(stuckKey{c, key})
	} else {
		c.cluster.stuck.Store(stuckKey{c, key}, fmt.Sprintf("%s %s: %.300s", c.name, key, err))
	}
}

// refusals is the transport that notices forbidden watches, which a cache would retry in silence.
type refusals struct {
	next    http.RoundTripper
	cluster *Cluster
}

func (r refusals) WrappedRoundTripper() http.RoundTripper { return r.next }

func (r refusals) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.next.RoundTrip(request)
	if err == nil && request.Method == http.MethodGet && request.URL.Query().Has("watch") {
		if response.StatusCode == http.StatusForbidden {
			r.cluster.refused.Store(request.URL.Path, time.Now())
		} else {
			r.cluster.refused.Delete(request.URL.Path)
		}
	}
	return response, err
}
