package schedule_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// site is a small cluster of two blocks of two racks of two nodes, whose
// names are their paths: node 101 is in rack 10 of block 1.
type site struct {
	engine *schedule.Engine
	now    time.Time
	gpus   map[string]int
	gangs  map[string]schedule.GangSpec
	pods   map[string]schedule.PodSpec
}

func newSite(t *rapid.T, policy schedule.Policy) *site {
	s := &site{schedule.New(policy), time.Unix(1e9, 0), map[string]int{}, map[string]schedule.GangSpec{}, map[string]schedule.PodSpec{}}
	domains := []placement.DomainSpec{{Name: "0", Tier: 2}, {Name: "1", Tier: 2}}
	for rack := range 4 {
		name := fmt.Sprintf("%02b", rack)
		domains = append(domains, placement.DomainSpec{Name: name, Parent: name[:1], Tier: 1, Nodes: []string{name + "0", name + "1"}})
		for _, node := range domains[len(domains)-1].Nodes {
			s.gpus[node] = between(t, 1, 4)
			s.engine.SetNode(node, vector.Vector{0, 0, 99, int64(s.gpus[node])})
		}
	}
	s.engine.SetTopology(domains)
	for _, name := range []string{"a", "b"} {
		s.engine.SetQueue(name, schedule.QueueSpec{Reclaimable: true, Terms: quota.Terms{Weight: between(t, 1, 2), Deserved: vector.Vector{gpu: int64(between(t, 0, 8))}}})
	}
	return s
}

// domainOf returns the part of a node's name that pods under a bound must share.
func domainOf(node string, bound schedule.BoundSpec) string {
	if !bound.Set || bound.Tier > 2 {
		return ""
	}
	return node[:3-bound.Tier]
}

func randomBound(t *rapid.T) schedule.BoundSpec {
	return []schedule.BoundSpec{{}, {Set: true, Tier: 1}, {Set: true, Tier: 2}, {Set: true, Tier: placement.TopTier}}[between(t, 0, 3)]
}

func (s *site) submit(spec schedule.GangSpec, pods, gpus int, runTime time.Duration) string {
	name := fmt.Sprint("g", len(s.gangs))
	spec.Created, spec.Sequence = s.now, uint64(len(s.gangs))
	shape := placement.NewShape(placement.Class{}, vector.Vector{0, 0, 1, int64(gpus)})
	spec.MinResources.Add(shape.Request, int64(spec.MinPods))
	s.gangs[name] = spec
	s.engine.SetGang(name, spec, schedule.Queued)
	for i := range pods {
		pod := schedule.PodSpec{Gang: name, Index: i, Name: fmt.Sprint(name, "-", i), Ours: true, Shape: shape, State: schedule.Waiting, RunTime: runTime}
		if size := spec.Units["u"].Size; size > 0 {
			pod.Unit = schedule.UnitKey{Kind: "u", Name: fmt.Sprint(i / size)}
		}
		s.set(pod)
	}
	return name
}

func (s *site) set(pod schedule.PodSpec) {
	s.pods[pod.Name] = pod
	s.engine.SetPod(pod.Name, pod)
}

func (s *site) replace(id string) {
	pod := s.pods[id]
	s.engine.RemovePod(id)
	pod.State, pod.Node, pod.Started = schedule.Waiting, "", time.Time{}
	s.set(pod)
}

func (s *site) end(gang string) {
	for id, pod := range s.pods {
		if pod.Gang == gang {
			delete(s.pods, id)
			s.engine.RemovePod(id)
		}
	}
	s.engine.RemoveGang(gang)
}

func (s *site) free(gone ...string) map[string]int {
	free := maps.Clone(s.gpus)
	for id, pod := range s.pods {
		if pod.Node != "" && !slices.Contains(gone, id) {
			free[pod.Node] -= int(pod.Shape.Request[gpu])
		}
	}
	return free
}

func (s *site) running(gang string) (count int) {
	for _, pod := range s.pods {
		if pod.Gang == gang && pod.Node != "" {
			count++
		}
	}
	return count
}

