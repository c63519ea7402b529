package cronjob

import (
	"slices"
	"testing"
	"time"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

func TestAnHourThatDaylightSavingRepeatsHasOneSlot(t *testing.T) {
	want := []string{"2026-10-24T00:30:00Z", "2026-10-25T00:30:00Z", "2026-10-26T01:30:00Z"}
	for _, given := range []v1beta1.CronSchedule{
		{Schedule: "30 2 * * *", TimeZone: new("Europe/Oslo")}, {Schedule: "TZ=Europe/Oslo 30 2 * * *"}, {Schedule: "CRON_TZ=Europe/Oslo 30 2 * * *"},
	} {
		schedule, problem := scheduleOf(&v1beta1.AdvancedCronJobSpec{CronSchedule: given})
		if problem != nil {
			t.Fatal(problem)
		}
		var got []string
		for at := time.Date(2026, 10, 24, 0, 0, 0, 0, time.UTC); len(got) < len(want); {
			at = schedule.Next(at)
			got = append(got, at.Format(time.RFC3339))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q is due at %v", given.Schedule, got)
		}
	}
}
