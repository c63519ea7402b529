package engine_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const engines = "fairlead.dev/fairlead/internal/engine"

var (
	// The workload engine reads pod templates, so it may know their types.
	podTemplates = regexp.MustCompile(`^(k8s\.io/api/core/v1|k8s\.io/apimachinery/.*|fairlead\.dev/fairlead/internal/decode)$`)
	forbidden    = regexp.MustCompile(`^(k8s\.io/client-go|sigs\.k8s\.io/controller-runtime|fairlead\.dev/fairlead/api)`)
)

// The engines serve every dialect, and offline tools too, only for as long as
// they know no client and no API.
func TestEnginesImportOnlyEachOther(t *testing.T) {
	const format = "{{if not .Standard}}{{.ImportPath}} {{range .Imports}}{{.}} {{end}}{{end}}"
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, "./...").Output()
	if err != nil || !strings.Contains(string(out), engines+"/placement") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		importer, imports, _ := strings.Cut(line, " ")
		if forbidden.MatchString(importer) {
			t.Errorf("an engine depends on %s", importer)
		}
		for dependency := range strings.FieldsSeq(imports) {
			host, _, _ := strings.Cut(dependency, "/")
			allowed := !strings.Contains(host, ".") || strings.HasPrefix(dependency, engines) || dependency == "github.com/google/btree" ||
				importer == engines+"/workload" && podTemplates.MatchString(dependency)
			if strings.HasPrefix(importer, engines) && !allowed {
				t.Errorf("%s imports %s", importer, dependency)
			}
		}
	}
}
