// Package disruption decides whether a pod may go down now.
//
// One party counts pods into an Account; any number take from it. Both must
// store their result by compare-and-swap against the Account that they started
// from, and a taker must store before it acts.
package disruption

import "time"

// How long a debit stands while its disruption does not show.
const (
	RemovalPatience = 20 * time.Second
	UpdatePatience  = 10 * time.Second
	// renewal is the age from which a removal's debit that is used again is restamped, so
	// that it does not lapse under the second attempt.
	renewal = 5 * time.Second
)

// MaxDebits bounds an Account's stored size.
const MaxDebits = 2000

// Pod is what a budget needs to know of a pod.
type Pod struct {
	Name    string
	Created time.Time
	Serving bool
	// Leaving pods are marked for removal. They still serve, but their place in
	// the budget is spoken for.
	Leaving bool
}

// Debit is a disruption that was granted and has yet to show.
type Debit struct {
	At      time.Time
	Removal bool
}

// Lapses is when the disruption is taken not to have happened.
func (d Debit) Lapses() time.Time {
	if d.Removal {
		return d.At.Add(RemovalPatience)
	}
	return d.At.Add(UpdatePatience)
}

// Account is a budget's balance.
type Account struct {
	// Desired pods must keep serving. Available ones do, and have no debit.
	Desired, Available int
	// Allowed is how many pods that are not leaving may yet be disrupted.
	Allowed int
	Debits  map[string]Debit
}

// Roll holds the pods that a budget covers, counted as they change.
type Roll struct {
	pods map[string]Pod
	// serving pods are staying unless they are leaving.
	serving, staying int
}

// NewRoll returns a Roll of pods.
func NewRoll(pods ...Pod) Roll {
	r := Roll{pods: map[string]Pod{}}
	for _, pod := range pods {
		r.Put(pod)
	}
	return r
}

// Put adds a pod, or replaces the one of that name.
func (r *Roll) Put(pod Pod) {
	r.Drop(pod.Name)
	r.pods[pod.Name] = pod
	r.count(pod, 1)
}

// Drop forgets a pod, if it is known.
func (r *Roll) Drop(name string) {
	r.count(r.pods[name], -1)
	delete(r.pods, name)
}

func (r *Roll) count(pod Pod, sign int) {
	if pod.Serving {
		if r.serving += sign; !pod.Leaving {
			r.staying += sign
		}
	}
}

// Count makes the Account. debits are those whose disruption the caller has not
// seen; the ones that have lapsed are dropped. next is when the first of the
// others does, or zero.
func (r Roll) Count(desired int, debits map[string]Debit, now time.Time) (account Account, next time.Time) {
	account = Account{Desired: desired, Debits: map[string]Debit{}}
	for name, debit := range debits {
		if end := debit.Lapses(); end.After(now) {
			if account.Debits[name] = debit; next.IsZero() || end.Before(next) {
				next = end
			}
		}
	}
	for name := range account.Debits {
		if pod := r.pods[name]; account.Paid(pod) {
			r.count(pod, -1) // in this copy alone
		}
	}
	account.Available, account.Allowed = r.serving, max(0, r.staying-desired)
	return account, next
}

// Paid reports whether there is a debit for pod, and not just for an earlier namesake.
func (a *Account) Paid(pod Pod) bool {
	debit, ok := a.Debits[pod.Name]
	return ok && !debit.At.Before(pod.Created)
}

// Verdict is the answer to a request to disrupt a pod.
type Verdict int

// The verdicts.
const (
	Free    Verdict = iota // go ahead; the Account is unchanged
	Debited                // go ahead once the Account is stored
	Spent                  // too few pods would be left
	Crowded                // too many debits are outstanding
)

// Take asks to disrupt pod. Asking again for the same pod costs nothing more.
func (a *Account) Take(pod Pod, removal bool, now time.Time) Verdict {
	switch debit := a.Debits[pod.Name]; {
	case !pod.Serving || a.Desired == 0:
		return Free
	case a.Paid(pod) && !debit.Removal && a.Available < a.Desired:
		return Spent // the pod may be back from its update, and others have failed since
	case a.Paid(pod):
		if debit.Removal && now.Sub(debit.At) < renewal || !debit.Removal && !removal && debit.At.After(now) {
			return Free
		}
		// This may be a second update, which the end of the first must not pay
		// back. So the debit gets another time, even when stored to the second.
		if removal = removal || debit.Removal; !removal && now.Sub(debit.At) < time.Second {
			now = debit.At.Add(time.Second)
		}
	case a.Available <= a.Desired || a.Allowed <= 0 && !pod.Leaving:
		return Spent
	case len(a.Debits) >= MaxDebits:
		return Crowded
	default:
		if a.Available--; !pod.Leaving {
			a.Allowed--
		}
		a.Allowed = min(a.Allowed, a.Available-a.Desired)
	}
	if a.Debits == nil {
		a.Debits = map[string]Debit{}
	}
	// A clock behind the API server's must not make this look like a namesake's debit.
	if now.Before(pod.Created) {
		now = pod.Created
	}
	a.Debits[pod.Name] = Debit{At: now, Removal: removal}
	return Debited
}
