package flow

import (
	"errors"
	"testing"

	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
)

func TestANewFlowGivesItsTemplatesAMomentToArrive(t *testing.T) {
	const waiting, begun = "status: {state: {phase: Pending}}", "status: {state: {phase: Pending}, conditions: {f-a: {phase: Pending}}}"
	for name, test := range map[string]struct {
		stored, updated string
		refusal         error
		tries           int
		quiet           bool
	}{
		"at first":               {"{}", waiting, errNoTemplate, 0, true},
		"once it has waited":     {"{}", waiting, errNoTemplate, quietTries, false},
		"with another trouble":   {"{}", waiting, errors.New("forbidden"), 0, false},
		"with a step under way":  {"{}", begun, errNoTemplate, 0, false},
		"after its first status": {waiting, waiting, errNoTemplate, 0, false},
	} {
		if got := premature(read[*flowv1alpha1.JobFlow](t, test.stored), read[*flowv1alpha1.JobFlow](t, test.updated), test.refusal, test.tries); got != test.quiet {
			t.Errorf("%s: holds its status back: %v, want %v", name, got, test.quiet)
		}
	}
}
