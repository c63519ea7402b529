package placement

import (
	"math"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Scoring weighs the opinions that rank the nodes a pod fits on. Each opinion
// gives from 0 to 100 points.
type Scoring struct {
	// LeastRequested and MostRequested look at CPU and memory.
	LeastRequested, MostRequested int
	// Balanced likes a node whose CPU and memory would be equally full.
	Balanced int
	// Binpack likes a node that is full in the resources the pod asks for,
	// weighing each by BinpackResources.
	Binpack          int
	BinpackResources vector.Vector
	// Fit likes a node as Strategy says.
	Fit      int
	Strategy Strategy
	// Scarce likes a node that has none of ScarceResources, which leaves those to the pods that need them.
	Scarce          int
	ScarceResources vector.Vector
	// These weigh the parts of a Verdict.
	Liking, Dislike, Images int
}

// DefaultScoring has the weights of Volcano's shipped configuration.
func DefaultScoring() Scoring {
	return Scoring{
		LeastRequested: 1, Balanced: 1, Binpack: 1, BinpackResources: vector.Vector{vector.CPU: 1, vector.Memory: 1},
		Liking: 2, Dislike: 3, Images: 1,
	}
}

// tieBits is the low part of a rank. Among nodes with equal points it prefers
// the fullest, which keeps whole nodes free for large gangs.
const tieBits = 16

func (s *Scoring) rank(shape *Shape, n *Node, verdict *Verdict, class *judgements) int64 {
	full := func(d vector.Dim, used int64) float64 {
		return min(1, float64(used)/float64(max(1, n.allocatable.At(d))))
	}
	load := (full(vector.CPU, n.padded[0]+shape.padded[0]) + full(vector.Memory, n.padded[1]+shape.padded[1])) / 2
	cpu := full(vector.CPU, n.used.At(vector.CPU)+shape.Request.At(vector.CPU))
	memory := full(vector.Memory, n.used.At(vector.Memory)+shape.Request.At(vector.Memory))
	var packed, weights, fullest float64
	for _, need := range shape.needs {
		fraction, weight := full(need.dim, n.used.At(need.dim)+need.amount), float64(s.BinpackResources.At(need.dim))
		packed, weights, fullest = packed+weight*fraction, weights+weight, max(fullest, fraction)
	}
	points := float64(s.LeastRequested)*(1-load) + float64(s.MostRequested)*load +
		float64(s.Balanced)*(1-math.Abs(cpu-memory)/2) +
		float64(s.Binpack)*packed/max(weights, 1) +
		float64(s.Liking)*float64(verdict.Liking)/float64(max(class.topLiking, 1)) +
		float64(s.Dislike)*(1-float64(verdict.Dislike)/float64(max(class.topDislike, 1))) +
		float64(s.Images)*float64(verdict.Images)/100
	if s.Fit > 0 {
		points += float64(s.Fit) * s.Strategy.Fit(shape, n)
	}
	if s.Scarce > 0 {
		points += float64(s.Scarce) * lacking(s.ScarceResources, n)
	}
	return int64(100*points+0.5)<<tieBits | int64(fullest*(1<<tieBits-1))
}

// Strategy weighs a resource: above zero to pack it, below zero to spread it.
type Strategy func(vector.Dim) int

// Fit says, from 0 to 1, how well a pod on n would serve the strategy in the resources that it asks for.
func (s Strategy) Fit(shape *Shape, n *Node) float64 {
	var fit, weights float64
	for _, need := range shape.needs {
		weight := float64(s(need.dim))
		full := min(1, float64(n.used.At(need.dim)+need.amount)/float64(max(1, n.allocatable.At(need.dim))))
		if weight < 0 {
			weight, full = -weight, 1-full
		}
		fit, weights = fit+weight*full, weights+weight
	}
	return fit / max(weights, 1)
}

// lacking returns the weighted part of some resources that n does not have.
func lacking(resources vector.Vector, n *Node) float64 {
	var lacks, weights int64
	for d, weight := range resources.All {
		if weights += weight; n.allocatable.At(d) == 0 {
			lacks += weight
		}
	}
	return float64(lacks) / float64(max(weights, 1))
}
