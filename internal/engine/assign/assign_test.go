package assign_test

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/assign"
	_ "fairlead.dev/fairlead/internal/seeded"
)

var (
	strategies = map[string]assign.Strategy{"duplicated": assign.Duplicated, "static": assign.Static, "dynamic": assign.Dynamic, "aggregated": assign.Aggregated}
	reasons    = map[assign.Reason]string{
		assign.Leaving: "leaving", assign.Unselected: "unselected", assign.Ungrouped: "ungrouped", assign.Tainted: "tainted", assign.Away: "away",
		assign.Full: "full", assign.Outranked: "outranked", assign.Unweighted: "unweighted", assign.Unneeded: "unneeded",
	}
	causes = map[assign.Cause]string{assign.NoCluster: "no cluster", assign.TooFew: "too few", assign.NoRoom: "no room", assign.NoFit: "no fit"}
)

func number(text string) int {
	n, _ := strconv.Atoi(text) // what is left out is zero
	return n
}

// TestScenarios reads the notation that testdata/decisions explains.
func TestScenarios(t *testing.T) {
	datadriven.RunTest(t, "testdata/decisions", func(_ *testing.T, d *datadriven.TestData) string {
		r := &assign.Request{Unit: assign.Replicas, Strategy: strategies[d.Cmd], Stuck: map[string]int{}}
		for _, arg := range d.CmdArgs {
			readArgument(r, arg)
		}
		var clusters []*assign.Cluster
		for line := range strings.Lines(d.Input) {
			words := strings.Fields(line)
			facts := map[string]string{}
			for _, word := range words[1:] {
				key, value, _ := strings.Cut(word, "=")
				facts[key] = cmp.Or(value, "yes")
			}
			clusters = append(clusters, &assign.Cluster{
				Name: words[0], Labels: facts, Region: facts["region"], Provider: facts["provider"], Zones: strings.Split(facts["zones"], ""),
				Leaving: facts["leaving"] != "", Away: facts["away"] != "",
			})
			if facts["has"] != "" {
				r.Current = append(r.Current, assign.Share{Cluster: words[0], Replicas: number(facts["has"])})
			}
			r.Stuck[words[0]] = number(facts["stuck"])
		}
		asked := false
		r.Room = func(c *assign.Cluster) int { asked = true; return number(c.Labels["room"]) }
		r.Weight = func(c *assign.Cluster) int64 { return int64(number(c.Labels["weight"])) }
		r.Bar = func(c *assign.Cluster, held bool) (o assign.Objection) {
			if !held && (c.Away || c.Labels["tainted"] != "") {
				o.Reason = assign.Tainted
			}
			return o
		}
		return show(assign.Decide(clusters, r), asked)
	})
}

func readArgument(r *assign.Request, arg datadriven.CmdArg) {
	switch arg.Key {
	case "n":
		r.Replicas = number(arg.Vals[0])
	case "plain":
		r.Unit = assign.Plain
	case "gang":
		r.Unit = assign.Gang
	case "fresh":
		r.Fresh = true
	case "descending":
		r.Descending = true
	case "empty":
		r.KeepEmpty = true
	case "in":
		r.Group = arg.Vals[0]
	case "groups":
		for _, name := range arg.Vals {
			group := assign.Group{Name: name}
			for tier := range strings.SplitSeq(name, "/") {
				group.Tiers = append(group.Tiers, func(c *assign.Cluster) bool { return strings.Contains(tier, c.Name) })
			}
			r.Groups = append(r.Groups, group)
		}
	default:
		least, most, _ := strings.Cut(arg.Vals[0], "-")
		r.Spread = append(r.Spread, assign.Spread{By: assign.Field(arg.Key), Label: "rack", Min: number(least), Max: number(most)})
	}
}

func show(d assign.Decision, asked bool) string {
	var words []string
	if f := d.Failure; f != nil {
		words = append(words, strings.TrimSpace(fmt.Sprintf("FAILS, %s: %d of %d %s", causes[f.Cause], f.Have, f.Need, f.Spread))+";")
	}
	for _, s := range d.Shares {
		words = append(words, fmt.Sprintf("%s=%d", s.Cluster, s.Replicas))
	}
	for _, r := range d.Rejected {
		words = append(words, fmt.Sprintf("(%s %s)", r.Cluster, reasons[r.Reason]))
	}
	if d.Group != "" {
		words = append(words, "in "+d.Group)
	}
	if !asked {
		words = append(words, "[room not asked]")
	}
	return strings.Join(words, " ")
}

// world is a random fleet and request.
type world struct {
	clusters []*assign.Cluster
	room     map[string]int
	request  assign.Request
}

func draw(t *rapid.T) *world {
	upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "n") }
	w := &world{room: map[string]int{}}
	weights := map[string]int64{}
	w.request = assign.Request{
		Unit: assign.Replicas, Replicas: 1 + upTo(30), Strategy: assign.Strategy(upTo(3)), Descending: upTo(1) == 0,
		Room:   func(c *assign.Cluster) int { return w.room[c.Name] },
		Weight: func(c *assign.Cluster) int64 { return weights[c.Name] },
	}
	for i := range 1 + upTo(7) {
		c := &assign.Cluster{Name: strconv.Itoa(i), Region: strconv.Itoa(upTo(3)), Provider: strconv.Itoa(upTo(2))}
		w.clusters, w.room[c.Name], weights[c.Name] = append(w.clusters, c), upTo(15), int64(upTo(5))
		if upTo(3) == 0 {
			w.request.Current = append(w.request.Current, assign.Share{Cluster: c.Name, Replicas: 1 + upTo(6)})
		}
	}
	for _, by := range []assign.Field{assign.ByRegion, assign.ByProvider, assign.ByCluster} {
		if s := (assign.Spread{By: by, Min: 1 + upTo(1)}); upTo(2) == 0 {
			s.Max = upTo(1) * (s.Min + upTo(2))
			w.request.Spread = append(w.request.Spread, s)
		}
	}
	return w
}

