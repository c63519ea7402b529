package filters

import (
	"context"
	"errors"
	"slices"
	"time"

	fwk "k8s.io/kube-scheduler/framework"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// Exam is the placement.Exam of one pod, and what remains to be done if its placement is kept.
type Exam struct {
	checks
	scorers []scorer
	advice  []Advice
	node    string
	follows bool // an earlier pod of its trial shares a device claim with it
	kept    bool
}

// Filter implements placement.Exam.
func (e *Exam) Filter(n *placement.Node) placement.Refusal {
	for _, advice := range e.advice {
		if advice.Filter != nil {
			if refusal := advice.Filter(n); refusal != "" {
				return refusal
			}
		}
	}
	return e.filter(e.filters.view.nodes[n.Name])
}

// Ranks implements placement.Exam.
func (e *Exam) Ranks() bool {
	return len(e.scorers) > 0 || slices.ContainsFunc(e.advice, func(a Advice) bool { return a.Score != nil })
}

// Scores implements placement.Exam.
func (e *Exam) Scores(nodes []*placement.Node) []int64 {
	f := e.filters
	infos := make([]fwk.NodeInfo, len(nodes))
	for i, n := range nodes {
		infos[i] = f.view.nodes[n.Name]
	}
	total, scores := make([]int64, len(nodes)), make(fwk.NodeScoreList, len(nodes))
	for _, advice := range e.advice {
		if advice.Score != nil {
			advice.Score(nodes, total)
		}
	}
	for _, plugin := range e.scorers {
		weight := f.tuning.PodAffinity
		if plugin == f.spread {
			weight = f.tuning.Spread
		}
		// Affinity was prepared when the pod was examined; spread needs the nodes.
		if plugin == f.spread && !plugin.PreScore(f.ctx, e.state, e.pod, infos).IsSuccess() {
			continue
		}
		for i, info := range infos {
			points, _ := plugin.Score(f.ctx, e.state, e.pod, info) // 0 on failure
			scores[i] = fwk.NodeScore{Name: nodes[i].Name, Score: points}
		}
		if plugin.ScoreExtensions().NormalizeScore(f.ctx, e.state, e.pod, scores).IsSuccess() {
			for i := range scores {
				total[i] += int64(weight) * scores[i].Score
			}
		}
	}
	return total
}

// Reserve implements placement.Exam.
func (e *Exam) Reserve(n *placement.Node) placement.Refusal {
	bound := *e.pod // the plugins read the node from the pod
	bound.Spec.NodeName = n.Name
	e.node, e.pod = n.Name, &bound
	e.filters.noteClaims(e)
	for _, plugin := range e.plugins {
		if reserver, ok := plugin.(fwk.ReservePlugin); ok {
			if refusal := refusalOf(reserver.Reserve(e.filters.ctx, e.state, e.pod, n.Name)); refusal != "" {
				return refusal
			}
		}
	}
	return ""
}

// Unreserve implements placement.Exam. After Keep, any goroutine may call it.
func (e *Exam) Unreserve() {
	// It calls the API server only to undo an earlier PreBind.
	ctx, cancel := context.WithTimeout(e.filters.ctx, 5*time.Second)
	defer cancel()
	for _, plugin := range slices.Backward(e.plugins) {
		if reserver, ok := plugin.(fwk.ReservePlugin); ok {
			reserver.Unreserve(ctx, e.state, e.pod, e.node)
		}
	}
}

// Keep parts the exam from its trial, whose shared state is not safe for concurrent use.
func (e *Exam) Keep() {
	e.kept = true
	e.state.SetPodGroupSchedulingCycle(nil)
}

// Follows reports whether its PreBind must wait for those of the pods that do not.
func (e *Exam) Follows() bool { return e.follows }

// PreBind binds the pod's volumes and allocates its devices. It can take
// minutes, so it is called after Keep, off the scheduler's goroutine.
func (e *Exam) PreBind(ctx context.Context) error {
	for _, plugin := range e.plugins {
		if binder, ok := plugin.(fwk.PreBindPlugin); ok {
			if refusal := refusalOf(binder.PreBind(ctx, e.state, e.pod, e.node)); refusal != "" {
				return errors.New(string(refusal))
			}
		}
	}
	return nil
}

// FreeDevices is for an exam that no node passed. If devices that an earlier
// attempt allocated tie the pod to the wrong node, it gives them up, in the background.
func (e *Exam) FreeDevices() {
	if f := e.filters; e.has(f.devices) {
		e.Keep()
		go f.devices.PostFilter(f.ctx, e.state, e.pod, nil)
	}
}
