package eviction

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"

	"fairlead.dev/fairlead/internal/engine/moment"
)

// Tolerance says whether a taint is tolerated and until when, which is zero for ever.
// Of several tolerations that match, the shortest counts.
func Tolerance(taint corev1.Taint, tolerations []corev1.Toleration) (until time.Time, tolerated bool) {
	const century = 100 * 365 * 24 * 3600 // seconds that a Duration can hold
	for _, t := range tolerations {
		if !t.ToleratesTaint(klog.Background(), &taint, true) {
			continue
		}
		if tolerated = true; t.TolerationSeconds != nil && taint.TimeAdded != nil && taint.Effect == corev1.TaintEffectNoExecute {
			end := taint.TimeAdded.Add(time.Duration(min(max(*t.TolerationSeconds, 0), century)) * time.Second)
			until = moment.Sooner(until, end)
		}
	}
	return until, tolerated
}
