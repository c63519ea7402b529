package replay_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"fairlead.dev/fairlead/internal/replay"
	"fairlead.dev/fairlead/internal/replay/report"
	"fairlead.dev/fairlead/internal/replay/trace"
)

// philly reads the trace of docs/replay.md, which is not part of this repository.
func philly(tb testing.TB) []trace.Job {
	path := os.Getenv("FAIRLEAD_PHILLY")
	if path == "" {
		tb.Skip("FAIRLEAD_PHILLY does not name trace_job_Philly_SLO.csv")
	}
	file, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	read, err := trace.Read(file, trace.Options{
		Unit: time.Minute, Columns: map[string]string{"team": "user", "gpus": "num_gpu", "submitted": "submit_time", "declared": "duration"},
	})
	if err != nil {
		tb.Fatal(err)
	}
	return read.Jobs
}

// roughly has a third of the jobs declare nothing, and the rest from one to three times their duration.
func roughly(jobs []trace.Job, seed uint64) []trace.Job {
	jobs, random := slices.Clone(jobs), rand.New(rand.NewPCG(seed, seed))
	for i := range jobs {
		if jobs[i].Declared = time.Duration(float64(jobs[i].Duration) * (1 + 2*random.Float64())).Round(time.Minute); random.IntN(3) == 0 {
			jobs[i].Declared = 0
		}
	}
	return jobs
}

// compare requires that reservation serves large gangs better than skipping, and the nodes better than FIFO.
func compare(t *testing.T, jobs []trace.Job, estimateEvery int) {
	var results []*replay.Result
	for _, policy := range []string{"reservation", "fifo", "skip"} {
		result, err := replay.Run(t.Context(), cluster(policy, replay.NodesFor(jobs, node, gpu, 0.9)), jobs, replay.Options{EstimateEvery: estimateEvery})
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, result)
	}
	runs := report.Of("", results).Runs
	large := func(run report.Run) report.Group { return run.BySize[len(run.BySize)-1] }
	for _, run := range runs {
		t.Logf("%s on %d nodes: load %.3f, utilisation %.3f\n  all %+v\n  large %+v\n  estimates %+v", run.Name, run.Nodes, run.Load, run.Utilisation, run.All, large(run), run.Estimates)
	}
	if reservation, fifo, skip := runs[0], runs[1], runs[2]; reservation.All.Unfinished > 0 || large(reservation).P95 >= large(skip).P95 || reservation.Utilisation <= fifo.Utilisation {
		t.Error("reservation does not beat both")
	}
}

func TestReservationBeatsBothAlternatives(t *testing.T) {
	jobs, random, at := make([]trace.Job, 3000), rand.New(rand.NewPCG(1, 1)), time.Duration(0)
	for i := range jobs {
		runs := time.Duration(10+60*random.ExpFloat64()) * time.Minute
		jobs[i] = trace.Job{Submitted: at, Duration: runs, Declared: runs, GPUs: []int64{1, 1, 1, 1, 2, 4, 8}[random.IntN(7)]}
		if at += time.Duration(random.IntN(4)) * time.Minute; i%40 == 0 {
			jobs[i].GPUs = 32
		}
	}
	t.Run("exact", func(t *testing.T) { compare(t, jobs, 0) })
	t.Run("rough", func(t *testing.T) { compare(t, roughly(jobs, 1), 0) })
}

// TestPhilly is the study in docs/replay.md.
func TestPhilly(t *testing.T) {
	jobs := philly(t)
	const sample = 50
	t.Run("exact", func(t *testing.T) { compare(t, jobs, sample) })
	t.Run("rough", func(t *testing.T) { compare(t, roughly(jobs, 1), sample) })
}

// BenchmarkPhilly times reading, replaying and summing up the trace, with exact run times.
func BenchmarkPhilly(b *testing.B) {
	for b.Loop() {
		jobs := philly(b)
		result, err := replay.Run(b.Context(), cluster("reservation", replay.NodesFor(jobs, node, gpu, 0.9)), jobs, replay.Options{})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(100*report.Of("", []*replay.Result{result}).Runs[0].Utilisation, "%utilisation")
	}
}
