package flow

import (
	"encoding/json"
	"maps"
	"slices"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// object is part of a Job's spec as JSON, which tells an unset field from a zero.
type object = map[string]any

// listRule says how the items of a list are matched with a patch's.
type listRule struct {
	// keys are the fields that may identify an item; the first that the patch sets does.
	keys []string
	// deep merges a matched item, which is otherwise replaced. Such an item with
	// no key stands for the one at its own position.
	deep bool
}

// Kubernetes' strategic merge would put new containers and variables first,
// where they change what exitCode tests and what $(NAME) can refer to.
var (
	lists = map[string]listRule{
		"tasks": {[]string{"name"}, true}, "containers": {[]string{"name"}, true}, "initContainers": {[]string{"name"}, true},
		"volumes": {keys: []string{"name", "mountPath"}}, "volumeMounts": {keys: []string{"mountPath"}},
		"env": {keys: []string{"name"}}, "ports": {keys: []string{"containerPort"}},
		"tolerations": {keys: []string{"key"}}, "hostAliases": {keys: []string{"ip"}},
	}
	// wholes hold alternatives, which a merge would mix.
	wholes = []string{"networkTopology", "affinity", "securityContext", "lifecycle", "livenessProbe", "readinessProbe", "startupProbe"}
)

// patched returns a template's spec with a step's patch laid over it.
func patched(template *batchv1alpha1.JobSpec, patch *flowv1alpha1.Patch) (spec batchv1alpha1.JobSpec, err error) {
	if patch == nil || patch.JobSpec == nil {
		return *template, nil
	}
	// Only names are defaulted here: the minimums must follow the patched replicas.
	base, named := *template.DeepCopy(), batchv1alpha1.Job{Spec: *template.DeepCopy()}
	named.Default()
	for i := range base.Tasks {
		base.Tasks[i].Name = named.Spec.Tasks[i].Name
	}
	var under, over object
	raw, err := json.Marshal(base)
	if err != nil {
		return spec, err
	}
	if err := kube.Decode(raw, &under); err != nil {
		return spec, err
	}
	if err := kube.Decode(patch.JobSpec.Raw, &over); err != nil {
		return spec, err
	}
	if raw, err = json.Marshal(overlay(under, over)); err == nil {
		err = kube.Decode(raw, &spec)
	}
	return spec, err
}

func overlay(under, over object) object {
	merged := object{}
	maps.Copy(merged, under)
	for name, value := range over {
		switch value := value.(type) {
		case nil: // what typed clients send for a list that they leave unset
		case object:
			below, _ := under[name].(object)
			if slices.Contains(wholes, name) {
				below = nil
			}
			merged[name] = overlay(below, value)
		case []any:
			below, _ := under[name].([]any)
			merged[name] = overlayList(below, value, lists[name])
		default:
			merged[name] = value
		}
	}
	return merged
}

func overlayList(under, over []any, rule listRule) []any {
	if rule.keys == nil {
		return over
	}
	merged := append([]any{}, under...)
	for position, entry := range over {
		item, ok := entry.(object)
		if !ok {
			return over // the arguments of the plugin named env
		}
		at := -1
		if k := slices.IndexFunc(rule.keys, func(key string) bool { return item[key] != nil && item[key] != "" }); k >= 0 {
			at = slices.IndexFunc(under, func(other any) bool {
				fields, _ := other.(object)
				return fields[rule.keys[k]] == item[rule.keys[k]]
			})
		} else if rule.deep && position < len(under) {
			at = position
			delete(item, rule.keys[0])
		}
		switch {
		case at < 0:
			merged = append(merged, item)
		case rule.deep:
			merged[at] = overlay(merged[at].(object), item)
		default:
			merged[at] = item
		}
	}
	return merged
}
