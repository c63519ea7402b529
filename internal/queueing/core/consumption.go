package core

import (
	"math"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/scheduler"
)

// tolerance is the part by which a LocalQueue's stored average may differ from
// the engine's. An average only ever nears its limit, so without it writing
// would never cease. Nothing is lost by it: the engine goes on from its own
// figures, and after a restart from the stored ones and their time.
const tolerance = 0.001

func consumed(status *kueue.LocalQueueFairSharingStatus) corev1.ResourceList {
	if status == nil || status.AdmissionFairSharingStatus == nil {
		return nil
	}
	return status.AdmissionFairSharingStatus.ConsumedResources
}

func storedConsumption(space *vector.Space, lq *kueue.LocalQueue) (stored admission.Consumption) {
	for name, q := range consumed(lq.Status.FairSharing) {
		d := space.Dim(string(name))
		stored.Amounts = append(stored.Amounts, make([]float64, max(0, int(d)+1-len(stored.Amounts)))...)
		if amount := q.AsApproximateFloat64() * perUnit(d); amount > 0 {
			stored.Amounts[d] = min(amount, float64(vector.Unlimited))
		}
		stored.Sampled = lq.Status.FairSharing.AdmissionFairSharingStatus.LastUpdate.Time
	}
	return stored
}

// consumption words a LocalQueue's average in billionths, the finest that a quantity holds.
func consumption(s scheduler.State, id string) *kueue.LocalQueueFairSharingStatus {
	average, weighed := s.Workloads.Consumed(id)
	if average.Sampled.IsZero() {
		average.Sampled = time.Now()
	}
	list := corev1.ResourceList{}
	for d, amount := range average.Amounts {
		if q, err := resource.ParseQuantity(strconv.FormatFloat(amount/perUnit(vector.Dim(d)), 'f', 9, 64)); err == nil && !q.IsZero() {
			list[resourceName(s.Space, vector.Dim(d))] = q
		}
	}
	return &kueue.LocalQueueFairSharingStatus{
		WeightedShare:              ceiling(weighed),
		AdmissionFairSharingStatus: &kueue.AdmissionFairSharingStatus{ConsumedResources: list, LastUpdate: state.Stamp(average.Sampled)},
	}
}

func drifted(stored, current *kueue.LocalQueueFairSharingStatus) bool {
	was, is := consumed(stored), consumed(current)
	for name, q := range is {
		old := was[name]
		if a, b := old.AsApproximateFloat64(), q.AsApproximateFloat64(); math.Abs(a-b) > tolerance*b {
			return true
		}
	}
	return stored == nil || len(was) != len(is)
}
