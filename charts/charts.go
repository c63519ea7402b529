// Package charts embeds the Helm chart, which is the one source of Fairlead's manifests.
package charts

import (
	"embed"
	"io/fs"
)

//go:embed all:fairlead
var files embed.FS

// Fairlead returns the chart's folder.
func Fairlead() fs.FS {
	folder, _ := fs.Sub(files, "fairlead") // fails only for a malformed name
	return folder
}
