package desk

import (
	"fmt"
	"testing"
	"time"
)

const questionCost = 150 * time.Millisecond

// counter is rations on a clock of the test's.
type counter struct {
	*rations
	at      time.Time
	rushing bool
}

func newCounter() *counter {
	c := &counter{at: time.Unix(1e9, 0)}
	c.rations = newRations(func() time.Time { return c.at }, func() bool { return c.rushing })
	return c
}

// flood asks as fast as it is let, and returns the part of the time that the twin was busy.
func (c *counter) flood(callers int, span time.Duration) float64 {
	var busy time.Duration
	for end, i := c.at.Add(span), 0; c.at.Before(end); i++ {
		if ticket, _ := c.admit(fmt.Sprint("caller-", i%callers)); ticket != nil {
			ticket.pay(questionCost)
			busy, c.at = busy+questionCost, c.at.Add(questionCost)
		}
		c.at = c.at.Add(10 * time.Millisecond)
	}
	return float64(busy) / float64(span)
}

func TestAFloodGetsItsShareAndNoMore(t *testing.T) {
	for callers, share := range map[int]float64{1: 1.0 / callerShare, 500: 1.0 / totalShare} {
		if busy := newCounter().flood(callers, time.Hour); busy > share*1.01 || busy < share*0.9 {
			t.Errorf("%d callers kept the twin busy for %.3f of the time, not %.3f", callers, busy, share)
		}
		// A rush is short, so a burst would be most of what it pays.
		c := newCounter()
		c.rushing = true
		if busy := c.flood(callers, time.Minute); busy > 1.1*share/rushPrice || busy == 0 {
			t.Errorf("in a rush, %d callers kept the twin busy for %.3f of the time", callers, busy)
		}
	}
}

func TestQuestionsInLineGiveWayWhenARushBegins(t *testing.T) {
	c := newCounter()
	first, _ := c.admit("caller")
	second, _ := c.admit("caller")
	if first.pay(questionCost); second.overdue() > 0 {
		t.Error("the second question is turned away while the manager has time")
	}
	if c.rushing = true; second.overdue() <= 0 {
		t.Error("the second question is answered in a rush")
	}
}

func TestOneCallersFloodLeavesOthersTheirTurn(t *testing.T) {
	c := newCounter()
	c.flood(1, time.Hour)
	for range maxOpen {
		if ticket, wait := c.admit("another"); ticket == nil {
			t.Fatalf("another caller must wait %s", wait)
		}
	}
	if ticket, _ := c.admit("another"); ticket != nil {
		t.Errorf("a caller may have more than %d questions open", maxOpen)
	}
}

func TestQuestionsThatAreRefusedCostOthersNothing(t *testing.T) {
	c := newCounter()
	c.rushing = true
	for i := range 1000 {
		if ticket, _ := c.admit(fmt.Sprint("stranger-", i)); ticket != nil {
			ticket.pay(0)
		}
	}
	if ticket, wait := c.admit("another"); ticket == nil {
		t.Errorf("another caller must wait %s", wait)
	}
	if ticket, _ := c.admit("stranger-0"); ticket != nil {
		t.Error("a refused question was free for its caller")
	}
}

func TestANamespacesAccountsShareOneRation(t *testing.T) {
	c := newCounter()
	first, _ := c.admit("system:serviceaccount:team:a")
	first.pay(burst + questionCost)
	if ticket, _ := c.admit("system:serviceaccount:team:b"); ticket != nil {
		t.Error("a second account has a ration of its own")
	}
	if ticket, wait := c.admit("system:serviceaccount:other:a"); ticket == nil {
		t.Errorf("another namespace must wait %s", wait)
	}
}

func TestARushCutsPatienceShort(t *testing.T) {
	c := newCounter()
	ticket, _ := c.admit("caller")
	if got := ticket.patience(maxPatience); got != maxPatience {
		t.Errorf("with time to spare, patience is %s", got)
	}
	if c.rushing = true; ticket.patience(maxPatience) != DefaultPatience {
		t.Error("a question may take a core for seconds in a rush")
	}
}
