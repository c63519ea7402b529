// Package version names the running build.
package version

import "runtime/debug"

// released is set by the linker, in the programs of a release.
var released string

// String returns the release's version, or else the module version that the Go toolchain stamped on the program.
func String() string {
	if released != "" {
		return released
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}
