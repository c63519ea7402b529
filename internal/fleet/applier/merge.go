package applier

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// keepMembersOwn makes desired an update of observed that spares what the member added to its metadata.
func keepMembersOwn(desired, observed *kube.Unstructured) {
	lists := observed.GetAnnotations()
	merge := func(wanted, found map[string]string, fromHub string) map[string]string {
		merged := map[string]string{}
		maps.Copy(merged, found)
		for key := range strings.SplitSeq(fromHub, ",") {
			delete(merged, key)
		}
		maps.Copy(merged, wanted)
		return merged
	}
	desired.SetLabels(merge(desired.GetLabels(), observed.GetLabels(), lists[work.ManagedLabelsAnnotation]))
	desired.SetAnnotations(merge(desired.GetAnnotations(), lists, lists[work.ManagedAnnotationsAnnotation]))
	finalizers := observed.GetFinalizers()
	for _, name := range desired.GetFinalizers() {
		if !slices.Contains(finalizers, name) {
			finalizers = append(finalizers, name)
		}
	}
	desired.SetFinalizers(finalizers)
	if owners := observed.GetOwnerReferences(); len(owners) > 0 {
		desired.SetOwnerReferences(owners)
	}
	desired.SetUID(observed.GetUID())
	desired.SetResourceVersion(observed.GetResourceVersion())
	// An update would wipe the status of a kind that has no subresource for it.
	if status, ok := observed.Object["status"]; ok {
		desired.Object["status"] = status
	}
}

func equal(desired, observed *kube.Unstructured) bool {
	return works.SameMarks(desired, observed) && slices.Equal(desired.GetFinalizers(), observed.GetFinalizers()) &&
		reflect.DeepEqual(templates.Body(desired), templates.Body(observed))
}

// holds reports whether observed is desired with additions.
func holds(observed, desired *kube.Unstructured) bool {
	return works.SameMarks(desired, observed) && contains(templates.Body(observed), templates.Body(desired))
}

func contains(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		fields, _ := whole.(map[string]any)
		for name, value := range part {
			if !contains(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := whole.([]any)
		return !slices.ContainsFunc(part, func(wanted any) bool {
			return !slices.ContainsFunc(items, func(item any) bool { return contains(item, wanted) })
		})
	}
	return part == nil || part == whole
}

// fingerprint identifies a manifest together with what a member made of it. A
// member's defaults and webhooks may make the two differ for good, and that is
// not drift.
type fingerprint struct{ manifest, outcome [sha256.Size]byte }

func fingerprintOf(manifest, observed *kube.Unstructured) fingerprint {
	fromHub := func(found, wanted map[string]string) map[string]string {
		maps.DeleteFunc(found, func(key string, _ string) bool { _, ok := wanted[key]; return !ok })
		return found
	}
	sum := func(parts ...any) [sha256.Size]byte {
		text, err := json.Marshal(parts)
		utilruntime.Must(err) // it all came from JSON
		return sha256.Sum256(text)
	}
	return fingerprint{sum(manifest.Object), sum(
		templates.Body(observed), fromHub(observed.GetLabels(), manifest.GetLabels()), fromHub(observed.GetAnnotations(), manifest.GetAnnotations()),
	)}
}
