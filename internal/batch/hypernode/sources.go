package hypernode

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"
)

// Where discovery is configured.
const (
	ConfigMap = "volcano-controller-configmap"
	Key       = "volcano-controller.conf"
)

// CheckSources says what is wrong with a configuration.
func CheckSources(text string) error {
	_, err := parseSources(text)
	return err
}

const (
	labelSource = "label"
	maxLevels   = 16
)

// layouts has, for each type of network, the node label of each tier from the
// first up. It is nil while discovery is off.
type layouts map[string][]string

func parseSources(text string) (layouts, error) {
	var doc struct {
		Sources []struct {
			Source  string `json:"source"`
			Enabled bool   `json:"enabled"`
			// Labels are followed as they change, which meets any interval, and take no credentials.
			Interval    *metav1.Duration `json:"interval"`
			Credentials json.RawMessage  `json:"credentials"`
			Config      json.RawMessage  `json:"config"`
		} `json:"networkTopologyDiscovery"`
	}
	if err := yaml.UnmarshalStrict([]byte(text), &doc); err != nil {
		return nil, err
	}
	var found layouts
	var problems field.ErrorList
	for i, source := range doc.Sources {
		switch path := field.NewPath("networkTopologyDiscovery").Index(i); {
		case !source.Enabled:
		case source.Source != labelSource:
			problems = append(problems, field.NotSupported(path.Child("source"), source.Source, []string{labelSource}))
		case found != nil:
			problems = append(problems, field.Duplicate(path.Child("source"), source.Source))
		default:
			found = layouts{}
			problems = append(problems, found.read(source.Config, path.Child("config"))...)
		}
	}
	if len(problems) > 0 {
		return nil, problems.ToAggregate()
	}
	return found, nil
}

func (l layouts) read(raw json.RawMessage, path *field.Path) (problems field.ErrorList) {
	var config struct {
		Types map[string][]struct {
			NodeLabel string `json:"nodeLabel"`
		} `json:"networkTopologyTypes"`
	}
	if err := yaml.UnmarshalStrict(raw, &config); err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	if path = path.Child("networkTopologyTypes"); len(config.Types) == 0 {
		return field.ErrorList{field.Required(path, "list the node labels of at least one type of network")}
	}
	for _, name := range slices.Sorted(maps.Keys(config.Types)) {
		levels, at := config.Types[name], path.Key(name)
		if len(levels) > maxLevels {
			problems = append(problems, field.TooMany(at, len(levels), maxLevels))
			continue
		}
		var keys []string
		for i, level := range levels {
			problems = append(problems, metavalidation.ValidateLabelName(level.NodeLabel, at.Index(i).Child("nodeLabel"))...)
			if slices.Contains(keys, level.NodeLabel) {
				problems = append(problems, field.Duplicate(at.Index(i).Child("nodeLabel"), level.NodeLabel))
			}
			keys = slices.Insert(keys, 0, level.NodeLabel)
		}
		if len(keys) < 2 || keys[0] != corev1.LabelHostname {
			problems = append(problems, field.Required(at, "list the labels from the top tier down, and then "+corev1.LabelHostname))
		} else {
			l[name] = keys[1:]
		}
	}
	return problems
}
