package trace

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
)

type column struct {
	name     string
	required bool
	// read's errors complete the sentence "gpus is "x", which ...".
	read func(c *cellReader, text string, job *Job) error
}

var columns = []column{
	{"name", false, func(_ *cellReader, text string, job *Job) error { job.Name = text; return nil }},
	{"team", false, func(_ *cellReader, text string, job *Job) error { job.Team = text; return nil }},
	{"submitted", true, func(c *cellReader, text string, job *Job) (err error) {
		job.Submitted, err = c.moment(text)
		return err
	}},
	{"duration", true, func(c *cellReader, text string, job *Job) (err error) { job.Duration, err = c.span(text); return err }},
	{"declared", false, func(c *cellReader, text string, job *Job) (err error) { job.Declared, err = c.span(text); return err }},
	{"gpus", false, func(c *cellReader, text string, job *Job) error { return whole(c, text, &job.GPUs, 0, 1<<20) }},
	{"pods", false, func(c *cellReader, text string, job *Job) error { return whole(c, text, &job.Pods, 1, MaxPods) }},
	{"cpu", false, func(c *cellReader, text string, job *Job) (err error) {
		job.MilliCPU, err = c.amount(text, 1000)
		return err
	}},
	{"memory", false, func(c *cellReader, text string, job *Job) (err error) { job.Memory, err = c.memory(text); return err }},
	{"priority", false, func(c *cellReader, text string, job *Job) error {
		return whole(c, text, &job.Priority, math.MinInt32, math.MaxInt32)
	}},
}

// Columns lists the names of the columns that are read.
func Columns() (names []string) {
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}

// cellReader reads the cells of one file.
type cellReader struct {
	unit time.Duration
	// decimalComma is true for the countries whose spreadsheets separate by semicolons.
	decimalComma bool
	// dated says whether the first submission was a date.
	dated *bool
}

var (
	decimal   = regexp.MustCompile(`^[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?$`)
	thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	clock     = regexp.MustCompile(`^(?:(\d{1,5})-)?(\d{1,6}):([0-5]\d):([0-5]\d)$`)

	errNoNumber = errors.New("is not a number")
	errTooLong  = errors.New("is below zero or too large; is --time-unit right?")
)

func (c *cellReader) number(text string) (float64, error) {
	grouping := ","
	if c.decimalComma {
		grouping = "."
	}
	if !decimal.MatchString(text) {
		return 0, errNoNumber
	} else if strings.Contains(text, grouping) && thousands.MatchString(text) {
		return 0, errors.New("could be a fraction or thousands; save numbers without grouping")
	}
	value, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // too large becomes infinite, which callers refuse
	return value, nil
}

func whole[T int | int32 | int64](c *cellReader, text string, into *T, least, most T) error {
	value, err := c.number(text)
	if err != nil {
		return err
	} else if value != math.Trunc(value) || value < float64(least) || value > float64(most) {
		return fmt.Errorf("is not a whole number from %d to %d", least, most)
	}
	*into = T(value)
	return nil
}

// amount reads a number or a Kubernetes quantity, in parts of this many to the unit.
func (c *cellReader) amount(text string, parts float64) (int64, error) {
	value, err := c.number(text)
	if errors.Is(err, errNoNumber) {
		// A large exponent would take the parser minutes.
		if len(text) > 20 || strings.ContainsAny(text, "eE") {
			return 0, err
		} else if quantity, bad := resource.ParseQuantity(text); bad == nil {
			value, err = quantity.AsApproximateFloat64(), nil
		}
	}
	if value = math.Round(value * parts); err == nil && (value < 0 || value > 1<<53) {
		err = errors.New("is below zero or too large")
	}
	return int64(value), err
}

func (c *cellReader) memory(text string) (int64, error) {
	bytes, err := c.amount(text, 1)
	if err == nil && bytes > 0 && bytes < 4<<20 {
		err = errors.New("counts as bytes, and no job runs in so few; add a unit, as in 64Gi")
	}
	return bytes, err
}

func (c *cellReader) span(text string) (time.Duration, error) { return c.spanUpTo(text, maxSpan) }

func (c *cellReader) spanUpTo(text string, limit time.Duration) (time.Duration, error) {
	value, err := c.number(text)
	value *= float64(c.unit)
	if errors.Is(err, errNoNumber) {
		if parts := clock.FindStringSubmatch(text); parts != nil {
			for i, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second} {
				n, _ := strconv.Atoi(parts[i+1]) // the days may be left out
				value += float64(n) * float64(unit)
			}
		} else if span, bad := time.ParseDuration(text); bad == nil {
			value = float64(span)
		} else {
			return 0, errors.New("is not a time like 90, 1h30m or 01:30:00")
		}
	} else if err != nil {
		return 0, err
	}
	if value < 0 || value > float64(limit) {
		return 0, errTooLong
	}
	return time.Duration(value).Round(time.Millisecond), nil
}

var dateLayouts = []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

// moment reads a date, or a time since any fixed point, such as 1970.
func (c *cellReader) moment(text string) (time.Duration, error) {
	const latest = 20 * maxSpan
	since, err := c.spanUpTo(text, latest)
	dated := false
	for _, layout := range dateLayouts {
		if err == nil {
			break
		} else if at, bad := time.Parse(layout, strings.Replace(text, " ", "T", 1)); bad == nil {
			if since, dated, err = at.Sub(time.Unix(0, 0)), true, nil; since < 0 || since > latest {
				return 0, errors.New("is before 1970, or far in the future")
			}
		}
	}
	if c.dated == nil {
		c.dated = &dated
	}
	switch {
	case err != nil && !decimal.MatchString(text):
		return 0, errors.New("is neither a number nor a date like 2026-03-31 14:05:00")
	case err == nil && dated != *c.dated:
		return 0, errors.New("mixes dates and numbers with the lines above")
	}
	return since, err
}
