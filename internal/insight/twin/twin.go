// Package twin is a second scheduler that only rehearses. It is fed by the same
// translation as the real one, from a shadow of the same cache, so a question
// costs the real one nothing and gets the answer that it would give.
package twin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	prioritylisters "k8s.io/client-go/listers/scheduling/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/batch/grant"
	"fairlead.dev/fairlead/internal/batch/podgroup"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/core"
	"fairlead.dev/fairlead/internal/queueing/core/demand"
	"fairlead.dev/fairlead/internal/queueing/jobs"
	"fairlead.dev/fairlead/internal/scheduler"
	"fairlead.dev/fairlead/internal/status"
)

// Twin is for one goroutine at a time.
type Twin struct {
	scheduler.State
	Shadow     *kube.Shadow
	Scheduler  *scheduler.Scheduler
	Pods       *kube.Store[*corev1.Pod]
	Priorities prioritylisters.PriorityClassLister

	// These are nil unless Volcano's API is on.
	Groups *kube.Store[*schedulingv1beta1.PodGroup]
	jobs   *kube.Store[*batchv1alpha1.Job]
	// These are nil unless Kueue's is.
	Queued  *kube.Store[*kueue.Workload]
	Core    *core.Dry
	Rules   *claim.Rules
	Drafter *jobs.Drafter

	ctx        context.Context
	grants     grant.Source
	pricer     *demand.Pricer
	namespaces corelisters.NamespaceLister
	history    *history
	awake      bool // it has read the cluster
	cold       bool // it has read something since it was last warmed
	index
}

// New declares a twin of origin. It can be used once origin has started, and Prepare and CatchUp have returned.
func New(ctx context.Context, origin *kube.Cluster, given answer.Settings) (*Twin, error) {
	shadow, err := origin.Shadow()
	if err != nil {
		return nil, err
	}
	c := shadow.Cluster
	t := &Twin{
		ctx: ctx, Shadow: shadow, grants: grant.None{}, history: newHistory(),
		Priorities: c.Informers.Scheduling().V1().PriorityClasses().Lister(), namespaces: c.Informers.Core().V1().Namespaces().Lister(),
		pricer: demand.NewPricer(config.Resources{}, c.Informers),
	}
	evictions.Watch(c, cmp.Or(given.Namespace, status.DefaultNamespace))
	if t.Scheduler, err = scheduler.New(ctx, c); err != nil {
		return nil, err
	}
	t.Pods = kube.Watch[*corev1.Pod](c)
	kube.Watch[*corev1.Pod](origin).OnChange(t.history.notePod)
	volcano := slices.Contains(given.APIs, "volcano")
	if slices.Contains(given.APIs, "kueue") {
		if err := t.addKueue(given, volcano); err != nil {
			return nil, err
		}
	}
	if volcano {
		t.Groups, t.jobs = kube.Watch[*schedulingv1beta1.PodGroup](c), kube.Watch[*batchv1alpha1.Job](c)
		podgroup.Setup(c, t.Scheduler, t.grants)
	}
	if slices.Contains(given.APIs, "kruise") {
		gates, err := settings.New(given.Namespace, given.KruiseGates)
		if err != nil {
			return nil, err
		}
		budget.Lead(c, gates, t.Scheduler)
	}
	t.declareIndexes()
	return t, nil
}

func (t *Twin) addKueue(given answer.Settings, volcano bool) (err error) {
	c, configured := t.Shadow.Cluster, config.Default()
	if given.Config != "" {
		if configured, err = config.Parse([]byte(given.Config)); err != nil {
			return fmt.Errorf("the Kueue Configuration: %w", err)
		}
	}
	if given.Namespace != "" {
		configured.Spare(given.Namespace)
	}
	t.Queued, t.Rules = kube.Watch[*kueue.Workload](c), claim.NewRules(c, configured, volcano)
	if t.Drafter = new(jobs.NewDrafter(c, t.Rules)); volcano {
		t.grants = jobs.Grants(t.Rules)
	}
	kube.Watch[*kueue.Workload](c.Origin()).OnChange(t.history.noteWorkload)
	t.Core, err = core.NewDry(t.Shadow, t.Scheduler, configured)
	return err
}

// Prepare waits for Kubernetes' plugins. The first CatchUp after it reads the whole cluster.
func (t *Twin) Prepare() error {
	if !t.Scheduler.Prepare(t.ctx) {
		return t.ctx.Err()
	}
	return nil
}

// CatchUp takes in what has changed in the cluster. No Trial may be under way.
func (t *Twin) CatchUp() {
	t.awake, t.cold = true, t.Shadow.CatchUp() || t.cold
	t.digest()
}

// Warm is CatchUp, and also does the work that the next question would have to.
func (t *Twin) Warm(now time.Time) {
	if t.CatchUp(); t.cold {
		trial := t.Begin(now)
		trial.Settle()
		trial.End()
		t.cold = false
	}
}

// maxUnread is the most objects that are left for the first question to read, which takes it a tenth of a second or two.
const maxUnread = 7500

// Refresh is for when nobody asks. A small cluster is not read until someone does, which saves the twin's memory.
// In a rush the twin only reads: a rehearsal would do ahead all that the scheduler is about to.
func (t *Twin) Refresh(now time.Time, rush bool) {
	switch {
	case !t.awake && t.Shadow.Prune() <= maxUnread:
		t.Scheduler.Absorb() // the informers' news would pile up
	case rush:
		t.CatchUp()
	default:
		t.Warm(now)
	}
}

// feed brings the engine up to date with the shadow, and with all that is derived from it.
func (t *Twin) feed() {
	t.State = t.Scheduler.Absorb()
	t.Shadow.Derive(t.ctx)
	t.Scheduler.Absorb()
}

func (t *Twin) digest() {
	if t.feed(); t.Core != nil {
		t.Core.Reset()
	}
}
