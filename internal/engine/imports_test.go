package engine_test

import (
	"os/exec"
	"strings"
	"testing"
)

// The engines serve every dialect, and offline tools too, only for as long as
// they know no client and no API.
func TestEnginesImportOnlyEachOther(t *testing.T) {
	const engines = "fairlead.dev/fairlead/internal/engine"
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", "./...").Output()
	if err != nil || !strings.Contains(string(out), engines+"/placement") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for _, dependency := range strings.Fields(string(out)) {
		if !strings.HasPrefix(dependency, engines) {
			t.Errorf("an engine depends on %s", dependency)
		}
	}
}
