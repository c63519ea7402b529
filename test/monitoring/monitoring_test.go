package monitoring

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"fairlead.dev/fairlead/internal/chart"
)

func TestEveryAlertHasARunbook(t *testing.T) {
	alerts, _, err := Read()
	if err != nil {
		t.Fatal(err)
	}
	runbooks, err := os.ReadFile("../../docs/runbooks.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, alert := range alerts {
		if alert.Annotations["runbook_url"] != "docs/runbooks.md#"+strings.ToLower(alert.Name) || !strings.Contains(string(runbooks), "\n## "+alert.Name+"\n") {
			t.Errorf("%s does not lead to its runbook", alert.Name)
		}
	}
	if written := strings.Count(string(runbooks), "\n## "); written != len(alerts) {
		t.Errorf("there are %d runbooks for %d alerts", written, len(alerts))
	}
}

func TestAHubsAlertsWatchItsOwnPods(t *testing.T) {
	objects, err := chart.Render("fleet", chart.Values{
		"hub":        map[string]any{"enabled": true},
		"monitoring": map[string]any{"prometheus": true, "grafana": true, "runbooks": "https://wiki.example/runbooks", "labels": map[string]any{"release": "ours"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	rendered := map[string]string{}
	for _, obj := range objects {
		if text, _ := json.Marshal(obj); obj.GetLabels()["release"] == "ours" {
			rendered[obj.GetKind()] = string(text)
		}
	}
	for _, want := range [][2]string{
		{"PodMonitor", `"app.kubernetes.io/name":"fairlead-hub"`},
		{"PrometheusRule", `absent(up{job=\"fairlead-hub\"} == 1)`},
		{"PrometheusRule", "https://wiki.example/runbooks#fairleaddown"},
		{"ConfigMap", `"grafana_dashboard":"1"`},
	} {
		if !strings.Contains(rendered[want[0]], want[1]) {
			t.Errorf("the %s lacks %s: %.600s", want[0], want[1], rendered[want[0]])
		}
	}
}
