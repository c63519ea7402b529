package ordinal_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/engine/rollout/ordinal"
)

func setOf(goal *ordinal.Goal, pods []*ordinal.Pod) *ordinal.Set {
	set := ordinal.NewSet(goal)
	for _, pod := range pods {
		set.Put(pod)
	}
	return set
}

func TestAPlanDoesNotDependOnWhatCameBefore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		flip := func(t *rapid.T) bool { return rapid.Bool().Draw(t, "flag") }
		rare := func(t *rapid.T) bool { return rapid.IntRange(0, 4).Draw(t, "rare") == 4 }
		goal := &ordinal.Goal{
			Ordinals: ordinal.Choose(1, 6, drawRanges(t)), Parallel: flip(t), Unordered: flip(t),
			Partition: rapid.IntRange(0, 4).Draw(t, "partition"), MaxUnavailable: rapid.IntRange(1, 5).Draw(t, "budget"),
		}
		set, pods, number := ordinal.NewSet(goal), map[int]*ordinal.Pod{}, rapid.IntRange(0, 9)
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				pod := &ordinal.Pod{Ordinal: number.Draw(t, "ordinal"), Leaving: rare(t), Stray: rare(t), Growing: rare(t)}
				if pod.Updated, pod.Marked, pod.Ready = flip(t), rare(t), !pod.Leaving && !rare(t); rare(t) {
					pod.State, pod.Held = rollout.PreparingUpdate, flip(t)
				}
				pod.Available, pods[pod.Ordinal] = pod.Serving() && !rare(t), pod
				set.Put(pod)
			},
			"drop": func(t *rapid.T) {
				n := number.Draw(t, "ordinal")
				delete(pods, n)
				set.Drop(n)
			},
			"": func(t *rapid.T) {
				if got, want := set.Next(5), setOf(goal, slices.Collect(maps.Values(pods))).Next(5); !reflect.DeepEqual(got, want) {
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
			pod := func(n int, updated, up bool) *ordinal.Pod {
				return &ordinal.Pod{Ordinal: n, Pod: rollout.Pod{Updated: updated, Ready: up, Available: up}}
			}
			set := ordinal.NewSet(&ordinal.Goal{Ordinals: ordinal.Choose(0, size, nil), Parallel: true, MaxUnavailable: size / 5})
			for n := range size {
				set.Put(pod(n, n >= size-size/5, n < size-size/5))
			}
			for b.Loop() {
				set.Put(pod(size-1, true, true))
				if len(set.Next(100).Steps) != 1 {
					b.Fatal("the next pod is not updated")
				}
				set.Put(pod(size-1, true, false))
			}
		})
	}
}
