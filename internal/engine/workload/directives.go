package workload

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"fairlead.dev/fairlead/internal/decode"
)

// Directives are the parts of a pod template that admission adds to.
type Directives struct {
	Labels          map[string]string          `json:"labels,omitempty"`
	Annotations     map[string]string          `json:"annotations,omitempty"`
	NodeSelector    map[string]string          `json:"nodeSelector,omitempty"`
	Tolerations     []corev1.Toleration        `json:"tolerations,omitempty"`
	SchedulingGates []corev1.PodSchedulingGate `json:"schedulingGates,omitempty"`
}

// DirectivesOf shares its maps and lists with template.
func DirectivesOf(template *corev1.PodTemplateSpec) Directives {
	spec := &template.Spec
	return Directives{template.Labels, template.Annotations, spec.NodeSelector, spec.Tolerations, spec.SchedulingGates}
}

// Store makes d the directives of template.
func (d Directives) Store(template *corev1.PodTemplateSpec) {
	spec := &template.Spec
	template.Labels, template.Annotations = d.Labels, d.Annotations
	spec.NodeSelector, spec.Tolerations, spec.SchedulingGates = d.NodeSelector, d.Tolerations, d.SchedulingGates
}

// Equal takes what is empty to be absent.
func (d Directives) Equal(other Directives) bool { return equality.Semantic.DeepEqual(d, other) }

// Overlay returns a copy of d with more added. Where they disagree, more wins.
func (d Directives) Overlay(more Directives) Directives {
	return Directives{
		overlay(d.Labels, more.Labels), overlay(d.Annotations, more.Annotations), overlay(d.NodeSelector, more.NodeSelector),
		slices.Concat(d.Tolerations, newItems(d.Tolerations, more.Tolerations, sameToleration)),
		slices.Concat(d.SchedulingGates, newItems(d.SchedulingGates, more.SchedulingGates, sameGate)),
	}
}

// Merge is Overlay that fails where they disagree.
func (d Directives) Merge(more Directives) (Directives, error) {
	for _, part := range []struct {
		name       string
		have, want map[string]string
	}{{"label", d.Labels, more.Labels}, {"annotation", d.Annotations, more.Annotations}, {"nodeSelector", d.NodeSelector, more.NodeSelector}} {
		for _, key := range slices.Sorted(maps.Keys(part.want)) {
			if have, set := part.have[key]; set && have != part.want[key] {
				return d, fmt.Errorf("%s %s cannot be both %q and %q", part.name, key, have, part.want[key])
			}
		}
	}
	return d.Overlay(more), nil
}

// beyond returns what d has and base lacks.
func (d Directives) beyond(base Directives) Directives {
	entries := func(all, base map[string]string) map[string]string {
		all = maps.Clone(all)
		maps.DeleteFunc(all, func(key, value string) bool {
			had, set := base[key]
			return set && had == value
		})
		return all
	}
	return Directives{
		entries(d.Labels, base.Labels), entries(d.Annotations, base.Annotations), entries(d.NodeSelector, base.NodeSelector),
		newItems(base.Tolerations, d.Tolerations, sameToleration), newItems(base.SchedulingGates, d.SchedulingGates, sameGate),
	}
}

func overlay(under, over map[string]string) map[string]string {
	if len(under)+len(over) == 0 {
		return nil
	}
	both := make(map[string]string, len(under)+len(over))
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}

func newItems[T any](have, more []T, same func(a, b T) bool) (added []T) {
	for _, item := range more {
		if is := func(other T) bool { return same(item, other) }; !slices.ContainsFunc(have, is) && !slices.ContainsFunc(added, is) {
			added = append(added, item)
		}
	}
	return added
}

func sameGate(a, b corev1.PodSchedulingGate) bool { return a == b }

func sameToleration(a, b corev1.Toleration) bool {
	return a.Key == b.Key && a.Value == b.Value && a.Effect == b.Effect &&
		(a.Operator == b.Operator || a.Operator+b.Operator == corev1.TolerationOpEqual)
}

// tree returns a value of an API type as plain JSON.
func tree(value any) (obj Object) {
	raw, _ := json.Marshal(value) // API types always encode
	_ = decode.JSON(raw, &obj)
	return obj
}

// inTemplate says where in a pod template each directive goes.
var inTemplate = map[string]Path{
	"labels": "metadata.labels", "annotations": "metadata.annotations",
	"nodeSelector": "spec.nodeSelector", "tolerations": "spec.tolerations", "schedulingGates": "spec.schedulingGates",
}

// write turns have into want below root, and touches only what differs.
func write(obj Object, root Path, places map[string]Path, have, want Directives) {
	before, after := tree(have), tree(want)
	for name, place := range places {
		if !equality.Semantic.DeepEqual(before[name], after[name]) {
			root.join(place).Set(obj, after[name])
		}
	}
}

// Steer gives each of the pod sets just read from obj the directives in want.
func (r *Row) Steer(obj Object, sets []PodSet, want []Directives) {
	if r.steer != nil {
		r.steer(obj, sets, want)
	} else {
		steerTemplates(obj, sets, want)
	}
}

func steerTemplates(obj Object, sets []PodSet, want []Directives) {
	for i := range sets {
		write(obj, sets[i].Path, inTemplate, DirectivesOf(&sets[i].Template), want[i])
	}
}

// Restore undoes Steer, given the directives from before it.
func (r *Row) Restore(obj Object, sets []PodSet, originals []Directives) {
	if r.unsteer != nil {
		r.unsteer(obj)
	} else {
		r.Steer(obj, sets, originals)
	}
}
