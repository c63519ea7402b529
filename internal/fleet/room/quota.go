package room

import (
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/resources"
)

// allowed returns how many times a namespace's ResourceQuotas would admit the parts, beside
// the pods that are on their way. A quota with scopes may not apply to them, so it does not count.
func (f *floor) allowed(namespace string, quotas []*corev1.ResourceQuota, parts []Part) int {
	times := math.MaxInt32
	if len(quotas) == 0 {
		return times
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	var asked, coming vector.Vector
	for _, part := range parts {
		asked.Add(f.shape(Part{Requests: part.Requests}).Request, int64(part.Count))
	}
	for like, pods := range f.awaited {
		if like.namespace == namespace && len(pods) > 0 {
			coming.Add(pods[0].Shape.Request, int64(len(pods)))
		}
	}
	for _, q := range quotas {
		if len(q.Spec.Scopes) > 0 || q.Spec.ScopeSelector != nil {
			continue
		}
		for key, hard := range q.Spec.Hard {
			for dim, amount := range asked.All {
				if name := limitedBy(key); amount > 0 && f.space.Name(dim) == string(name) {
					left := resources.Amount(name, hard) - resources.Amount(name, q.Status.Used[key]) - coming.At(dim)
					times = int(min(int64(times), max(left, 0)/amount))
				}
			}
		}
	}
	return times
}

// limitedBy names the resource of a pod that a quota's key may stand for.
func limitedBy(key corev1.ResourceName) corev1.ResourceName {
	return corev1.ResourceName(strings.TrimPrefix(strings.TrimPrefix(string(key), corev1.DefaultResourceRequestsPrefix), "count/"))
}
