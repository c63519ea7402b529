package workload

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxTestDepth bounds the nesting of a user's tests.
const maxTestDepth = 8

var (
	wellFormedPath = regexp.MustCompile(`^[\w-]+(\.([\w-]+|\*)|\[([0-9]+|\*)\])*$`)
	wellFormedKind = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)
)

// Validate checks users' rows, which are found at path.
func Validate(rows []Row, path *field.Path) (problems field.ErrorList) {
	known := Builtin()
	for i, row := range rows {
		problems = append(problems, row.validate(path.Index(i))...)
		if slices.ContainsFunc(known, func(other Row) bool { return other.Name() == row.Name() }) {
			problems = append(problems, field.Invalid(path.Index(i).Child("kind"), row.Kind, "this kind is already described"))
		}
		known = append(known, row)
	}
	return problems
}

// findings collects what is wrong with a row.
type findings struct{ field.ErrorList }

func (f *findings) add(problem *field.Error) { f.ErrorList = append(f.ErrorList, problem) }

func (f *findings) format(at *field.Path, value string, complaints []string) {
	if len(complaints) > 0 {
		f.add(field.Invalid(at, value, complaints[0]))
	}
}

func (f *findings) places(at *field.Path, p Path) {
	if p != "" && !wellFormedPath.MatchString(string(p)) {
		f.add(field.Invalid(at, p, "must be a path such as spec.workers[*].template"))
	}
}

func (f *findings) place(at *field.Path, p Path) {
	if strings.Contains(string(p), wildcard) {
		f.add(field.Invalid(at, p, "must name one place, without *"))
	} else {
		f.places(at, p)
	}
}

func (r *Row) validate(path *field.Path) field.ErrorList {
	var f findings
	if version, err := schema.ParseGroupVersion(r.APIVersion); err != nil ||
		len(validation.IsDNS1123Subdomain(version.Group))+len(validation.IsDNS1035Label(version.Version)) > 0 {
		f.add(field.Invalid(path.Child("apiVersion"), r.APIVersion, "must be a group and a version, such as example.com/v1"))
	}
	if !wellFormedKind.MatchString(r.Kind) {
		f.add(field.Invalid(path.Child("kind"), r.Kind, "must be the name of a kind, such as Render"))
	}
	if r.Resource != "" {
		f.format(path.Child("resource"), r.Resource, validation.IsDNS1035Label(r.Resource))
	}
	if steps := r.Suspend.steps(); len(steps) == 0 {
		f.add(field.Required(path.Child("suspend"), "the path of the boolean that keeps the job from having pods"))
	} else if steps[0] == "status" || steps[0] == "metadata" {
		f.add(field.Invalid(path.Child("suspend"), r.Suspend, "must be in the job's spec"))
	}
	f.place(path.Child("suspend"), r.Suspend)
	f.place(path.Child("priorityClass"), r.PriorityClass)
	f.place(path.Child("message"), r.Message)
	if len(r.PodSets) == 0 {
		f.add(field.Required(path.Child("podSets"), "at least one"))
	}
	for i, rule := range r.PodSets {
		f.rule(path.Child("podSets").Index(i), rule)
	}
	f.test(path.Child("active"), r.Active, 0)
	f.test(path.Child("podsReady"), r.PodsReady, 0)
	f.test(path.Child("succeeded"), r.Succeeded, 0)
	f.test(path.Child("failed"), r.Failed, 0)
	f.test(path.Child("paused"), r.Paused, 0)
	f.test(path.Child("ignored"), r.Ignored, 0)
	return f.ErrorList
}

func (f *findings) rule(at *field.Path, rule PodSetRule) {
	f.places(at.Child("at"), rule.At)
	f.place(at.Child("nameFrom"), rule.NameFrom)
	f.place(at.Child("template"), rule.Template)
	f.place(at.Child("count"), rule.Count)
	f.place(at.Child("atMost"), rule.AtMost)
	f.place(at.Child("times"), rule.Times)
	if rule.Template == "" {
		f.add(field.Required(at.Child("template"), "the path of a pod template"))
	}
	switch {
	case rule.Name == "" && rule.NameFrom == "" && rule.At == "":
		f.add(field.Required(at.Child("name"), "or else nameFrom or at"))
	case rule.Name == "":
	case rule.NameFrom != "" || strings.Contains(string(rule.At), wildcard):
		f.add(field.Forbidden(at.Child("name"), "cannot go with nameFrom, or with * in at"))
	default:
		f.format(at.Child("name"), rule.Name, validation.IsDNS1123Label(rule.Name))
	}
}

func (f *findings) test(at *field.Path, t *Test, depth int) {
	if t == nil {
		return
	} else if depth > maxTestDepth {
		f.add(field.Forbidden(at, "tests are nested too deeply"))
		return
	}
	forms := slices.DeleteFunc([]bool{t.Condition != "", t.Path != "", len(t.All) > 0, len(t.Any) > 0, t.Not != nil}, func(set bool) bool { return !set })
	if len(forms) != 1 {
		f.add(field.Invalid(at, field.OmitValueType{}, "must set exactly one of condition, path, all, any and not"))
	}
	if len(t.In) > 0 && t.Path == "" {
		f.add(field.Forbidden(at.Child("in"), "goes only with path"))
	}
	f.places(at.Child("path"), t.Path)
	f.test(at.Child("not"), t.Not, depth+1)
	for i := range t.All {
		f.test(at.Child("all").Index(i), &t.All[i], depth+1)
	}
	for i := range t.Any {
		f.test(at.Child("any").Index(i), &t.Any[i], depth+1)
	}
}
