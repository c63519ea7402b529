package multikueue

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"fairlead.dev/fairlead/internal/queueing/config"
)

func TestNominations(t *testing.T) {
	for _, c := range []struct {
		dispatcher, before, away string
		waited                   time.Duration
		want                     string
	}{
		{config.AllAtOnce, "", "b", 0, "[e d c b a] 0s"},
		{"example.com/own", "c", "", time.Hour, "[c] 0s"},
		{config.Incremental, "", "", time.Minute, "[e d] 4m0s"},
		{config.Incremental, "e d", "", 4 * time.Minute, "[e d] 1m0s"},
		{config.Incremental, "e d", "", 5 * time.Minute, "[e d c b] 5m0s"},
		{config.Incremental, "e d c b", "", 10 * time.Minute, "[e d c b a] 0s"},
		// A worker that is away takes up no place, and one that returns displaces nobody.
		{config.Incremental, "", "e", 0, "[d c] 5m0s"},
		{config.Incremental, "e d", "e", 0, "[e d c] 5m0s"},
		{config.Incremental, "d c", "", 0, "[d c] 5m0s"},
		{config.Incremental, "unlisted e", "", 0, "[e d] 5m0s"},
	} {
		settings := config.MultiKueue{DispatcherName: c.dispatcher, Incremental: config.IncrementalDispatcher{StepSize: 2}}
		nominated, again := nominate(settings, strings.Fields("e d c b a"), strings.Fields(c.before), func(name string) bool { return name != c.away }, c.waited)
		if got := fmt.Sprint(nominated, again); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
