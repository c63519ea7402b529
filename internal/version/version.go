// Package version names the running build.
package version

import "runtime/debug"

// released is set by the linker, in the programs of a release.
var released string

// Released returns the version of the release that this program belongs to, or "".
func Released() string { return released }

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
