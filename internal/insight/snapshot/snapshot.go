// Package snapshot is a cluster's scheduling state in a file: how it is taken,
// what it leaves out, and how it is served again to the code that reads clusters.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
)

// Format is what this release writes. A later one adds fields and kinds without
// changing it, and must go on opening it.
var Format = metav1.TypeMeta{APIVersion: "fairlead.dev/v1", Kind: "Snapshot"}

// maxSize bounds a file.
const maxSize = 4 << 30

// Snapshot is the file.
type Snapshot struct {
	metav1.TypeMeta `json:",inline"`
	Taken           time.Time       `json:"taken"`
	Settings        answer.Settings `json:"settings"`
	// Unread says what its taker was not allowed to read.
	Unread []string `json:"unread,omitempty"`
	Kinds  []Kind   `json:"kinds"`
}

// Kind is all objects of one kind, in Kubernetes' own JSON.
type Kind struct {
	Group      string               `json:"group,omitempty"`
	Version    string               `json:"version"`
	Kind       string               `json:"kind"`
	Plural     string               `json:"plural"`
	ShortNames []string             `json:"shortNames,omitempty"`
	Namespaced bool                 `json:"namespaced,omitempty"`
	Items      []*kube.Unstructured `json:"items"`
}

// Resource names the kind.
func (k *Kind) Resource() kube.Resource {
	return kube.Resource{GroupVersionKind: schema.GroupVersionKind{Group: k.Group, Version: k.Version, Kind: k.Kind}, Plural: k.Plural}
}

// Find returns the objects of a kind, or nil if the cluster did not have it.
func (s *Snapshot) Find(kind schema.GroupKind) *Kind {
	if i := slices.IndexFunc(s.Kinds, func(k Kind) bool { return k.Group == kind.Group && k.Kind == kind.Kind }); i >= 0 {
		return &s.Kinds[i]
	}
	return nil
}

// Get returns an object, or nil. k may be nil.
func (k *Kind) Get(key kube.Key) *kube.Unstructured {
	if k == nil {
		return nil
	}
	if i := slices.IndexFunc(k.Items, func(obj *kube.Unstructured) bool {
		return obj.GetName() == key.Name && obj.GetNamespace() == key.Namespace
	}); i >= 0 {
		return k.Items[i]
	}
	return nil
}

// Load reads a file.
func Load(path string) (*Snapshot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s, err := Read(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// Read takes JSON or YAML.
func Read(input io.Reader) (*Snapshot, error) {
	s := &Snapshot{}
	err := yaml.NewYAMLOrJSONDecoder(io.LimitReader(input, maxSize), 4096).Decode(s)
	switch {
	case s.Kind == Format.Kind && s.APIVersion != Format.APIVersion:
		return nil, fmt.Errorf("apiVersion: this release opens snapshots of %s, and this one is of %q; use a later release", Format.APIVersion, s.APIVersion)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("not a whole snapshot: %w", err)
	case s.Kind != Format.Kind || s.Taken.IsZero():
		return nil, errors.New("not a snapshot; `fairlead snapshot FILE` writes one")
	}
	for i := range s.Kinds {
		k := &s.Kinds[i]
		if k.Version == "" || k.Kind == "" || k.Plural == "" {
			return nil, fmt.Errorf("kinds[%d]: needs a version, a kind and a plural", i)
		}
		for j, obj := range k.Items {
			if obj == nil || obj.GetName() == "" || obj.GetUID() == "" {
				return nil, fmt.Errorf("kinds[%d].items[%d]: a %s needs metadata.name and metadata.uid", i, j, k.Kind)
			}
		}
	}
	return s, nil
}

// Twin returns a twin of the cluster as it was. It lasts until ctx ends.
func (s *Snapshot) Twin(ctx context.Context) (*twin.Twin, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	cluster, err := kube.Connect("fairlead", s.Config(), api.NewScheme())
	if err != nil {
		return nil, err
	}
	t, err := twin.New(ctx, cluster, s.Settings)
	if err == nil {
		err = cluster.Start(ctx)
	}
	if err == nil {
		err = t.Prepare()
	}
	if err != nil {
		return nil, err
	}
	t.Warm(s.Taken)
	return t, nil
}

// check finds what a kind's type cannot hold, for which a cache would wait for ever.
func (s *Snapshot) check() error {
	scheme := api.NewScheme()
	for i := range s.Kinds {
		resource := s.Kinds[i].Resource()
		for kind := range scheme.KnownTypes(resource.GroupVersion()) {
			if kind != resource.Kind && kube.ResourceOf(resource.GroupVersion().WithKind(kind)).Plural == resource.Plural {
				return fmt.Errorf("kinds[%d]: %s is the plural of %s, and not of %s", i, resource.Plural, kind, resource.Kind)
			}
		}
		if !resource.BuiltIn() {
			continue
		}
		for _, obj := range s.Kinds[i].Items {
			typed, err := scheme.New(resource.GroupVersionKind)
			raw, unwritable := obj.MarshalJSON()
			if err = errors.Join(err, unwritable); err == nil {
				err = kube.Decode(raw, typed)
			}
			if err != nil {
				return fmt.Errorf("%s %s: %w", resource.Kind, kube.KeyOf(obj), err)
			}
		}
	}
	return nil
}
