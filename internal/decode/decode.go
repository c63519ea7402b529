// Package decode reads JSON into API types, and names the field that is at fault.
package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"
)

// A quantity such as 1e-999999999, or one of a million digits, takes minutes to parse or print.
const maxDigits = 100

var hugeExponent = regexp.MustCompile(`[eE][+-]?0*[1-9][0-9]{2}`)

// JSON reads raw into obj. A value that does not suit its field is reported
// as a *field.Error with the field's path.
func JSON(raw []byte, obj any) error {
	return decode(raw, obj, func() error { return kjson.UnmarshalCaseSensitivePreserveInts(raw, obj) })
}

// Strict is JSON that also lists the fields that obj has no place for.
func Strict(raw []byte, obj any) (unknown field.ErrorList, err error) {
	err = decode(raw, obj, func() error {
		problems, err := kjson.UnmarshalStrict(raw, obj, kjson.DisallowUnknownFields)
		for _, problem := range problems {
			if at, ok := errors.AsType[kjson.FieldError](problem); ok {
				unknown = append(unknown, field.Forbidden(field.NewPath(at.FieldPath()), "unknown field"))
			}
		}
		return err
	})
	return unknown, err
}

func decode(raw []byte, obj any, unmarshal func() error) error {
	if mayHoldHugeNumber(raw) {
		if bad := locate(raw, reflect.TypeOf(obj), nil); bad != nil {
			return bad
		}
	}
	err := unmarshal()
	if err != nil {
		if bad := locate(raw, reflect.TypeOf(obj), nil); bad != nil {
			return bad
		}
	}
	return err
}

// mayHoldHugeNumber reports whether raw has too many digits in a row, or a number
// with an exponent of three digits or more that is no part of a word. It spares
// almost every object the slow walk.
func mayHoldHugeNumber(raw []byte) bool {
	letterAt := func(i int) bool { return i >= 0 && i < len(raw) && 'a' <= raw[i]|0x20 && raw[i]|0x20 <= 'z' }
	digits := 0
	for i, b := range raw {
		if '0' <= b && b <= '9' || b == '.' {
			if digits++; digits > maxDigits {
				return true
			}
			continue
		}
		start, end := i-digits-1, i+1
		if digits = 0; b|0x20 != 'e' || letterAt(start) {
			continue
		}
		for end < len(raw) && strings.IndexByte("0123456789+-", raw[end]) >= 0 {
			end++
		}
		for start >= 0 && strings.IndexByte("0123456789+-", raw[start]) >= 0 {
			start--
		}
		if end-i > 3 && !letterAt(start) && !letterAt(end) {
			return true
		}
	}
	return false
}

// locate finds the first value that its field cannot hold. The JSON library
// names no index in its errors, and no field at all for types that parse
// themselves, such as quantities and durations.
func locate(raw json.RawMessage, t reflect.Type, path *field.Path) *field.Error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var members map[string]json.RawMessage
	var items []json.RawMessage
	switch {
	case t == reflect.TypeFor[resource.Quantity]() && hugeExponent.Match(raw):
		return field.Invalid(path, shorten(raw), "the exponent must be between -99 and 99")
	case t == reflect.TypeFor[resource.Quantity]() && len(raw) > maxDigits:
		return field.Invalid(path, shorten(raw), fmt.Sprintf("must have fewer than %d digits", maxDigits))
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
	case t.Kind() == reflect.Struct && json.Unmarshal(raw, &members) == nil:
		return locateInStruct(members, t, path)
	case t.Kind() == reflect.Map && json.Unmarshal(raw, &members) == nil:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if bad := locate(members[key], t.Elem(), path.Key(key)); bad != nil {
				return bad
			}
		}
		return nil
	case t.Kind() == reflect.Slice && json.Unmarshal(raw, &items) == nil:
		for i, item := range items {
			if bad := locate(item, t.Elem(), path.Index(i)); bad != nil {
				return bad
			}
		}
		return nil
	}
	err := json.Unmarshal(raw, reflect.New(t).Interface())
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return field.TypeInvalid(path, shorten(raw), "must be "+describe(mismatch.Type))
	} else if err != nil {
		return field.Invalid(path, shorten(raw), err.Error())
	}
	return nil
}

func locateInStruct(members map[string]json.RawMessage, t reflect.Type, path *field.Path) *field.Error {
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		var bad *field.Error
		if name == "" && f.Anonymous {
			bad = locateInStruct(members, f.Type, path)
		} else if value, ok := members[name]; ok {
			bad = locate(value, f.Type, path.Child(name))
		}
		if bad != nil {
			return bad
		}
	}
	return nil
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Slice:
		return "a list"
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Int, reflect.Int32, reflect.Int64:
		return fmt.Sprintf("a %d-bit integer", t.Bits())
	default:
		return "of type " + t.String()
	}
}

func shorten(raw json.RawMessage) string {
	return fmt.Sprintf("%.80s", strings.Trim(string(raw), `"`))
}
