package core

import (
	"context"
	"regexp"
	"time"

	corev1 "k8s.io/api/core/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/core/lifecycle"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

// In a busy queue most waits end before anyone looks. So a reason is written
// once its cohort has admitted nothing for a lull, or after longestSilence.
const (
	lull           = time.Second
	longestSilence = 30 * time.Second
)

// waitChanged says that the reason that r's Workload shows may be out of date.
func (c *core) waitChanged(r *record, now time.Time) {
	if r.unreported.IsZero() {
		r.unreported = now
		c.waits.EnqueueAfter(kube.KeyOf(r.workload), lull)
	}
}

func (c *core) reportWait(ctx context.Context, key kube.Key) error {
	var explained *kueue.Workload
	var said string
	var r *record
	c.scheduler.View(func(s scheduler.State) {
		if r = c.records[key.String()]; r == nil {
			return
		}
		w := s.Workloads.Workload(key.String())
		if w != nil && w.Spec().Reservation != nil {
			r.unreported = time.Time{}
		} else if delay := c.waitDue(s, r, w); delay > 0 {
			c.waits.EnqueueAfter(key, delay)
		} else {
			r.unreported = time.Time{}
			explained, said = c.explain(s.Space, r, w)
		}
	})
	if explained == nil {
		return nil
	}
	if err := c.save(kube.InLane(ctx, kube.Background), explained); err != nil {
		return kube.UnlessGone(err)
	}
	c.scheduler.View(func(scheduler.State) { r.said = said })
	return nil
}

func (c *core) waitDue(s scheduler.State, r *record, w *admission.Workload) time.Duration {
	moved := r.unreported
	if r.hold == nil {
		moved = c.moved[treeOf(s.Workloads.Node(w.Spec().Queue))]
	}
	return max(time.Until(r.unreported.Add(lull)), min(time.Until(moved.Add(lull)), time.Until(r.unreported.Add(longestSilence))))
}

var numbers = regexp.MustCompile(`\b\d[\w.]*`)

func sameButForNumbers(a, b string) bool {
	return numbers.ReplaceAllString(a, "") == numbers.ReplaceAllString(b, "")
}

// explain returns r's Workload with its reason, or nil if it needs no write. w is nil if the engine does not know it.
func (c *core) explain(space *vector.Space, r *record, w *admission.Workload) (explained *kueue.Workload, said string) {
	var wait lifecycle.Wait
	if r.hold != nil {
		wait = *r.hold
	} else if why := w.Wait(); why != nil {
		wait = lifecycle.Wait{Reason: kueue.ReasonPending, Message: string(explain.Workload(w, space))}
		switch why.Cause {
		case admission.Halted, admission.Cycle:
			wait.Reason = kueue.ReasonInadmissible
		case admission.Blocked:
			wait.Reason = kueue.ReasonWaiting
		}
	}
	said = wait.Message
	// Workloads deep in a line keep the numbers that they were first told. A
	// restart works out new ones for all of them, which is no reason to write.
	if stored := state.False(r.workload, kueue.WorkloadQuotaReserved); stored != nil && r.hold == nil && (r.said == "" || r.said == said) &&
		sameButForNumbers(stored.Message, said) {
		wait.Message, r.said = stored.Message, said
	}
	return lifecycle.Explain(r.workload, wait, totals(space, w), c.setting(r.workload)), said
}

func totals(space *vector.Space, w *admission.Workload) (requests []kueue.PodSetRequest) {
	if w == nil {
		return nil
	}
	for _, set := range w.Spec().PodSets {
		total := corev1.ResourceList{}
		for d, each := range set.Request.All {
			name := resourceName(space, d)
			total[name] = resources.Quantity(name, vector.Times(each, set.Count))
		}
		requests = append(requests, kueue.PodSetRequest{Name: set.Name, Resources: total})
	}
	return requests
}
