package handover

import (
	"cmp"
	"errors"
	"slices"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/internal/kube"
)

// Verdict is how much a finding matters.
type Verdict string

// The verdicts, worst first.
const (
	// Blocks has to be mended first.
	Blocks Verdict = "blocks"
	// Refused is in use, and would be refused, dropped or ignored. It can be accepted.
	Refused Verdict = "refused"
	// Differs works, but not quite as before.
	Differs Verdict = "differs"
)

// Finding is something in use that the other side would not treat the same.
type Finding struct {
	Verdict Verdict `json:"verdict"`
	Object  string  `json:"object"`
	// Field may also be a flag or a gate.
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
}

// Findings returns all, worst first.
func (h *Handover) Findings() []Finding {
	rank := func(f Finding) int { return slices.Index([]Verdict{Blocks, Refused, Differs}, f.Verdict) }
	all := append([]Finding{}, h.findings...)
	slices.SortFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Object, b.Object), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(all)
}

func (h *Handover) note(verdict Verdict, object, field, message string) {
	h.findings = append(h.findings, Finding{verdict, object, field, message})
}

// noteErrors notes each of the problems that err holds.
func (h *Handover) noteErrors(verdict Verdict, object string, err error) {
	if list, ok := errors.AsType[utilerrors.Aggregate](err); ok {
		for _, one := range list.Errors() {
			h.noteErrors(verdict, object, one)
		}
	} else if bad, ok := errors.AsType[*field.Error](err); ok {
		h.note(verdict, object, bad.Field, bad.ErrorBody())
	} else if err != nil {
		h.note(verdict, object, "", err.Error())
	}
}

func subjectOf(obj *kube.Unstructured) string { return obj.GetKind() + " " + kube.KeyOf(obj).String() }
