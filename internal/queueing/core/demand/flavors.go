package demand

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// Needs is what a pod set requires of a flavor.
type Needs struct {
	Selector    map[string]string    `json:"s,omitempty"`
	Affinity    *corev1.NodeSelector `json:"a,omitempty"`
	Tolerations []corev1.Toleration  `json:"t,omitempty"`
}

// NeedsOf reads a pod set's Needs, which share its memory.
func NeedsOf(set *kueue.PodSet) Needs {
	spec := &set.Template.Spec
	needs := Needs{Selector: spec.NodeSelector, Tolerations: spec.Tolerations}
	if spec.Affinity != nil && spec.Affinity.NodeAffinity != nil {
		needs.Affinity = spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	return needs
}

// Class is the same for equal Needs.
func (n Needs) Class() string {
	class, _ := json.Marshal(n) // these types always marshal
	return string(class)
}

// Refusal says why the pods cannot run on a flavor, or returns "".
func (n Needs) Refusal(flavor *kueue.ResourceFlavorSpec) string {
	repels := func(t *corev1.Taint) bool {
		return t.Effect == corev1.TaintEffectNoSchedule || t.Effect == corev1.TaintEffectNoExecute
	}
	if taint, found := scheduling.FindMatchingUntoleratedTaint(klog.Background(), flavor.NodeTaints, slices.Concat(n.Tolerations, flavor.Tolerations), repels, true); found {
		return fmt.Sprintf("untolerated taint %s", taint.ToString())
	}
	if len(flavor.NodeLabels) == 0 {
		return ""
	}
	// A flavor's nodes have further labels, so only the keys that it sets can rule it out.
	selector := maps.Clone(n.Selector)
	maps.DeleteFunc(selector, func(key, _ string) bool { _, set := flavor.NodeLabels[key]; return !set })
	affinity := &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: restrict(n.Affinity, flavor.NodeLabels)}}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: flavor.NodeLabels}}
	if matches, err := nodeaffinity.NewRequiredNodeAffinity(selector, affinity).Match(node); err != nil {
		return err.Error()
	} else if !matches {
		return "its labels do not match the node selector or affinity"
	}
	return ""
}

// restrict keeps the requirements on the given keys. It returns nil if a term is left with none.
func restrict(affinity *corev1.NodeSelector, keys map[string]string) *corev1.NodeSelector {
	if affinity == nil {
		return nil
	}
	restricted := &corev1.NodeSelector{}
	for _, term := range affinity.NodeSelectorTerms {
		kept := slices.DeleteFunc(slices.Clone(term.MatchExpressions), func(r corev1.NodeSelectorRequirement) bool { _, set := keys[r.Key]; return !set })
		if len(kept) == 0 {
			return nil
		}
		restricted.NodeSelectorTerms = append(restricted.NodeSelectorTerms, corev1.NodeSelectorTerm{MatchExpressions: kept})
	}
	return restricted
}
