package workload

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// Report is what Reflect made of one cluster's copy. Status is nil until there is word.
type Report struct {
	Cluster string
	Status  Object
}

// figure is a part of a status, and the way in which those of several copies become one.
type figure struct {
	at    Path
	merge func(Path, []Report) any
}

func merged(merge func(Path, []Report) any, paths string) (figures []figure) {
	for path := range strings.FieldsSeq(paths) {
		figures = append(figures, figure{Path(path), merge})
	}
	return figures
}

// The fields in which a report says how current it is.
const (
	observedGeneration = "observedGeneration"
	ownGeneration      = "generation"
	sourceGeneration   = "resourceTemplateGeneration"
)

// Reflect returns what Merge needs of a copy's status, and shares it with obj.
// source is the generation of the template that the copy was made from.
func (p *Profile) Reflect(obj Object, source int64) Object {
	whole, _ := obj["status"].(Object)
	if p.led || len(p.figures) == 0 {
		return whole
	}
	status := Object{}
	for _, f := range p.figures {
		f.at.Set(status, f.at.Get(whole))
	}
	for _, at := range p.context {
		at.Set(status, at.Get(whole))
	}
	if conditions := Path("conditions").list(status); conditions != nil {
		// These move at every step of a rollout, and each move would be a write.
		status["conditions"] = eachWithout(conditions, "lastUpdateTime", "lastProbeTime")
	}
	if p.tracked {
		Path(observedGeneration).Set(status, whole[observedGeneration])
		Path(ownGeneration).Set(status, Path("metadata.generation").Get(obj))
		status[sourceGeneration] = source
	}
	return status
}

func eachWithout(items []any, keys ...string) (rest []any) {
	for _, item := range items {
		members, _ := item.(Object)
		members = maps.Clone(members)
		maps.DeleteFunc(members, func(key string, _ any) bool { return slices.Contains(keys, key) })
		rest = append(rest, members)
	}
	return rest
}

// Merge returns the status that a template should have, given one report for each
// of its clusters in a stable order. That is nil for a kind that has no such rule.
func (p *Profile) Merge(template Object, reports []Report) Object {
	if !p.led && len(p.figures) == 0 {
		return nil
	}
	base, _ := template["status"].(Object)
	if p.job != nil && !p.led && p.job.Finished(template) != nil {
		return base // the API server allows no way back
	}
	if p.led && len(reports) > 0 {
		// A copy that is yet to report leaves the template as it is.
		if leader := slices.MinFunc(reports, func(a, b Report) int { return cmp.Compare(p.standing(a), p.standing(b)) }); leader.Status != nil {
			base = leader.Status
		}
	}
	status := Object{}
	maps.Copy(status, runtime.DeepCopyJSON(base))
	if p.led {
		delete(status, observedGeneration) // it counts the edits of a copy
	}
	for _, f := range p.figures {
		value := f.merge(f.at, reports)
		if _, number := f.at.Get(status).(int64); number && value == nil {
			value = int64(0) // schemas require some counters
		}
		f.at.Set(status, value)
	}
	generation := Path("metadata.generation").Get(template)
	if p.tracked && !slices.ContainsFunc(reports, func(r Report) bool {
		return r.Status[sourceGeneration] != generation || r.Status[ownGeneration] != r.Status[observedGeneration]
	}) {
		Path(observedGeneration).Set(status, generation)
	}
	if p.settle != nil {
		p.settle(template, status, reports)
	}
	return status
}

// standing is lowest for the copy that says most about the whole.
func (p *Profile) standing(r Report) int {
	obj := Object{"status": r.Status}
	var outcome *Outcome
	if p.job != nil {
		outcome = p.job.Finished(obj)
	}
	switch {
	case outcome != nil && !outcome.Succeeded:
		return 0
	case outcome != nil:
		return 5
	case r.Status == nil:
		return 2
	case !p.Healthy(obj):
		return 1
	case p.job != nil && !p.job.PodsReady.Holds(obj):
		return 3
	}
	return 4
}

// SameStatus takes what is zero or empty to be absent, as the API server does for many kinds.
func SameStatus(a, b any) bool { return reflect.DeepEqual(substance(a), substance(b)) }

func substance(value any) any {
	switch typed := value.(type) {
	case Object:
		members := Object{}
		for key, member := range typed {
			if member = substance(member); member != nil {
				members[key] = member
			}
		}
		value = members
	case []any:
		items := make([]any, len(typed))
		for i, item := range typed {
			items[i] = substance(item)
		}
		value = items
	}
	if !new(Test).accepts(match{value: value}) {
		return nil
	}
	return value
}

func first(at Path, reports []Report) any {
	for _, r := range reports {
		if value := at.Get(r.Status); value != nil {
			return value
		}
	}
	return nil
}

func sum(at Path, reports []Report) (total any) {
	for _, r := range reports {
		total = add(total, at.Get(r.Status))
	}
	return total
}

// add sums numbers, also inside objects and in the like-named items of lists. Of anything else it keeps a.
func add(a, b any) any {
	switch left := a.(type) {
	case nil:
		return b
	case int64:
		right, _ := b.(int64)
		return left + right
	case Object:
		both := maps.Clone(left)
		right, _ := b.(Object)
		for key, value := range right {
			both[key] = add(left[key], value)
		}
		return both
	case []any:
		both := slices.Clone(left)
		right, _ := b.([]any)
		for _, item := range right {
			if i := slices.IndexFunc(both, func(other any) bool { return sameName(item, other) }); i >= 0 {
				both[i] = add(both[i], item)
			} else {
				both = append(both, item)
			}
		}
		return both
	}
	return a
}

// texts returns the strings that are reported, sorted. The API's times sort as text.
func texts(at Path, reports []Report) (all []string) {
	for _, r := range reports {
		if text := at.text(r.Status); text != "" {
			all = append(all, text)
		}
	}
	slices.Sort(all)
	return all
}

func latest(at Path, reports []Report) any {
	if times := texts(at, reports); len(times) > 0 {
		return times[len(times)-1]
	}
	return nil
}

// worst takes the first of phases that some copy is in. One that has not reported is Pending.
func worst(phases ...string) func(Path, []Report) any {
	return func(at Path, reports []Report) any {
		for _, phase := range phases {
			if slices.ContainsFunc(reports, func(r Report) bool { return cmp.Or(at.text(r.Status), "Pending") == phase }) {
				return phase
			}
		}
		return "Pending"
	}
}

func items(at Path, reports []Report) (all []any) {
	for _, r := range reports {
		all = append(all, at.list(r.Status)...)
	}
	return all
}

func orNil(list []any) any {
	if len(list) == 0 {
		return nil
	}
	return list
}

func joined(at Path, reports []Report) any { return orNil(items(at, reports)) }

func containerStates(at Path, reports []Report) any {
	return orNil(eachWithout(items(at, reports), "volumeMounts", "allocatedResources", "allocatedResourcesStatus", "resources", "user"))
}

func distinct(at Path, reports []Report) any {
	text := func(item any) string {
		raw, _ := json.Marshal(item) // it came from JSON
		return string(raw)
	}
	all := items(at, reports)
	slices.SortFunc(all, func(a, b any) int { return cmp.Compare(text(a), text(b)) })
	return orNil(slices.CompactFunc(all, reflect.DeepEqual))
}

func byCluster(at Path, reports []Report) any {
	all := Object{}
	for _, r := range reports {
		entries, _ := at.Get(r.Status).(Object)
		for key, value := range entries {
			all[r.Cluster+"/"+key] = value
		}
	}
	return all
}
