package workload

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const components Path = "spec.components[*]"

var appWrapper = Row{
	APIVersion: "workload.codeflare.dev/v1beta2", Kind: "AppWrapper", Suspend: "spec.suspend",
	Active: isTrue("QuotaReserved"), PodsReady: isTrue("PodsReady"),
	Succeeded: is("status.phase", "Succeeded"),
	Failed:    &Test{All: []Test{*is("status.phase", "Failed"), {Not: isTrue("ResourcesDeployed")}}},
	code:      code{read: readAppWrapper, steer: steerAppWrapper, unsteer: unsteerAppWrapper},
}

// wrapped holds the kinds whose pod sets AppWrapper's own controller finds when
// a component declares none. Both must find the same, in the same order.
var wrapped = map[string]struct {
	root  Path
	rules []PodSetRule
}{
	"v1/Pod":                          {"", []PodSetRule{{Template: "template"}}},
	"apps/v1/Deployment":              {"template.spec", []PodSetRule{{Template: "template", Count: "replicas"}}},
	"apps/v1/StatefulSet":             {"template.spec", []PodSetRule{{Template: "template", Count: "replicas"}}},
	"batch/v1/Job":                    {"template", batchJob.PodSets},
	"jobset.x-k8s.io/v1alpha2/JobSet": {"template", jobSet.PodSets},
	"kubeflow.org/v1/PyTorchJob":      {"template", pyTorchJob.PodSets},
	"ray.io/v1/RayCluster":            {"template.spec", rayGroups},
	"ray.io/v1/RayJob":                {"template.spec.rayClusterSpec", rayGroups},
}

func readAppWrapper(obj Object, _ Lookup) (all []PodSet, err error) {
	// An object that awaits admission may have no name yet.
	name := cmp.Or(Path("metadata.name").text(obj), Path("metadata.generateName").text(obj)+"xxxxx")
	for _, component := range components.matches(obj) {
		sets, err := readComponent(obj, component)
		if err != nil {
			return nil, err
		}
		for i, set := range sets {
			var added Directives
			at := component.path.join(Path(fmt.Sprintf("podSetInfos[%d]", i)))
			if err := convert(at.Get(obj), &added, at); err != nil {
				return nil, err
			}
			set.Name, set.at, set.base = strings.ToLower(fmt.Sprintf("%s-%d", name, len(all))), component.path, DirectivesOf(&set.Template)
			set.base.Overlay(added).Store(&set.Template)
			all = append(all, set)
		}
	}
	return all, nil
}

func readComponent(obj Object, component match) (sets []PodSet, err error) {
	declared := Path("podSets").list(component.value)
	if len(declared) == 0 {
		known := wrapped[Path("template.apiVersion").text(component.value)+"/"+Path("template.kind").text(component.value)]
		return readSets(obj, component.path.join(known.root), known.rules...)
	}
	for i, entry := range declared {
		rule := PodSetRule{Template: Path(Path("path").text(entry)), Count: Path(fmt.Sprintf("podSets[%d].replicas", i))}
		set, err := rule.read(obj, component)
		if err != nil {
			return nil, err
		}
		hint := func(name string) string {
			text, _ := child(Path("annotations").Get(entry), "workload.codeflare.dev.appwrapper/tas-"+name).(string)
			return text
		}
		set.Ranks.IndexLabel = hint("pod-index-label")
		if groups, err := strconv.ParseInt(hint("sub-group-count"), 10, 32); err == nil {
			set.Ranks.GroupLabel, set.Ranks.Groups = hint("sub-group-index-label"), int32(groups)
		}
		sets = append(sets, set)
	}
	return sets, nil
}

func steerAppWrapper(obj Object, sets []PodSet, want []Directives) {
	unsteerAppWrapper(obj)
	for i, set := range sets {
		infos := set.at.join("podSetInfos")
		infos.Set(obj, append(infos.list(obj), tree(want[i].beyond(set.base))))
	}
}

func unsteerAppWrapper(obj Object) {
	for _, component := range components.matches(obj) {
		component.path.join("podSetInfos").Set(obj, nil)
	}
}
