package rollouts

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"fairlead.dev/fairlead/internal/kube"
)

// Kinds yields each kind that has a rollout, and whether it is namespaced.
func Kinds(yield func(kind kube.Resource, namespaced bool) bool) {
	for _, k := range kinds {
		if !yield(k.Resource, !k.global) {
			return
		}
	}
}

// Summary is the first line of "fairlead rollout status".
type Summary struct {
	State     string `json:"state"`
	Desired   int    `json:"desired"`
	Updated   int    `json:"updated"`
	Available int    `json:"available"`
}

// Complete reports whether there is nothing left to do.
func (s Summary) Complete() bool { return s.State == string(complete) }

// Summarise takes an object of one of Kinds, and all the cluster's pods and nodes.
func Summarise(obj *kube.Unstructured, pods []*corev1.Pod, nodes []*corev1.Node) Summary {
	v := view{kind: kinds[slices.IndexFunc(kinds, func(k *kind) bool { return k.Kind == obj.GetKind() })], obj: obj, nodes: sets.New[string]()}
	// Only an update with a selector needs them, to tell how far it will go.
	if selector, err := fields(obj.Object).selector(v.pace + ".selector"); err == nil && !selector.Empty() {
		v.pods = slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return !v.has(obj, pod) })
		for _, node := range nodes {
			if v.kind == daemonSets && selector.Matches(labels.Set(node.Labels)) {
				v.nodes.Insert(node.Name)
			}
		}
	}
	p := v.progress()
	return Summary{string(p.State), p.Desired, p.Updated, p.Available}
}
