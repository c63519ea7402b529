// Package convert translates objects between two versions of a kind, and loses
// nothing. It works on JSON and opens only the parts that a rule names, because
// the API server converts every write for the other version's watch cache.
//
// What the target version cannot say travels in an annotation. It is put back
// only if it still translates to what the object then says, so it never
// overrides an edit made in between.
package convert

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
)

// Group holds the differences between two versions of an API group.
type Group struct {
	Name     string
	Old, New string
	// Rules holds the rules of each kind. A kind that has none differs only in its apiVersion.
	Rules map[string][]Rule
}

// Annotation is the key under which an object carries what only version can say.
func Annotation(version string) string { return "fairlead.dev/" + version + "-fields" }

// Convert returns raw, which must be valid JSON, in the given apiVersion.
func (g Group) Convert(raw json.RawMessage, apiVersion string) (json.RawMessage, error) {
	var obj object
	if err := json.Unmarshal(raw, &obj); err != nil {
		return nil, err
	}
	versions := []string{g.Old, g.New}
	side := func(apiVersion string) int { return slices.Index(versions, strings.TrimPrefix(apiVersion, g.Name+"/")) }
	from, to := side(obj.text("apiVersion")), side(apiVersion)
	switch {
	case from < 0 || to < 0:
		return nil, fmt.Errorf("cannot convert from %q to %q", obj.text("apiVersion"), apiVersion)
	case from == to:
		return raw, nil
	}
	obj["apiVersion"] = strconv.AppendQuote(nil, apiVersion)

	t := trip{raw: raw, from: from, brought: object{}, leaving: object{}}
	var metadata object
	var annotations map[string]string
	readMetadata := func() error {
		metadata, annotations = nil, nil
		err := obj.read("metadata", &metadata)
		return cmp.Or(err, metadata.read("annotations", &annotations))
	}
	own, other := Annotation(versions[from]), Annotation(versions[to])
	annotated := bytes.Contains(obj["metadata"], []byte(own)) || bytes.Contains(obj["metadata"], []byte(other))
	if annotated {
		if err := readMetadata(); err != nil {
			return nil, err
		}
		// Anyone can write an annotation, and a spoilt one must not make the object unreadable.
		_ = json.Unmarshal([]byte(annotations[other]), &t.brought)
	}
	for _, rule := range g.Rules[obj.text("kind")] {
		if !t.concerns(rule) {
			continue
		}
		var err error
		if rule.section != "" {
			err = t.applyMarked(rule, obj)
		} else {
			err = t.descend(rule, obj, rule.at, "")
		}
		if err != nil {
			return nil, err
		}
	}
	if annotated || len(t.leaving) > 0 {
		if err := readMetadata(); err != nil {
			return nil, err
		}
		delete(annotations, other)
		obj["metadata"] = annotate(metadata, annotations, own, t.leaving)
	}
	return obj.encode(), nil
}

// annotate returns metadata with carried under key. The API server would fail a
// whole list over one object whose annotations are too large, so the largest
// entries give way until they fit.
func annotate(metadata object, annotations map[string]string, key string, carried object) json.RawMessage {
	kept, result := map[string]string{}, object{}
	maps.Copy(kept, annotations)
	maps.Copy(result, metadata)
	largestFirst := slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(carried))), func(a, b string) int { return len(carried[b]) - len(carried[a]) })
	delete(kept, key)
	for _, largest := range largestFirst {
		if kept[key] = string(carried.encode()); validation.ValidateAnnotationsSize(kept) == nil {
			break
		}
		delete(kept, key)
		delete(carried, largest)
	}
	if delete(result, "annotations"); len(kept) > 0 {
		result["annotations"] = marshal(kept)
	}
	return result.encode()
}

// trip is one object's conversion. brought and leaving are keyed by the path of a rule's first field.
type trip struct {
	raw              json.RawMessage
	from             int
	brought, leaving object
}

// concerns spares most objects most rules, without parsing anything.
func (t *trip) concerns(rule Rule) bool {
	return rule.always[t.from] || len(t.brought) > 0 || rule.section != "" && bytes.Contains(t.raw, []byte(rule.fields[0][0])) ||
		slices.ContainsFunc(rule.fields[t.from], func(name string) bool { return bytes.Contains(t.raw, []byte(name)) })
}

// descend applies rule to each object at the end of path. where is the way taken so far.
func (t *trip) descend(rule Rule, obj object, path []string, where string) error {
	if len(path) == 0 {
		return t.apply(rule, obj, where)
	}
	if name, isMap := strings.CutSuffix(path[0], "{}"); isMap {
		return t.descendMap(rule, obj, name, path[1:], where)
	}
	name, isList := strings.CutSuffix(path[0], "[]")
	children := make([]object, 1)
	var err error
	if isList {
		err = obj.read(name, &children)
	} else {
		err = obj.read(name, &children[0])
	}
	if err != nil || len(children) == 0 || slices.ContainsFunc(children, func(child object) bool { return child == nil }) {
		return wrap(where+name, err)
	}
	encoded := make([][]byte, len(children))
	for i, child := range children {
		step := name
		if isList {
			// By name, so that what is carried follows its item when the list is reordered.
			step += "[" + cmp.Or(child.text("name"), strconv.Itoa(i)) + "]"
		}
		if err := t.descend(rule, child, path[1:], where+step+"."); err != nil {
			return err
		}
		encoded[i] = child.encode()
	}
	if obj[name] = encoded[0]; isList {
		obj[name] = slices.Concat([]byte("["), bytes.Join(encoded, []byte(",")), []byte("]"))
	}
	return nil
}

// descendMap is descend through every value of the map in a field.
func (t *trip) descendMap(rule Rule, obj object, name string, path []string, where string) error {
	var children map[string]object
	if err := obj.read(name, &children); err != nil || len(children) == 0 {
		return wrap(where+name, err)
	}
	for key, child := range children {
		if err := t.descend(rule, child, path, where+name+"{"+key+"}."); err != nil {
			return err
		}
	}
	obj[name] = marshal(children)
	return nil
}

func (t *trip) apply(rule Rule, obj object, where string) error {
	source := object{}
	for _, name := range rule.fields[t.from] {
		if value, ok := obj[name]; ok {
			source[name] = value
			delete(obj, name)
		}
	}
	key := where + slices.Concat(rule.fields[1], rule.fields[0])[0]
	target, carry, err := rule.translate[t.from](source, t.brought[key])
	if maps.Copy(obj, target); carry != nil {
		t.leaving[key] = carry
	}
	return wrap(strings.TrimSuffix(where, "."), err)
}

func wrap(where string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", where, err)
	}
	return nil
}
