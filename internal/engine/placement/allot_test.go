package placement

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// byID has each pod belong to the job that its ID names.
type byID struct{}

func (byID) Owner(p *Pod) Owner { return Owner{Job: p.ID} }
func (byID) Leaving(*Pod) bool  { return false }

func cpuShape(cpu int) *Shape { return NewShape(Class{}, vector.Vector{int64(cpu)}) }

// yard is a small site of three levels, and a plain account of what is free on it.
type yard struct {
	*Overlay
	site  *Site
	hosts []string
	paths map[string][]string
	free  map[string]int
}

func drawYard(t *rapid.T) *yard {
	c := NewCluster(Scoring{})
	y := &yard{Overlay: c.NewOverlay(byID{}), paths: map[string][]string{}, free: map[string]int{}}
	y.site = y.NewSite()
	var addresses []Address
	for i := range rapid.IntRange(1, 6).Draw(t, "nodes") {
		host, size := fmt.Sprint("n", i), rapid.IntRange(0, 6).Draw(t, "size")
		path := []string{fmt.Sprint(rapid.IntRange(0, 1).Draw(t, "block")), fmt.Sprint(rapid.IntRange(0, 1).Draw(t, "rack")), host}
		down := rapid.IntRange(0, 9).Draw(t, "down") == 9
		c.SetNode(host, vector.Vector{int64(size)})
		if y.hosts, y.paths[host], y.free[host] = append(y.hosts, host), path, size; down {
			y.free[host] = 0
		}
		addresses = append(addresses, Address{host, path, host, down})
	}
	y.site.Arrange(addresses)
	return y
}

func (y *yard) drawDemand(t *rapid.T) Demand {
	d := Demand{
		Site: y.site, Shape: cpuShape(rapid.IntRange(1, 2).Draw(t, "cpu")), Count: rapid.IntRange(1, 3).Draw(t, "count"),
		Closeness: Closeness(rapid.IntRange(0, 2).Draw(t, "closeness")), Tier: rapid.IntRange(1, 3).Draw(t, "tier"),
	}
	if d.Closeness != Unconstrained && rapid.Bool().Draw(t, "led") {
		d.Leader = cpuShape(rapid.IntRange(1, 4).Draw(t, "leader"))
		return d
	}
	size := 1
	for tier := LeafTier; tier <= d.Tier && size < 4; tier++ {
		if rapid.Bool().Draw(t, "sliced") {
			size *= 2
			d.Slices = slices.Insert(d.Slices, 0, Slice{tier, size})
		}
	}
	d.Count = min(d.Count*size, 8)
	return d
}

func (y *yard) together(hosts []string, tier int) bool {
	domain := func(host string) string { return strings.Join(y.paths[host][:4-tier], "/") }
	return !slices.ContainsFunc(hosts, func(host string) bool { return domain(host) != domain(hosts[0]) })
}

// allows reports whether the pods, by rank, may be on these hosts, with the leader last.
func (y *yard) allows(d Demand, hosts []string) bool {
	taken := map[string]int{}
	for rank, host := range hosts {
		shape := d.Shape
		if rank == d.Count {
			shape = d.Leader
		}
		if taken[host] += int(shape.Request[0]); taken[host] > y.free[host] {
			return false
		}
	}
	for _, layer := range d.Slices {
		for run := range slices.Chunk(hosts, layer.Size) {
			if !y.together(run, layer.Tier) {
				return false
			}
		}
	}
	return d.Closeness != Required || y.together(hosts, d.Tier)
}

func podsOf(d Demand) int {
	if d.Leader != nil {
		return d.Count + 1
	}
	return d.Count
}

// search tries every host for each of the remaining pods whose host in fixed is "".
func (y *yard) search(d Demand, hosts, fixed []string) bool {
	if !y.allows(d, hosts) || len(hosts) == len(fixed) {
		return y.allows(d, hosts)
	}
	return slices.ContainsFunc(y.hosts, func(host string) bool {
		want := fixed[len(hosts)]
		return (want == "" || want == host) && y.search(d, append(hosts, host), fixed)
	})
}

