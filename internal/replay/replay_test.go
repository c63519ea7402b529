package replay_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/replay"
	"fairlead.dev/fairlead/internal/replay/report"
	"fairlead.dev/fairlead/internal/replay/trace"
	_ "fairlead.dev/fairlead/internal/seeded"
)

var node = vector.Vector{64000, 512 << 30, 110, 8}

const gpu vector.Dim = 3

// cluster has the policy reservation, fifo, skip, preempt or kueue. With the
// last, teams a and b each own half of a cohort, and take back what they lent.
func cluster(policy string, nodes int) *replay.Cluster {
	c := &replay.Cluster{
		Name: policy, Space: vector.NewSpace(), Nodes: map[string]vector.Vector{}, Policy: schedule.DefaultPolicy(),
		Queues:        map[string]schedule.QueueSpec{replay.DefaultQueue: {Terms: quota.Terms{Weight: 1}, FIFO: policy == "fifo"}},
		ClusterQueues: map[string]admission.QueueSpec{},
	}
	c.GPU, c.Policy.Reserve, c.Policy.Preempt = c.Space.Dim("nvidia.com/gpu"), policy != "fifo" && policy != "skip", policy == "preempt"
	for i := range nodes {
		c.Nodes[fmt.Sprintf("node-%05d", i)] = node
	}
	if policy == "kueue" {
		half := quota.Grant{CellName: quota.CellName{Flavor: "f", Resource: gpu}, Nominal: int64(4 * nodes), BorrowingLimit: quota.NoLimit, LendingLimit: quota.NoLimit}
		for _, team := range []string{"a", "b"} {
			c.ClusterQueues[team] = admission.QueueSpec{
				NodeSpec: quota.NodeSpec{Parent: "all", Weight: 1, Grants: []quota.Grant{half}},
				Groups:   []admission.Group{{Resources: []vector.Dim{gpu}, Flavors: []string{"f"}}}, Reclaim: admission.Any,
			}
		}
	}
	return c
}