func replicasIn(shares []assign.Share, cluster string) int {
	if i := slices.IndexFunc(shares, func(s assign.Share) bool { return s.Cluster == cluster }); i >= 0 {
		return shares[i].Replicas
	}
	return 0
}

func TestDecisionsAreSoundAndStable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := draw(t)
		r := &w.request
		d := assign.Decide(w.clusters, r)
		if d.Failure != nil {
			if !slices.Equal(d.Shares, r.Current) {
				t.Fatalf("a failure changed %v to %v", r.Current, d.Shares)
			}
			return
		}
		if len(d.Shares)+len(d.Rejected) != len(w.clusters) {
			t.Fatalf("not every cluster is accounted for: %+v", d)
		}
		total, spans := 0, map[assign.Field]map[string]bool{assign.ByCluster: {}, assign.ByRegion: {}, assign.ByProvider: {}}
		for _, s := range d.Shares {
			c := w.clusters[number(s.Cluster)]
			spans[assign.ByCluster][c.Name], spans[assign.ByRegion][c.Region], spans[assign.ByProvider][c.Provider] = true, true, true
			if total += s.Replicas; r.Strategy >= assign.Dynamic && s.Replicas > w.room[c.Name]+replicasIn(r.Current, c.Name) {
				t.Fatalf("%v exceeds the room %v", d.Shares, w.room)
			}
		}
		if r.Strategy == assign.Duplicated && total != r.Replicas*len(d.Shares) || r.Strategy != assign.Duplicated && total != r.Replicas {
			t.Fatalf("%v is not %d", d.Shares, r.Replicas)
		}
		for _, s := range r.Spread {
			span := len(spans[s.By])
			if r.Strategy != assign.Static && s.Max > 0 && span > s.Max || r.Strategy == assign.Duplicated && span < s.Min {
				t.Fatalf("%v breaks %+v", d.Shares, s)
			}
		}
		if len(r.Spread) > 0 && r.Strategy >= assign.Dynamic {
			return // a chosen cluster that got no replica may be chosen differently
		}
		r.Current = d.Shares
		for name := range w.room {
			w.room[name] = (w.room[name] * 7) % 16
		}
		if again := assign.Decide(w.clusters, r); !slices.Equal(again.Shares, d.Shares) {
			t.Fatalf("%v became %v, though only the free room changed", d.Shares, again.Shares)
		}
	})
}

func TestGrowthLowersNoShare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := draw(t)
		r := &w.request
		r.Spread, r.Current = nil, nil
		for r.Replicas = 1; r.Replicas < 40; r.Replicas++ {
			d := assign.Decide(w.clusters, r)
			for _, s := range r.Current {
				if replicasIn(d.Shares, s.Cluster) < s.Replicas {
					t.Fatalf("%v became %v", r.Current, d.Shares)
				}
			}
			r.Current = d.Shares
		}
	})
}

// schedule places bindings of every strategy, and returns the bytes allocated and the questions asked.
func schedule(tb testing.TB, clusterCount, bindings int) (bytes, questions uint64) {
	clusters := make([]*assign.Cluster, clusterCount)
	for i := range clusters {
		clusters[i] = &assign.Cluster{Name: fmt.Sprintf("member%04d", i), Region: strconv.Itoa(i % 5)}
	}
	spreads := [][]assign.Spread{nil, {{By: assign.ByCluster, Min: 2, Max: 3}}, {{By: assign.ByRegion, Min: 2}, {By: assign.ByCluster, Min: 2, Max: 4}}}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range bindings {
		d := assign.Decide(clusters, &assign.Request{
			Unit: assign.Replicas, Replicas: 1 + i%50, Strategy: assign.Strategy(i % 4), Spread: spreads[i%3],
			Bar:  func(*assign.Cluster, bool) assign.Objection { questions++; return assign.Objection{} },
			Room: func(c *assign.Cluster) int { questions++; return int(c.Name[len(c.Name)-1]) },
		})
		if d.Failure != nil {
			tb.Fatalf("binding %d: %+v", i, d.Failure)
		}
	}
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc, questions
}

func TestCostIsLinear(t *testing.T) {
	bytes, questions := schedule(t, 25, 300)
	for _, size := range [][2]int{{100, 300}, {25, 1200}} {
		if b, q := schedule(t, size[0], size[1]); b > 5*bytes || q > 4*questions {
			t.Errorf("%v costs %d bytes and %d questions, and a quarter of it %d and %d", size, b, q, bytes, questions)
		}
	}
}

func BenchmarkFleet(b *testing.B) {
	for _, size := range [][2]int{{10, 10_000}, {100, 1_000}, {100, 10_000}, {100, 100_000}} {
		b.Run(fmt.Sprintf("clusters=%d/bindings=%d", size[0], size[1]), func(b *testing.B) {
			var bytes uint64
			for b.Loop() {
				bytes, _ = schedule(b, size[0], size[1])
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size[1]), "ns/binding")
			b.ReportMetric(float64(bytes)/float64(size[1]), "B/binding")
		})
	}
}
