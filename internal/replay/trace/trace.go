// Package trace reads a history of jobs from CSV, as programs and spreadsheets write it.
package trace

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a trace.
const (
	MaxBytes = 256 << 20
	MaxJobs  = 2_000_000
	MaxPods  = 10_000 // of one job
	maxSpan  = 10 * 365 * 24 * time.Hour
)

// Job is one row. Its amounts are for all its pods together.
type Job struct {
	Line       int
	Name, Team string
	// Submitted counts from the trace's first submission.
	Submitted time.Duration
	// Duration is how long it runs. Declared, unless zero, is how long it says it will.
	Duration, Declared time.Duration
	Priority           int32
	GPUs               int64
	// Pods, MilliCPU and Memory are zero where the trace does not give them.
	Pods             int
	MilliCPU, Memory int64
}

// Trace is jobs in the order of their submission.
type Trace struct {
	Jobs []Job
	// Ignored lists the columns that were not read.
	Ignored []string
}

// Options say how to read a trace.
type Options struct {
	// Columns gives, for any of our columns, the name that it has in the file.
	Columns map[string]string
	// Unit is what a bare number of time counts.
	Unit time.Duration
}

// Read returns the whole trace, or an error that names the line at fault.
func Read(r io.Reader, o Options) (*Trace, error) {
	raw, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return nil, err
	} else if len(raw) > MaxBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)
	}
	h, body, err := findHeader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(raw)), o.Columns)
	if err != nil {
		return nil, err
	}
	rows, t := records(body, h.separator), &Trace{Ignored: h.ignored()}
	cells := &cellReader{unit: o.Unit, decimalComma: h.separator == ';'}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("line %d: %w", h.line+bad.StartLine, bad.Err)
		}
		line, _ := rows.FieldPos(0)
		if blank(row) {
			continue
		} else if len(t.Jobs) == MaxJobs {
			return nil, fmt.Errorf("line %d: a trace holds at most %d jobs", h.line+line, MaxJobs)
		}
		job, err := h.read(row, cells)
		if job.Line = h.line + line; err != nil {
			return nil, fmt.Errorf("line %d: %w", job.Line, err)
		}
		t.Jobs = append(t.Jobs, job)
	}
	if len(t.Jobs) == 0 {
		return nil, fmt.Errorf("no job follows the header in line %d", h.line)
	}
	return t, t.order()
}

func records(text string, separator rune) *csv.Reader {
	rows := csv.NewReader(strings.NewReader(text))
	// With tabs, trimming would swallow empty cells.
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = separator, -1, separator != '\t'
	return rows
}

func blank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (h *header) read(row []string, cells *cellReader) (job Job, err error) {
	if len(row) < len(h.names) || !blank(row[len(h.names):]) {
		return job, fmt.Errorf("the header has %d cells, and this line %d", len(h.names), len(row))
	}
	for i, c := range columns {
		if h.position[i] < 0 {
			continue
		}
		name, text := h.names[h.position[i]], strings.TrimSpace(row[h.position[i]])
		switch {
		case !utf8.ValidString(text):
			return job, fmt.Errorf("%s is not UTF-8; save the file as \"CSV UTF-8\"", name)
		case text == "" && c.required:
			return job, fmt.Errorf("%s is empty", name)
		case text != "":
			if err := c.read(cells, text, &job); err != nil {
				return job, fmt.Errorf("%s is %.40q, which %w", name, text, err)
			}
		}
	}
	if job.Pods > 0 && job.GPUs > 0 && job.GPUs < int64(job.Pods) {
		return job, fmt.Errorf("%d pods cannot share %d GPUs; amounts are for the whole job", job.Pods, job.GPUs)
	}
	return job, nil
}

func (t *Trace) order() error {
	slices.SortStableFunc(t.Jobs, func(a, b Job) int { return cmp.Compare(a.Submitted, b.Submitted) })
	first, last := t.Jobs[0], t.Jobs[len(t.Jobs)-1]
	if last.Submitted-first.Submitted > maxSpan {
		return fmt.Errorf("line %d is submitted more than ten years after line %d; is --time-unit right?", last.Line, first.Line)
	}
	for i := range t.Jobs {
		t.Jobs[i].Submitted -= first.Submitted
	}
	return nil
}
