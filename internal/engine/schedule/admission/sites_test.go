package admission_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// ground is a scenario's nodes and pods. Its commands are:
//
//	site FLAVOR [flat] BLOCK/RACK/HOST=GPUS...   flat: it has no topology
//	submit ... [required=|preferred=LEVEL unconstrained slices=LEVEL:SIZE,... leader=GPUS]
//	bind NAME HOST=PODS... [gpu=N]    pods come to nodes; NAME need not be a workload
//	delete NAME                       they are told to go
//	unbind NAME                       they are gone
//	due NAME | fail NAME HOST         a reservation asks for its delayed lots, or for others
//	tried NAME yes|no                 checks whether it was planned for in the last block
type ground struct {
	cluster *placement.Cluster
	pods    map[string][]*placement.Pod
	leaving map[string]bool
	waits   map[string]*admission.Wait
}

func (*ground) Owner(p *placement.Pod) placement.Owner {
	return placement.Owner{Job: p.ID, Set: "main"}
}
func (g *ground) Leaving(p *placement.Pod) bool { return g.leaving[p.ID] }

func shapeOf(request vector.Vector) *placement.Shape {
	request = slices.Clone(request)
	request.Set(vector.Pods, 1)
	return placement.NewShape(placement.Class{}, request)
}

func locate(set admission.PodSet, o options, space *vector.Space) []admission.PodSet {
	t := &admission.Topology{Level: o["required"] + o["preferred"]}
	if o.has("required") {
		t.Closeness = placement.Required
	} else if o.has("preferred") {
		t.Closeness = placement.Preferred
	}
	for layer := range strings.SplitSeq(o["slices"], ",") {
		if level, size, ok := strings.Cut(layer, ":"); ok {
			t.Slices = append(t.Slices, admission.Slice{Level: level, Size: number(size, 0)})
		}
	}
	if t.Level != "" || len(t.Slices) > 0 || o.has("unconstrained") {
		set.Topology, set.Class = t, fmt.Sprint(set.Class, *t)
	}
	sets := []admission.PodSet{set}
	if o.has("leader") {
		set.Name, set.Count, set.Request, t.Group = "leader", 1, nil, "g"
		set.Request.Set(space.Dim("gpu"), int64(number(o["leader"], 0)))
		sets = append(sets, set)
	}
	for i, set := range sets {
		sets[i].Shape = func([]string) *placement.Shape { return shapeOf(set.Request) }
	}
	return sets
}

func lotsOf(a admission.Admission) (text string) {
	for _, set := range a.PodSets {
		if set.Delayed {
			text += " delayed"
		} else if len(set.Lots) > 0 {
			text += fmt.Sprint(" ", set.Lots)
		}
	}
	return text
}

func doOnNodes(t *testing.T, w *world, space *vector.Space, words []string, o options) {
	if w.ground == nil {
		w.ground = &ground{placement.NewCluster(placement.Scoring{}), map[string][]*placement.Pod{}, map[string]bool{}, map[string]*admission.Wait{}}
		w.engine.UseNodes(w.ground.cluster, w.ground)
	}
	g, name := w.ground, words[1]
	gpus := func(n int) (v vector.Vector) {
		v.Set(space.Dim("gpu"), int64(n))
		return v
	}
	switch words[0] {
	case "site":
		var addresses []placement.Address
		for key, value := range o {
			if path := strings.Split(key, "/"); len(path) == 3 {
				offered := gpus(number(value, 0))
				offered.Set(vector.Pods, 110)
				g.cluster.SetNode(path[2], offered)
				addresses = append(addresses, placement.Address{Node: path[2], Path: path, Leaf: path[2]})
			}
		}
		w.engine.SetSite(name, map[bool][]string{false: {"block", "rack", "host"}}[o.has("flat")], addresses)
	case "bind":
		for host, count := range o {
			for i := 0; host != "gpu" && i < number(count, 0); i++ {
				p := &placement.Pod{ID: name, Shape: shapeOf(gpus(number(o["gpu"], 1)))}
				g.cluster.Occupy(p, host)
				g.pods[name] = append(g.pods[name], p)
			}
		}
	case "delete":
		g.leaving[name] = true
	case "unbind":
		for _, p := range g.pods[name] {
			g.cluster.Vacate(p)
		}
		delete(g.pods, name)
		delete(g.leaving, name)
	case "due":
		w.edit(name, func(spec *admission.WorkloadSpec) { spec.Reservation.Due = true })
	case "fail":
		w.edit(name, func(spec *admission.WorkloadSpec) { spec.Reservation.Failed = words[2] })
	case "tried":
		wait := w.engine.Workload(name).Wait() // each try makes a new one
		if tried := wait != g.waits[name]; tried != o.has("yes") {
			t.Errorf("%s: tried is %v", name, tried)
		}
		g.waits[name] = wait
	default:
		t.Fatalf("unknown command %q", words[0])
	}
}
