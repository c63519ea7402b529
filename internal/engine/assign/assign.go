// Package assign decides which clusters of a fleet get an object, and how many of
// its replicas each runs. It keeps nothing between decisions.
package assign

import "slices"

// Cluster is a member of the fleet.
type Cluster struct {
	Name             string
	Labels           map[string]string
	Provider, Region string
	Zones            []string
	// Leaving clusters keep nothing.
	Leaving bool
	// Away clusters do not answer. They keep what they have, and count as having no free room.
	Away bool
}

// Selector picks clusters. A nil one picks all.
type Selector func(*Cluster) bool

// Group is one choice of clusters. Its tiers fill in order.
type Group struct {
	Name  string
	Tiers []Selector
}

// Unit is what an object is made of.
type Unit int

// The units.
const (
	Plain    Unit = iota // nothing that takes room
	Replicas             // like pods, which may be divided
	Gang                 // pods that run in one cluster together
)

// Strategy is how replicas are shared among the chosen clusters.
type Strategy int

// The strategies.
const (
	Duplicated Strategy = iota // each gets all
	Static                     // by fixed weights
	Dynamic                    // by free room
	Aggregated                 // by free room, over as few as will do
)

// Share is one cluster's part of an object.
type Share struct {
	Cluster  string
	Replicas int
}

// Request is an object that needs clusters.
type Request struct {
	Unit     Unit
	Replicas int
	Strategy Strategy
	// Groups are tried in turn, from the one named Group. None means all clusters.
	Groups []Group
	Group  string
	Spread []Spread
	// Current is where it is now. Stuck counts, by cluster, replicas that found no node there.
	Current []Share
	Stuck   map[string]int
	// Fresh starts from the first group, and divides as if nothing were placed.
	Fresh bool
	// Descending settles ties in rounding by the last name in place of the first.
	Descending bool
	// KeepEmpty lists the chosen clusters that get no replica, too.
	KeepEmpty bool

	// Bar, unless nil, rules clusters out. held says that the object is there now.
	Bar func(c *Cluster, held bool) Objection
	// Weight, unless nil, gives Static weights.
	Weight func(*Cluster) int64
	// Room says how many more replicas a cluster could run, or for a Gang how many whole
	// gangs. It is called only if the decision depends on it.
	Room func(*Cluster) int
}

// Decision is the answer to a Request.
type Decision struct {
	// Shares is sorted by cluster. After a Failure it is what remains of Current.
	Shares []Share
	// Group is the one that served or, after a Failure, the first that was tried.
	Group   string
	Failure *Failure
	// Rejected says why each other cluster gets nothing from that group.
	Rejected []Rejection
}

// Decide places a request on clusters, which are sorted by name.
func Decide(clusters []*Cluster, r *Request) Decision {
	groups := r.Groups
	if len(groups) == 0 {
		groups = []Group{{Tiers: []Selector{nil}}}
	}
	start := 0
	if !r.Fresh {
		start = max(0, slices.IndexFunc(groups, func(g Group) bool { return g.Name == r.Group }))
	}
	var first Decision
	for i := range groups {
		t := newTrial(clusters, r, groups[(start+i)%len(groups)])
		decision := t.decide()
		if decision.Failure == nil {
			return decision
		}
		if i == 0 {
			first = decision
			// Another group would take the replicas from a cluster whose only fault is silence.
			if slices.ContainsFunc(t.candidates, t.anchored) {
				break
			}
		}
	}
	if first.Failure.Cause != NoCluster {
		first.Shares = Remaining(clusters, r.Current)
	}
	return first
}

// Remaining leaves out the clusters that are gone or going, whose removal waits for that.
func Remaining(clusters []*Cluster, current []Share) (shares []Share) {
	held := byCluster(current)
	for _, c := range clusters {
		if replicas, ok := held[c.Name]; ok && !c.Leaving {
			shares = append(shares, Share{c.Name, replicas})
		}
	}
	return shares
}

func byCluster(shares []Share) map[string]int {
	held := make(map[string]int, len(shares))
	for _, s := range shares {
		held[s.Cluster] = max(s.Replicas, 0)
	}
	return held
}
