// Package report sums up replays, and sets them side by side as tables and charts.
package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/replay"
)

// Report is one trace under one or more configurations.
type Report struct {
	Trace string `json:"trace"`
	Jobs  int    `json:"jobs"`
	// Unit is what sizes, capacity and lost work count: GPU, or CPU for a trace that asks for none.
	Unit string `json:"unit"`
	// Span is from the first submission to the last.
	Span Seconds `json:"spanSeconds"`
	Runs []Run   `json:"configurations"`
}

// Seconds is a length of time.
type Seconds float64

// Run is the outcome of one configuration.
type Run struct {
	Name     string  `json:"name"`
	Nodes    int     `json:"nodes"`
	Capacity float64 `json:"capacity"`
	// Load is the work submitted, and Utilisation the work done during the Span, as parts of what the nodes could do in it.
	Load        float64 `json:"load"`
	Utilisation float64 `json:"utilisation"`
	// Makespan is when the last job ended.
	Makespan Seconds `json:"makespanSeconds"`
	// LostHours is the work, in units, that evictions threw away.
	LostHours float64 `json:"lostHours"`

	All       Group      `json:"all"`
	BySize    []Group    `json:"bySize"`
	ByTeam    []Group    `json:"byTeam"`
	Estimates *Estimates `json:"estimates,omitempty"`
	// Stuck lists the first few jobs that would wait for ever.
	Stuck    []Stuck `json:"stuck,omitempty"`
	Timeline []Point `json:"timeline"`
}

// Group is the waits of some jobs. A job's wait is all the time that it did not run before it finished.
type Group struct {
	Name string `json:"name,omitempty"`
	// Queue is a team's.
	Queue string `json:"queue,omitempty"`
	Jobs  int    `json:"jobs"`
	// Unfinished jobs have no wait, and count in none of the times.
	Unfinished int     `json:"unfinished"`
	Evictions  int     `json:"evictions"`
	Mean       Seconds `json:"meanSeconds"`
	Median     Seconds `json:"p50Seconds"`
	P95        Seconds `json:"p95Seconds"`
	Max        Seconds `json:"maxSeconds"`
}

// Estimates compares what jobs that had to wait were told with their first start.
type Estimates struct {
	Asked   int `json:"asked"`
	Unknown int `json:"unknown"`
	// Held counts the jobs that started no later than estimated, and Close those that started within a tenth of the estimated wait from it.
	Held  int `json:"held"`
	Close int `json:"close"`
	// MedianLead is how much earlier those that held started, and MedianDelay how much later the rest did.
	MedianLead  Seconds `json:"medianLeadSeconds"`
	MedianDelay Seconds `json:"medianDelaySeconds"`
}

// Stuck is a job that would wait for ever.
type Stuck struct {
	Line   int    `json:"line"`
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason"`
}

// Point is the averages over one of the equal parts of the Span.
type Point struct {
	Utilisation float64 `json:"utilisation"`
	Waiting     float64 `json:"waitingJobs"`
}

const (
	maxStuck = 5
	points   = 120
)

// Of sums up replays of one trace.
func Of(trace string, results []*replay.Result) Report {
	fates := results[0].Fates
	span := fates[len(fates)-1].Submitted
	for _, result := range results {
		// Jobs that all come at once are measured to their end.
		if fates[len(fates)-1].Submitted == 0 {
			span = max(span, makespan(result), time.Second)
		}
	}
	r := Report{Trace: trace, Jobs: len(fates), Unit: results[0].Measure.Unit, Span: Seconds(span.Seconds())}
	for _, result := range results {
		r.Runs = append(r.Runs, sum(result, span))
	}
	return r
}

func makespan(result *replay.Result) (end time.Duration) {
	for _, f := range result.Fates {
		if f.Finished {
			end = max(end, f.Runs[len(f.Runs)-1].To)
		}
	}
	return end
}

