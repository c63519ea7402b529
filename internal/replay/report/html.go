package report

import (
	"cmp"
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
)

//go:embed report.html
var pageText string

// The plot of a line chart, in the units of its viewBox.
const (
	plotWidth  = 900
	plotHeight = 180
	ticks      = 4
	maxBars    = 24
)

type lineChart struct {
	Title  string
	Lines  []string // the points of each configuration
	XTicks []tick
	YTicks []tick
}

type tick struct {
	At    float64
	Label string
}

type barChart struct {
	Title string
	Rows  []barRow
	Table Table
}

type barRow struct {
	Name    string
	Bars    []tick // At is in percent of the longest
	longest Seconds
}

type page struct {
	Report
	Lines []lineChart
	Bars  []barChart
}

// WriteHTML writes a page that has no script and loads nothing.
func (r Report) WriteHTML(w io.Writer) error {
	layout, err := template.New("").Parse(pageText)
	if err != nil {
		return err
	}
	return layout.Execute(w, page{
		Report: r,
		Lines: []lineChart{
			r.lines(r.Unit+" utilisation", "%.0f%%", func(p Point) float64 { return min(100, 100*p.Utilisation) }),
			r.lines("Jobs waiting", "%.0f", func(p Point) float64 { return p.Waiting }),
		},
		Bars: []barChart{
			r.bars("p95 wait by "+r.Unit+"s per job", r.Sizes(), func(run Run) []Group { return run.BySize }),
			r.bars("p95 wait by team", r.Teams(), func(run Run) []Group { return run.ByTeam }),
		},
	})
}

func (r Report) lines(title, format string, value func(Point) float64) lineChart {
	chart, highest := lineChart{Title: title}, 0.0
	for _, run := range r.Runs {
		for _, p := range run.Timeline {
			highest = max(highest, value(p))
		}
	}
	step := roundUp(highest / ticks)
	for i := range ticks + 1 {
		part := float64(i) / ticks
		chart.YTicks = append(chart.YTicks, tick{plotHeight * (1 - part), fmt.Sprintf(format, step*float64(i))})
		chart.XTicks = append(chart.XTicks, tick{plotWidth * part, (r.Span * Seconds(part)).String()})
	}
	for _, run := range r.Runs {
		var line strings.Builder
		for i, p := range run.Timeline {
			fmt.Fprintf(&line, "%.1f,%.1f ", plotWidth*(float64(i)+0.5)/points, plotHeight*(1-value(p)/(step*ticks)))
		}
		chart.Lines = append(chart.Lines, line.String())
	}
	return chart
}

// roundUp returns a round, whole number that is at least x.
func roundUp(x float64) float64 {
	magnitude := math.Pow(10, math.Floor(math.Log10(max(x, 1))))
	if magnitude > 1 {
		magnitude /= 2
	}
	return max(1, math.Ceil(x/magnitude)*magnitude)
}

func (r Report) bars(title string, table Table, groups func(Run) []Group) barChart {
	chart, longest := barChart{Title: title, Table: table}, Seconds(1)
	for _, run := range r.Runs {
		for _, g := range groups(run) {
			longest = max(longest, g.P95)
		}
	}
	for i, first := range groups(r.Runs[0]) {
		row := barRow{Name: first.Name}
		for _, run := range r.Runs {
			g := groups(run)[i]
			bar := tick{100 * float64(g.P95/longest), g.P95.String()}
			if g.Unfinished == g.Jobs {
				bar.Label = "never"
			}
			row.Bars, row.longest = append(row.Bars, bar), max(row.longest, g.P95)
		}
		chart.Rows = append(chart.Rows, row)
	}
	if len(chart.Rows) > maxBars {
		slices.SortStableFunc(chart.Rows, func(a, b barRow) int { return cmp.Compare(b.longest, a.longest) })
		chart.Title, chart.Rows = fmt.Sprintf("%s: the %d longest", title, maxBars), chart.Rows[:maxBars]
	}
	return chart
}
