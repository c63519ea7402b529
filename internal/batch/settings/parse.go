package settings

import (
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/valid"
)

// ReservationArgument of the action allocate, if false, holds no nodes for a blocked gang.
const ReservationArgument = "fairlead.dev/reservation"

type document struct {
	Actions string `json:"actions"`
	Tiers   []struct {
		Plugins []map[string]json.RawMessage `json:"plugins"`
	} `json:"tiers"`
	Configurations []struct {
		Name      string                     `json:"name"`
		Arguments map[string]json.RawMessage `json:"arguments"`
	} `json:"configurations"`
	Metrics map[string]json.RawMessage `json:"metrics"`
}

var actions = []string{"enqueue", "allocate", "backfill", "preempt", "reclaim", "gangpreempt", "gangreclaim"}

// switches are those that any plugin's entry may have. One that has nothing to
// do with its plugin has no effect, here as in Volcano.
var switches = []string{
	"enableJobOrder", "enableHierarchy", "enableJobReady", "enableJobPipelined", "enableTaskOrder", "enablePreemptable",
	"enableReclaimable", "enablePreemptive", "enableQueueOrder", "EnabledClusterOrder", "enablePredicate", "enableBestNode",
	"enableNodeOrder", "enableTargetJob", "enableReservedNodes", "enableJobEnqueued", "enabledVictim", "enableJobStarving",
	"enabledOverused", "enabledAllocatable", "enabledHyperNodeOrder", "enabledSubJobReady", "enabledSubJobPipelined",
	"enabledSubJobOrder", "enabledHyperNodeGradient",
}

type parser struct {
	Settings
	problems field.ErrorList
}

// Parse reads a configuration. The error names each field that is at fault.
func Parse(text string) (*Settings, error) {
	var doc document
	if err := yaml.UnmarshalStrict([]byte(text), &doc); err != nil {
		return nil, err
	}
	p := &parser{}
	p.readActions(&doc)
	seen := map[string]bool{}
	for i, tier := range doc.Tiers {
		for j, entry := range tier.Plugins {
			p.readPlugin(fields{entry, field.NewPath("tiers").Index(i).Child("plugins").Index(j), &p.problems}, seen)
		}
	}
	if p.policy.Reclaim && p.policy.Sharing == quota.Unshared {
		p.problems = append(p.problems, field.Required(field.NewPath("tiers"), "reclaiming needs the plugin proportion or capacity, to say what queues deserve"))
	}
	if len(doc.Metrics) > 0 {
		p.problems = append(p.problems, field.Forbidden(field.NewPath("metrics"), "Fairlead does not schedule by measured load"))
	}
	if len(p.problems) > 0 {
		return nil, p.problems.ToAggregate()
	}
	return &p.Settings, nil
}

func (p *parser) readActions(doc *document) {
	listed, path := List(doc.Actions), field.NewPath("actions")
	has := func(name string) bool { return slices.Contains(listed, name) }
	for _, name := range listed {
		p.problems = append(p.problems, valid.OneOf(path, name, actions...)...)
	}
	if !has("allocate") {
		p.problems = append(p.problems, field.Required(path, "without allocate no pod would get a node"))
	}
	shipped := schedule.DefaultPolicy()
	p.policy = schedule.Policy{
		Sharing: quota.Unshared, AdmitAll: !has("enqueue"),
		Preempt: has("preempt") || has("gangpreempt"), Reclaim: has("reclaim") || has("gangreclaim"),
		Reserve: shipped.Reserve, WholeGangs: shipped.WholeGangs, MaxDomains: shipped.MaxDomains,
	}

	type search struct {
		domains int
		whole   bool
	}
	searches := map[string]search{}
	usual := search{shipped.MaxDomains, shipped.WholeGangs}
	for i, c := range doc.Configurations {
		at := field.NewPath("configurations").Index(i)
		if _, repeated := searches[c.Name]; repeated {
			p.problems = append(p.problems, field.Duplicate(at.Child("name"), c.Name))
		}
		args, own := fields{c.Arguments, at.Child("arguments"), &p.problems}, usual
		take(args, "predicateErrorCacheEnable", true) // a cache changes no decision
		switch c.Name {
		case "enqueue", "backfill":
		case "allocate":
			p.policy.Reserve = args.on(ReservationArgument)
		case "preempt":
			// These trade the quality of a search for its speed. Fairlead's always runs every filter.
			args.on("enableTopologyAwarePreemption")
			for _, key := range []string{"topologyAwarePreemptWorkerNum", "minCandidateNodesPercentage", "minCandidateNodesAbsolute", "maxCandidateNodesAbsolute"} {
				take(args, key, 0)
			}
			fallthrough
		case "reclaim", "gangpreempt", "gangreclaim":
			own = search{args.domains("maxDomains", usual.domains), args.on("allowWholeBundle")}
		default:
			p.problems = append(p.problems, field.NotSupported(at.Child("name"), c.Name, actions))
			continue
		}
		searches[c.Name] = own
		args.finish()
	}
	first := ""
	for _, name := range []string{"preempt", "reclaim", "gangpreempt", "gangreclaim"} {
		own, configured := searches[name]
		if !configured {
			own = usual
		}
		switch {
		case !has(name):
		case first == "":
			first, p.policy.MaxDomains, p.policy.WholeGangs = name, own.domains, own.whole
		case own != search{p.policy.MaxDomains, p.policy.WholeGangs}:
			p.problems = append(p.problems, field.Forbidden(field.NewPath("configurations"),
				first+" and "+name+" share one search for victims, so they need the same maxDomains and allowWholeBundle"))
		}
	}
}

func (f fields) domains(key string, value int) int {
	if value = take(f, key, value); value < 1 {
		f.refuse(key, "must be at least 1")
	}
	return value
}

func (p *parser) readPlugin(entry fields, seen map[string]bool) {
	name := take(entry, "name", "")
	read, served := plugins[name]
	switch {
	case !served:
		p.problems = append(p.problems, field.NotSupported(entry.path.Child("name"), name, slices.Sorted(maps.Keys(plugins))))
		return
	case seen[name]:
		p.problems = append(p.problems, field.Duplicate(entry.path.Child("name"), name))
		return
	}
	seen[name], entry.path = true, field.NewPath(name)
	args := fields{take(entry, "arguments", map[string]json.RawMessage{}), entry.path.Child("arguments"), &p.problems}
	read(p, entry, args)
	for _, key := range switches {
		entry.on(key)
	}
	entry.finish()
	args.finish()
}
