package config

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	documents "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/internal/kube"
)

// maxSize is what a ConfigMap can hold.
const maxSize = 1 << 20

// ConfigMapKey is where Kueue's own ConfigMap has the file.
const ConfigMapKey = "controller_manager_config.yaml"

// Load reads a Configuration, or the ConfigMap that holds one, as YAML or JSON.
// An empty path gives Default.
func Load(path string) (*Config, error) {
	if path == "" {
		return Default(), nil
	}
	input, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(input, maxSize+1))
	if err = errors.Join(err, input.Close()); err != nil {
		return nil, err
	}
	c, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c.Source = string(text)
	return c, nil
}

// Parse is Load for the content of a file.
func Parse(text []byte) (*Config, error) {
	if len(text) > maxSize {
		return nil, errors.New("the file is larger than 1 MiB")
	}
	raw, err := onlyDocument(text)
	if err != nil {
		return nil, err
	}
	var outer struct {
		metav1.TypeMeta `json:",inline"`
		Data            map[string]string `json:"data"`
	}
	if err := kube.Decode(raw, &outer); err != nil {
		return nil, err
	}
	if outer.Kind != "ConfigMap" {
		return interpret(raw)
	}
	key := ConfigMapKey
	if keys := slices.Collect(maps.Keys(outer.Data)); len(keys) == 1 {
		key = keys[0]
	}
	path := field.NewPath("data").Key(key)
	inner, ok := outer.Data[key]
	if !ok {
		return nil, field.Required(path, "the ConfigMap must hold the Configuration here")
	}
	c, err := Parse([]byte(inner))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// onlyDocument returns, as JSON, the one document in text that is not empty.
func onlyDocument(text []byte) (json.RawMessage, error) {
	var found []json.RawMessage
	reader := documents.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for lines := 0; ; {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		raw, err := yaml.YAMLToJSONStrict(document)
		if err != nil {
			// The padding makes the error count lines from the top of the file.
			_, placed := yaml.YAMLToJSONStrict(append(bytes.Repeat([]byte("\n"), lines), document...))
			return nil, cmp.Or(placed, err)
		}
		if lines += bytes.Count(document, []byte("\n")) + 1; string(raw) != "null" {
			found = append(found, raw)
		}
		if len(found) > 1 {
			return nil, errors.New("the file holds more than one document")
		}
	}
	if len(found) == 0 || found[0][0] != '{' {
		return nil, errors.New("the file holds no Configuration")
	}
	return found[0], nil
}