// run binds what the engine places, and checks nodes, minimums and bounds.
func (s *site) run(t *rapid.T) schedule.Outcome {
	outcome := s.engine.Run(s.now)
	for _, placed := range outcome.Placements {
		for _, a := range placed.Pods {
			pod := s.pods[a.Pod.ID]
			pod.State, pod.Node, pod.Started = schedule.Running, a.Pod.Node().Name, s.now
			s.set(pod)
		}
		if s.running(placed.Gang.Name) < s.gangs[placed.Gang.Name].MinPods {
			t.Fatalf("%s is partly placed", placed.Gang.Name)
		}
	}
	for node, free := range s.free() {
		if free < 0 {
			t.Fatalf("%s is over-committed", node)
		}
	}
	domains := map[string]string{}
	for _, pod := range s.pods {
		gang := s.gangs[pod.Gang]
		for group, bound := range map[string]schedule.BoundSpec{pod.Gang: gang.Bound, pod.Gang + "/" + pod.Unit.Name: gang.Units["u"].Bound} {
			if pod.Node == "" || s.engine.Pod(pod.Name).Spec().State == schedule.Leaving {
				continue
			} else if other, seen := domains[group]; seen && other != domainOf(pod.Node, bound) {
				t.Fatalf("%s is spread beyond its bound", group)
			}
			domains[group] = domainOf(pod.Node, bound)
		}
	}
	return outcome
}

// search tries every way to put a gang's minimum on the free GPUs.
func search(gang schedule.GangSpec, gpus int, free map[string]int, chosen []string) bool {
	i := len(chosen)
	if i == gang.MinPods {
		return true
	}
	unit := gang.Units["u"]
	size := max(unit.Size, 1)
	leader := i - i%size
	for _, node := range slices.Sorted(maps.Keys(free)) {
		reordered := i > leader && node < chosen[i-1] || i == leader && i > 0 && node < chosen[i-size]
		if reordered || free[node] < gpus || i > 0 && domainOf(node, gang.Bound) != domainOf(chosen[0], gang.Bound) ||
			i > leader && domainOf(node, unit.Bound) != domainOf(chosen[leader], unit.Bound) {
			continue
		}
		free[node] -= gpus
		found := search(gang, gpus, free, append(chosen, node))
		if free[node] += gpus; found {
			return true
		}
	}
	return false
}

func randomGang(t *rapid.T) (spec schedule.GangSpec, pods, gpus int) {
	spec = schedule.GangSpec{Queue: "a", MinPods: between(t, 1, 5), Bound: randomBound(t)}
	if pods = spec.MinPods + between(t, 0, 2); between(t, 0, 2) == 2 {
		unit := schedule.UnitSpec{Size: between(t, 2, 3), Min: between(t, 1, 2), Bound: randomBound(t)}
		spec.MinPods, spec.Units = unit.Size*unit.Min, map[string]schedule.UnitSpec{"u": unit}
		pods = spec.MinPods + unit.Size*between(t, 0, 1)
	}
	return spec, pods, between(t, 1, 2)
}

// Hard bounds always hold, also for replacements, and a gang of identical pods
// is placed exactly when a brute-force search finds room.
func TestBoundsHoldAndRoomIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSite(t, schedule.Policy{Scoring: placement.DefaultScoring(), Sharing: quota.Unshared})
		for range 8 {
			spec, pods, gpus := randomGang(t)
			possible := search(spec, gpus, s.free(), nil)
			name := s.submit(spec, pods, gpus, 0)
			if s.run(t); possible != (s.running(name) > 0) {
				t.Fatalf("%d pods of %+v were placed, but the search says %v", s.running(name), spec, possible)
			}
			if !possible || between(t, 0, 3) == 3 {
				s.end(name)
			} else {
				s.replace(fmt.Sprint(name, "-", between(t, 0, pods-1)))
			}
			s.run(t)
		}
	})
}

