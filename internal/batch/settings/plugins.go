package settings

import (
	"cmp"
	"math"
	"strings"
	"time"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
)

// The ways to score a resource.
const (
	MostAllocated  = "MostAllocated"
	LeastAllocated = "LeastAllocated"
)

var plugins = map[string]func(p *parser, entry, args fields){
	"priority": (*parser).priority, "gang": (*parser).gang, "drf": (*parser).drf, "sla": (*parser).sla,
	"overcommit": (*parser).overcommit, "capacity": (*parser).capacity, "predicates": (*parser).predicates,
	"nodeorder": (*parser).nodeOrder, "binpack": (*parser).binpack, "resource-strategy-fit": (*parser).strategyFit,
	"network-topology-aware": (*parser).networkTopology, "nodegroup": (*parser).nodeGroup,

	"proportion":  func(p *parser, entry, _ fields) { p.share(entry, quota.Proportion) },
	"conformance": func(p *parser, entry, _ fields) { p.Conformance = p.shields(entry) },
	"cdp":         func(p *parser, entry, _ fields) { p.Cooldown = p.shields(entry) },
	"pdb":         func(p *parser, entry, _ fields) { p.picksVictims(entry, "budgets are always honoured") },
	"resourcequota": func(p *parser, entry, _ fields) {
		p.ResourceQuota = entry.on("enableJobEnqueued") && !p.policy.AdmitAll
	},
	"task-topology": func(p *parser, entry, args fields) {
		p.TaskAffinity, p.TaskOrder = scoring(entry, args.weight("task-topology.weight", 1)), entry.on("enableTaskOrder")
	},
	"numa-aware": func(p *parser, entry, args fields) {
		p.NUMA, p.NUMAWeight = entry.on("enablePredicate"), scoring(entry, args.weight("weight", 1))
	},
}

// scoring returns weight, or 0 if the plugin is not to rank nodes.
func scoring(entry fields, weight int) int {
	if !entry.on("enableNodeOrder") {
		return 0
	}
	return weight
}

func (p *parser) order(entry fields, by schedule.Criterion) {
	if entry.on("enableJobOrder") {
		p.policy.Order = append(p.policy.Order, by)
	}
}

// shields reports whether a plugin protects pods from the evicting actions in use.
func (p *parser) shields(entry fields) bool {
	preempt, reclaim := entry.on("enablePreemptable"), entry.on("enableReclaimable")
	if p.policy.Preempt && p.policy.Reclaim && preempt != reclaim {
		entry.refuse("enableReclaimable", "must equal enablePreemptable: a pod is protected from both actions or from neither")
	}
	return p.policy.Preempt && preempt || p.policy.Reclaim && reclaim
}

func (p *parser) picksVictims(entry fields, why string) {
	if p.policy.Preempt {
		entry.always(why, "enablePreemptable")
	}
	if p.policy.Reclaim {
		entry.always(why, "enableReclaimable")
	}
}

func (p *parser) priority(entry, _ fields) {
	p.order(entry, schedule.ByPriority)
	p.PodPriority = entry.on("enableTaskOrder")
	entry.always("subgroups go in the order of their pods", "enabledSubJobOrder")
	if p.policy.Preempt {
		entry.always("preemption goes by priority", "enablePreemptable", "enableJobStarving")
	}
}

func (p *parser) gang(entry, _ fields) {
	p.order(entry, schedule.MinimumFirst)
	entry.always("gangs and subgroups start whole or not at all",
		"enableJobReady", "enableJobPipelined", "enabledSubJobReady", "enabledSubJobPipelined", "enabledSubJobOrder")
	p.policy.MinimumOnly = entry.on("enableJobStarving") && p.policy.Preempt
}

func (p *parser) drf(entry, _ fields) {
	p.order(entry, schedule.ByShare)
	entry.never("for a tree of queues, use capacity's enableHierarchy", "enableHierarchy")
	if p.policy.Preempt {
		entry.never("preemption goes by priority, never by share", "enablePreemptable")
	}
}

func (p *parser) sla(entry, args fields) {
	const key = "sla-waiting-time"
	p.order(entry, schedule.ByDeadline)
	entry.always("an overdue gang is admitted and has nodes held", "enableJobEnqueued", "enableJobPipelined")
	p.Deadlines = true
	if text := take(args, key, ""); text != "" {
		if p.WaitingTime, _ = time.ParseDuration(text); p.WaitingTime <= 0 {
			args.refuse(key, "must be a positive duration, such as 1h30m")
		}
	}
}

func (p *parser) overcommit(entry, args fields) {
	const key = "overcommit-factor"
	factor := take(args, key, schedule.DefaultPolicy().Overcommit)
	if factor < 1 || factor > 1000 {
		args.refuse(key, "must be from 1 to 1000")
	}
	if entry.on("enableJobEnqueued") {
		p.policy.Overcommit = factor
	}
}

func (p *parser) share(entry fields, sharing quota.Sharing) {
	const why = "queues' amounts order, admit and limit their jobs together"
	if p.policy.Sharing != quota.Unshared {
		entry.refuse("name", "use either proportion or capacity")
	}
	p.policy.Sharing = sharing
	entry.always(why, "enableQueueOrder", "enableJobEnqueued", "enabledOverused", "enabledAllocatable")
	if p.policy.Reclaim {
		entry.always("reclaiming goes by what queues deserve", "enableReclaimable", "enablePreemptive")
	}
}

