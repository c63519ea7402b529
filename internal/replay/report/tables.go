package report

import (
	"fmt"
	"math"
	"strconv"

	"fairlead.dev/fairlead/internal/explain"
)

// String has the two largest units, as in 3h12m.
func (s Seconds) String() string {
	n := int(math.Round(float64(s)))
	switch {
	case n < 60:
		return fmt.Sprintf("%ds", n)
	case n < 3600:
		return fmt.Sprintf("%dm%02ds", n/60, n%60)
	case n < 48*3600:
		return fmt.Sprintf("%dh%02dm", n/3600, n/60%60)
	}
	return fmt.Sprintf("%dd%02dh", n/86400, n/3600%24)
}

func percent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

// Table is rows of text, of which the first is the heading.
type Table struct {
	Title string
	Rows  [][]string
}

// Headline says what was replayed.
func (r Report) Headline() string {
	return fmt.Sprintf("%s of %s, submitted over %s", explain.Count(r.Jobs, "job"), explain.Count(len(r.Runs[0].ByTeam), "team"), r.Span)
}

// Overview has a column for each configuration.
func (r Report) Overview() Table {
	var t Table
	row := func(name string, cell func(Run) string) {
		cells := []string{name}
		for _, run := range r.Runs {
			cells = append(cells, cell(run))
		}
		t.Rows = append(t.Rows, cells)
	}
	row("", func(run Run) string { return run.Name })
	row("Nodes", func(run Run) string { return fmt.Sprintf("%d (%.0f %ss)", run.Nodes, run.Capacity, r.Unit) })
	row("Load offered", func(run Run) string { return percent(run.Load) })
	row(r.Unit+" utilisation", func(run Run) string { return percent(run.Utilisation) })
	row("Mean wait", func(run Run) string { return run.All.Mean.String() })
	row("p95 wait", func(run Run) string { return run.All.P95.String() })
	row("Last job ends after", func(run Run) string { return run.Makespan.String() })
	row("Evictions", func(run Run) string { return strconv.Itoa(run.All.Evictions) })
	row(r.Unit+"-hours lost to them", func(run Run) string { return fmt.Sprintf("%.0f", run.LostHours) })
	row("Jobs that never finish", func(run Run) string { return strconv.Itoa(run.All.Unfinished) })
	return t
}

// Sizes has the waits by the size of job.
func (r Report) Sizes() Table {
	return r.waits("Waits by job size", r.Unit+"s", func(run Run) []Group { return run.BySize })
}

// Teams has the waits by team.
func (r Report) Teams() Table {
	return r.waits("Waits by team", "Team", func(run Run) []Group { return run.ByTeam })
}

func (r Report) waits(title, by string, groups func(Run) []Group) Table {
	t := Table{title, [][]string{{by, "Configuration", "Jobs", "Mean", "p50", "p95", "Max", "Evictions", "Unfinished"}}}
	for i := range groups(r.Runs[0]) {
		for _, run := range r.Runs {
			g := groups(run)[i]
			where, times := run.Name, []string{g.Mean.String(), g.Median.String(), g.P95.String(), g.Max.String()}
			if g.Queue != "" {
				where += " (queue " + g.Queue + ")"
			}
			if g.Unfinished == g.Jobs {
				times = []string{"-", "-", "-", "-"}
			}
			t.Rows = append(t.Rows, append(append([]string{g.Name, where, strconv.Itoa(g.Jobs)}, times...), strconv.Itoa(g.Evictions), strconv.Itoa(g.Unfinished)))
		}
	}
	return t
}

// Notes returns the tables that only some replays have.
func (r Report) Notes() (tables []Table) {
	estimates := Table{"Start estimates of jobs that had to wait", [][]string{{"Configuration", "Asked", "Unknown", "Held", "Within 10%", "Held: early by (p50)", "Rest: late by (p50)"}}}
	stuck := Table{"The first jobs that never finish", [][]string{{"Configuration", "Line", "Job", "Why"}}}
	for _, run := range r.Runs {
		if e := run.Estimates; e != nil {
			part := func(n int) string {
				return fmt.Sprintf("%d (%s)", n, percent(float64(n)/float64(max(1, e.Asked-e.Unknown))))
			}
			estimates.Rows = append(estimates.Rows, []string{run.Name, strconv.Itoa(e.Asked), strconv.Itoa(e.Unknown), part(e.Held), part(e.Close), e.MedianLead.String(), e.MedianDelay.String()})
		}
		for _, job := range run.Stuck {
			stuck.Rows = append(stuck.Rows, []string{run.Name, strconv.Itoa(job.Line), job.Name, job.Reason})
		}
	}
	for _, t := range []Table{estimates, stuck} {
		if len(t.Rows) > 1 {
			tables = append(tables, t)
		}
	}
	return tables
}