func ranked(a Allotment) (hosts []string) {
	for _, lot := range slices.Concat(a.Lots, a.Leader) {
		hosts = append(hosts, slices.Repeat([]string{lot.Leaf}, lot.Count)...)
	}
	return hosts
}

// Through a series of promises, bindings and departures, each allotment keeps
// its bounds and overfills no node, and none is refused that a search finds.
func TestAllotMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		y := drawYard(t)
		for round := range 4 {
			d := y.drawDemand(t)
			open := make([]string, podsOf(d))
			all, unmet := y.Allot([]Demand{d})
			if possible := y.search(d, nil, open); possible != (unmet == nil) || possible != y.Fits([]Demand{d}) {
				t.Fatalf("%+v on %v: a search says %v, and Allot %+v", d, y.free, possible, unmet)
			} else if !possible {
				continue
			}
			hosts := ranked(all[0])
			if len(hosts) != podsOf(d) || !y.allows(d, hosts) {
				t.Fatalf("%+v on %v was given %v", d, y.free, hosts)
			}
			for strict := d; d.Closeness == Preferred && strict.Tier <= 3; strict.Tier++ {
				if strict.Closeness = Required; y.search(strict, nil, open) && !y.together(hosts, strict.Tier) {
					t.Fatalf("%+v was given %v, though one domain of tier %d has room", d, hosts, strict.Tier)
				}
			}
			y.keep(t, fmt.Sprint("job", round), d, all[0])
		}
	})
}

// keep promises an allotment, and has some of its pods come and some of those go again.
func (y *yard) keep(t *rapid.T, job string, d Demand, a Allotment) {
	pledges := []Pledge{{Site: y.site, Shape: d.Shape, Lots: a.Lots, Count: d.Count}}
	if d.Leader != nil {
		pledges = append(pledges, Pledge{Set: "leader", Site: y.site, Shape: d.Leader, Lots: a.Leader, Count: 1})
		y.free[a.Leader[0].Leaf] -= int(d.Leader.Request[0])
	}
	y.Promise(job, pledges)
	for _, host := range ranked(a)[:d.Count] {
		y.free[host] -= int(d.Shape.Request[0])
		if fate := rapid.IntRange(0, 2).Draw(t, "fate"); fate > 0 {
			pod := &Pod{ID: job, Shape: d.Shape}
			y.cluster.Occupy(pod, host)
			if y.Freed(); fate > 1 {
				y.cluster.Vacate(pod)
			}
		}
	}
}

// A replacement moves only the failed host's pods, keeps every bound, and is found whenever there is one.
func TestReplaceMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		y := drawYard(t)
		d := y.drawDemand(t)
		old, unmet := y.Allot([]Demand{d})
		if unmet != nil {
			return
		}
		before := ranked(old[0])
		failed := rapid.SampledFrom(before).Draw(t, "failed")
		if d.Leader != nil && old[0].Leader[0].Leaf == failed && slices.Contains(before[:d.Count], failed) {
			return // two shapes move in turn, which is not exact
		}
		free := y.free
		y.free = map[string]int{}
		y.keep(t, "job", d, old[0])
		y.free, free[failed] = free, 0

		fixed := slices.Clone(before)
		for rank := range fixed {
			if fixed[rank] == failed {
				fixed[rank] = ""
			}
		}
		replaced, ok := y.Replace([]Demand{d}, old, failed)
		if possible := y.search(d, nil, fixed); possible != ok {
			t.Fatalf("%+v on %v without %s, of %v: a search says %v", d, before, failed, y.free, possible)
		} else if !possible {
			return
		}
		after := ranked(replaced[0])
		size := d.Count
		if n := len(d.Slices); n > 0 {
			size = d.Slices[n-1].Size
		}
		// Each survivor is still in its slice. A leader, which comes last, is a slice of its own.
		slice := func(rank int) int { return rank/size + rank/d.Count*len(after) }
		places, kept := map[[2]string]int{}, true
		for rank, leaf := range after {
			places[[2]string{fmt.Sprint(slice(rank)), leaf}]++
		}
		for rank, leaf := range fixed {
			at := [2]string{fmt.Sprint(slice(rank)), leaf}
			places[at]--
			kept = kept && (leaf == "" || places[at] >= 0)
		}
		if !y.allows(d, after) || len(after) != len(before) || !kept {
			t.Fatalf("%+v on %v without %s became %v", d, before, failed, after)
		}
	})
}

