package spread

import (
	"context"
	"encoding/json"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/kube"
)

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
	// A pod with no cost already goes ahead of all that are within their subset's limit.
	has := m.Annotations[corev1.PodDeletionCost]
	needed := index >= 0 || has != "" || census.crowded
	if want := cost(index, n, census.surplus(m)); targets(ws, costed) && needed && has != want {
		marks.Annotations[corev1.PodDeletionCost] = want
	}
	if len(marks.Annotations) == 0 {
		return nil
	}
	patch, err := json.Marshal(map[string]any{"metadata": marks})
	if err == nil {
		_, err = c.pods.Patch(ctx, m.Pod, types.MergePatchType, patch)
	}
	return kube.UnlessGone(err)
}
