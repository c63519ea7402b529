package settings

import (
	"reflect"
	"strings"
	"testing"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
)

func mustParse(t *testing.T, text string) *Settings {
	t.Helper()
	s, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestShippedIsTheEnginesDefault(t *testing.T) {
	saved := "\ufeff# as an editor saves it\r\n---\r\n" + strings.ReplaceAll(Shipped, "\n", "\r\n")
	if got, want := mustParse(t, saved).Policy(vector.NewSpace()), schedule.DefaultPolicy(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSwitchesAndArguments(t *testing.T) {
	s, space := mustParse(t, `
actions: "allocate, gangreclaim"
configurations:
- {name: allocate, arguments: {fairlead.dev/reservation: false}}
- {name: gangreclaim, arguments: {maxDomains: 3, allowWholeBundle: false}}
tiers:
- plugins:
  - {name: sla, arguments: {sla-waiting-time: 1h}}
  - {name: gang, enableJobOrder: false, enableNodeOrder: false}
  - {name: priority, enableTaskOrder: false}
  - {name: conformance, enableReclaimable: false}
  - {name: capacity, enableHierarchy: true, arguments: {ancestorReclaimLevel: 2}}
  - {name: nodeorder, arguments: {leastrequested.weight: 0, podaffinity.weight: 7}}
  - {name: binpack, arguments: {binpack.weight: 10, binpack.resources: " a/gpu", binpack.resources.a/gpu: 4}}
  - name: resource-strategy-fit
    arguments: {resources: {"a/*": {type: MostAllocated, weight: 2}, "a/mig-*": {weight: 3}, a/gpu: {type: MostAllocated}}}
`), vector.NewSpace()
	p := s.Policy(space)
	got := []any{
		p.AdmitAll, p.Reserve, p.Preempt, p.Reclaim, p.WholeGangs, p.MaxDomains, p.Overcommit, p.Sharing, p.Ancestors, p.Order,
		s.PodPriority, s.Conformance, s.Hierarchy, s.PodAffinity, p.Scoring.LeastRequested, p.Scoring.Binpack, p.Scoring.BinpackResources.At(space.Dim("a/gpu")),
	}
	want := []any{
		true, false, false, true, false, 3, 0.0, quota.Capacity, 2, []schedule.Criterion{schedule.ByDeadline, schedule.ByPriority},
		false, false, true, 7, 0, 10, int64(4),
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for name, want := range map[string]int{"a/gpu": 1, "a/fpga": 2, "a/mig-1g": -3, "cpu": 0} {
		if got := p.Scoring.Strategy(space.Dim(name)); got != want {
			t.Errorf("the strategy for %s is %d, want %d", name, got, want)
		}
	}
}

func TestGangLimitsPreemptionToTheMinimum(t *testing.T) {
	for plugin, want := range map[string]bool{"{name: gang}": true, "{name: gang, enableJobStarving: false}": false, "{name: priority}": false} {
		if got := mustParse(t, "actions: allocate, preempt\ntiers: [{plugins: ["+plugin+"]}]").Policy(vector.NewSpace()).MinimumOnly; got != want {
			t.Errorf("with %s it is %v", plugin, got)
		}
	}
}

func TestArgumentsMayBeQuoted(t *testing.T) {
	const text = `
actions: allocate, preempt
configurations: [{name: preempt, arguments: {allowWholeBundle: 'False', maxDomains: '3'}}]
tiers: [{plugins: [{name: overcommit, arguments: {overcommit-factor: '1.5'}}, {name: predicates, arguments: {predicate.NodePortsEnable: 'true'}}]}]`
	if quoted, plain := mustParse(t, text), mustParse(t, strings.ReplaceAll(text, "'", "")); !reflect.DeepEqual(quoted, plain) {
		t.Errorf("got %+v, want %+v", quoted, plain)
	}
}

func TestRefusalsNameTheField(t *testing.T) {
	plugin := func(entries string) string {
		return "actions: allocate, preempt, reclaim\ntiers: [{plugins: [{name: proportion}, " + entries + "]}]"
	}
	for text, want := range map[string]string{
		"":                                      "actions: Required",
		"actions: [":                            "line 1",
		"action: allocate":                      `unknown field "action"`,
		"actions: allocate, shuffle":            `"shuffle"`,
		"actions: allocate, reclaim":            "proportion or capacity",
		Shipped + "metrics: {type: prometheus}": "metrics: ",
		Shipped + "configurations: [{name: enqueue, arguments: {x: 1}}]":               "configurations[0].arguments[x]",
		plugin("") + "\nconfigurations: [{name: preempt, arguments: {maxDomains: 2}}]": "preempt and reclaim",
		plugin("{name: tdm}"):                                                       `tiers[0].plugins[1].name: Unsupported value: "tdm"`,
		plugin("{name: proportion}"):                                                "Duplicate",
		plugin("{name: capacity}"):                                                  "either proportion or capacity",
		plugin("{name: gang, enableJobReady: false}"):                               "gang[enableJobReady]",
		plugin("{name: gang, enabledJobOrder: true}"):                               "gang[enabledJobOrder]",
		plugin("{name: gang, enableBestNode: maybe}"):                               "gang[enableBestNode]",
		plugin("{name: drf, enableHierarchy: true}"):                                "drf[enableHierarchy]",
		plugin("{name: pdb, enableReclaimable: false}"):                             "pdb[enableReclaimable]",
		plugin("{name: cdp, enablePreemptable: false}"):                             "cdp[enableReclaimable]",
		plugin("{name: predicates, arguments: {predicate.NodePortsEnable: false}}"): "predicates.arguments[predicate.NodePortsEnable]",
		plugin("{name: binpack, arguments: {binpack.cpu: -1}}"):                     "binpack.arguments[binpack.cpu]",
		plugin("{name: binpack, arguments: {binpack.resources.unlisted: 1}}"):       "[binpack.resources.unlisted]",
		plugin("{name: overcommit, arguments: {overcommit-factor: 0.5}}"):           "[overcommit-factor]",
		plugin("{name: sla, arguments: {sla-waiting-time: soon}}"):                  "[sla-waiting-time]",
		plugin("{name: resource-strategy-fit, arguments: {sra: {enabled: true}}}"):  `unknown field "enabled"`,
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want a refusal with %s", text, err, want)
		}
	}
}
