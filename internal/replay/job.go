package replay

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/explain"
)

// job is a gang and, in a ClusterQueue, the Workload that goes before it. Both go by its id.
type job struct {
	*Fate
	index int
	id    string
	sets  []podSet
	// workload is nil for a job in one of Volcano's queues.
	workload *admission.WorkloadSpec

	pods     []string
	runs     bool
	ends     time.Duration
	position int // in simulation.running
}

func (s *simulation) submit(j *job) {
	var queued bool
	if j.Queue, queued = s.queueOf(j.Team); !queued {
		s.createGang(j, j.Queue)
		return
	}
	j.workload = &admission.WorkloadSpec{Queue: j.Queue, LocalQueue: j.Queue + "/" + j.Team, Priority: j.Priority, Queued: s.clock(), Sequence: uint64(j.index)}
	s.engine.Workloads.SetLocalQueue(j.workload.LocalQueue, admission.LocalQueueSpec{Queue: j.Queue, Weight: 1}, admission.Consumption{})
	for i, set := range j.sets {
		request := slices.Clone(set.request)
		request[vector.Pods] = 0
		// An amount that the trace does not state keeps no job out of a queue that has no quota for it.
		for d, stated := range []int64{vector.CPU: j.MilliCPU, vector.Memory: j.Memory} {
			if stated == 0 && !slices.ContainsFunc(s.ClusterQueues[j.Queue].Groups, func(g admission.Group) bool { return slices.Contains(g.Resources, vector.Dim(d)) }) {
				request[d] = 0
			}
		}
		j.workload.PodSets = append(j.workload.PodSets, admission.PodSet{Name: "set-" + strconv.Itoa(i), Count: set.count, Request: request})
	}
	s.engine.Workloads.SetWorkload(j.id, *j.workload)
}

func (s *simulation) createGang(j *job, queue string) {
	spec := schedule.GangSpec{
		Queue: queue, Priority: j.Priority, Created: s.clock(), Sequence: uint64(j.index), RunTime: j.Declared, Prepaid: j.workload != nil,
	}
	if s.Patience > 0 {
		spec.Deadline = spec.Created.Add(s.Patience)
	}
	for _, set := range j.sets {
		spec.MinPods += set.count
		spec.MinResources.Add(set.request, int64(set.count))
	}
	s.engine.SetGang(j.id, spec, schedule.Queued)
}

func (s *simulation) createPods(j *job) {
	for i, set := range j.sets {
		shape := placement.NewShape(s.classOf(j, i), set.request)
		for range set.count {
			id := j.id + "-" + strconv.Itoa(len(j.pods))
			s.engine.SetPod(id, schedule.PodSpec{Gang: j.id, Priority: j.Priority, Index: len(j.pods), Name: id, Ours: true, Shape: shape, State: schedule.Waiting})
			j.pods = append(j.pods, id)
		}
	}
}

// classOf keeps a pod set to the nodes of the flavors that it was given.
func (s *simulation) classOf(j *job, set int) placement.Class {
	if j.workload == nil {
		return placement.Class{}
	}
	var flavors []string
	for _, use := range j.workload.Reservation.PodSets[set].Uses {
		if _, narrow := s.Flavors[use.Flavor]; narrow && !slices.Contains(flavors, use.Flavor) {
			flavors = append(flavors, use.Flavor)
		}
	}
	if flavors == nil {
		return placement.Class{}
	}
	return placement.Class{Key: strings.Join(flavors, ","), Judge: func(n *placement.Node) (v placement.Verdict) {
		if slices.ContainsFunc(flavors, func(flavor string) bool { return !s.Flavors[flavor][n.Name] }) {
			v.Refusal = "are not of its flavor"
		}
		return v
	}}
}

func (s *simulation) reserve(j *job, admitted admission.Admission) {
	j.workload.Reservation = &admission.Reservation{PodSets: admitted.PodSets, Since: s.clock(), Admitted: s.clock(), Unready: true}
	s.engine.Workloads.SetWorkload(j.id, *j.workload)
	s.createGang(j, DefaultQueue)
}

func (s *simulation) requeue(j *job) {
	s.deletePods(j)
	s.engine.RemoveGang(j.id)
	j.workload.Reservation = nil
	s.engine.Workloads.SetWorkload(j.id, *j.workload)
}

func (s *simulation) start(j *job, placed schedule.Placement) {
	for _, assignment := range placed.Pods {
		spec := s.engine.Pod(assignment.Pod.ID).Spec()
		spec.State = schedule.Running
		s.engine.SetPod(assignment.Pod.ID, spec)
	}
	s.markReady(j)
	j.runs, j.ends = true, s.now+j.Duration
	j.Runs = append(j.Runs, Span{s.now, j.ends})
	s.running.Push(j)
}

func (s *simulation) markReady(j *job) {
	if j.workload != nil {
		ready := *j.workload.Reservation
		ready.Unready, j.workload.Reservation = false, &ready
		s.engine.Workloads.SetWorkload(j.id, *j.workload)
	}
}

// stop evicts a job, which loses its work, and reports whether it ran.
func (s *simulation) stop(j *job) bool {
	if !j.runs {
		return false
	}
	j.runs, j.Runs[len(j.Runs)-1].To = false, s.now
	s.running.Remove(j)
	s.deletePods(j)
	return true
}

func (s *simulation) finish(j *job) {
	s.withdraw(j)
	j.runs, j.Finished, j.sets, j.workload = false, true, nil, nil
	s.finished++
}

func (s *simulation) withdraw(j *job) {
	s.deletePods(j)
	s.engine.RemoveGang(j.id)
	s.engine.Workloads.RemoveWorkload(j.id)
}

func (s *simulation) deletePods(j *job) {
	for _, id := range j.pods {
		s.engine.RemovePod(id)
	}
	j.pods = nil
}

// giveUp notes why each job that is left will never start.
func (s *simulation) giveUp() {
	for i := range s.jobs {
		if j := &s.jobs[i]; j.Finished {
			continue
		} else if g := s.engine.Gang(j.id); g != nil {
			j.Stuck = string(explain.Wait(g, s.Space))
		} else {
			j.Stuck = string(explain.Workload(s.engine.Workloads.Workload(j.id), s.Space))
		}
	}
}
