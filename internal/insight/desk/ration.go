package desk

import (
	"sync"
	"time"

	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/utils/lru"
)

const (
	// All callers together may keep the twin busy for one part in totalShare of the time, and each for one in callerShare.
	totalShare, callerShare = 4, 10
	// burst is how much simulating a caller who has been quiet may have at once. All together have twice that.
	burst = 2 * time.Second
	// minimumCost is charged to the caller for any question that gets a ticket.
	minimumCost = 5 * time.Millisecond
	// maxOpen bounds one caller's questions that await their turn.
	maxOpen    = 4
	maxCallers = 4096
	// rushPrice is how many times dearer a question is in a rush, which also has no burst.
	rushPrice = 8
)

// rations shares the twin's time among callers.
type rations struct {
	now func() time.Time
	// rush reports whether the manager has more to write than the API server can take.
	rush func() bool

	mu      sync.Mutex
	total   account
	callers *lru.Cache
}

func newRations(now func() time.Time, rush func() bool) *rations {
	return &rations{now: now, rush: rush, callers: lru.New(maxCallers)}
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

// ticket is one question's place in line. It must be paid for.
type ticket struct {
	*rations
	own *account
}

// admit returns a ticket, or else how long the caller must wait for one.
// A namespace's ServiceAccounts are one caller, since its tenant can make any number.
func (r *rations) admit(caller string) (*ticket, time.Duration) {
	if namespace, _, err := serviceaccount.SplitUsername(caller); err == nil {
		caller = serviceaccount.MakeNamespaceGroupName(namespace)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	known, _ := r.callers.Get(caller)
	own, ok := known.(*account)
	if !ok {
		own = &account{}
		r.callers.Add(caller, own)
	}
	t := &ticket{r, own}
	if wait := t.debt(); wait > 0 {
		return nil, wait
	} else if own.open == maxOpen {
		return nil, time.Second
	}
	own.open++
	return t, 0
}

// overdue is for when the ticket's turn comes, since those ahead of it may have spent the ration.
func (t *ticket) overdue() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.debt()
}

func (t *ticket) debt() time.Duration {
	now, credit := t.now(), burst
	if t.rush() {
		credit = 0
	}
	return max(t.own.until.Sub(now.Add(credit*callerShare)), t.total.until.Sub(now.Add(2*credit*totalShare)))
}

// patience bounds a question that is let through in a rush, whose price all callers then pay off.
func (t *ticket) patience(asked time.Duration) time.Duration {
	if t.rush() {
		return DefaultPatience
	}
	return asked
}

// pay takes the time that the twin was busy. A question that never reached it costs the others nothing.
func (t *ticket) pay(busy time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	own := max(busy, minimumCost)
	if t.rush() {
		own, busy = own*rushPrice, busy*rushPrice
	}
	t.own.charge(t.now(), own*callerShare)
	t.total.charge(t.now(), busy*totalShare)
	t.own.open--
}
