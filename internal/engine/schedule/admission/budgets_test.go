package admission_test

import (
	"slices"
	"strings"
	"testing"

	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
)

func TestVictimsShareTheirBudget(t *testing.T) {
	for name, settings := range map[string]admission.Settings{"classic": {}, "fair": {FairSharing: []admission.Strategy{admission.BelowInitialShare}}} {
		t.Run(name, func(t *testing.T) {
			w, space, allowed := newWorld(settings), vector.NewSpace(), 1
			w.engine.SetBudgets(func(id string) []admission.Stake {
				if strings.HasPrefix(id, "web") {
					return []admission.Stake{{Budget: "web", Pods: 1, Allowed: allowed}}
				}
				return nil
			})
			victims := func(commands ...string) (names []string) {
				for _, command := range commands {
					do(t, w, space, strings.Fields(command))
				}
				for _, p := range w.run().Preemptions {
					names = append(names, p.Victim.ID)
				}
				slices.Sort(names)
				return names
			}
			victims("queue a f.gpu=4 within=lower", "submit web a gpu=1 times=3", "submit batch a gpu=1 priority=1")
			if got := victims("submit first a gpu=2 priority=9"); !slices.Equal(got, []string{"batch", "web3"}) {
				t.Fatalf("the first preempted %v", got)
			}
			if got := victims("submit second a gpu=1 priority=8"); got != nil {
				t.Fatalf("while web3 was still leaving, the second preempted %v", got)
			}
			allowed = 2
			w.engine.BudgetsChanged()
			if got := victims(); !slices.Equal(got, []string{"web2"}) {
				t.Fatalf("once the budget had eased, the second preempted %v", got)
			}
		})
	}
}
