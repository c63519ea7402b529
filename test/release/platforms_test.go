//go:build release

package release

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Checking the types finds what another system's compiler would refuse, in far less time.
func TestTheProgramsAreSoundOnOtherSystems(t *testing.T) {
	for platform, programs := range map[string]string{"darwin/arm64": "../../cmd/...", "windows/amd64": "../../cmd/fairlead"} {
		system, arch, _ := strings.Cut(platform, "/")
		loaded, err := packages.Load(&packages.Config{
			Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesSizes,
			Env:  append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch),
		}, programs)
		if err != nil || len(loaded) == 0 {
			t.Fatalf("%s: loaded %d programs: %v", platform, len(loaded), err)
		}
		packages.Visit(loaded, nil, func(p *packages.Package) {
			for _, problem := range p.Errors {
				t.Errorf("%s: %v", platform, problem)
			}
		})
	}
}
