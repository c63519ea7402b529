package placement

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/vector"
	_ "fairlead.dev/fairlead/internal/seeded"
)

// However the cluster changed since a shape last looked, its ranking equals one made afresh.
func TestRankingsKeepUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := NewCluster(DefaultScoring())
		upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "n") }
		liking := map[string]int32{}
		class := Class{Key: "c", Judge: func(n *Node) Verdict {
			if liking[n.Name] == 0 {
				return Verdict{Refusal: "are disliked"}
			}
			return Verdict{Liking: liking[n.Name]}
		}}
		shapes := []*Shape{NewShape(Class{}, vector.Vector{1, 1, 1}), NewShape(class, vector.Vector{2, 1, 1}), NewShape(class, vector.Vector{0, 3, 1})}
		var pods []*Pod
		t.Repeat(map[string]func(*rapid.T){
			"node": func(*rapid.T) {
				name := fmt.Sprint("n", upTo(20))
				liking[name] = int32(upTo(3))
				c.SetNode(name, vector.Vector{int64(upTo(9)), int64(upTo(9)), 9})
			},
			"drop": func(*rapid.T) { c.RemoveNode(fmt.Sprint("n", upTo(20))) },
			"occupy": func(*rapid.T) {
				for range 1 + upTo(1)*upTo(80) {
					pods = append(pods, &Pod{Shape: shapes[upTo(2)]})
					c.Occupy(pods[len(pods)-1], fmt.Sprint("n", upTo(20)))
				}
			},
			"vacate": func(*rapid.T) {
				for keep := upTo(len(pods)); len(pods) > keep; pods = pods[:len(pods)-1] {
					c.Vacate(pods[len(pods)-1])
				}
			},
			"crowd the shapes out of the cache": func(*rapid.T) {
				for i := range maxRankings {
					c.Room(NewShape(Class{}, vector.Vector{int64(i % 4), int64(i / 4), 2}))
				}
			},
			"look": func(t *rapid.T) {
				s := shapes[upTo(2)]
				r, room := c.ranking(s), 0
				var want []*Node
				for _, n := range c.byName {
					if c.Fits(s, n) && (s.Class.Judge == nil || s.Class.Judge(n).Refusal == "") {
						slots, _ := c.slots(s, n, n.used)
						want, room = append(want, n), room+int(slots)
					}
				}
				rank := func(n *Node) int64 { return c.scoring.rank(s, n, r.class.of(n), r.class) }
				slices.SortFunc(want, func(a, b *Node) int {
					if rank(a) != rank(b) {
						return int(rank(b) - rank(a))
					}
					return strings.Compare(a.Name, b.Name)
				})
				if got := slices.Collect(r.descending); !slices.Equal(got, want) || r.room != room {
					t.Fatalf("ranked %d nodes with room for %d, want %d with room for %d, or in another order", len(got), r.room, len(want), room)
				}
			},
		})
	})
}

func TestScoring(t *testing.T) {
	const gpu = 3
	request := vector.Vector{1000, 1 << 30, 1, 1}
	for name, test := range map[string]struct {
		scoring Scoring
		verdict Verdict // of the empty node
		want    string
	}{
		"least requested spreads":           {scoring: Scoring{LeastRequested: 1}, want: "empty"},
		"most requested packs":              {scoring: Scoring{MostRequested: 1, Balanced: 1}, want: "half"},
		"binpack weighs the resource":       {scoring: Scoring{LeastRequested: 1, Binpack: 2, BinpackResources: vector.Vector{gpu: 1}}, want: "half"},
		"by default, ties go to the fuller": {scoring: DefaultScoring(), want: "half"},
		"a liking outweighs that":           {scoring: DefaultScoring(), verdict: Verdict{Liking: 1}, want: "empty"},
		"so do images":                      {scoring: DefaultScoring(), verdict: Verdict{Images: 30}, want: "empty"},
		"a dislike outweighs a liking":      {scoring: DefaultScoring(), verdict: Verdict{Liking: 50, Dislike: 1}, want: "half"},
	} {
		c := NewCluster(test.scoring)
		for _, node := range []string{"empty", "half"} {
			c.SetNode(node, vector.Vector{8000, 8 << 30, 110, 8})
		}
		for range 4 {
			c.Occupy(&Pod{Shape: NewShape(Class{}, request)}, "half")
		}
		pod := &Pod{Shape: NewShape(Class{Judge: func(n *Node) Verdict { return map[string]Verdict{"empty": test.verdict}[n.Name] }}, request)}
		if _, shortage := c.Place(&Ask{Need: 1, Parts: []Part{{Role: NoRole, Pods: []*Pod{pod}}}}); shortage != nil || pod.Node().Name != test.want {
			t.Errorf("%s: placed on %v, want %s", name, pod.Node(), test.want)
		}
	}
}