// A promise to a leaf of several nodes moves aside for pods that come, its own or not.
func TestPromiseFloatsWithinItsLeaf(t *testing.T) {
	c := NewCluster(Scoring{})
	o := c.NewOverlay(byID{})
	site := o.NewSite()
	site.Arrange([]Address{{Node: "a", Path: []string{"r"}, Leaf: "r"}, {Node: "b", Path: []string{"r"}, Leaf: "r"}})
	c.SetNode("a", vector.Vector{4})
	c.SetNode("b", vector.Vector{4})
	one := cpuShape(1)
	wantRoom := func(want int) {
		t.Helper()
		if _, unmet := o.Allot([]Demand{{Site: site, Shape: one, Count: 9}}); unmet.Fit != want {
			t.Fatalf("there is room for %d, want %d", unmet.Fit, want)
		}
	}
	promise := o.Promise("job", []Pledge{{Site: site, Shape: one, Lots: []Lot{{"r", 3}}, Count: 3}})
	wantRoom(5)
	c.Occupy(&Pod{Shape: cpuShape(4)}, "a")
	wantRoom(1)
	c.Occupy(&Pod{ID: "job", Shape: one}, "b")
	wantRoom(1)
	if room := c.Room(one); room != 3 {
		t.Fatalf("placing pods sees room for %d, want 3", room)
	}
	o.Revoke(promise)
	wantRoom(3)
}

// BenchmarkAllot finds room in a three-tier tree of 10,000 partly used nodes. A
// cold run is the first for its shape since the nodes changed.
func BenchmarkAllot(b *testing.B) {
	c := NewCluster(DefaultScoring())
	o := c.NewOverlay(byID{})
	site := o.NewSite()
	var addresses []Address
	for i := range 10_000 {
		host := fmt.Sprintf("n%05d", i)
		c.SetNode(host, vector.Vector{16, 1 << 40, 110})
		c.Occupy(&Pod{Shape: cpuShape(i * 7 % 6)}, host)
		addresses = append(addresses, Address{Node: host, Path: []string{fmt.Sprint(i / 500), fmt.Sprint(i / 20), host}, Leaf: host})
	}
	site.Arrange(addresses)
	for _, load := range []struct {
		name string
		Demand
	}{
		{"required", Demand{Count: 1024, Closeness: Required, Tier: 3}},
		{"preferred", Demand{Count: 1024, Closeness: Preferred, Tier: 1}},
		{"unconstrained", Demand{Count: 1024}},
		{"slices", Demand{Count: 1024, Closeness: Required, Tier: 3, Slices: []Slice{{2, 64}, {1, 4}}}},
		{"leader", Demand{Count: 1024, Closeness: Required, Tier: 3, Leader: cpuShape(2)}},
		{"100,000 pods", Demand{Count: 100_000, Closeness: Preferred, Tier: 2}},
	} {
		load.Site, load.Shape = site, cpuShape(1)
		for _, cold := range []bool{false, true} {
			b.Run(fmt.Sprint(load.name, "/cold=", cold), func(b *testing.B) {
				o.Allot([]Demand{load.Demand})
				for b.Loop() {
					if cold {
						c.SetNode("n00000", vector.Vector{16, 1 << 40, 110})
						c.SetScoring(DefaultScoring())
					}
					if _, unmet := o.Allot([]Demand{load.Demand}); unmet != nil {
						b.Fatal(unmet)
					}
				}
			})
		}
	}
}
