package kit

import (
	"cmp"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"
)

// Age says how long ago a moment was, as kubectl does.
func Age(moment metav1.Time) string { return duration.HumanDuration(time.Since(moment.Time)) }

// Numbers returns a cell for each count.
func Numbers(counts ...int32) []string {
	cells := make([]string, len(counts))
	for i, count := range counts {
		cells[i] = strconv.Itoa(int(count))
	}
	return cells
}

// OrDash keeps an empty cell from shifting the columns that scripts count.
func OrDash(text string) string { return cmp.Or(text, "-") }