// play takes rows of name, team, submitted, duration, declared, gpus and priority, with times in minutes.
func play(t *testing.T, c *replay.Cluster, rows string) *replay.Result {
	t.Helper()
	jobs, err := trace.Read(strings.NewReader("name,team,submitted,duration,declared,gpus,priority\n"+strings.ReplaceAll(rows, " ", "\n")), trace.Options{Unit: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	result, err := replay.Run(t.Context(), c, jobs.Jobs, replay.Options{EstimateEvery: 1})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// story gives each job's runs, and in brackets when it was told that it would start.
func story(result *replay.Result) string {
	var words []string
	for _, f := range result.Fates {
		word := f.Name
		for _, ran := range f.Runs {
			word += fmt.Sprintf(":%.0f-%.0f", ran.From.Minutes(), ran.To.Minutes())
		}
		if f.Estimate != nil && f.Estimate.Told < 0 {
			word += "[?]"
		} else if f.Estimate != nil {
			word += fmt.Sprintf("[%.0f]", f.Estimate.Told.Minutes())
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestTheEnginesDecide(t *testing.T) {
	const gangAndSmallFry = "old,a,0,60,60,8, big,a,1,10,10,16, short,b,2,30,30,8, long,b,40,100,100,8,"
	for _, c := range []struct{ policy, rows, want string }{
		{"reservation", gangAndSmallFry, "old:0-60 big:60-70[60] short:2-32 long:70-170[70]"},
		{"fifo", gangAndSmallFry, "old:0-60 big:60-70[60] short:70-100[70] long:70-170[70]"},
		{"skip", gangAndSmallFry, "old:0-60 big:140-150[60] short:2-32 long:40-140"},
		{"reservation", "old,a,0,60,60,8, big,a,1,10,10,16, liar,b,2,90,30,8,", "old:0-60 big:60-70[60] liar:2-60:70-160"},
		{"reservation", "old,a,0,60,,16, next,a,1,10,10,8,", "old:0-60 next:60-70[?]"},
		{"preempt", "low,a,0,60,60,16,0 high,a,10,5,5,1,9", "low:0-10:15-75 high:10-15"},
		{"kueue", "borrower,a,0,60,60,16, owner,b,10,5,5,8, later,a,20,5,5,8,", "borrower:0-10:15-75 owner:10-15 later:75-80[75]"},
	} {
		if got := story(play(t, cluster(c.policy, 2), c.rows)); got != c.want {
			t.Errorf("%s, %s:\n got %s\nwant %s", c.policy, c.rows, got, c.want)
		}
	}
}

func TestTheReportAddsUp(t *testing.T) {
	const hostile = "<script>alert(1)</script>"
	r := report.Of(hostile, []*replay.Result{play(t, cluster("preempt", 2), "low,a,0,60,60,16,0 high,"+hostile+",30,30,30,8,9 huge,a,120,1,1,24,")})
	run := r.Runs[0]
	// Of 16 GPUs for 120 minutes, low used all for 30 and then 60, and high half for 30.
	if got := fmt.Sprintf("%.4f %.0f %v %d", run.Utilisation, run.LostHours, run.Makespan, run.All.Evictions); got != "0.8750 8 2h00m 1" {
		t.Errorf("utilisation, lost hours, end and evictions are %s", got)
	}
	want := []report.Group{{Name: "5-8", Jobs: 1}, {Name: "9-32", Jobs: 2, Unfinished: 1, Evictions: 1, Mean: 1800, Median: 1800, P95: 1800, Max: 1800}}
	if !slices.Equal(run.BySize, want) {
		t.Errorf("by size: %+v", run.BySize)
	}
	if len(run.Stuck) != 1 || run.Stuck[0].Line != 4 || run.Stuck[0].Reason == "" {
		t.Errorf("stuck: %+v", run.Stuck)
	}
	var page strings.Builder
	if err := r.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	for part, wanted := range map[string]bool{"<script": false, "http:": false, "https:": false, "Zgotmpl": false, "&lt;script&gt;": true, "<polyline": true, "87.5%": true} {
		if strings.Contains(page.String(), part) != wanted {
			t.Errorf("that the page has %q should be %t", part, wanted)
		}
	}
}

func TestEveryJobRunsInFullAndAskingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var jobs []trace.Job
		var at time.Duration
		minutes := func(most int) time.Duration {
			return time.Duration(rapid.IntRange(0, most).Draw(t, "minutes")) * time.Minute
		}
		for range rapid.IntRange(1, 25).Draw(t, "jobs") {
			jobs = append(jobs, trace.Job{
				Team: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "team"), Submitted: at, Duration: minutes(90), Declared: minutes(90),
				GPUs: int64(rapid.IntRange(1, 24).Draw(t, "gpus")), Priority: rapid.Int32Range(0, 1).Draw(t, "priority"),
			})
			at += minutes(20)
		}
		policy := rapid.SampledFrom([]string{"reservation", "fifo", "skip", "preempt", "kueue"}).Draw(t, "policy")
		quiet, err := replay.Run(t.Context(), cluster(policy, 3), jobs, replay.Options{})
		if err != nil {
			t.Fatal(err)
		}
		asked, err := replay.Run(t.Context(), cluster(policy, 3), jobs, replay.Options{EstimateEvery: 1})
		if err != nil {
			t.Fatal(err)
		}
		for i, f := range quiet.Fates {
			if !f.Finished || f.Runs[0].From < f.Submitted || f.Runs[len(f.Runs)-1].To-f.Runs[len(f.Runs)-1].From != f.Duration {
				t.Fatalf("job %d: %+v", i, f)
			}
			if e := asked.Fates[i].Estimate; !reflect.DeepEqual(f.Runs, asked.Fates[i].Runs) || e != nil && e.Started < f.Submitted {
				t.Fatalf("job %d ran %v, but with estimates %v and %+v", i, f.Runs, asked.Fates[i].Runs, e)
			}
			var used float64
			for _, other := range quiet.Fates {
				if slices.ContainsFunc(other.Runs, func(ran replay.Span) bool { return ran.From <= f.Runs[0].From && f.Runs[0].From < ran.To }) {
					used += other.Size
				}
			}
			if used > quiet.Capacity {
				t.Fatalf("%v GPUs are in use at %v", used, f.Runs[0].From)
			}
		}
	})
}
