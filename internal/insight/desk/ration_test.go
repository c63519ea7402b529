package desk

import (
	"fmt"
	"testing"
	"time"
)

// flood asks as fast as it is let for an hour, and returns the part of it that the twin was busy.
func flood(r *rations, callers int, rush bool, now *time.Time) float64 {
	const cost = 150 * time.Millisecond
	var busy time.Duration
	for end, i := now.Add(time.Hour), 0; now.Before(end); i++ {
		if pay, _ := r.admit(fmt.Sprint("caller-", i%callers), *now, rush); pay != nil {
			pay(cost)
			busy, *now = busy+cost, now.Add(cost)
		}
		*now = now.Add(10 * time.Millisecond)
	}
	return float64(busy) / float64(time.Hour)
}

func TestAFloodGetsItsShareAndNoMore(t *testing.T) {
	for callers, share := range map[int]float64{1: 1.0 / callerShare, 500: 1.0 / totalShare} {
		now := time.Unix(1e9, 0)
		if busy := flood(&rations{}, callers, false, &now); busy > share*1.01 || busy < share*0.9 {
			t.Errorf("%d callers kept the twin busy for %.3f of the time, not %.3f", callers, busy, share)
		}
		if busy := flood(&rations{}, callers, true, &now); busy > 1.05*share/rushPrice || busy == 0 {
			t.Errorf("in a rush, %d callers kept the twin busy for %.3f of the time", callers, busy)
		}
	}
}

func TestOneCallersFloodLeavesOthersTheirTurn(t *testing.T) {
	r, now := &rations{}, time.Unix(1e9, 0)
	flood(r, 1, false, &now)
	for range maxOpen {
		if pay, wait := r.admit("another", now, false); pay == nil {
			t.Fatalf("another caller must wait %s", wait)
		}
	}
	if pay, _ := r.admit("another", now, false); pay != nil {
		t.Errorf("a caller may have more than %d questions open", maxOpen)
	}
}
