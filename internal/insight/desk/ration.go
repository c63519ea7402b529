package desk

import (
	"sync"
	"time"

	"k8s.io/utils/lru"
)

const (
	// All callers together may keep the twin busy for one part in totalShare of the time, and each for one in callerShare.
	totalShare, callerShare = 4, 10
	// burst is how much simulating a caller who has been quiet may have at once. All together have twice that.
	burst = 2 * time.Second
	// minimumCost is charged ahead for any question, refused or not.
	minimumCost = 5 * time.Millisecond
	// maxOpen bounds one caller's questions that await their turn.
	maxOpen    = 4
	maxCallers = 4096
	// rushPrice is how many times dearer a question is while the manager is busy writing.
	rushPrice = 8
)

// rations shares the twin's time among callers.
type rations struct {
	mu      sync.Mutex
	total   account
	callers *lru.Cache
}

// account is paid off at the time until.
type account struct {
	until time.Time
	open  int
}

func (a *account) charge(now time.Time, cost time.Duration) {
	if a.until.Before(now) {
		a.until = now
	}
	a.until = a.until.Add(cost)
}

// admit returns how long the caller must wait first or, if that is zero, the function by which to pay.
func (r *rations) admit(caller string, now time.Time, rush bool) (pay func(cost time.Duration), wait time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.callers == nil {
		r.callers = lru.New(maxCallers)
	}
	known, _ := r.callers.Get(caller)
	own, ok := known.(*account)
	if !ok {
		own = &account{}
		r.callers.Add(caller, own)
	}
	if wait = max(own.until.Sub(now.Add(burst*callerShare)), r.total.until.Sub(now.Add(2*burst*totalShare))); wait > 0 {
		return nil, wait
	} else if own.open == maxOpen {
		return nil, time.Second
	}
	charge := func(cost time.Duration) {
		if rush {
			cost *= rushPrice
		}
		own.charge(now, cost*callerShare)
		r.total.charge(now, cost*totalShare)
	}
	charge(minimumCost)
	own.open++
	return func(cost time.Duration) {
		r.mu.Lock()
		defer r.mu.Unlock()
		charge(max(0, cost-minimumCost))
		own.open--
	}, 0
}
