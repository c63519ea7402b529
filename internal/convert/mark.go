package convert

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Marked makes a rule at "spec" take the old version's one field from the
// metadata instead. section is "labels" or "annotations", and the field's JSON
// name is the key there.
func (r Rule) Marked(section string) Rule {
	r.section = section
	return r
}

// applyMarked applies a Marked rule, lending the mark to the spec meanwhile.
func (t *trip) applyMarked(rule Rule, obj object) error {
	var metadata, marks, spec object
	if err := obj.read("metadata", &metadata); err != nil {
		return err
	} else if err := metadata.read(rule.section, &marks); err != nil {
		return err
	} else if err := obj.read("spec", &spec); err != nil || spec == nil || metadata == nil {
		return err
	}
	if marks == nil {
		marks = object{}
	}
	key := rule.fields[0][0]
	move := func(from, to map[string]json.RawMessage) {
		if value, ok := from[key]; ok {
			to[key] = value
			delete(from, key)
		}
	}
	// In the new version a mark of that key means nothing, so it travels apart from the field.
	plain := "metadata." + rule.section + "." + key
	if t.from == 0 {
		move(marks, spec)
		if value := t.brought.text(plain); t.brought[plain] != nil && (rule.section != "labels" || len(validation.IsValidLabelValue(value)) == 0) {
			marks[key] = marshal(value)
		}
	} else if value, ok := marks[key]; ok {
		t.leaving[plain] = value
		delete(marks, key)
	}
	if err := t.apply(rule, spec, "spec."); err != nil {
		return err
	}
	move(spec, marks)
	if delete(metadata, rule.section); len(marks) > 0 {
		metadata[rule.section] = marks.encode()
	}
	obj["metadata"], obj["spec"] = metadata.encode(), spec.encode()
	return nil
}
