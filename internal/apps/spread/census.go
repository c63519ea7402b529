package spread

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	podstate "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/engine/divide"
	"fairlead.dev/fairlead/internal/kube"
)

// member is a live pod of a spread.
type member struct {
	*corev1.Pod
	version string
	// index is its subset, or -1. found says that this comes from its node, and is not yet on record.
	index   int
	found   bool
	surplus bool
}

// census is where a spread's pods are.
type census struct {
	spread  *spread
	domains []divide.Domain
	members []*member
	// seen holds the places whose pods have appeared.
	seen map[string]bool
	// latest is the version that the workload is moving to.
	latest string
}

func (c *controller) census(ctx context.Context, ws *spread) (*census, error) {
	size, err := c.size(ctx, ws, false)
	if err != nil {
		return nil, err
	}
	result := &census{spread: ws, domains: domainsOf(ws, size), seen: map[string]bool{}}
	trace, rivals, newest := c.owners.Tracer(ctx), c.inNamespace(ws.Namespace), -1
	for _, pod := range c.podsIn(ws.Namespace) {
		lineage, err := trace(pod)
		if err != nil {
			return nil, err
		}
		index, place := matchOf(ws, pod)
		if index < 0 {
			if first := claimant(rivals, pod, lineage); first == nil || first.Name != ws.Name || steeredBy(rivals, pod, lineage) {
				continue
			}
		}
		if result.seen[place] = true; !lineage.Includes(targetOf(ws)) || !subset.Live(pod) || c.pods.Deleting(pod) {
			continue
		}
		owner := lineage.Workloads[0]
		m := &member{Pod: pod, index: index, version: versionOf(pod, versioned(owner))}
		result.members = append(result.members, m)
		if revision, _, _ := unstructured.NestedString(owner.Object, "status", "updateRevision"); revision != "" && m.version != unversioned {
			result.latest = hashOf(revision)
		} else if revision := revisionOf(owner); revision > newest {
			result.latest, newest = m.version, revision
		}
	}
	slices.SortFunc(result.members, func(a, b *member) int {
		return cmp.Or(cmp.Compare(standing(b), standing(a)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	result.place(c.nodes)
	return result, nil
}

// steeredBy reports whether one of the spreads has the pod already. Two that both
// counted it would overwrite each other's deletion cost without end.
func steeredBy(all []*spread, pod *corev1.Pod, lineage owners.Lineage) bool {
	return slices.ContainsFunc(all, func(ws *spread) bool {
		index, _ := matchOf(ws, pod)
		return index >= 0 && lineage.Includes(targetOf(ws))
	})
}

func revisionOf(replicaSet *kube.Unstructured) int {
	text, _, _ := unstructured.NestedString(replicaSet.Object, "metadata", "annotations", "deployment.kubernetes.io/revision")
	revision, _ := strconv.Atoi(text)
	return revision
}

// standing ranks the pods that a subset would rather keep.
func standing(m *member) int {
	switch {
	case podstate.IsPodReady(m.Pod):
		return 2
	case m.Spec.NodeName != "":
		return 1
	}
	return 0
}

// place finds subsets for the pods that were never steered, and marks those beyond their subset's limit.
func (c *census) place(nodes *kube.Store[*corev1.Node]) {
	type slot struct {
		version string
		index   int
	}
	held := map[slot]int{}
	enter := func(m *member) {
		held[slot{m.version, m.index}]++
		m.surplus = held[slot{m.version, m.index}] > c.domains[m.index].Max
	}
	var strays []*member
	for _, m := range c.members {
		if m.index >= 0 {
			enter(m)
		} else {
			strays = append(strays, m)
		}
	}
	for _, m := range strays {
		node, ok := nodes.Get(kube.Key{Name: m.Spec.NodeName})
		if !ok {
			continue
		}
		// Of the subsets that its node suits, it joins the one that prefers the node most and has room.
		best := int64(-1)
		for i := range c.domains {
			score, suits := affinity(shapeOf(&c.spread.Spec.Subsets[i]), node)
			if held[slot{m.version, i}] < c.domains[i].Max {
				score += 1 << 32
			}
			if suits && score > best {
				best, m.index, m.found = score, i, true
			}
		}
		if m.found {
			enter(m)
		}
	}
}

func affinity(shape subset.Shape, node *corev1.Node) (score int64, suits bool) {
	if preferred, err := nodeaffinity.NewPreferredSchedulingTerms(shape.Preferred); err == nil {
		score = preferred.Score(node)
	}
	if !shape.Confines() {
		return score, true
	}
	suits, _ = nodeaffinity.NewLazyErrorNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{*shape.Required}}).Match(node)
	return score, suits
}

// stuck returns the pods to be tried in a later subset.
func (c *census) stuck(clock *subset.Clock) (stuck []*member) {
	limit, adaptive := patience(c.spread)
	for _, m := range c.members {
		if adaptive && m.index >= 0 && m.index < len(c.domains)-1 && clock.Stuck(m.Pod, limit) {
			stuck = append(stuck, m)
		}
	}
	return stuck
}

func anyIn(members []*member, index int) bool {
	return slices.ContainsFunc(members, func(m *member) bool { return m.index == index })
}

// mark brings a pod's subset and deletion cost up to date.
func (c *controller) mark(ctx context.Context, census *census, m *member) error {
	ws, n := census.spread, len(census.domains)
	var marks struct {
		UID         types.UID         `json:"uid"`
		Labels      map[string]string `json:"labels,omitempty"`
		Annotations map[string]string `json:"annotations"`
	}
	marks.UID, marks.Annotations = m.UID, map[string]string{}
	if m.found {
		chosen := &ws.Spec.Subsets[m.index]
		if ws.Annotations[keepMetadataAnnotation] != "true" {
			patched, err := subset.Shape{Patch: chosen.Patch.Raw}.Apply(&corev1.PodTemplateSpec{})
			if err != nil {
				return err
			}
			marks.Labels = patched.Labels
			maps.Copy(marks.Annotations, patched.Annotations)
		}
		marks.Annotations[matchAnnotation] = match{Name: ws.Name, Subset: chosen.Name}.String()
	}
	// Old pods leave the first subsets first, since that is where the new ones go.
	index := m.index
	if index >= 0 && m.version != census.latest {
		index = n - 1 - index
	}
	if want := cost(index, n, m.surplus); targets(ws, costed) && m.Annotations[corev1.PodDeletionCost] != want {
		marks.Annotations[corev1.PodDeletionCost] = want
	}
	if len(marks.Annotations) == 0 {
		return nil
	}
	patch, err := json.Marshal(map[string]any{"metadata": marks})
	if err == nil {
		_, err = c.pods.Patch(ctx, m.Pod, types.MergePatchType, patch)
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
