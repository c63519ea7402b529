package workload

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Profile describes how the objects of a kind are copied to other clusters. The
// zero Profile is that of a kind of which nothing is known.
type Profile struct {
	// count is the number of replicas, which may be divided. A missing one is 1.
	count Path
	// pods finds the pod templates of a kind that has no job.
	pods []PodSetRule
	// job is the row of a kind that can also be queued.
	job *Row
	// bare means that the object is itself a pod.
	bare bool
	// gang means that the pod sets run together in one cluster.
	gang bool
	// read replaces pods.
	read func(Object) ([]PodSet, error)

	// needs lists the references that are in no pod template.
	needs []need
	// strip and keep are for the fields that each cluster sets for itself.
	strip func(Object)
	keep  []Path
	// retain does what keep cannot.
	retain func(desired, observed Object)

	// figures are the parts of the status that are merged.
	figures []figure
	// led means that the rest is taken from the copy that is furthest from its goal.
	led bool
	// tracked means that the status has an observedGeneration.
	tracked bool
	// settle does what figures cannot. status is the merged one, to be edited.
	settle func(template, status Object, reports []Report)
	// context lists what else settle reads of a report.
	context []Path
	healthy func(Object) bool
}

// ProfileOf is never nil. All versions of a kind share one Profile.
func ProfileOf(kind schema.GroupKind) *Profile {
	if p, ok := profiles[kind.String()]; ok {
		return p
	}
	return &Profile{}
}

// PodSets returns the pods that obj stands for.
func (p *Profile) PodSets(obj Object, lookup Lookup) ([]PodSet, error) {
	switch {
	case p.bare:
		set := PodSet{Name: "pod", Count: 1}
		err := convert(obj["spec"], &set.Template.Spec, "spec")
		return []PodSet{set}, err
	case p.read != nil:
		return p.read(obj)
	case p.job != nil:
		return p.job.Read(obj, lookup)
	}
	return readSets(obj, "", p.pods...)
}

// NoLookup is the Lookup that finds nothing.
func NoLookup(schema.GroupVersionKind, string, string) Object { return nil }

// Gang reports whether the kind's pod sets must all go to one cluster.
func (p *Profile) Gang() bool { return p.gang }

// Replicas returns obj's like pods, or nil if the kind has no replicas.
func (p *Profile) Replicas(obj Object) (*PodSet, error) {
	if p.count == "" && !p.bare {
		return nil, nil
	}
	sets, err := p.PodSets(obj, NoLookup)
	if err != nil {
		return nil, err
	}
	set := &PodSet{}
	if len(sets) > 0 {
		set = &sets[0]
	}
	if p.job == nil { // a row knows what else bounds the count
		set.Count, err = p.count.count(obj, 1)
	}
	return set, err
}

// Resizable reports whether Resize has any effect.
func (p *Profile) Resizable() bool { return p.count != "" }

// Resize sets the number of replicas, if the kind has one.
func (p *Profile) Resize(obj Object, replicas int32) {
	if p.Resizable() {
		p.count.Set(obj, int64(replicas))
	}
}

// Containers returns the main containers that obj spells out, to be edited in place.
func (p *Profile) Containers(obj Object) (containers []Object) {
	sets, _ := p.PodSets(obj, NoLookup) // what cannot be read has none
	seen := map[Path]bool{}
	for _, set := range sets {
		if seen[set.Path] {
			continue
		}
		seen[set.Path] = true
		for _, m := range set.Path.join("spec.containers[*]").matches(obj) {
			if container, ok := m.value.(Object); ok {
				containers = append(containers, container)
			}
		}
	}
	return containers
}

// JudgesHealth reports whether Healthy can be false.
func (p *Profile) JudgesHealth() bool { return p.healthy != nil }

// Healthy judges one cluster's copy.
func (p *Profile) Healthy(obj Object) bool { return p.healthy == nil || p.healthy(obj) }
