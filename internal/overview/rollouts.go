package overview

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/rollouts"
)

// Rollout is where one workload's update stands.
type Rollout struct {
	Subject answer.Subject `json:"subject"`
	rollouts.Summary
}

// RolloutsByUrgency lists first those that are under way, and counts them.
func (o *Objects) RolloutsByUrgency() (all []Rollout, underWay int) {
	var complete []Rollout
	for _, obj := range o.Rollouts {
		kind := obj.GroupVersionKind()
		r := Rollout{answer.Subject{Group: kind.Group, Kind: kind.Kind, Namespace: obj.GetNamespace(), Name: obj.GetName()}, rollouts.Summarise(obj, o.Pods, o.Nodes)}
		if r.Complete() {
			complete = append(complete, r)
		} else {
			all = append(all, r)
		}
	}
	for _, part := range [][]Rollout{all, complete} {
		slices.SortFunc(part, func(a, b Rollout) int {
			return cmp.Or(cmp.Compare(a.Subject.Namespace, b.Subject.Namespace), cmp.Compare(a.Subject.Name, b.Subject.Name), cmp.Compare(a.Subject.Kind, b.Subject.Kind))
		})
	}
	return append(all, complete...), len(all)
}
