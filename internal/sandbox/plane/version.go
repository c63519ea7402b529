package plane

import (
	"runtime/debug"
	_ "unsafe" // for go:linkname

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/component-base/version"
)

// Kubernetes' own build sets this with a linker flag, which `go install` cannot
// pass. Left alone it is a placeholder that kubectl and Helm cannot parse.
//
//go:linkname linkedVersion k8s.io/component-base/version.gitVersion
var linkedVersion string

func init() {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return
	}
	for _, module := range info.Deps {
		if module.Path == "k8s.io/kubernetes" {
			linkedVersion = module.Version
			utilruntime.Must(version.SetDynamicVersion(module.Version))
		}
	}
}
