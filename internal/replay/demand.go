package replay

import (
	"cmp"
	"math"

	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/replay/trace"
)

// podSet is a job's pods that are alike.
type podSet struct {
	count   int
	request vector.Vector
}

// assumedMilliCPU is for a job that states no amount at all.
const assumedMilliCPU = 1000

// split spreads a job evenly over its pods, by default the fewest that fit on nodes like this one.
func split(job *trace.Job, node vector.Vector, gpu vector.Dim) (sets []podSet) {
	total := vector.Vector{vector.CPU: job.MilliCPU, vector.Memory: job.Memory}
	total.Set(gpu, job.GPUs)
	fewest := int64(1)
	for d, amount := range total.All {
		if node.At(d) > 0 {
			fewest = max(fewest, min(trace.MaxPods, (amount+node.At(d)-1)/node.At(d)))
		}
	}
	pods := cmp.Or(int64(job.Pods), fewest)
	for extra, count := range []int64{pods - job.GPUs%pods, job.GPUs % pods} {
		if count == 0 {
			continue
		}
		gpus := job.GPUs/pods + int64(extra)
		// Nodes are scored by CPU and memory, and pods that asked for neither would be spread unlike any real ones.
		half := func(d vector.Dim) int64 { return node.At(d) / (2 * max(1, node.At(gpu))) * gpus }
		request := vector.Vector{
			vector.CPU:    cmp.Or(job.MilliCPU/pods, half(vector.CPU), assumedMilliCPU),
			vector.Memory: cmp.Or(job.Memory/pods, half(vector.Memory)),
			vector.Pods:   1,
		}
		request.Set(gpu, gpus)
		sets = append(sets, podSet{int(count), request})
	}
	return sets
}

// Measure is the resource that load, use and sizes are counted in.
type Measure struct {
	Dim vector.Dim
	// Unit names it, and Parts is how much of a vector's amount makes one.
	Unit  string
	Parts float64
}

// MeasureOf returns GPUs or, if no job has any, CPUs.
func MeasureOf(jobs []trace.Job, gpu vector.Dim) Measure {
	for i := range jobs {
		if jobs[i].GPUs > 0 {
			return Measure{gpu, "GPU", 1}
		}
	}
	return Measure{vector.CPU, "CPU", 1000}
}

func (m Measure) of(sets []podSet) (units float64) {
	for _, set := range sets {
		units += float64(set.request.At(m.Dim)) * float64(set.count) / m.Parts
	}
	return units
}

// NodesFor returns how many such nodes the jobs would load to this fraction
// between their first and last submission, and at least enough for the largest job.
func NodesFor(jobs []trace.Job, node vector.Vector, gpu vector.Dim, load float64) int {
	measure := MeasureOf(jobs, gpu)
	var work, largest float64
	span := jobs[len(jobs)-1].Submitted
	for i := range jobs {
		size := measure.of(split(&jobs[i], node, gpu))
		work, largest = work+size*jobs[i].Duration.Seconds(), max(largest, size)
		if jobs[len(jobs)-1].Submitted == 0 {
			span = max(span, jobs[i].Duration)
		}
	}
	each := max(1, float64(node.At(measure.Dim))/measure.Parts)
	return int(min(math.MaxInt32, max(1, math.Ceil(largest/each), math.Round(work/max(1, span.Seconds())/load/each))))
}