func sum(result *replay.Result, span time.Duration) Run {
	run := Run{Name: result.Name, Nodes: result.Nodes, Capacity: result.Capacity, Makespan: Seconds(makespan(result).Seconds())}
	used, waiting := newSeries(span), newSeries(span)
	var all []*replay.Fate
	bySize, byTeam := map[int][]*replay.Fate{}, map[string][]*replay.Fate{}
	for i := range result.Fates {
		f := &result.Fates[i]
		class := sizeClass(f.Size)
		all, bySize[class], byTeam[f.Team] = append(all, f), append(bySize[class], f), append(byTeam[f.Team], f)
		part := f.Size / max(1, result.Capacity)
		run.Load += part * f.Duration.Seconds() / span.Seconds()
		since := f.Submitted
		for n, ran := range f.Runs {
			waiting.add(since, ran.From, 1)
			used.add(ran.From, ran.To, part)
			if since = ran.To; n < evictions(f) {
				run.LostHours += f.Size * (ran.To - ran.From).Hours()
			}
		}
		if !f.Finished {
			if waiting.add(since, span, 1); len(run.Stuck) < maxStuck {
				run.Stuck = append(run.Stuck, Stuck{f.Line, f.Name, f.Stuck})
			}
		}
	}
	for i := range points {
		run.Utilisation += used.means[i] / points
		run.Timeline = append(run.Timeline, Point{used.means[i], waiting.means[i]})
	}
	run.All, run.Estimates = group("", all), estimates(all)
	for _, class := range slices.Sorted(maps.Keys(bySize)) {
		run.BySize = append(run.BySize, group(sizes[class].name, bySize[class]))
	}
	for _, team := range slices.Sorted(maps.Keys(byTeam)) {
		g := group(cmp.Or(team, "(none)"), byTeam[team])
		g.Queue = byTeam[team][0].Queue
		run.ByTeam = append(run.ByTeam, g)
	}
	return run
}

type size struct {
	name string
	most float64
}

var sizes = []size{{"0", 0}, {"1", 1}, {"2-4", 4}, {"5-8", 8}, {"9-32", 32}, {"33-128", 128}, {"129-512", 512}, {"over 512", math.Inf(1)}}

func sizeClass(units float64) int {
	return slices.IndexFunc(sizes, func(s size) bool { return units <= s.most })
}

func evictions(f *replay.Fate) int {
	if f.Finished {
		return len(f.Runs) - 1
	}
	return len(f.Runs)
}

func group(name string, fates []*replay.Fate) Group {
	g := Group{Name: name, Jobs: len(fates)}
	var waits []Seconds
	for _, f := range fates {
		if g.Evictions += evictions(f); !f.Finished {
			g.Unfinished++
			continue
		}
		wait := f.Runs[len(f.Runs)-1].To - f.Submitted
		for _, ran := range f.Runs {
			wait -= ran.To - ran.From
		}
		waits = append(waits, Seconds(wait.Seconds()))
		g.Mean += Seconds(wait.Seconds())
	}
	slices.Sort(waits)
	g.Mean /= Seconds(max(1, len(waits)))
	g.Median, g.P95, g.Max = percentile(waits, 50), percentile(waits, 95), percentile(waits, 100)
	return g
}

// percentile goes by nearest rank.
func percentile(sorted []Seconds, p int) Seconds {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[(len(sorted)*p+99)/100-1]
}

// estimateSlack is the precision in which estimates are told.
const estimateSlack = time.Minute

func estimates(fates []*replay.Fate) *Estimates {
	var e Estimates
	var leads, delays []Seconds
	for _, f := range fates {
		if f.Estimate == nil {
			continue
		}
		if e.Asked++; f.Estimate.Told < 0 {
			e.Unknown++
		}
		if f.Estimate.Told < 0 || f.Estimate.Started < 0 {
			continue
		}
		late := f.Estimate.Started - f.Estimate.Told
		if late >= estimateSlack {
			delays = append(delays, Seconds(late.Seconds()))
		} else {
			leads = append(leads, Seconds(max(0, -late.Seconds())))
		}
		if late.Abs() < max(estimateSlack, (f.Estimate.Told-f.Submitted)/10) {
			e.Close++
		}
	}
	if e.Asked == 0 {
		return nil
	}
	slices.Sort(delays)
	slices.Sort(leads)
	e.Held, e.MedianLead, e.MedianDelay = len(leads), percentile(leads, 50), percentile(delays, 50)
	return &e
}

// series is the mean of a quantity in each part of a span.
type series struct {
	step  float64 // in nanoseconds
	means [points]float64
}

func newSeries(span time.Duration) *series { return &series{step: float64(span) / points} }

func (s *series) add(from, to time.Duration, amount float64) {
	begin, end := float64(from)/s.step, min(float64(to)/s.step, points)
	for i := math.Floor(begin); i < end; i++ {
		s.means[int(i)] += amount * (min(end, i+1) - max(begin, i))
	}
}
