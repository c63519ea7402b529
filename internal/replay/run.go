package replay

import (
	"context"
	"strconv"
	"time"

	"fairlead.dev/fairlead/internal/engine/heap"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/replay/trace"
)

// Fate is what became of a job. Times count from the first submission.
type Fate struct {
	*trace.Job
	Queue string
	// Size is in the Result's Measure.
	Size float64
	// Runs has each time that it ran. All but the last ended in an eviction, and so did that one unless Finished.
	Runs     []Span
	Finished bool
	// Stuck is why a job that is not Finished waits for ever.
	Stuck string
	// Estimate is set if it had to wait, and was asked about as it was submitted.
	Estimate *Estimate
}

// Estimate is when a job was told that it would start, and when it first did. Either is negative if there is no such time.
type Estimate struct{ Told, Started time.Duration }

// Span is a stretch of virtual time.
type Span struct{ From, To time.Duration }

// Result is the fate of every job, in the trace's order.
type Result struct {
	Name    string
	Measure Measure
	Nodes   int
	// Capacity is in the Measure.
	Capacity float64
	Fates    []Fate
}

// Options are optional.
type Options struct {
	// Progress hears how far the replay has come, from 0 to 1.
	Progress func(done float64)
	// EstimateEvery, unless zero, has the start of every so many jobs estimated.
	EstimateEvery int
}

// origin is virtual time's zero. To the engines, the zero Time means none.
var origin = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// lull is how long the engines' timers are followed while nothing runs or is yet to come.
const lull = 24 * time.Hour

type simulation struct {
	*Cluster
	engine   *schedule.Engine
	now      time.Duration
	jobs     []job
	running  *heap.Heap[*job]
	finished int
}

// Run replays the jobs, which are in the order of their submission.
func Run(ctx context.Context, c *Cluster, jobs []trace.Job, o Options) (*Result, error) {
	progress := func(from, part float64) func(int) {
		return func(finished int) {
			if o.Progress != nil {
				o.Progress(from + part*float64(finished)/float64(len(jobs)))
			}
		}
	}
	if o.EstimateEvery == 0 {
		return play(ctx, c, jobs, 0, progress(0, 1))
	}
	// After a rehearsal the engine chooses afresh which nodes to hold, which may
	// tip a later decision. Estimates get a replay of their own, so that they move no other figure.
	const quick = 0.2
	result, err := play(ctx, c, jobs, 0, progress(0, quick))
	if err != nil {
		return nil, err
	}
	asked, err := play(ctx, c, jobs, o.EstimateEvery, progress(quick, 1-quick))
	if err != nil {
		return nil, err
	}
	for i, f := range asked.Fates {
		if result.Fates[i].Estimate = f.Estimate; f.Estimate != nil && len(f.Runs) > 0 {
			f.Estimate.Started = f.Runs[0].From
		}
	}
	return result, nil
}

func play(ctx context.Context, c *Cluster, jobs []trace.Job, estimateEvery int, progress func(finished int)) (*Result, error) {
	s := &simulation{Cluster: c, engine: c.engine(), jobs: make([]job, len(jobs))}
	s.running = heap.New(func(a, b *job) bool { return a.ends < b.ends || a.ends == b.ends && a.index < b.index }, func(j *job) *int { return &j.position })
	result := &Result{Name: c.Name, Measure: MeasureOf(jobs, c.GPU), Nodes: len(c.Nodes), Fates: make([]Fate, len(jobs))}
	result.Capacity = float64(s.engine.Nodes().Total().At(result.Measure.Dim)) / result.Measure.Parts
	node := c.largestNode()

	var submitted int
	for busyUntil := time.Duration(0); ctx.Err() == nil; {
		for s.running.Len() > 0 && s.running.Top().ends <= s.now {
			s.finish(s.running.Pop())
		}
		arrivals := submitted
		for ; submitted < len(jobs) && jobs[submitted].Submitted <= s.now; submitted++ {
			j := &s.jobs[submitted]
			*j = job{Fate: &result.Fates[submitted], index: submitted, id: strconv.Itoa(submitted), sets: split(&jobs[submitted], node, c.GPU)}
			j.Job, j.Size = &jobs[submitted], result.Measure.of(j.sets)
			s.submit(j)
		}
		alarm := s.settle()
		for i := arrivals; i < submitted && estimateEvery > 0; i++ {
			if j := &s.jobs[i]; len(j.Runs) == 0 && i%estimateEvery == 0 {
				s.estimate(j)
				alarm = s.settle()
			}
		}
		progress(s.finished)

		next := never
		if submitted < len(jobs) {
			next = jobs[submitted].Submitted
		}
		if s.running.Len() > 0 {
			next = min(next, s.running.Top().ends)
		}
		if next != never {
			busyUntil = next
		}
		if s.now = min(next, alarm); s.now > busyUntil+lull {
			s.giveUp()
			return result, nil
		}
	}
	return nil, ctx.Err()
}

const never = time.Duration(1<<63 - 1)

// settle carries out decisions until there are no more, and returns when the engines next want a turn.
func (s *simulation) settle() time.Duration {
	for {
		outcome := s.engine.Run(s.clock())
		if s.carryOut(&outcome) {
			continue
		} else if outcome.Next.IsZero() || s.finished == len(s.jobs) {
			return never
		}
		return max(outcome.Next.Sub(origin), s.now+time.Millisecond)
	}
}

func (s *simulation) clock() time.Time { return origin.Add(s.now) }

func (s *simulation) job(id string) *job {
	index, _ := strconv.Atoi(id) // the engine knows only our own
	return &s.jobs[index]
}

func (s *simulation) carryOut(o *schedule.Outcome) (acted bool) {
	for _, g := range o.Admitted {
		s.createPods(s.job(g.Name))
	}
	for _, placed := range o.Placements {
		s.start(s.job(placed.Gang.Name), placed)
	}
	var evicted []*job
	for _, eviction := range o.Evictions {
		evicted = append(evicted, s.job(eviction.Pod.Spec().Gang))
	}
	for _, j := range evicted {
		if s.stop(j) {
			s.createPods(j)
		}
	}
	for _, admitted := range o.Workloads.Admissions {
		s.reserve(s.job(admitted.Workload.ID), admitted)
	}
	for _, preemption := range o.Workloads.Preemptions {
		s.stop(s.job(preemption.Victim.ID))
		s.requeue(s.job(preemption.Victim.ID))
	}
	return len(o.Admitted)+len(o.Placements)+len(o.Evictions)+len(o.Workloads.Admissions)+len(o.Workloads.Preemptions) > 0
}
