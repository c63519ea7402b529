// Package crds reads the definitions of the kinds that Fairlead serves from the
// chart, where "go generate ./api/..." writes them.
package crds

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/charts"
)

// folder's files are named <group>_<plural>.yaml.
const folder = "definitions"

// For returns fresh copies of the definitions in the given API groups, or of
// all if none is given, ordered by group and then by name.
func For(groups ...string) []*apiextensionsv1.CustomResourceDefinition {
	entries, err := fs.ReadDir(charts.Fairlead(), folder)
	utilruntime.Must(err)
	var definitions []*apiextensionsv1.CustomResourceDefinition
	for _, entry := range entries {
		if group, _, _ := strings.Cut(entry.Name(), "_"); len(groups) == 0 || slices.Contains(groups, group) {
			definitions = append(definitions, read(path.Join(folder, entry.Name())))
		}
	}
	return definitions
}

// Question returns the definition of the kind by which users ask the manager. For leaves it out.
func Question() *apiextensionsv1.CustomResourceDefinition { return read("files/questions.yaml") }

func read(name string) *apiextensionsv1.CustomResourceDefinition {
	text, err := fs.ReadFile(charts.Fairlead(), name)
	utilruntime.Must(err)
	definition := &apiextensionsv1.CustomResourceDefinition{}
	utilruntime.Must(yaml.UnmarshalStrict(text, definition))
	return definition
}
