package scheduler

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/kube"
)

var grounds = [...]struct{ label, why string }{
	schedule.Preempted: {"preempted", "for a job of higher priority in its queue"},
	schedule.Reclaimed: {"reclaimed", "since its queue has more than its share, and another queue has less"},
	schedule.Overran:   {"overran", "since it was let onto held nodes for its declared run time, which is over"},
}

// evict goes through the Eviction API, which debits disruption budgets
// atomically. The claimant is not named, since it may be another tenant's.
func (s *Scheduler) evict(ctx context.Context, all []schedule.Eviction) {
	type victim struct {
		pod    *corev1.Pod
		ground schedule.Ground
		first  bool // of its gang
	}
	byClaimant, seen := map[*schedule.Gang][]victim{}, map[string]bool{}
	for _, eviction := range all {
		gang := eviction.Pod.Spec().Gang
		byClaimant[eviction.Claimant] = append(byClaimant[eviction.Claimant], victim{rulesOf(eviction.Pod).Object(), eviction.Ground, !seen[gang]})
		seen[gang] = true
	}
	for _, victims := range byClaimant {
		go func() {
			err := kube.Each(ctx, victims, func(ctx context.Context, v victim) error {
				err := s.pods.Post(ctx, v.pod, "eviction", &policyv1.Eviction{
					ObjectMeta:    metav1.ObjectMeta{Namespace: v.pod.Namespace, Name: v.pod.Name},
					DeleteOptions: &metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(v.pod.UID))},
				})
				if err != nil && !apierrors.IsNotFound(err) {
					evicted.WithLabelValues(grounds[v.ground].label, "refused").Inc()
					return fmt.Errorf("pod %s: %w", kube.KeyOf(v.pod), err)
				}
				if evicted.WithLabelValues(grounds[v.ground].label, "evicted").Inc(); v.first {
					s.cluster.Warn(v.pod, "Evict", "evicted "+grounds[v.ground].why)
				}
				return nil
			})
			if err == nil {
				return
			}
			// Once one is refused the plan is void, and the rest are spared.
			slog.Warn("could not evict", "error", err)
			s.Update(func(state State) {
				for _, v := range victims {
					if p := state.Pod(string(v.pod.UID)); p != nil {
						state.Reprieve(p.ID(), stateOf(rulesOf(p).Object(), false), time.Now())
					}
				}
			})
		}()
	}
}
