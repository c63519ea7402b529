package main

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"fairlead.dev/fairlead/internal/schema"
)

// apiPages returns a page for each version of each group, and their index.
func apiPages() map[string]string {
	byVersion := map[string][]schema.Kind{}
	for _, kind := range schema.Kinds() {
		byVersion[kind.GroupVersion().String()] = append(byVersion[kind.GroupVersion().String()], kind)
	}
	var index strings.Builder
	index.WriteString("# Reference\n\nThe [command line](cli.md), and the fields of every kind. [Compatibility](../compatibility.md) says which are refused.\n\n| API | Kinds |\n|---|---|\n")
	pages := map[string]string{}
	for _, version := range slices.Sorted(maps.Keys(byVersion)) {
		file, p := strings.ReplaceAll(version, "/", "_")+".md", &page{anchors: map[reflect.Type]string{}, uses: map[string]int{}}
		fmt.Fprintf(p, "# %s\n\n| Kind | Resource | Scope | Stored in this version |\n|---|---|---|---|\n", version)
		var names []string
		for _, kind := range byVersion[version] {
			names = append(names, kind.Kind)
			fmt.Fprintf(p, "| %s | `%s` | %s | %s |\n", p.link(kind.Shape), strings.Join(append([]string{kind.Names.Plural}, kind.Names.ShortNames...), "`, `"),
				map[bool]string{true: "namespace", false: "cluster"}[kind.Namespaced], map[bool]string{true: "yes", false: "no"}[kind.Stored])
		}
		for i := 0; i < len(p.due); i++ {
			p.section(p.due[i], i < len(names))
		}
		pages[file] = p.String()
		fmt.Fprintf(&index, "| [%s](%s) | %s |\n", version, file, strings.Join(names, ", "))
	}
	pages["README.md"] = index.String()
	return pages
}

type page struct {
	strings.Builder
	due     []schema.Shape // the types that have been linked to, in that order
	anchors map[reflect.Type]string
	uses    map[string]int // of each heading: types of two packages can share one
}

func (p *page) link(s schema.Shape) string {
	if heading := strings.ToLower(s.Type.Name()); p.anchors[s.Type] == "" {
		p.anchors[s.Type] = strings.TrimSuffix(fmt.Sprint(heading, "-", p.uses[heading]), "-0")
		p.uses[heading]++
		p.due = append(p.due, s)
	} else if i := slices.IndexFunc(p.due, func(other schema.Shape) bool { return other.Type == s.Type }); len(p.due[i].Rules.Properties) == 0 {
		p.due[i] = s // it was first met where the CRD says nothing
	}
	return fmt.Sprintf("[%s](#%s)", s.Type.Name(), p.anchors[s.Type])
}

func (p *page) section(s schema.Shape, kind bool) {
	if fmt.Fprintf(p, "\n## %s\n\n", s.Type.Name()); kind {
		fmt.Fprintf(p, "%s\n\n", cell(s.Rules.Description))
	}
	p.WriteString("| Field | Type | Meaning |\n|---|---|---|\n")
	p.rows(s, kind)
}

func (p *page) rows(s schema.Shape, kind bool) {
	for _, field := range s.Fields() {
		switch {
		case kind && field.Borrowed() && (field.Name == "" || field.Name == "metadata"):
		case field.Name == "" && field.Borrowed():
			fmt.Fprintf(p, "| … | Kubernetes' %s | All of its fields. |\n", field.Type.Name())
		case field.Name == "":
			p.rows(field.Shape, false)
		default:
			fmt.Fprintf(p, "| `%s` | %s | %s |\n", field.Name, p.typeOf(field.Shape), meaning(field, slices.Contains(s.Rules.Required, field.Name)))
		}
	}
}

func (p *page) typeOf(s schema.Shape) string {
	switch types, scalar := s.Scalar(); {
	case scalar && (!s.Borrowed() || s.Type.Kind() != reflect.Struct || len(types) == 0):
		return cmp.Or(strings.Join(types, " or "), "any JSON")
	case s.Type.Kind() == reflect.Slice:
		return "list of " + p.typeOf(s.Element())
	case s.Type.Kind() == reflect.Map:
		return "map of " + p.typeOf(s.Element())
	case s.Borrowed():
		return "Kubernetes' " + s.Type.Name()
	}
	return p.link(s)
}

func meaning(field schema.Field, required bool) string {
	parts, rules := []string{cell(field.Rules.Description)}, field.Rules
	if required && rules.Default == nil {
		parts = append(parts, "Required.")
	}
	var values []string
	for _, value := range rules.Enum {
		values = append(values, "`"+cmp.Or(strings.Trim(string(value.Raw), `"`), `""`)+"`")
	}
	if len(values) > 0 {
		parts = append(parts, "One of "+strings.Join(values, ", ")+".")
	}
	if rules.Default != nil {
		parts = append(parts, "Default: `"+string(rules.Default.Raw)+"`.")
	}
	if rules.Minimum != nil {
		parts = append(parts, fmt.Sprintf("At least %.0f.", *rules.Minimum))
	}
	if rules.Maximum != nil {
		parts = append(parts, fmt.Sprintf("At most %.0f.", *rules.Maximum))
	}
	if rules.MaxItems != nil {
		parts = append(parts, fmt.Sprintf("At most %d items.", *rules.MaxItems))
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}
