package cron

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "fairlead.dev/fairlead/internal/seeded"
)

func parse(t rapid.TB, text, zone string) (Schedule, *time.Location) {
	t.Helper()
	location, err := Zone(&zone)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Parse(text, location)
	if err != nil {
		t.Fatal(err)
	}
	return s, location
}

func TestSlots(t *testing.T) {
	for _, c := range []struct{ name, schedule, zone, after, want string }{
		{"a skipped time runs at the jump", "30 2 * * *", "America/New_York", "2027-03-13T12:00:00Z", "03-14 03:00 -0400, 03-15 02:30 -0400"},
		{"a repeated time runs once", "30 1 * * *", "America/New_York", "2027-11-06T12:00:00Z", "11-07 01:30 -0400, 11-08 01:30 -0500"},
		{"even when asked within the repeat", "30 1 * * *", "America/New_York", "2027-11-07T06:10:00Z", "11-08 01:30 -0500"},
		{"hourly goes on through the repeat", "30 * * * *", "America/New_York", "2027-11-07T05:00:00Z", "11-07 01:30 -0400, 11-07 01:30 -0500, 11-07 02:30 -0500"},
		{"and through the jump", "30 * * * *", "America/New_York", "2027-03-14T06:00:00Z", "03-14 01:30 -0500, 03-14 03:30 -0400"},
		{"a skipped midnight", "@daily", "America/Santiago", "2024-09-07T12:00:00Z", "09-08 01:00 -0300, 09-09 00:00 -0300"},
		{"the end of a distant leap year", "0 12 * * *", "Europe/Oslo", "2040-12-30T12:00:00Z", "12-31 12:00 +0100, 01-01 12:00 +0100"},
		{"an interval", "@every 90m", "UTC", "2027-01-01T00:10:00Z", "01-01 01:40 +0000, 01-01 03:10 +0000"},
	} {
		s, zone := parse(t, c.schedule, c.zone)
		at, err := time.Parse(time.RFC3339, c.after)
		if err != nil {
			t.Fatal(err)
		}
		for want := range strings.SplitSeq(c.want, ", ") {
			at = s.Next(at)
			if got := at.In(zone).Format("01-02 15:04 -0700"); got != want {
				t.Errorf("%s: got %s, want %s", c.name, got, want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{"", "* * * *", "61 * * * *", "TZ=UTC", "CRON_TZ=UTC * * * * *", "0 0 30 2 *", "@every 10s", "@every -5m"} {
		if _, err := Parse(text, time.UTC); err == nil {
			t.Errorf("the schedule %q was accepted", text)
		}
	}
	for _, name := range []string{"", "Local", "Mars/Olympus"} {
		if _, err := Zone(&name); err == nil {
			t.Errorf("the zone %q was accepted", name)
		}
	}
}

func TestWakingAtAnyTimeFindsTheSameSlots(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, zone := parse(t,
			rapid.SampledFrom([]string{"*/20 * * * *", "30 2 * * *", "*/15 0-3 * * *", "45 1,23 * * *", "@weekly", "@every 100m"}).Draw(t, "schedule"),
			rapid.SampledFrom([]string{"America/New_York", "Europe/Oslo", "Australia/Lord_Howe", "America/Santiago"}).Draw(t, "zone"))
		_, change := time.Date(2027, time.Month(rapid.IntRange(1, 12).Draw(t, "month")), 1, 0, 0, 0, 0, zone).ZoneBounds()
		last := change.Add(-time.Duration(rapid.IntRange(0, 30*3600).Draw(t, "seconds before")) * time.Second)
		now := last.Add(time.Duration(rapid.IntRange(0, 60*3600_000).Draw(t, "milliseconds asleep")) * time.Millisecond)
		var wantDue time.Time
		wantNext := s.Next(last)
		for !wantNext.After(now) {
			wantDue, wantNext = wantNext, s.Next(wantNext)
		}
		if due, next := s.Around(last, now); !due.Equal(wantDue) || !next.Equal(wantNext) {
			t.Fatalf("got %s and %s, want %s and %s", due, next, wantDue, wantNext)
		}
	})
}
