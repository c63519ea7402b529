package desk_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"fairlead.dev/fairlead/internal/insight/answer"
)

func TestStartsFollowTheLine(t *testing.T) {
	c := newCluster(t)
	c.nodes(2)
	c.queue("q")
	c.clusterQueue("q", 16)
	c.gangJob("a", "q", 2, 0, time.Hour)
	c.workload("a", "q", 2, true, time.Hour)
	for _, name := range []string{"b", "c"} {
		c.gangJob(name, "q", 2, -1, 2*time.Hour)
		c.workload(name, "q", 2, false, 2*time.Hour)
	}
	d := c.desk()
	for _, subject := range []answer.Subject{gangJob, workload} {
		for name, wait := range map[string]time.Duration{"b": time.Hour, "c": 3 * time.Hour} {
			a := ask(t, d, subject, name)
			if a.Start == nil || !a.Start.At.Equal(taken.Add(wait)) {
				t.Errorf("%s is to start after %s: %+v %+v", a.Subject, wait, a.Start, a)
			}
			if again := ask(t, d, subject, name); !reflect.DeepEqual(a, again) {
				t.Errorf("a question left a trace:\n%+v\n%+v", a, again)
			}
		}
		if a := ask(t, d, subject, "a"); a.State != answer.Running {
			t.Errorf("%s is %s: %s", a.Subject, a.State, a.Summary)
		}
		remedies := ask(t, d, subject, "c").Remedies
		if len(remedies) == 0 || remedies[len(remedies)-1].Text != "stop team/a" || !remedies[len(remedies)-1].Start.At.Equal(taken.Add(2*time.Hour)) {
			t.Errorf("stopping a would start %s c once b is over: %+v", subject.Kind, remedies)
		}
	}
}

func TestRunTimesAreLearnt(t *testing.T) {
	c := newCluster(t)
	c.nodes(1)
	c.queue("q")
	c.gangJob("nightly-8", "q", 1, 0, 0)
	c.gangJob("next", "q", 1, -1, 0)
	if start := ask(t, c.desk(), gangJob, "next").Start; !start.At.IsZero() {
		t.Errorf("nothing is declared or known, yet: %+v", start)
	}
	c.add("v1", "Pod", "team", "nightly-7-w-0", `'ownerReferences': [{'apiVersion': 'batch.volcano.sh/v1alpha1', 'kind': 'Job', 'name': 'nightly-7', 'uid': 'x', 'controller': true}]`,
		`'status': {'phase': 'Succeeded', 'startTime': '2027-01-01T12:00:00Z', 'containerStatuses': [{'state': {'terminated': {'finishedAt': '2027-01-01T12:40:00Z'}}}]}`)
	if start := ask(t, c.desk(), gangJob, "next").Start; !start.At.Equal(taken.Add(40*time.Minute)) || !strings.Contains(start.Basis, "earlier runs") {
		t.Errorf("the last run took 40 minutes, yet: %+v", start)
	}
}
