package cron

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// LongestSleep bounds the harm when the system's clock is set, which timers do not notice.
const LongestSleep = 10 * time.Minute

// FromSpec reads the fields schedule and timeZone of a spec.
func FromSpec(text string, timeZone *string) (Schedule, *field.Error) {
	spec := field.NewPath("spec")
	zone, err := Zone(timeZone)
	if err != nil {
		return Schedule{}, field.Invalid(spec.Child("timeZone"), *timeZone, err.Error())
	}
	schedule, err := Parse(text, zone)
	if err != nil {
		return schedule, field.Invalid(spec.Child("schedule"), text, err.Error())
	}
	return schedule, nil
}

// Later returns the later of a stored time, which may be nil, and one that was seen.
func Later(stored *metav1.Time, seen time.Time) *metav1.Time {
	if seen.After(ptr.Deref(stored, metav1.Time{}).Time) {
		return &metav1.Time{Time: seen}
	}
	return stored
}

// Surplus returns the ended jobs beyond the history limits, whose defaults are 3 and 1. jobs is oldest first.
func Surplus[T metav1.Object](jobs []T, successes, failures *int32, outcome func(T) (ended, succeeded bool)) (old []T) {
	room := map[bool]int32{true: ptr.Deref(successes, 3), false: ptr.Deref(failures, 1)}
	for _, job := range slices.Backward(jobs) {
		if ended, succeeded := outcome(job); ended && job.GetDeletionTimestamp() == nil {
			if room[succeeded]--; room[succeeded] < 0 {
				old = append(old, job)
			}
		}
	}
	return old
}
