package scheduling

import (
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	quotas "k8s.io/apiserver/pkg/quota/v1"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/resources"
)

// spareAnnotation holds, as JSON, how many pods each component has beyond the least that it starts with.
const spareAnnotation = "fairlead.dev/spare-pods"

// RecordSpare notes on a binding the pods that its components leave out. They need no room, but do need quota.
func RecordSpare(b *work.ResourceBinding, spare map[string]int32) {
	var marks works.Marks
	if len(spare) > 0 {
		encoded, _ := json.Marshal(spare) // a map of numbers
		marks.Annotations = map[string]string{spareAnnotation: string(encoded)}
	}
	marks.Put(b, spareAnnotation)
}

// usageOf adds up what a binding would request in some clusters. Like a ResourceQuota, it rounds nothing.
func usageOf(b *work.ResourceBinding, targets []work.TargetCluster) corev1.ResourceList {
	var spare map[string]int32
	_ = json.Unmarshal([]byte(b.Annotations[spareAnnotation]), &spare) // a spoilt one is rewritten from the template
	spec, used := b.Spec, corev1.ResourceList{}
	spec.Components = slices.Clone(spec.Components)
	for i, c := range spec.Components {
		spec.Components[i].Replicas = max(c.Replicas, c.Replicas+spare[c.Name])
	}
	add := func(name corev1.ResourceName, each resource.Quantity, count int) {
		sum := bounded(name, each)
		sum.Mul(int64(count))
		sum.Add(used[name])
		used[name] = sum
	}
	for _, target := range targets {
		for _, part := range partsOf(&spec, int(target.Replicas)) {
			add(corev1.ResourcePods, resources.Quantity(corev1.ResourcePods, 1), part.Count)
			for name, quantity := range part.Requests {
				add(name, quantity, part.Count)
			}
		}
	}
	return quotas.RemoveZeros(used)
}

// bounded returns a copy of q that is neither negative nor too vast to reckon with, in its resource's usual notation.
func bounded(name corev1.ResourceName, q resource.Quantity) resource.Quantity {
	amount := resources.Amount(name, q)
	if whole := resources.Quantity(name, amount); amount == 0 || amount == vector.Unlimited || whole.Cmp(q) == 0 {
		return whole
	}
	return q.DeepCopy()
}

// encodeUsage spells usage for overQuotaAnnotation, in whole amounts as package resources counts them.
func encodeUsage(used corev1.ResourceList) string {
	amounts := map[corev1.ResourceName]int64{}
	for name, quantity := range used {
		amounts[name] = resources.Amount(name, quantity)
	}
	encoded, _ := json.Marshal(amounts) // a map of numbers
	return string(encoded)
}

// charged returns what counts against a binding's quotas: what it asks or, if it is held back, what its copies still use.
func charged(b *work.ResourceBinding) corev1.ResourceList {
	var amounts map[corev1.ResourceName]int64
	if json.Unmarshal([]byte(b.Annotations[overQuotaAnnotation]), &amounts) != nil {
		return usageOf(b, b.Spec.Clusters)
	}
	used := corev1.ResourceList{}
	for name, amount := range amounts {
		used[name] = resources.Quantity(name, amount)
	}
	return used
}

// requested returns the resource whose requests a quota's key limits.
func requested(key corev1.ResourceName) corev1.ResourceName {
	return corev1.ResourceName(strings.TrimPrefix(string(key), corev1.DefaultResourceRequestsPrefix))
}
