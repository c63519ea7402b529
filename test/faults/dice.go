package faults

import (
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

// fault is one way for things to go wrong. The zero value is none.
type fault string

const (
	writeFails     fault = "write fails"
	throttled      fault = "429"
	answerTimesOut fault = "write is stored, and times out"
	connectionCut  fault = "write is stored, and the connection breaks"
	landsLate      fault = "write times out, and is stored later"
	readFails      fault = "read fails"
	watchDelayed   fault = "watch is delayed"
	watchDropped   fault = "watch is dropped"
	watchExpired   fault = "watch is dropped, and cannot resume"
	killedBefore   fault = "manager is killed before a write"
	killedAfter    fault = "manager is killed after a write"
	serverRestarts fault = "API server restarts"
)

type odds []struct {
	fault    fault
	perMille int
}

var (
	writeOdds = odds{{writeFails, 50}, {throttled, 40}, {answerTimesOut, 50}, {connectionCut, 30}, {landsLate, 30}}
	readOdds  = odds{{readFails, 60}, {throttled, 30}}
	// These are for each piece of a stream. Clients back off from a watch that keeps expiring.
	watchOdds = odds{{watchDelayed, 30}, {watchDropped, 12}, {watchExpired, 4}}
)

const (
	longestDelay = time.Second
	// Kills and restarts are spaced by writes, so that they fall where work is under way.
	killGap    = 150
	restartGap = 2500
)

// dice deals faults. Each sort of request has a sequence of its own, so the
// same seed gives the nth binding the same fate however the rest interleave.
type dice struct {
	seed uint64

	mu                    sync.Mutex
	sequences             map[string]*rand.Rand
	writes                int
	nextKill, nextRestart int // in writes; 0 for never
	dealt                 map[fault]int
}

func newDice(seed uint64, kills, restarts bool) *dice {
	d := &dice{seed: seed, sequences: map[string]*rand.Rand{}, dealt: map[fault]int{}}
	if kills {
		d.nextKill = d.after(killGap / 2)
	}
	if restarts {
		d.nextRestart = d.after(killGap)
	}
	return d
}

func (d *dice) sequence(sort string) *rand.Rand {
	if d.sequences[sort] == nil {
		d.sequences[sort] = rand.New(rand.NewPCG(d.seed, uint64(crc32.ChecksumIEEE([]byte(sort)))))
	}
	return d.sequences[sort]
}

func (d *dice) after(gap int) int { return d.writes + gap/2 + d.sequence("gaps").IntN(gap) }

// roll also returns how long the fault lasts, if it is one that does.
func (d *dice) roll(sort string, o odds) (fault, time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	random := d.sequence(sort)
	n, delay := random.IntN(1000), time.Duration(random.Int64N(int64(longestDelay)))
	for _, chance := range o {
		if n -= chance.perMille; n < 0 {
			d.dealt[chance.fault]++
			return chance.fault, delay
		}
	}
	return "", 0
}

// outage counts a write, and returns the kill or restart that is due with it.
func (d *dice) outage() (f fault) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch d.writes++; {
	case d.nextRestart > 0 && d.writes >= d.nextRestart:
		f, d.nextRestart = serverRestarts, d.after(restartGap)
	case d.nextKill > 0 && d.writes >= d.nextKill:
		f, d.nextKill = []fault{killedBefore, killedAfter}[d.sequence("kills").IntN(2)], d.after(killGap+d.writes/8)
	default:
		return ""
	}
	d.dealt[f]++
	return f
}

// tally lists the faults that were dealt.
func (d *dice) tally() (total int, report string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var lines strings.Builder
	for _, f := range slices.Sorted(maps.Keys(d.dealt)) {
		total += d.dealt[f]
		fmt.Fprintf(&lines, "\n%6d  %s", d.dealt[f], f)
	}
	return total, fmt.Sprintf("seed %d dealt %d faults, over %d writes:%s", d.seed, total, d.writes, &lines)
}
