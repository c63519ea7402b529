//go:build tools

package tools

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"fairlead.dev/fairlead/test/monitoring"
)

func TestPrometheusTakesEveryQuery(t *testing.T) {
	_, queries, err := monitoring.Read()
	must(t, err)
	rules := "groups:\n- name: all\n  rules:\n"
	for i, query := range queries {
		rules += fmt.Sprintf("  - {record: query%d, expr: %q}\n", i, query)
	}
	if said := run(t, map[string]string{"rules.yaml": rules}, "promtool", "check", "rules", "rules.yaml"); !strings.Contains(said, fmt.Sprint(len(queries), " rules found")) {
		t.Error(said)
	}
}

// Each alert fires on its own fault, and then no other does.
func TestAlertsFire(t *testing.T) {
	const one = `{job="fairlead", instance="a"}`
	healthy := map[string]string{
		`up` + one: "1+0x130", `up{job="fairlead", instance="b"}`: "1+0x130", "fairlead_leader" + one: "1+0x130", "fairlead_ready" + one: "1+0x130",
		"process_start_time_seconds" + one: "5+0x130", `fairlead_api_writes_total{job="fairlead", code="200"}`: "0+600x130",
		`fairlead_api_writes_total{job="fairlead", code="409"}`: "0+600x130", "fairlead_evictions_stopped" + one: "0+0x130",
		"fairlead_admission_duration_seconds_count" + one: "0+100x130", "fairlead_admission_duration_seconds_sum" + one: "0+1x130",
	}
	faults := map[string]map[string]string{
		"":                         nil,
		"FairleadDown":             {`up` + one: "0+0x130", `up{job="fairlead", instance="b"}`: "0+0x130"},
		"FairleadNoLeader":         {"fairlead_leader" + one: "0+0x130"},
		"FairleadNotReady":         {"fairlead_ready" + one: "0+0x130"},
		"FairleadNoStandby":        {`up` + one: "0+0x130"},
		"FairleadRestarting":       {"process_start_time_seconds" + one: "0+300x130"},
		"FairleadWritesFailing":    {`fairlead_api_writes_total{job="fairlead", code="503"}`: "0+300x130"},
		"FairleadControllerStuck":  {"fairlead_reconcile_stuck" + one: "1+0x130"},
		"FairleadFallingBehind":    {"fairlead_reconcile_backlog" + one: "2000+0x130"},
		"FairleadAdmissionSlow":    {"fairlead_admission_duration_seconds_sum" + one: "0+200x130"},
		"FairleadEvictionStorm":    {"kueue_evicted_workloads_total" + one: "0+300x130"},
		"FairleadEvictionsStopped": {"fairlead_evictions_stopped" + one: "1+0x130"},
		"FairleadWarning":          {"fairlead_warnings" + one: "1+0x130"},
		"FairleadMemberNotReady":   {"fairlead_members_not_ready" + one: "1+0x130"},
	}
	alerts, _, err := monitoring.Read()
	if must(t, err); len(alerts) != len(faults)-1 {
		t.Errorf("%d faults are tried for %d alerts", len(faults)-1, len(alerts))
	}
	var tests strings.Builder
	tests.WriteString("rule_files: [alerts.yaml]\nevaluation_interval: 2m\ntests:\n")
	for alert, fault := range faults {
		tests.WriteString("- interval: 2m\n  input_series:\n")
		series := maps.Clone(healthy)
		maps.Copy(series, fault)
		for name, values := range series {
			fmt.Fprintf(&tests, "  - {series: %q, values: %q}\n", name, values)
		}
		firing := ""
		if alert != "" {
			firing = fmt.Sprintf(`{labels: '{alertname=%q}', value: 1}`, alert)
		}
		fmt.Fprintf(&tests, "  promql_expr_test: [{expr: 'count by (alertname) (ALERTS{alertstate=\"firing\"})', eval_time: 250m, exp_samples: [%s]}]\n", firing)
	}
	rules, err := os.ReadFile(monitoring.AlertsFile)
	must(t, err)
	run(t, map[string]string{"alerts.yaml": string(rules), "tests.yaml": tests.String()}, "promtool", "test", "rules", "tests.yaml")
}
