package engine_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const engines = "fairlead.dev/fairlead/internal/engine"

var (
	// The workload engine reads pod templates, so it may know their types.
	podTemplates = regexp.MustCompile(`^(k8s\.io/api/core/v1|k8s\.io/apimachinery/.*|fairlead\.dev/fairlead/internal/decode)$`)
	outsideWorld = regexp.MustCompile(`^(net|os|syscall|log|context|math/rand|crypto/rand)(/|$)`)
	clock        = regexp.MustCompile(`^(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTicker|NewTimer)$`)
	clients      = regexp.MustCompile(`(?m)^(k8s\.io/client-go|sigs\.k8s\.io/controller-runtime|fairlead\.dev/fairlead/api).*`)
)

// breaches lists what a file of an engine does that only a dialect may.
func breaches(t *testing.T, path string, source []byte) (found []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range file.Imports {
		name := strings.Trim(spec.Path.Value, `"`)
		host, _, _ := strings.Cut(name, "/")
		allowed := !strings.Contains(host, ".") && !outsideWorld.MatchString(name) || strings.HasPrefix(name, engines+"/") || name == "github.com/google/btree" ||
			filepath.Dir(path) == "workload" && podTemplates.MatchString(name)
		if !allowed {
			found = append(found, "imports "+name)
		}
	}
	for node := range ast.Preorder(file) {
		if call, ok := node.(*ast.SelectorExpr); ok && clock.MatchString(call.Sel.Name) {
			if from, ok := call.X.(*ast.Ident); ok && (from.Name == "time" || from.Name == "metav1") {
				found = append(found, "reads the clock by "+call.Sel.Name)
			}
		}
	}
	return found
}

// The engines serve every dialect, and offline tools too, only for as long as
// they know no client, no API and no clock.
func TestEnginesKnowOnlyEachOther(t *testing.T) {
	var files int
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		files++
		source, err := os.ReadFile(path)
		for _, breach := range breaches(t, path, source) {
			t.Errorf("%s %s", path, breach)
		}
		return err
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "./...").Output()
	if err != nil || !strings.Contains(string(out), engines+"/placement") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for _, client := range clients.FindAllString(string(out), -1) {
		t.Errorf("an engine depends on %s", client)
	}
}

func TestBreachesAreFound(t *testing.T) {
	for _, source := range []string{
		`import "k8s.io/client-go/rest"`,
		`import "k8s.io/api/core/v1"`,
		`import "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"`,
		`import "fairlead.dev/fairlead/internal/batch/gang"`,
		`import "net/http"`,
		`import "math/rand/v2"`,
		`import "time"; var began = time.Now()`,
	} {
		if found := breaches(t, "quota/planted.go", []byte("package quota; "+source)); len(found) != 1 {
			t.Errorf("in %s: found %v", source, found)
		}
	}
}
