package core

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/core/lifecycle"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/scheduler"
)

// maxSteps bounds the steps that a Workload takes by itself in one moment.
const maxSteps = 4

// Dry is the core of a shadow. What the real one would write, it supposes.
type Dry struct {
	core   *core
	shadow *kube.Shadow
}

// NewDry is Setup for a shadow.
func NewDry(shadow *kube.Shadow, s *scheduler.Scheduler, settings *config.Config) (*Dry, error) {
	c, err := setup(shadow.Cluster, s, settings)
	if err != nil {
		return nil, err
	}
	c.sequences = map[types.UID]uint64{}
	c.committer.Due()
	return &Dry{c, shadow}, nil
}

// Reset is for when nothing is supposed any more, and the engine has been fed.
func (d *Dry) Reset() {
	clear(d.core.sequences)
	d.core.life.Due()
}

// Commit supposes what the engine has decided, and the steps that follow by
// themselves. An evicted Workload's pods are taken to stop at once. heard is told of each change.
func (d *Dry) Commit(now time.Time, heard func(old, wl *kueue.Workload)) {
	c := d.core
	setting := func(wl *kueue.Workload) lifecycle.Setting {
		s := c.setting(wl)
		s.Now = now
		return s
	}
	save := func(old, wl *kueue.Workload) *kueue.Workload {
		state.Release(wl, now)
		d.shadow.Suppose(wl)
		heard(old, wl)
		return wl
	}
	for _, key := range c.committer.Due() {
		wl, exists := c.workloads.Get(key)
		if g, granted := c.grants.LoadAndDelete(key); granted && exists {
			wl = save(wl, g.(*grant).apply(wl, setting(wl)))
		}
		if order, preempted := c.preemptions.LoadAndDelete(key); preempted && exists {
			p := order.(*preemption)
			if evicted := lifecycle.Preempt(wl, p.reason, p.message, now); evicted != nil {
				save(wl, evicted)
			}
		}
	}
	due := c.life.Due()
	slices.SortFunc(due, func(a, b kube.Key) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	for _, key := range due {
		wl, exists := c.workloads.Get(key)
		for step := 0; exists && step < maxSteps && (state.Reserved(wl) || state.False(wl, kueue.WorkloadRequeued) != nil); step++ {
			next := lifecycle.Next(wl, setting(wl)).Status
			if next == nil {
				break
			}
			wl = save(wl, next)
		}
	}
}

// Ready supposes that a Workload's pods are up, if admission waits for that.
func (d *Dry) Ready(wl *kueue.Workload, now time.Time) {
	if wl = state.Edit(wl); d.core.config.WaitForPodsReady != nil && state.Set(wl, kueue.WorkloadPodsReady, true, "Started", "", now) {
		d.shadow.Suppose(wl)
	}
}

// Remove supposes a Workload gone. It gets its place in line back when it is restored.
func (d *Dry) Remove(wl *kueue.Workload) {
	if r := d.core.records[kube.KeyOf(wl).String()]; r != nil {
		d.core.sequences[wl.UID] = r.sequence
	}
	d.shadow.SupposeGone(d.shadow.KindOf(wl).GroupKind(), kube.KeyOf(wl))
}

// Held returns what keeps a Workload out of its queue's line, or nil.
func (d *Dry) Held(wl *kueue.Workload) *lifecycle.Wait {
	if r := d.core.records[kube.KeyOf(wl).String()]; r != nil {
		return r.hold
	}
	return nil
}

// Setting returns a Workload's queues.
func (d *Dry) Setting(wl *kueue.Workload) lifecycle.Setting { return d.core.setting(wl) }

// Activity says whether a ClusterQueue can admit, in the words of its condition.
func (d *Dry) Activity(queue string) string { return d.core.verdicts[queue].message }
