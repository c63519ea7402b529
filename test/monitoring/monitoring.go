// Package monitoring reads the chart's alerts and dashboard, for the tests that check them.
package monitoring

import (
	"errors"
	"os"
	"strings"

	"sigs.k8s.io/yaml"
)

// The files, as seen from a package of tests.
const (
	AlertsFile    = "../../charts/fairlead/files/alerts.yaml"
	dashboardFile = "../../charts/fairlead/files/dashboard.json"
)

// Alert is one rule.
type Alert struct {
	Name        string            `json:"alert"`
	Expr        string            `json:"expr"`
	Annotations map[string]string `json:"annotations"`
}

// Read returns the alerts, and the queries of both them and the dashboard, with Grafana's variables filled in.
func Read() (alerts []Alert, queries []string, err error) {
	var rules struct{ Groups []struct{ Rules []Alert } }
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	if err := errors.Join(parse(AlertsFile, &rules), parse(dashboardFile, &dashboard)); err != nil {
		return nil, nil, err
	}
	for _, group := range rules.Groups {
		for _, alert := range group.Rules {
			alerts, queries = append(alerts, alert), append(queries, alert.Expr)
		}
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.NewReplacer("$job", "fairlead", "$__rate_interval", "5m").Replace(target.Expr))
		}
	}
	return alerts, queries, nil
}

func parse[T any](name string, into *T) error {
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return yaml.Unmarshal(text, into)
}