// No victim could be spared, no gang is left running below its minimum, the
// claimant gets the room, and left alone the cluster stops evicting.
func TestEvictionsAreNeededAndEnd(t *testing.T) {
	checked := 0
	rapid.Check(t, func(t *rapid.T) {
		policy := schedule.DefaultPolicy()
		policy.Preempt, policy.Reclaim, policy.Sharing = between(t, 0, 3) < 3, between(t, 0, 3) < 3, quota.Sharing(between(t, 0, 1))
		policy.Reserve = between(t, 0, 1) == 1
		s := newSite(t, policy)
		for range 12 {
			spec, pods, gpus := randomGang(t)
			spec.Queue, spec.Priority = []string{"a", "b"}[between(t, 0, 1)], int32(between(t, 0, 2))
			name := s.submit(spec, pods, gpus, 0)
			for round, quiet := 0, 0; quiet < 2; round++ {
				if round == 60 {
					t.Fatal("it keeps evicting")
				}
				s.now = s.now.Add(3 * time.Minute) // past every backoff
				outcome := s.run(t)
				evictions := outcome.Evictions
				if quiet++; len(evictions) == 0 {
					continue
				}
				quiet = 0
				victims := map[string][]string{}
				var all []string
				for _, eviction := range evictions {
					gang := eviction.Pod.Spec().Gang
					victims[gang], all = append(victims[gang], eviction.Pod.ID()), append(all, eviction.Pod.ID())
					if victim, claimant := s.gangs[gang], s.gangs[eviction.Claimant.Name]; victim.Queue == claimant.Queue && victim.Priority >= claimant.Priority {
						t.Fatalf("%s evicted %s of no lower priority", eviction.Claimant.Name, gang)
					}
				}
				// Under capacity nothing but nodes limits a queue, so the search alone says what was needed.
				alone := round == 0 && policy.Sharing == quota.Capacity && pods == spec.MinPods && len(outcome.Placements) == 0 &&
					!slices.ContainsFunc(evictions, func(e schedule.Eviction) bool { return e.Claimant.Name != name })
				for gang, ids := range victims {
					if left := s.running(gang) - len(ids); left > 0 && left < s.gangs[gang].MinPods {
						t.Fatalf("%s was left with %d pods", gang, left)
					}
					others := slices.DeleteFunc(slices.Clone(all), func(id string) bool { return slices.Contains(ids, id) })
					if alone && !policy.Reserve {
						if checked++; search(spec, gpus, s.free(others...), nil) {
							t.Fatalf("%s did not need %v to go", name, ids)
						}
					}
				}
				for _, id := range all {
					s.replace(id)
				}
				if alone {
					next := s.run(t)
					if s.running(name) == 0 {
						t.Fatalf("%s did not get the room that was made for it", name)
					}
					for _, eviction := range next.Evictions {
						s.replace(eviction.Pod.ID())
					}
				}
			}
		}
	})
	if checked < 20 {
		t.Errorf("only %d victims were checked", checked)
	}
}

// Under an endless stream of small jobs, true to their declared times or not, a large gang starts.
func TestLargeGangIsNotStarved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSite(t, schedule.DefaultPolicy())
		spec := schedule.GangSpec{Queue: "a", MinPods: between(t, 2, 8), Bound: randomBound(t)}
		queues := []string{"a", "a"}
		if spec.MinPods <= 2 {
			queues[1] = "b" // it is within its share whatever the weights
		}
		if !search(spec, 1, s.free(), nil) {
			t.Skip("it could never fit")
		}
		ends, lasts, large := map[string]time.Time{}, map[string]time.Duration{}, ""
		for minute := 0; large == "" || s.running(large) == 0; minute++ {
			if minute == 10 {
				large = s.submit(spec, spec.MinPods, 1, 0)
			}
			if minute == 70 {
				t.Fatalf("it has not started: %+v", s.engine.Gang(large).Wait())
			}
			for len(lasts) < 12 {
				name := s.submit(schedule.GangSpec{Queue: queues[between(t, 0, 1)], MinPods: 1}, 1, 1, time.Duration(between(t, 0, 8))*time.Minute)
				lasts[name] = time.Duration(between(t, 1, 8)) * time.Minute
			}
			outcome := s.run(t)
			for _, placed := range outcome.Placements {
				if name := placed.Gang.Name; name != large {
					ends[name] = s.now.Add(lasts[name])
					delete(lasts, name)
				}
			}
			for _, eviction := range outcome.Evictions {
				if eviction.Ground != schedule.Overran || s.now.Before(eviction.Pod.Spec().Backfill.Until) {
					t.Fatalf("%s was evicted within its time", eviction.Pod.ID())
				}
				s.end(eviction.Pod.Spec().Gang)
			}
			s.now = s.now.Add(time.Minute)
			for name, end := range ends {
				if !end.After(s.now) {
					s.end(name)
					delete(ends, name)
				}
			}
		}
	})
}
