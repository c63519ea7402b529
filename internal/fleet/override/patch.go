package override

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/decode"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
)

func changeEntries(get func() map[string]string, set func(map[string]string), overriders []policy.LabelAnnotationOverrider) {
	for _, o := range overriders {
		entries := get()
		for key, value := range o.Value {
			switch _, there := entries[key]; {
			case o.Operator == policy.OverriderOpRemove:
				delete(entries, key)
			case entries == nil && o.Operator == policy.OverriderOpAdd:
				entries = map[string]string{key: value}
			case there || o.Operator == policy.OverriderOpAdd:
				entries[key] = value
			}
		}
		set(entries)
	}
}

// text is a string inside an object.
type text struct {
	get func() string
	set func(string)
}

func member(holder workload.Object, key string) text {
	return text{func() string { return holder[key].(string) }, func(value string) { holder[key] = value }}
}

var unescape = strings.NewReplacer("~1", "/", "~0", "~")

// textAt follows a JSON pointer.
func textAt(obj *kube.Unstructured, pointer string) (found text, _ error) {
	var value any = obj.Object
	for step := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		list, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			value, found = list[i], text{func() string { return list[i].(string) }, func(value string) { list[i] = value }}
		} else {
			holder, _ := value.(workload.Object)
			value, found = holder[unescape.Replace(step)], member(holder, unescape.Replace(step))
		}
	}
	if _, ok := value.(string); !ok {
		return found, fmt.Errorf("the object has no string at %s", pointer)
	}
	return found, nil
}

type operation struct {
	Op    policy.OverriderOperator `json:"op"`
	Path  string                   `json:"path"`
	Value json.RawMessage          `json:"value"`
}

// apply spells replace as remove and add, since the library would let it add what is not there.
func (o operation) apply(document []byte) ([]byte, error) {
	steps := []operation{o}
	if o.Op == policy.OverriderOpReplace {
		steps = []operation{{policy.OverriderOpRemove, o.Path, nil}, {policy.OverriderOpAdd, o.Path, o.Value}}
	}
	encoded, err := json.Marshal(steps)
	if err != nil {
		return nil, err
	}
	patch, err := jsonpatch.DecodePatch(encoded)
	if err == nil {
		document, err = patch.Apply(document)
	}
	if errors.Is(err, jsonpatch.ErrMissing) || errors.Is(err, jsonpatch.ErrInvalidIndex) {
		return nil, fmt.Errorf("cannot %s %s: there is no such place", o.Op, o.Path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot %s %s: %w", o.Op, o.Path, err)
	}
	return document, nil
}

func changeObject(obj *kube.Unstructured, overriders []policy.PlaintextOverrider, path *field.Path) error {
	if len(overriders) == 0 {
		return nil
	}
	document, err := json.Marshal(obj.Object)
	if err != nil {
		return err
	}
	for i, o := range overriders {
		if document, err = (operation{o.Operator, o.Path, o.Value.Raw}).apply(document); err != nil {
			return fmt.Errorf("%s: %w", path.Index(i), err)
		}
	}
	// One label that is no string would make all of them read as absent.
	if err := decode.JSON(document, &metav1.PartialObjectMetadata{}); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	obj.Object = nil
	return decode.JSON(document, &obj.Object)
}

func changeDocument(obj *kube.Unstructured, o policy.FieldOverrider, path *field.Path) error {
	place, err := textAt(obj, o.FieldPath)
	if err != nil {
		return fmt.Errorf("%s: %w", path.Child("fieldPath"), err)
	}
	document, format, operations := []byte(strings.TrimPrefix(place.get(), "\ufeff")), "json", o.JSON
	if len(o.YAML) > 0 {
		format, operations = "yaml", o.YAML
		document, err = fromYAML(string(document))
	} else {
		err = json.Unmarshal(document, new(json.RawMessage))
	}
	if err != nil {
		return fmt.Errorf("%s: the text at %s: %w", path.Child(format), o.FieldPath, err)
	}
	for i, step := range operations {
		if document, err = (operation{step.Operator, step.SubPath, step.Value.Raw}).apply(document); err != nil {
			return fmt.Errorf("%s: %w", path.Child(format).Index(i), err)
		}
	}
	if len(o.YAML) > 0 {
		document, err = yaml.JSONToYAML(document)
	}
	place.set(string(document))
	return err
}

// fromYAML refuses a second document, which would be lost.
func fromYAML(source string) ([]byte, error) {
	var only []byte
	for reader := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(source))); ; {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err == nil {
			document, err = yaml.YAMLToJSON(document)
		}
		switch {
		case err != nil:
			return nil, err
		case string(document) == "null":
		case only != nil:
			return nil, errors.New("it holds several documents, and must hold one")
		default:
			only = document
		}
	}
	if only == nil {
		return []byte("{}"), nil
	}
	return only, nil
}
