// Package cron turns a schedule into slots, the instants at which something is
// due. It has no client and no clock. A caller that names its work after the
// slot, and stores the last one that it began, runs each slot once.
package cron

import (
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // a minimal image has no zone files

	robfig "github.com/robfig/cron/v3"
)

const everyHour = 1<<24 - 1

// Schedule is a set of slots, no two in the same minute.
//
// A schedule that names hours follows the wall clock: a time that daylight
// saving repeats is due only the first time, and one that it skips is due at
// the jump. A schedule for every hour follows real time.
type Schedule struct {
	// fields is asked about wall-clock readings dressed as UTC. Given a real
	// zone, it would drop skipped times and double repeated ones.
	fields   *robfig.SpecSchedule
	interval time.Duration // if fields is nil
	zone     *time.Location
}

// Zone finds a time zone by its IANA name. nil means UTC.
func Zone(name *string) (*time.Location, error) {
	if name == nil {
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(*name)
	if err != nil || *name == "" || strings.EqualFold(*name, "Local") {
		return nil, errors.New("must be the name of a time zone, such as Europe/Oslo")
	}
	return zone, nil
}

// Parse reads five fields, a shorthand such as @daily, or "@every <duration>".
func Parse(text string, zone *time.Location) (Schedule, error) {
	if strings.Contains(text, "TZ") {
		return Schedule{}, errors.New("cannot hold a time zone; set timeZone instead")
	}
	parsed, err := robfig.ParseStandard(text)
	if err != nil {
		return Schedule{}, err
	}
	if every, ok := parsed.(robfig.ConstantDelaySchedule); ok {
		if every.Delay < time.Minute {
			return Schedule{}, errors.New("cannot be due more than once a minute")
		}
		return Schedule{interval: every.Delay}, nil
	}
	s := Schedule{fields: parsed.(*robfig.SpecSchedule), zone: zone}
	if s.Next(time.Unix(0, 0)).IsZero() {
		return Schedule{}, errors.New("names a day that no year has")
	}
	return s, nil
}

// Next returns the first slot after a time, from which an interval also counts.
// It is zero if there is none for five years.
func (s Schedule) Next(after time.Time) time.Time {
	if s.fields == nil {
		return after.Add(s.interval)
	}
	start, _ := after.In(s.zone).ZoneBounds()
	passed, byWall := s.wall(after), s.fields.Hour&everyHour != everyHour
	if before := s.wall(start.Add(-time.Second)); byWall && !start.IsZero() && before.After(passed) {
		passed = before // the clock was put back, and has yet to catch up
	}
	// Each turn covers a stretch in which the zone's offset stays the same.
	for from := after; ; {
		reading := s.fields.Next(passed)
		if reading.IsZero() {
			return reading
		}
		slot := from.Add(max(0, reading.Sub(s.wall(from))))
		_, end := from.In(s.zone).ZoneBounds()
		if !end.IsZero() && !end.After(from) {
			end = from.Add(24 * time.Hour) // ZoneBounds takes a leap year to end a day early
		}
		if end.IsZero() || slot.Before(end) {
			return slot.UTC()
		}
		if from = end; !byWall {
			passed = s.wall(from).Add(-time.Second)
		}
	}
}

func (s Schedule) wall(t time.Time) time.Time {
	_, offset := t.In(s.zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// Around returns the latest slot that is after last and not after now, which is
// zero if there is none, and the first slot after now. Its cost does not grow
// with the number of slots that were missed.
func (s Schedule) Around(last, now time.Time) (due, next time.Time) {
	if next = s.Next(last); next.IsZero() || next.After(now) {
		return time.Time{}, next
	}
	if s.fields == nil {
		due = next.Add(now.Sub(next).Truncate(s.interval))
		return due, s.Next(due)
	}
	// Bisect. A slot lies after low and by now, and none after high.
	low, high := last, now
	for high.Sub(low) > time.Second {
		middle := low.Add(high.Sub(low) / 2)
		if slot := s.Next(middle); !slot.IsZero() && !slot.After(now) {
			low = middle
		} else {
			high = middle
		}
	}
	return s.Next(low), s.Next(now)
}

// Late reports whether a slot is more than deadline whole seconds old. With no deadline it never is.
func Late(slot, now time.Time, deadline *int64) bool {
	return deadline != nil && int64(now.Sub(slot)/time.Second) > *deadline
}
