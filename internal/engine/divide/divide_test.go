package divide_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/divide"
	_ "fairlead.dev/fairlead/internal/seeded"
)

const open = divide.Unlimited

type domains = []divide.Domain

func TestExamples(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want []int
	}{
		{"fixed first, the rest evenly", divide.Even(7, domains{{Min: 1, Max: 1}, {Name: "b", Max: open, Current: 9}, {Name: "c", Max: open}, {Name: "d", Max: open}, {Name: "e", Max: open}}), []int{1, 2, 1, 1, 2}},
		{"minimums before maximums", divide.Fill(5, domains{{Min: 2, Max: 4}, {Min: 2, Max: open}}), []int{3, 2}},
		{"a full domain keeps what works", divide.Adapt(5, domains{{Max: 4, Current: 4, Working: 2, Full: true}, {Max: open}}), []int{2, 3}},
		{"but never less than its minimum", divide.Adapt(5, domains{{Min: 3, Max: 4, Working: 1, Full: true}, {Max: open}}), []int{3, 2}},
		{"working replicas do not move back", divide.Adapt(6, domains{{Max: 4, Working: 2}, {Max: open, Working: 3}}), []int{3, 3}},
		{"with all full, replicas wait where they are", divide.Adapt(4, domains{{Max: 4, Current: 1, Working: 1, Full: true}, {Max: open, Current: 3, Full: true}}), []int{1, 3}},
		{"stand-ins", divide.Reserve(5, domains{{Max: 4, Current: 4, Working: 2, Full: true}, {Max: open}}), []int{4, 3}},
		{"an earlier domain stands in for a minimum", divide.Reserve(4, domains{{Max: open}, {Min: 1, Max: open, Current: 1, Full: true}, {Max: open}}), []int{4, 1, 0}},
		{"stand-ins for stand-ins", divide.Reserve(3, domains{{Max: 3, Current: 3, Working: 1, Full: true}, {Max: 3, Current: 2, Full: true}, {Max: open}}), []int{3, 2, 2}},
		{"halves round up", []int{divide.Percent(50, 5), divide.Percent(49, 5), divide.Percent(10, 4)}, []int{3, 2, 0}},
		{"scale-in order", []int{divide.Keep(0, 2, false), divide.Keep(1, 2, false), divide.Keep(0, 2, true), divide.Keep(1, 2, true), divide.Keep(-1, 2, false)}, []int{2, 1, -1, -2, -3}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, c.got, c.want)
		}
	}
}

// draw makes domains of which the last is unlimited.
func draw(t *rapid.T) (total int, all domains) {
	upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "n") }
	for i := range 1 + upTo(4) {
		d := divide.Domain{Name: fmt.Sprint(i), Min: upTo(3), Current: upTo(10)}
		d.Max, d.Working = d.Min+upTo(6), upTo(d.Current)
		all = append(all, d)
	}
	all[len(all)-1].Max = open
	return upTo(40), all
}

func sum(shares []int) (total int) {
	for _, n := range shares {
		total += n
	}
	return total
}

func TestSharesAddUpWithinBounds(t *testing.T) {
	for name, split := range map[string]func(int, domains) []int{"Fill": divide.Fill, "Even": divide.Even, "Adapt": divide.Adapt} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			total, all := draw(t)
			minimums := 0
			for i := range all {
				all[i].Full = rapid.Bool().Draw(t, "full")
				minimums += all[i].Min
			}
			shares := split(total, all)
			if sum(shares) != total {
				t.Fatalf("%v is not %d", shares, total)
			}
			for i, d := range all {
				if shares[i] > d.Max || shares[i] < d.Min && total >= minimums {
					t.Fatalf("%v breaks %+v", shares, d)
				}
				all[i].Current = shares[i]
			}
			if again := split(total, all); !slices.Equal(again, shares) {
				t.Fatalf("%v became %v though nothing changed", shares, again)
			}
			for i, more := range split(total+1, all) {
				if more < shares[i] {
					t.Fatalf("one more replica took one from domain %d of %v", i, shares)
				}
			}
		}))
	}
}

// Each domain can place only so many. Whenever the last has room, both strategies end with every replica placed.
func TestAdaptingEndsWithAllPlaced(t *testing.T) {
	for name, split := range map[string]func(int, domains) []int{"Adapt": divide.Adapt, "Reserve": divide.Reserve} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			total, all := draw(t)
			room := make([]int, len(all))
			for i := range all {
				all[i].Current, all[i].Working = 0, 0
				room[i] = all[i].Min + rapid.IntRange(0, 6).Draw(t, "room")
			}
			room[len(all)-1] = open
			placed := 0
			for range len(all) + 1 {
				placed = 0
				for i, share := range split(total, all) {
					d := &all[i]
					if share < d.Working {
						t.Fatalf("domain %d lost working replicas: %+v", i, all)
					}
					d.Current, d.Working, d.Full = share, min(share, room[i]), d.Full || share > room[i]
					placed += d.Working
				}
			}
			if placed != total {
				t.Fatalf("%d of %d are placed: %+v", placed, total, all)
			}
		}))
	}
}

// Replicas that arrive one at a time, or by number, end as Fill would have them, and leave in the reverse order.
func TestOneAtATime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		total, all := draw(t)
		for i := range all {
			all[i].Min, all[i].Current = 0, 0
		}
		keep := len(all)
		for n := range total {
			i := divide.Next(all)
			if i != divide.Nth(n, all) || divide.Keep(i, len(all), false) > keep {
				t.Fatalf("replica %d went to %d: %+v", n, i, all)
			}
			all[i].Current++
			keep = divide.Keep(i, len(all), false)
		}
		for i, share := range divide.Fill(total, all) {
			if all[i].Current != share {
				t.Fatalf("domain %d has %d, not %d", i, all[i].Current, share)
			}
		}
	})
}
