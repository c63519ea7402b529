// Package version names the running build.
package version

import "runtime/debug"

// String returns the module version that the Go toolchain stamped on the program.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}
