// Package crds holds the definitions of the kinds that Fairlead serves. The
// YAML beside it is written by "go generate ./api/...".
package crds

import (
	"embed"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"
)

// files are named <group>_<plural>.yaml.
//
//go:embed *.yaml
var files embed.FS

// For returns fresh copies of the definitions in the given API groups, or of
// all if none is given, ordered by group and then by name.
func For(groups ...string) []*apiextensionsv1.CustomResourceDefinition {
	entries, err := files.ReadDir(".")
	utilruntime.Must(err)
	var definitions []*apiextensionsv1.CustomResourceDefinition
	for _, entry := range entries {
		if group, _, _ := strings.Cut(entry.Name(), "_"); len(groups) > 0 && !slices.Contains(groups, group) {
			continue
		}
		text, err := files.ReadFile(entry.Name())
		utilruntime.Must(err)
		definition := &apiextensionsv1.CustomResourceDefinition{}
		utilruntime.Must(yaml.UnmarshalStrict(text, definition))
		definitions = append(definitions, definition)
	}
	return definitions
}
