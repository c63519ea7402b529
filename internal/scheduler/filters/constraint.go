package filters

import (
	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// Constraint is a dialect's own opinion of nodes. The zero value has none.
type Constraint struct {
	// Key is equal for constraints that judge alike.
	Key string
	// Judge refuses a node, or gives it points that add to those of the pod's preferred node affinity.
	Judge func(*corev1.Node) (placement.Refusal, int32)
}

// Constrain returns class with the constraint added.
func (f *Filters) Constrain(class placement.Class, constraint Constraint) placement.Class {
	if constraint.Judge == nil {
		return class
	}
	return placement.Class{Key: class.Key + "\x00" + constraint.Key, Judge: func(n *placement.Node) placement.Verdict {
		verdict := class.Judge(n)
		if verdict.Refusal == "" {
			refusal, liking := constraint.Judge(f.view.nodes[n.Name].Node())
			verdict.Refusal, verdict.Liking = refusal, verdict.Liking+liking
		}
		return verdict
	}}
}
