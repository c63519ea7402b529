package convert

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"fairlead.dev/fairlead/internal/decode"
)

// Rule is one difference between the versions. Its arrays hold the old version's side first.
type Rule struct {
	at        []string
	fields    [2][]string
	translate [2]translation
	// always says that the translation has a result even if no field is set.
	always [2]bool
	// section is set by Marked.
	section string
}

// translation turns one version's fields into the other's. brought is what the
// object carried for that version, and carry what it must now carry for this one.
type translation func(source object, brought json.RawMessage) (target object, carry json.RawMessage, err error)

// Rename is the rule for a field that only changed its name. at is the path of
// the objects that hold it, as in "spec.podSets[].topologyRequest". {} in place
// of [] stands for the values of a map.
func Rename(at, oldName, newName string) Rule {
	move := func(from, to string) translation {
		return func(source object, _ json.RawMessage) (object, json.RawMessage, error) {
			if value, ok := source[from]; ok {
				return object{to: value}, nil, nil
			}
			return nil, nil, nil
		}
	}
	return Rule{at: strings.Split(at, "."), fields: [2][]string{{oldName}, {newName}}, translate: [2]translation{move(oldName, newName), move(newName, oldName)}}
}

// Translate is the rule by which the fields of the struct Old become those of
// New. up and down may lose things: what they lose is carried. They must not
// change their argument, and must set the fields that have defaults.
func Translate[Old, New any](at string, up func(Old) New, down func(New) Old) Rule {
	return Rule{
		at:        strings.Split(at, "."),
		fields:    [2][]string{fieldsOf[Old](), fieldsOf[New]()},
		translate: [2]translation{translator(up, down), translator(down, up)},
		always:    [2]bool{setsDefaults(up), setsDefaults(down)},
	}
}

// OnlyOld is the rule for the fields of T, which the new version lacks.
func OnlyOld[T any](at string) Rule { return Translate(at, nothing[T, struct{}], nothing[struct{}, T]) }

// OnlyNew is the rule for the fields of T, which the old version lacks.
func OnlyNew[T any](at string) Rule { return Translate(at, nothing[struct{}, T], nothing[T, struct{}]) }

func nothing[S, T any](S) (empty T) { return empty }

func translator[S, T any](forward func(S) T, back func(T) S) translation {
	return func(fields object, brought json.RawMessage) (target object, carry json.RawMessage, err error) {
		var source S
		if err := decode.JSON(fields.encode(), &source); err != nil {
			return nil, nil, err
		}
		said := marshal(source)
		var result T
		if brought == nil || decode.JSON(brought, &result) != nil || !bytes.Equal(marshal(back(result)), said) {
			if result = forward(source); !bytes.Equal(marshal(back(result)), said) {
				carry = said
			}
		}
		err = json.Unmarshal(marshal(result), &target)
		return target, carry, err
	}
}

func setsDefaults[S, T any](forward func(S) T) bool {
	var empty S
	return string(marshal(forward(empty))) != "{}"
}

func fieldsOf[T any]() (names []string) {
	for f := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}
