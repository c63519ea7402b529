package assign

// Reason is why a cluster gets nothing.
type Reason int

// The reasons. Those from Unserved to Together are for Request.Bar to give.
const (
	Accepted   Reason = iota
	Leaving           // it is being removed from the fleet
	Unselected        // the group does not include it
	Ungrouped         // it has no value for the spread that Detail names
	Unserved          // it does not serve the kind in Detail
	Tainted           // the taint in Detail is not tolerated
	Evicting          // the object is being moved off it
	Apart             // it has an object of the anti-affinity group in Detail
	Together          // it lacks an object of the affinity group in Detail
	Away              // it does not answer
	Full              // it has no room for a replica, or for the whole gang
	Outranked         // the spread allows no more clusters
	Unweighted        // no static weight covers it
	Unneeded          // the others took all replicas
)

// Objection is a Reason and its particulars. The zero value is none.
type Objection struct {
	Reason Reason
	Detail string
}

// Rejection is the Objection to one cluster.
type Rejection struct {
	Cluster string
	Objection
}

// Cause is why a request cannot be met.
type Cause int

// The causes.
const (
	NoCluster Cause = iota // every cluster is ruled out
	TooFew                 // the clusters span Have of the Need groups of a Spread
	NoRoom                 // there is room for Have of the Need replicas
	NoFit                  // no cluster has room for the whole gang
)

// Failure is a Cause with its numbers.
type Failure struct {
	Cause      Cause
	Need, Have int
	Spread     Spread
}
