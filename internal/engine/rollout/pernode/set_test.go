package pernode_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/engine/rollout/pernode"
)

func setOf(nodes []*pernode.Node) *pernode.Set {
	set := pernode.NewSet()
	for _, node := range nodes {
		set.Put(node)
	}
	return set
}

func TestAPlanDoesNotDependOnWhatCameBefore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rare := func(t *rapid.T) bool { return rapid.IntRange(0, 3).Draw(t, "rare") == 3 }
		set, nodes, names := pernode.NewSet(), map[string]*pernode.Node{}, rapid.StringMatching("[a-f]")
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				node := &pernode.Node{Name: names.Draw(t, "node"), Wanted: !rare(t), Tolerated: true, Selected: !rare(t)}
				for i := range rapid.IntRange(0, 2).Draw(t, "pods") {
					pod := &pernode.Pod{Leaving: rare(t), Pod: rollout.Pod{Name: fmt.Sprint(node.Name, i), Updated: rare(t), Marked: rare(t)}}
					if pod.Ready = !pod.Leaving && !rare(t); rare(t) {
						pod.State = rollout.PreparingDelete
						pod.Held = !rare(t)
					}
					pod.Available, node.Pods = pod.Serving() && !rare(t), append(node.Pods, pod)
				}
				nodes[node.Name] = node
				set.Put(node)
			},
			"drop": func(t *rapid.T) {
				name := names.Draw(t, "node")
				delete(nodes, name)
				set.Drop(name)
			},
			"plan": func(t *rapid.T) {
				few := rapid.IntRange(0, 2)
				goal := pernode.Goal{Partition: few.Draw(t, "partition"), Surge: few.Draw(t, "surge"), MaxUnavailable: 3, Burst: 4, Manual: rare(t)}
				if got, want := set.Next(goal), setOf(slices.Collect(maps.Values(nodes))).Next(goal); !reflect.DeepEqual(got, want) {
					t.Fatalf("planned %+v, and afresh %+v", got, want)
				}
			},
		})
	})
}

// BenchmarkPodEvent is one pod's change in the middle of a rollout, and the plan that follows.
func BenchmarkPodEvent(b *testing.B) {
	for _, size := range []int{50, 5000, 50000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			node := func(n int, updated, up bool) *pernode.Node {
				pod := &pernode.Pod{Pod: rollout.Pod{Name: fmt.Sprint(n), Updated: updated, Ready: up, Available: up}}
				return &pernode.Node{Name: pod.Name, Wanted: true, Tolerated: true, Selected: true, Pods: []*pernode.Pod{pod}}
			}
			set := pernode.NewSet()
			for n := range size {
				set.Put(node(n, n < size/5, n >= size/5))
			}
			for b.Loop() {
				set.Put(node(0, true, true))
				if len(set.Next(pernode.Goal{MaxUnavailable: size / 5, Burst: 250}).Steps) != 1 {
					b.Fatal("the next pod is not updated")
				}
				set.Put(node(0, true, false))
			}
		})
	}
}
