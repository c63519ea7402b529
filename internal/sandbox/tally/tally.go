// Package tally counts the writes that an API server has handled, from its metrics.
package tally

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes"
)

const metric = "apiserver_request_total"

// Write is a sort of request that changes, or tries to change, stored state.
type Write struct {
	// Verb is POST, PUT, PATCH, APPLY or DELETE.
	Verb string
	// Resource reads like "pods", "pods/binding" or "jobs.batch.volcano.sh/status".
	Resource string
	// Code is the HTTP status of the answer.
	Code string
}

func (w Write) String() string { return w.Verb + " " + w.Resource + " " + w.Code }

// Counts holds how often each sort of write was made.
type Counts map[Write]int

// Read returns every client's writes since the API server started, failed ones
// included. It leaves out Leases, which are renewed whatever happens, and
// reviews and dry runs, which store nothing.
func Read(ctx context.Context, client kubernetes.Interface) (Counts, error) {
	text, err := client.Discovery().RESTClient().Get().AbsPath("/metrics").SetHeader("Accept", "text/plain").DoRaw(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the API server's metrics: %w", err)
	}
	// The other metrics are megabytes of histograms.
	var wanted bytes.Buffer
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte(metric+"{")) {
			wanted.Write(line)
		}
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(&wanted)
	if err != nil {
		return nil, err
	}
	if families[metric] == nil {
		return nil, fmt.Errorf("the API server reports no %s", metric)
	}
	counts := Counts{}
	for _, sample := range families[metric].GetMetric() {
		label := map[string]string{}
		for _, pair := range sample.GetLabel() {
			label[pair.GetName()] = pair.GetValue()
		}
		resource := schema.GroupResource{Group: label["group"], Resource: label["resource"]}
		if slices.Contains([]string{"POST", "PUT", "PATCH", "APPLY", "DELETE"}, label["verb"]) && label["dry_run"] == "" &&
			resource.Resource != "leases" && !strings.HasSuffix(resource.Resource, "reviews") {
			counts[Write{label["verb"], path.Join(resource.String(), label["subresource"]), label["code"]}] += int(sample.GetUntyped().GetValue())
		}
	}
	return counts, nil
}

// Since returns the writes made after an earlier reading.
func (c Counts) Since(earlier Counts) Counts {
	added := Counts{}
	for write, n := range c {
		if n > earlier[write] {
			added[write] = n - earlier[write]
		}
	}
	return added
}

// Total adds up the writes to the given resources, or to all if none is given.
func (c Counts) Total(resources ...string) int {
	total := 0
	for write, n := range c {
		if len(resources) == 0 || slices.Contains(resources, write.Resource) {
			total += n
		}
	}
	return total
}
