// Package advice has those of Volcano's plugins that judge a node by what runs
// on it or near it. It is for the scheduler's goroutine.
package advice

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	podresources "k8s.io/component-helpers/resource"

	"fairlead.dev/fairlead/internal/batch/settings"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

// fullPoints is the most that an opinion of weight 1 gives.
const fullPoints = 100

// Group is what the plugins need to know of a pod's group.
type Group struct {
	// Bounded is true if it has a topology of its own.
	Bounded bool
	Tasks   Tasks
}

// Advisor gives the advice that its Settings call for.
type Advisor struct {
	Settings *settings.Settings
	Scoring  placement.Scoring
	Space    *vector.Space
	// Topology is nil while there are no HyperNodes.
	Topology *placement.Topology
	GroupOf  func(*corev1.Pod) Group

	layouts map[string]*layout // by node
}

// Tuning returns the rules for the present Settings.
func (a *Advisor) Tuning() filters.Tuning {
	s := a.Settings
	tuning := filters.Tuning{PodAffinity: s.PodAffinity, Spread: s.Spread}
	if s.Packing.Weight+s.TaskAffinity+s.NUMAWeight+a.Scoring.Fit+len(s.Headroom) > 0 || s.NUMA {
		tuning.Advise = a.advise
	}
	return tuning
}

func (a *Advisor) advise(pod *corev1.Pod) (all []filters.Advice) {
	group := a.GroupOf(pod)
	shape := sync.OnceValue(func() *placement.Shape {
		return placement.NewShape(placement.Class{}, resources.Vector(a.Space, podresources.PodRequests(pod, podresources.PodResourcesOptions{})))
	})
	for _, advice := range [...]filters.Advice{a.packing(group, shape), a.tasks(pod, group.Tasks), a.ownStrategy(pod, shape), a.headroom(shape), a.numa(pod)} {
		if advice.Filter != nil || advice.Score != nil {
			all = append(all, advice)
		}
	}
	return all
}

// each makes a Score of a function that looks at one node and gives from -1 to 1.
func each(weight int, opinion func(*placement.Node) float64) func([]*placement.Node, []int64) {
	return func(nodes []*placement.Node, points []int64) {
		for i, n := range nodes {
			points[i] += int64(float64(fullPoints*weight) * opinion(n))
		}
	}
}
