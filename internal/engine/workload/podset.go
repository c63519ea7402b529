package workload

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/internal/decode"
)

// PodSetRule finds one pod set, or with a wildcard in At, several.
type PodSetRule struct {
	// At is where the other paths start; by default, the object's root. If
	// nothing is there, the rule finds nothing.
	At Path `json:"at,omitempty"`
	// Name or else the text at NameFrom names the set. The default is At's last step.
	Name     string `json:"name,omitempty"`
	NameFrom Path   `json:"nameFrom,omitempty"`
	// Template is a pod template.
	Template Path `json:"template"`
	// The set has Count pods, but no more than AtMost, and that Times over. A
	// missing Count or Times is 1.
	Count  Path `json:"count,omitempty"`
	AtMost Path `json:"atMost,omitempty"`
	Times  Path `json:"times,omitempty"`
	// IndexLabel is the label that numbers the pods, and GroupLabel the one that
	// says which of the Times a pod is in.
	IndexLabel string `json:"indexLabel,omitempty"`
	GroupLabel string `json:"groupLabel,omitempty"`
}

// Ranks says how the pods of a set are numbered.
type Ranks struct {
	IndexLabel, GroupLabel string
	Groups                 int32
	// First is the index of the first pod.
	First int
}

// PodSet is a number of like pods.
type PodSet struct {
	// Name is in lower case.
	Name  string
	Count int32
	// Spare is how many of Count the job can start without.
	Spare int32
	// Template is what the pods will be like, with all that has been added.
	Template corev1.PodTemplateSpec
	// Path is where in the job the template is, or what stands for it.
	Path  Path
	Ranks Ranks

	at          Path
	size, times int32
	// base is the template's own directives, in kinds that keep additions apart.
	base Directives
}

// ErrMissing means that the pod sets depend on an object that does not exist.
var ErrMissing = errors.New("does not exist")

// Read returns the job's pod sets. What is wrong with the job itself is a *field.Error.
func (r *Row) Read(obj Object, lookup Lookup) ([]PodSet, error) {
	if r.read != nil {
		return r.read(obj, lookup)
	}
	return readSets(obj, "", r.PodSets...)
}

// readSets applies rules to the part of obj at root.
func readSets(obj Object, root Path, rules ...PodSetRule) (sets []PodSet, err error) {
	for _, rule := range rules {
		for _, place := range root.join(rule.At).matches(obj) {
			set, err := rule.read(obj, place)
			if err != nil {
				return nil, err
			}
			sets = append(sets, set)
		}
	}
	return sets, nil
}

func (rule PodSetRule) read(obj Object, place match) (set PodSet, err error) {
	number := func(p Path, absent int32) int32 {
		if p == "" || err != nil {
			return absent
		}
		absent, err = place.path.join(p).count(obj, absent)
		return absent
	}
	set = PodSet{
		Name: strings.ToLower(cmp.Or(rule.Name, rule.NameFrom.text(place.value), place.key)),
		Path: place.path.join(rule.Template), at: place.path,
		Ranks: Ranks{IndexLabel: rule.IndexLabel, GroupLabel: rule.GroupLabel},
	}
	size, times := min(number(rule.Count, 1), number(rule.AtMost, math.MaxInt32)), number(rule.Times, 1)
	if err != nil {
		return set, err
	}
	template := rule.Template.Get(place.value)
	if template == nil {
		return set, field.Required(set.Path.Field(), "a pod template")
	}
	return set, cmp.Or(set.resize(size, times), convert(template, &set.Template, set.Path))
}

func (s *PodSet) resize(size, times int32) error {
	total := int64(size) * int64(times)
	if total > math.MaxInt32 {
		return field.Invalid(s.at.Field(), total, "too many pods")
	}
	s.size, s.times, s.Count, s.Ranks.Groups = size, times, int32(total), times
	return nil
}

// convert reads the part of an object found at path into a typed value.
func convert(value, into any, path Path) error {
	raw, err := json.Marshal(value)
	if err == nil {
		err = decode.JSON(raw, into)
	}
	if bad, ok := errors.AsType[*field.Error](err); ok {
		bad.Field = string(path.join(Path(strings.TrimPrefix(bad.Field, "<nil>"))))
	} else if err != nil {
		return field.Invalid(path.Field(), field.OmitValueType{}, err.Error())
	}
	return err
}
