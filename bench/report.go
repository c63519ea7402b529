package main

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"
)

// The units in which loads are counted.
const (
	perPod      = "pod"
	perNode     = "node"
	perSecond   = "second"
	perCommand  = "command"
	perJob      = "job"
	perQuestion = "question"
	perWorkload = "workload"
)

type result struct {
	Load    string  `json:"load"`
	Nodes   int     `json:"nodes"`
	Jobs    int     `json:"jobs"`
	Size    int     `json:"size"`
	Unit    string  `json:"unit"`
	Units   float64 `json:"units"`
	Seconds float64 `json:"seconds"`
	Rate    float64 `json:"perSecond"`
	// WritesPerUnit counts every client's writes but the benchmark's own.
	WritesPerUnit float64      `json:"writesPerUnit"`
	Latency       *latencyMs   `json:"latencyMs,omitempty"`
	Process       *processCost `json:"process,omitempty"`
	// Evicted counts the pods that a load which provokes eviction lost.
	Evicted  *int           `json:"evicted,omitempty"`
	Soak     *soaked        `json:"soak,omitempty"`
	Commands []timedCommand `json:"commands,omitempty"`
	// Recovery is for a load that ends the leader.
	Recovery *recovery `json:"recovery,omitempty"`
	// AllWrites includes the benchmark's own.
	AllWrites map[string]int `json:"allWrites"`
}

// latencyMs is the time from a job's submission to the binding of its last pod, or to a Workload's admission.
type latencyMs struct {
	P50 float64 `json:"p50"`
	P90 float64 `json:"p90"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

type processCost struct {
	CPUMsPerUnit float64 `json:"cpuMsPerUnit"`
	ResidentMiB  float64 `json:"residentMiB"`
}

func report(out io.Writer, format string, results []result) error {
	if format == "table" && len(results) > 0 {
		return table(out, results)
	}
	for _, r := range results {
		if err := json.NewEncoder(out).Encode(r); err != nil {
			return err
		}
	}
	return nil
}

func table(out io.Writer, results []result) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	// Flush reports any failure to write.
	_, _ = fmt.Fprintln(w, "LOAD\tJOBS\tUNITS\tSECONDS\tPER SECOND\tP50 MS\tP90 MS\tP99 MS\tWRITES/UNIT\tCPU MS/UNIT\tRSS MIB\tEVICTED")
	for _, r := range results {
		latency, process, evicted := "-\t-\t-", "-\t-", "-"
		if r.Evicted != nil {
			evicted = fmt.Sprint(*r.Evicted)
		}
		if l := r.Latency; l != nil {
			latency = fmt.Sprintf("%.0f\t%.0f\t%.0f", l.P50, l.P90, l.P99)
		}
		if p := r.Process; p != nil {
			process = fmt.Sprintf("%.2f\t%.0f", p.CPUMsPerUnit, p.ResidentMiB)
		}
		_, _ = fmt.Fprintf(w, "%s\t%d×%d\t%.0f %ss\t%.1f\t%.1f\t%s\t%.2f\t%s\t%s\n",
			r.Load, r.Jobs, r.Size, r.Units, r.Unit, r.Seconds, r.Rate, latency, r.WritesPerUnit, process, evicted)
	}
	for _, r := range results {
		if r.Soak != nil {
			_, _ = fmt.Fprintf(w, "\n%d writes at rest\nSECONDS\tRSS MIB\tHEAP GOAL MIB\tGOROUTINES\n", r.Soak.WritesAtRest)
			for _, s := range r.Soak.Samples {
				_, _ = fmt.Fprintf(w, "%d\t%d\t%d\t%d\n", s.Seconds, s.ResidentMiB, s.HeapGoalMiB, s.Goroutines)
			}
		}
		for _, c := range r.Commands {
			_, _ = fmt.Fprintf(w, "%6.0f ms  %s\n", c.MedianMs, c.Command)
		}
		if c := r.Recovery; c != nil {
			_, _ = fmt.Fprintf(w, "%s: scheduling again after %.1f s, and admitting after %.1f s and %d failed calls\n", r.Load, c.SchedulingSeconds, c.AdmissionSeconds, c.FailedCalls)
		}
	}
	return w.Flush()
}
