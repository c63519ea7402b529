package kit

import (
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/resource"
)

// Manifest is one object of a file.
type Manifest struct {
	Source string
	Object *unstructured.Unstructured
}

// ReadManifests reads files, folders and "-" as kubectl -f does, with lists
// flattened. It returns everything or, on any error, nothing.
func (e *Env) ReadManifests(paths []string) ([]Manifest, error) {
	builder := resource.NewLocalBuilder().Unstructured().Flatten()
	for _, path := range paths {
		if path == "-" {
			builder.Stream(e.In, "standard input")
		} else {
			builder.Path(false, path)
		}
	}
	infos, err := builder.Do().Infos()
	if err != nil {
		return nil, err
	}
	if len(infos) == 0 {
		return nil, errors.New("the input holds no objects")
	}
	manifests := make([]Manifest, len(infos))
	for i, info := range infos {
		manifests[i] = Manifest{Source: info.Source, Object: info.Object.(*unstructured.Unstructured)}
	}
	return manifests, nil
}