func (p *parser) capacity(entry, args fields) {
	p.share(entry, quota.Capacity)
	p.Hierarchy = take(entry, "enableHierarchy", false)
	p.policy.Ancestors = args.weight("ancestorReclaimLevel", 0)
	args.never("queues do not count claimed devices", "capacity.DynamicResourceAllocationEnable", "capacity.DRAConsumableCapacityEnable")
}

func (*parser) predicates(entry, args fields) {
	const why = "Kubernetes' filters are always in force"
	entry.always(why, "enablePredicate")
	for _, filter := range []string{
		"NodeAffinity", "NodePorts", "TaintToleration", "PodAffinity", "NodeVolumeLimits",
		"VolumeZone", "PodTopologySpread", "VolumeBinding", "DynamicResourceAllocation",
	} {
		args.always(why, "predicate."+filter+"Enable")
	}
	args.on("predicate.CacheEnable") // a cache changes no decision
	args.fixed("volumebinding.bindTimeoutSeconds", 600)
	args.fixed("dynamicresources.filterTimeoutSeconds", 10)
}

func (p *parser) nodeOrder(entry, args fields) {
	on, s := scoring(entry, 1), &p.policy.Scoring
	weight := func(name string, usual int) int { return on * args.weight(name+".weight", usual) }
	s.LeastRequested, s.MostRequested, s.Balanced = weight("leastrequested", 1), weight("mostrequested", 0), weight("balancedresource", 1)
	s.Liking, s.Dislike, s.Images = weight("nodeaffinity", 2), weight("tainttoleration", 3), weight("imagelocality", 1)
	p.PodAffinity, p.Spread = weight("podaffinity", 2), weight("podtopologyspread", 2)
}

func (p *parser) binpack(entry, args fields) {
	p.policy.Scoring.Binpack, p.Settings.binpack = scoring(entry, args.weight("binpack.weight", 1)), args.resourceWeights("binpack")
}

func (p *parser) networkTopology(entry, args fields) {
	const fading = "hypernode.binpack.normal-pod.fading"
	entry.always("a gang with a topology gets the closest HyperNode that has room", "enabledHyperNodeOrder", "enabledHyperNodeGradient")
	p.policy.MaxDomains = min(p.policy.MaxDomains, args.domains("hypernode.gradient.evict.max-hypernodes", math.MaxInt))
	p.Packing = Packing{scoring(entry, args.weight("weight", 1)), args.resourceWeights("hypernode.binpack"), take(args, fading, 0.8)}
	if p.Packing.Fading < 0 || p.Packing.Fading > 100 {
		args.refuse(fading, "must be from 0 to 100")
	}
	if !args.on("hypernode.binpack.normal-pod.enable") {
		p.Packing = Packing{}
	}
}

func (p *parser) nodeGroup(entry, args fields) {
	p.NodeGroups = NodeGroups{
		Filter: entry.on("enablePredicate"), Score: entry.on("enableNodeOrder"), Inherited: take(entry, "enableHierarchy", false),
		Strict: args.on("strict"), Ordered: take(args, "enablePreferredOrder", false),
	}
}

func (p *parser) strategyFit(entry, args fields) {
	on, s := scoring(entry, 1), &p.policy.Scoring
	s.Fit, p.strategy = on*args.weight("resourceStrategyFitWeight", 10), Weights{}
	for name, r := range take(args, "resources", map[string]struct {
		Type   string `json:"type"`
		Weight int    `json:"weight"`
	}{}) {
		key := "resources." + name
		if star := strings.Index(name, "*"); star == 0 || star > 0 && star < len(name)-1 {
			args.refuse(key, "a * must come last, after a prefix")
		}
		switch weight := cmp.Or(args.checkWeight(key, r.Weight), 1); r.Type {
		case MostAllocated:
			p.strategy[name] = weight
		case LeastAllocated, "":
			p.strategy[name] = -weight
		default:
			args.refuse(key, "the type must be "+MostAllocated+" or "+LeastAllocated)
		}
	}
	if len(p.strategy) == 0 {
		p.strategy = Weights{"cpu": -1, "memory": -1}
	}

	if sra := take(args, "sra", struct {
		Enable         bool    `json:"enable"`
		Resources      string  `json:"resources"`
		Weight         int     `json:"weight"`
		ResourceWeight Weights `json:"resourceWeight"`
	}{}); sra.Enable {
		s.Scarce, p.scarce = on*args.checkWeight("sra.weight", sra.Weight), Weights{}
		for _, name := range List(sra.Resources) {
			p.scarce[name] = args.checkWeight("sra.resourceWeight."+name, orOne(sra.ResourceWeight, name))
		}
	}

	if proportional := take(args, "proportional", struct {
		Enable             bool               `json:"enable"`
		Resources          string             `json:"resources"`
		ResourceProportion map[string]float64 `json:"resourceProportion"`
	}{}); proportional.Enable && entry.on("enablePredicate") {
		p.Headroom = map[string]Headroom{}
		for _, name := range List(proportional.Resources) {
			room := Headroom{orOne(proportional.ResourceProportion, name+".cpu"), orOne(proportional.ResourceProportion, name+".memory")}
			if p.Headroom[name] = room; min(room.CPU, room.Memory) < 0 {
				args.refuse("proportional.resourceProportion", "must not be negative")
			}
		}
	}
}

func orOne[N int | float64](numbers map[string]N, key string) N {
	if n, set := numbers[key]; set {
		return n
	}
	return 1
}
