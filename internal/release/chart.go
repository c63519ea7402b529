package release

import (
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"
)

// packChart does what `helm package` would, with the release's version and no clock.
func packChart(dir, version string) ([]entry, error) {
	chart, err := loader.LoadDir(dir)
	if err != nil {
		return nil, err
	}
	chart.Metadata.Version, chart.Metadata.AppVersion = strings.TrimPrefix(version, "v"), version
	metadata, err := yaml.Marshal(chart.Metadata)
	if err != nil {
		return nil, err
	}
	entries := []entry{{name: "fairlead/Chart.yaml", data: metadata}}
	for _, file := range chart.Raw {
		if file.Name != "Chart.yaml" {
			entries = append(entries, entry{name: "fairlead/" + file.Name, data: file.Data})
		}
	}
	return entries, nil
}
