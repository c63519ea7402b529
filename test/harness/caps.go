package harness

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"fairlead.dev/fairlead/internal/status"
)

// What one refusal may cost the manager. Processor time, unlike the clock's, holds on a crowded machine.
const (
	capSeconds = 5
	capBytes   = 512 << 20
)

// Excess is a manifest that goes past a limit, and a part of the refusal that it should get.
type Excess struct{ Name, Manifest, Refusal string }

// RefusesCheaply applies each manifest in a subtest, and holds the manager to a cap on
// processor time and on all the memory that it allocates. The test must not be parallel.
func (e *Env) RefusesCheaply(cases ...Excess) {
	e.T.Helper()
	report, err := status.Check(e.Ctx, e.Config)
	e.Must(err)
	for _, c := range cases {
		e.T.Run(c.Name, func(t *testing.T) {
			e := e.With(t)
			seconds, bytes := e.spent(report.Metrics)
			if err := e.Apply(c.Manifest); err == nil || !strings.Contains(err.Error(), c.Refusal) {
				t.Errorf("got %.500s, want a refusal with %q", fmt.Sprint(err), c.Refusal)
			}
			laterSeconds, laterBytes := e.spent(report.Metrics)
			seconds, bytes = laterSeconds-seconds, laterBytes-bytes
			if t.Logf("it took %.2f s and %.0f MiB", seconds, bytes/(1<<20)); seconds > capSeconds || bytes > capBytes {
				t.Errorf("the caps are %d s and %d MiB", capSeconds, capBytes>>20)
			}
		})
	}
}

func (e *Env) spent(address string) (seconds, bytes float64) {
	e.T.Helper()
	response, err := http.Get("http://" + address + "/metrics")
	e.Must(err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	e.Must(err)
	for name, into := range map[string]*float64{"process_cpu_seconds_total": &seconds, "go_memstats_alloc_bytes_total": &bytes} {
		_, rest, _ := strings.Cut(string(text), "\n"+name+" ")
		_, err := fmt.Sscan(rest, into)
		e.Must(err)
	}
	return seconds, bytes
}

// Numbered joins n copies of item with commas. In each, "#" stands for its number.
func Numbered(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, ", ")
}
