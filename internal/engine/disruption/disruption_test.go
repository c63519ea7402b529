package disruption_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/disruption"
	_ "fairlead.dev/fairlead/internal/seeded"
)

var start = time.Unix(1e9, 0)

func serving(n int) (pods []disruption.Pod) {
	for i := range n {
		pods = append(pods, disruption.Pod{Name: fmt.Sprint("p", i), Created: start, Serving: true})
	}
	return pods
}

func TestMarkedPodsCountAsLeaving(t *testing.T) {
	// Five replicas with maxUnavailable 1, and a sixth that stands in for a marked one.
	pods := serving(6)
	pods[0].Leaving = true
	account, _ := disruption.NewRoll(pods...).Count(4, nil, start)
	if account.Allowed != 1 {
		t.Fatalf("allowed = %d, want 1", account.Allowed)
	}
	var got []disruption.Verdict
	for _, i := range []int{1, 2, 0, 0} {
		got = append(got, account.Take(pods[i], true, start))
	}
	if want := []disruption.Verdict{disruption.Debited, disruption.Spent, disruption.Debited, disruption.Free}; !slices.Equal(got, want) {
		t.Errorf("verdicts = %v, want %v", got, want)
	}
}

func TestDebitsLapseAndDoNotPassToNamesakes(t *testing.T) {
	pods := serving(3)
	account, _ := disruption.NewRoll(pods...).Count(2, nil, start)
	account.Take(pods[0], true, start)
	if held, next := disruption.NewRoll(pods...).Count(2, account.Debits, start.Add(time.Second)); held.Allowed != 0 || !next.Equal(start.Add(disruption.RemovalPatience)) {
		t.Errorf("while the debit stands: %+v, next at %v", held, next)
	}
	if lapsed, _ := disruption.NewRoll(pods...).Count(2, account.Debits, start.Add(disruption.RemovalPatience)); lapsed.Allowed != 1 || len(lapsed.Debits) > 0 {
		t.Errorf("once it has lapsed: %+v", lapsed)
	}
	namesake := disruption.Pod{Name: pods[0].Name, Created: start.Add(time.Second), Serving: true}
	if verdict := account.Take(namesake, true, start.Add(2*time.Second)); verdict != disruption.Spent {
		t.Errorf("a namesake got %v", verdict)
	}
}

func TestASecondUpdateIsRestampedButNotChargedAgain(t *testing.T) {
	pods := serving(3)
	account, _ := disruption.NewRoll(pods...).Count(1, nil, start)
	account.Take(pods[0], false, start)
	if verdict := account.Take(pods[0], false, start); verdict != disruption.Debited || account.Allowed != 1 || account.Debits["p0"].At.Unix() == start.Unix() {
		t.Errorf("got %v and %+v", verdict, account)
	}
}

func TestAnUpdatesDebitDoesNotCoverAPodThatIsNeededAgain(t *testing.T) {
	pods := serving(3)
	account, _ := disruption.NewRoll(pods...).Count(2, nil, start)
	if verdict := account.Take(pods[0], false, start); verdict != disruption.Debited {
		t.Fatalf("the update got %v", verdict)
	}
	pods[1].Serving = false
	account, _ = disruption.NewRoll(pods...).Count(2, account.Debits, start.Add(time.Second))
	for _, removal := range []bool{false, true} {
		if verdict := account.Take(pods[0], removal, start.Add(2*time.Second)); verdict != disruption.Spent {
			t.Errorf("removal=%t got %v", removal, verdict)
		}
	}
}

// Takers read the account, and store it only if nobody else has meanwhile. What
// they were granted happens later, or never.
func TestNoInterleavingOverdraws(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pods := serving(rapid.IntRange(1, 8).Draw(t, "pods"))
		desired := rapid.IntRange(0, len(pods)).Draw(t, "desired")
		stored, _ := disruption.NewRoll(pods...).Count(desired, nil, start)
		version, read, readVersion := 0, stored, 0
		granted := map[int]bool{}
		some := func(t *rapid.T) int { return rapid.IntRange(0, len(pods)-1).Draw(t, "pod") }
		t.Repeat(map[string]func(*rapid.T){
			"read": func(*rapid.T) { read, readVersion = stored, version },
			"take": func(t *rapid.T) {
				i, mine := some(t), read
				mine.Debits = maps.Clone(read.Debits)
				if verdict := mine.Take(pods[i], rapid.Bool().Draw(t, "removal"), start); readVersion == version && verdict <= disruption.Debited && pods[i].Serving {
					stored, granted[i] = mine, true
					version++
				}
			},
			"happen": func(t *rapid.T) {
				if i := some(t); granted[i] {
					pods[i].Serving = false
					delete(granted, i)
				}
			},
			"mark": func(t *rapid.T) { pods[some(t)].Leaving = true },
			"recover": func(t *rapid.T) {
				if i := some(t); !pods[i].Serving {
					pods[i].Serving, pods[i].Leaving = true, false
				}
			},
			"count": func(*rapid.T) {
				debits := maps.Clone(stored.Debits)
				for _, pod := range pods {
					if !pod.Serving {
						delete(debits, pod.Name)
					}
				}
				stored, _ = disruption.NewRoll(pods...).Count(desired, debits, start)
				version++
			},
			"": func(t *rapid.T) {
				safe := 0
				for i, pod := range pods {
					if pod.Serving && !granted[i] {
						safe++
					}
				}
				if safe < desired {
					t.Fatalf("%d pods are sure to serve, and %d must", safe, desired)
				}
			},
		})
	})
}
