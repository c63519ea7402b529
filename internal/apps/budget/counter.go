package budget

import (
	"context"
	"maps"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/intstr"

	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/inbox"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/engine/disruption"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

// gathering lets a burst of pod changes share one count.
const gathering = 50 * time.Millisecond

// counter keeps each budget's balance.
type counter struct {
	*Ledger
	pods       *kube.Store[*corev1.Pod]
	podsIn     func(namespace string) []*corev1.Pod
	exposures  *exposures
	controller *kube.Controller
	news       inbox.Inboxes[string]
	// rolls holds a *roll for each budget.
	rolls sync.Map
	// outages holds an outage for each update debit whose pod has been seen to go down.
	outages *cache.Expiring
}

type outage struct {
	budget  types.UID
	pod     string
	debited int64
}

// Lead declares the controller, and has the scheduler and the queues choose victims within budgets.
func Lead(c *kube.Cluster, s settings.Settings, loop *scheduler.Scheduler) {
	n := &counter{Ledger: NewLedger(c, s), pods: kube.Watch[*corev1.Pod](c), exposures: expose(loop), outages: cache.NewExpiring()}
	n.podsIn = n.pods.InNamespace()
	n.controller = kube.NewController(c, "podunavailablebudget", 4, n.count)
	c.Derives(n.controller)
	n.owners.OnChange(func(namespace string) {
		for _, b := range n.inNamespace(namespace) {
			n.news.Close(kube.KeyOf(b))
			n.controller.EnqueueAfter(kube.KeyOf(b), gathering)
		}
	})
	n.pods.OnChange(func(old, pod *corev1.Pod) {
		// An update can be over before the next count, and within the second that its debit names.
		if old != nil && pod != nil && serving(old) && !serving(pod) {
			for _, b := range n.inNamespace(pod.Namespace) {
				if at, ok := b.Status.UnavailablePods[pod.Name]; ok {
					n.outages.Set(outage{b.UID, pod.Name, at.Unix()}, true, disruption.UpdatePatience)
				}
			}
		}
		pod = kube.Either(old, pod)
		for _, b := range n.inNamespace(pod.Namespace) {
			n.news.Tell(kube.KeyOf(b), pod.Name)
			n.controller.EnqueueAfter(kube.KeyOf(b), gathering)
		}
	})
	n.budgets.OnChange(func(old, b *budget) {
		if old != nil && b != nil {
			for name, at := range old.Status.UnavailablePods {
				if _, stands := b.Status.UnavailablePods[name]; !stands {
					n.outages.Delete(outage{b.UID, name, at.Unix()})
				}
			}
		}
		if key := kube.KeyOf(kube.Either(old, b)); b != nil && b.Status.ObservedGeneration == b.Generation {
			n.controller.EnqueueAfter(key, gathering)
		} else {
			n.controller.Enqueue(key)
		}
	})
}

func (n *counter) count(ctx context.Context, key kube.Key) error {
	b, ok := n.budgets.Get(key)
	if !ok {
		n.news.Close(key)
		n.rolls.Delete(key)
		n.exposures.publish(key, exposure{}, true)
		return nil
	}
	r, err := n.follow(ctx, b)
	if err != nil {
		return err
	}
	total, err := n.total(ctx, b, r)
	if err != nil {
		return err
	}

	defer turns.Take(b)()
	// Debits made since the pods were read only lower the balance further.
	if latest, ok := n.budgets.Get(key); ok && latest.UID == b.UID && latest.Generation == b.Generation {
		b = latest
	}
	debits := accountOf(&b.Status).Debits
	maps.DeleteFunc(debits, func(name string, debit disruption.Debit) bool { return n.shows(ctx, b, name, debit, r.members[name]) })
	account, next := r.pods.Count(desired(b, total), debits, time.Now())
	if !next.IsZero() {
		n.controller.EnqueueAfter(key, time.Until(next))
	}
	costs, all := r.costs(account)
	n.exposures.publish(key, exposure{n.termsOf(b, account), costs}, all)

	counted := b.DeepCopy()
	record(&counted.Status, account)
	counted.Status.TotalReplicas, counted.Status.ObservedGeneration = int32(total), b.Generation
	if equality.Semantic.DeepEqual(counted.Status, b.Status) {
		return nil
	}
	// The manager's own deletions may fill the normal lane while their admission waits for this turn.
	if _, err = n.budgets.UpdateStatus(kube.InLane(ctx, kube.Awaited), counted); apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// shows reports whether the member that was counted, if any, reflects a debit's
// disruption for good, so that the debit can go before it lapses. An update's
// stays on record until its pod is back, and costs nothing while the pod is down.
func (n *counter) shows(ctx context.Context, b *budget, name string, debit disruption.Debit, counted *member) bool {
	this := outage{b.UID, name, debit.At.Unix()}
	_, wentDown := n.outages.Get(this)
	if counted != nil {
		if counted.CreationTimestamp.After(debit.At) || counted.DeletionTimestamp != nil {
			return true
		}
		if back := serving(counted.Pod); debit.Removal || back && !wentDown || !back && wentDown {
			return false
		}
	}
	// The cache may be showing an earlier outage, or not know the pod yet.
	live, err := n.pods.Fetch(ctx, b.Namespace, name)
	if counted == nil {
		return apierrors.IsNotFound(err) || err == nil && live.DeletionTimestamp != nil
	}
	current := err == nil && live.ResourceVersion == counted.ResourceVersion
	if current && !wentDown {
		n.outages.Set(this, true, disruption.UpdatePatience)
	}
	return current && wentDown
}

// total is how many pods the budget's workloads ask for.
func (n *counter) total(ctx context.Context, b *budget, r *roll) (int, error) {
	if stated, err := statedTotal(b); err == nil {
		return stated, nil
	}
	if b.Spec.TargetReference != nil {
		target, err := n.owners.Get(ctx, b.Namespace, targetOf(b), false)
		if err != nil || target == nil {
			return 0, err
		}
		if replicas, ok := owners.Replicas(target); ok {
			return replicas, nil
		}
	}
	return r.wanted(), nil
}

func statedTotal(b *budget) (int, error) {
	total, err := strconv.ParseUint(b.Annotations[policy.TotalReplicasAnnotation], 10, 31)
	return int(total), err
}

// desired reads a limit that admission would have refused as the strictest.
func desired(b *budget, total int) int {
	if b.Spec.MinAvailable != nil {
		if least, err := intstr.GetScaledValueFromIntOrPercent(b.Spec.MinAvailable, total, true); err == nil {
			return max(0, least)
		}
	}
	most, _ := intstr.GetScaledValueFromIntOrPercent(b.Spec.MaxUnavailable, total, true)
	return max(0, total-most)
}

func (n *counter) termsOf(b *budget, account disruption.Account) terms {
	return terms{account.Allowed, account.Desired > 0 && n.guards(b, Evict), account.Desired > 0 && n.guards(b, Delete)}
}
