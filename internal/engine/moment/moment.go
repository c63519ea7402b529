// Package moment works with the times at which something is next due. The zero time means never.
package moment

import "time"

// Sooner returns the one that comes first.
func Sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
