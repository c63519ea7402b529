// Package replay runs a trace of jobs through the engines in virtual time. It
// stands in for the cluster around them: pods appear, start and leave at once.
package replay

import (
	"time"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// DefaultQueue takes the jobs of teams that have no queue of their name.
const DefaultQueue = "default"

// Cluster is one configuration, in the engines' terms.
type Cluster struct {
	Name  string
	Space *vector.Space
	GPU   vector.Dim
	// Nodes has what each node offers, by its name.
	Nodes map[string]vector.Vector

	Policy schedule.Policy
	// Queues must have DefaultQueue.
	Queues map[string]schedule.QueueSpec
	// Patience, unless zero, gives each gang a deadline.
	Patience time.Duration

	Admission     admission.Settings
	ClusterQueues map[string]admission.QueueSpec
	Cohorts       map[string]quota.NodeSpec
	// Flavors has the nodes of each flavor that does not have them all.
	Flavors map[string]map[string]bool
}

func (c *Cluster) engine() *schedule.Engine {
	e := schedule.New(c.Policy)
	e.Workloads.Configure(c.Admission)
	for name, allocatable := range c.Nodes {
		e.SetNode(name, allocatable)
	}
	for name, spec := range c.Queues {
		e.SetQueue(name, spec)
	}
	for name, spec := range c.Cohorts {
		e.Workloads.SetCohort(name, spec)
	}
	for name, spec := range c.ClusterQueues {
		e.Workloads.SetQueue(name, spec)
	}
	return e
}

// queueOf returns a team's queue, and whether that is a ClusterQueue.
func (c *Cluster) queueOf(team string) (name string, queued bool) {
	for _, name := range []string{team, DefaultQueue} {
		if _, queued = c.ClusterQueues[name]; queued {
			return name, true
		} else if _, exists := c.Queues[name]; exists {
			return name, false
		}
	}
	return DefaultQueue, false
}

// largestNode is the one with the most GPUs, then CPU, then memory.
func (c *Cluster) largestNode() (largest vector.Vector) {
	for _, node := range c.Nodes {
		for _, d := range []vector.Dim{c.GPU, vector.CPU, vector.Memory} {
			if node.At(d) > largest.At(d) {
				largest = node
			}
			if node.At(d) != largest.At(d) {
				break
			}
		}
	}
	return largest
}
