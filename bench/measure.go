package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/prometheus/procfs"

	"fairlead.dev/fairlead/internal/sandbox/tally"
)

const (
	// quietFor outlasts the periods at which the peers and Fairlead flush status.
	quietFor = 2 * time.Second
	// settleLimit is for clusters that never fall quiet.
	settleLimit = 20 * time.Second
)

// measure times work, which does the given number of units. Writes and CPU are
// counted until the cluster falls quiet, so that putting a write off does not hide it.
func (r *rig) measure(ctx context.Context, t trial, units float64, unit string, work func() error) (result, error) {
	before, err := r.settle(ctx)
	if err != nil {
		return result{}, err
	}
	r.progress.drain()
	start := time.Now()
	if err := work(); err != nil {
		return result{}, err
	}
	seconds := time.Since(start).Seconds()
	var after reading
	if unit == perSecond {
		after, err = r.read(ctx) // the time itself is what is measured, so it gets no tail
	} else {
		after, err = r.settle(ctx)
	}
	if err != nil {
		return result{}, err
	}

	writes := after.writes.Since(before.writes)
	outcome := result{
		Load: t.name, Nodes: r.nodes, Jobs: t.jobs, Size: t.size, Unit: unit, Units: units, Seconds: seconds, Rate: units / seconds,
		WritesPerUnit: float64(writes.Total()-(after.own-before.own)) / units, AllWrites: map[string]int{},
	}
	for write, n := range writes {
		outcome.AllWrites[write.String()] = n
	}
	if latencies := r.progress.drain(); len(latencies) > 0 {
		slices.Sort(latencies)
		outcome.Latency = &latencyMs{percentile(latencies, 50), percentile(latencies, 90), percentile(latencies, 99), percentile(latencies, 100)}
	}
	if len(r.pids) > 0 {
		outcome.Process = &processCost{(after.cpuSeconds - before.cpuSeconds) * 1000 / units, float64(after.residentBytes) / (1 << 20)}
	}
	return outcome, nil
}

// percentile returns milliseconds, by nearest rank.
func percentile(sorted []time.Duration, p float64) float64 {
	return sorted[int(math.Ceil(p*float64(len(sorted))/100))-1].Seconds() * 1000
}

type reading struct {
	writes tally.Counts
	own    int
	usage
}

func (r *rig) read(ctx context.Context) (now reading, err error) {
	if now.usage, err = readUsage(r.pids); err != nil {
		return now, err
	}
	now.writes, err = tally.Read(ctx, r.driver.Clientset)
	now.own = int(r.ownWrites.Load())
	return now, err
}

// settle returns a reading taken once nobody writes any more.
func (r *rig) settle(ctx context.Context) (reading, error) {
	deadline := time.Now().Add(settleLimit)
	for last := -1; ; {
		now, err := r.read(ctx)
		if err != nil || now.writes.Total() == last || time.Now().After(deadline) {
			return now, err
		}
		last = now.writes.Total()
		if err := pause(ctx, quietFor); err != nil {
			return now, err
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

type usage struct {
	cpuSeconds    float64
	residentBytes int
}

func readUsage(pids []int) (total usage, err error) {
	for _, pid := range pids {
		var stat procfs.ProcStat
		process, err := procfs.NewProc(pid)
		if err == nil {
			stat, err = process.Stat()
		}
		if err != nil {
			return total, fmt.Errorf("--pids: %w", err)
		}
		total.cpuSeconds += stat.CPUTime()
		total.residentBytes += stat.ResidentMemory()
	}
	return total, nil
}
