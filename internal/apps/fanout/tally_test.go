package fanout

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "fairlead.dev/fairlead/internal/seeded"
)

func TestATallyAgreesWithARecount(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tally, model := newTally("", 0), map[string]State{}
		for range rapid.IntRange(1, 60).Draw(t, "steps") {
			member, state := rapid.StringMatching("[a-f]").Draw(t, "member"), State(rapid.IntRange(0, int(states)-1).Draw(t, "state"))
			model[member] = state
			tally.set(member, state)
			for state := Blocked; state < states; state++ {
				want := slices.DeleteFunc(slices.Sorted(maps.Keys(model)), func(m string) bool { return model[m] != state })
				if !slices.Equal(tally.In(state), want) || int(tally.Count(state)) != len(want) {
					t.Fatalf("state %d has %v, counted as %d; want %v", state, tally.In(state), tally.Count(state), want)
				}
			}
			n := rapid.IntRange(-1, 6).Draw(t, "n")
			next := tally.Next(n)
			distinct := slices.Compact(slices.Sorted(slices.Values(next)))
			if want := min(max(n, 0), int(tally.Count(Todo))); len(next) != want || len(distinct) != want || slices.ContainsFunc(next, func(m string) bool { return model[m] != Todo }) {
				t.Fatalf("the next %d of %v are %v", n, model, next)
			}
		}
	})
}
