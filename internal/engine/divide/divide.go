// Package divide splits replicas over domains, such as zones or node pools.
// Every result lists one share for each domain, in the domains' order.
package divide

import (
	"cmp"
	"math"
	"slices"
)

// Unlimited is the Max of a domain that takes any number.
const Unlimited = math.MaxInt32

// Domain is a place for replicas.
type Domain struct {
	Name string
	// Min and Max bound its share. Where they cross, Min wins.
	Min, Max int
	// Current is its share so far. Working of those replicas are known to have a place.
	Current, Working int
	// Full says that it has failed to place a replica.
	Full bool
}

// Percent returns percent of total, with halves rounded up.
func Percent(percent, total int) int { return (percent*total + 50) / 100 }

// pour hands out total in passes. Each raises the domains, in order, to its level.
func pour(total int, domains []Domain, levels ...func(Domain) int) (shares []int, left int) {
	shares = make([]int, len(domains))
	for _, level := range levels {
		for i, d := range domains {
			more := max(0, min(level(d)-shares[i], total))
			shares[i], total = shares[i]+more, total-more
		}
	}
	return shares, total
}

func least(d Domain) int { return d.Min }
func most(d Domain) int  { return d.Max }

// Fill meets the minimums in order, and then fills each domain in order.
func Fill(total int, domains []Domain) []int {
	shares, _ := pour(total, domains, least, most)
	return shares
}

// Even gives each limited domain its Min, in order, and shares the rest evenly
// among the unlimited ones. What is left over goes to those that are largest now,
// so that no replica moves for the sake of rounding.
func Even(total int, domains []Domain) []int {
	shares, left := pour(total, domains, least)
	var open []int
	for i, d := range domains {
		if d.Max == Unlimited {
			open = append(open, i)
		}
	}
	slices.SortFunc(open, func(i, j int) int {
		return cmp.Or(cmp.Compare(domains[j].Current, domains[i].Current), cmp.Compare(domains[j].Name, domains[i].Name))
	})
	for rank, i := range open {
		if shares[i] += left / len(open); rank < left%len(open) {
			shares[i]++
		}
	}
	return shares
}

// Adapt is Fill that leaves working replicas where they are, and gives a full
// domain no others while any domain that is not full has room.
func Adapt(total int, domains []Domain) []int {
	shares, _ := pour(total, domains,
		least,
		func(d Domain) int { return min(d.Working, d.Max) },
		func(d Domain) int {
			if d.Full {
				return 0
			}
			return d.Max
		},
		func(d Domain) int { return min(d.Current, d.Max) },
		most)
	return shares
}

// Reserve is Fill in which a full domain keeps the replicas that it cannot place
// but takes no more, and other domains run stand-ins for them. The shares exceed
// total by the number of stand-ins.
func Reserve(total int, domains []Domain) []int {
	shares, left := make([]int, len(domains)), total
	for _, level := range []func(Domain) int{least, most} {
		for i, d := range domains {
			more := max(0, min(level(d)-shares[i], left))
			if d.Full {
				more = max(0, min(more, max(d.Min, min(d.Current, total))-shares[i]))
				left += min(more, max(0, shares[i]+more-d.Working))
			}
			shares[i], left = shares[i]+more, left-more
		}
	}
	return shares
}

// Next returns the first domain that is not full and has room for one more replica, or -1.
func Next(domains []Domain) int {
	return slices.IndexFunc(domains, func(d Domain) bool { return !d.Full && d.Current < d.Max })
}

// Nth returns the domain of the replica numbered n from 0, when each domain takes
// the next Max numbers, or -1. A full domain passes its numbers on.
func Nth(n int, domains []Domain) int {
	for i, d := range domains {
		if n -= d.Max; n < 0 && !d.Full {
			return i
		}
	}
	return -1
}

// Keep ranks a replica for a scale-in, which takes the lowest first: strays, which
// are in domain -1 of the n; then the surplus, from the last domain; then the rest, likewise.
func Keep(domain, n int, surplus bool) int {
	switch {
	case domain < 0:
		return -(n + 1)
	case surplus:
		return -(domain + 1)
	}
	return n - domain
}
