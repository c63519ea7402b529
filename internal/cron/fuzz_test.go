package cron

import (
	"testing"
	"time"
)

// FuzzSchedules demands that time moves on from slot to slot.
func FuzzSchedules(f *testing.F) {
	for _, seed := range []string{"30 2 * * *", "*/7 1-3 29 FEB mon", "@every 90m", "@daily", "0 0 31 4 ?"} {
		f.Add(seed, uint32(1774746000))
	}
	zone, err := Zone(new("Europe/Oslo"))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string, seconds uint32) {
		if s, err := Parse(text, zone); err == nil {
			now := time.Unix(int64(seconds), 0)
			if next := s.Next(now); !next.IsZero() && !next.After(now) {
				t.Fatalf("after %s comes %s", now, next)
			}
		}
	})
}
