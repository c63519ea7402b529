package autoscale

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	autoscaling "fairlead.dev/fairlead/api/autoscaling.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/cron"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	defaultHistory = 3
	// attempts is how often a change is tried before it is recorded as failed. The backoff makes that five seconds.
	attempts = 9
)

type timetable struct {
	*kube.Controller
	hub   *kube.Cluster
	crons *kube.Store[*autoscaling.CronFederatedHPA]
	hpas  *hpaStore
}

func leadCron(hub *kube.Cluster, hpas *hpaStore) {
	t := &timetable{hub: hub, crons: kube.Watch[*autoscaling.CronFederatedHPA](hub), hpas: hpas}
	t.Controller = kube.NewController(hub, "cron-autoscaling", 4, t.reconcile)
	t.crons.OnChange(func(old, current *autoscaling.CronFederatedHPA) { t.Enqueue(kube.KeyOf(kube.Either(old, current))) })
}

func scheduleOf(rule autoscaling.CronFederatedHPARule) (cron.Schedule, error) {
	zone, err := cron.Zone(rule.TimeZone)
	if err != nil {
		return cron.Schedule{}, err
	}
	return cron.Parse(rule.Schedule, zone)
}

// slot is a rule, by index, that is due.
type slot struct {
	rule int
	at   time.Time
}

// plan returns the histories with their next times, and the slots that are due, oldest first.
// Of the slots that a rule missed only the latest counts, so the target ends as the timetable says.
func plan(c *autoscaling.CronFederatedHPA, now time.Time) (histories []autoscaling.ExecutionHistory, due []slot) {
	for i, rule := range c.Spec.Rules {
		history := autoscaling.ExecutionHistory{RuleName: rule.Name}
		if known := slices.IndexFunc(c.Status.ExecutionHistories, func(h autoscaling.ExecutionHistory) bool { return h.RuleName == rule.Name }); known >= 0 {
			history = c.Status.ExecutionHistories[known]
		}
		var next time.Time
		if schedule, err := scheduleOf(rule); err == nil && !ptr.Deref(rule.Suspend, false) {
			switch stored := history.NextExecutionTime; {
			case stored != nil && !stored.After(now):
				var latest time.Time
				latest, next = schedule.Around(stored.Time, now)
				due = append(due, slot{i, cmp.Or(latest, stored.Time)})
			case stored != nil && strings.Contains(rule.Schedule, "@every") && stored.Time.Before(schedule.Next(now)):
				next = stored.Time // an interval would otherwise start anew with every look
			default:
				next = schedule.Next(now)
			}
		}
		if history.NextExecutionTime = nil; !next.IsZero() {
			history.NextExecutionTime = new(metav1.NewTime(next.Truncate(time.Second)))
		}
		histories = append(histories, history)
	}
	slices.SortStableFunc(due, func(a, b slot) int { return a.at.Compare(b.at) })
	return histories, due
}

func newest[T any](records []T, limit *int32) []T {
	return records[:min(len(records), int(max(ptr.Deref(limit, defaultHistory), 0)))]
}

func (t *timetable) reconcile(ctx context.Context, key kube.Key) error {
	c, ok := t.crons.Get(key)
	if !ok || c.DeletionTimestamp != nil {
		return nil
	}
	now := metav1.Now()
	histories, due := plan(c, now.Time)
	for _, s := range due {
		rule, h, at := c.Spec.Rules[s.rule], &histories[s.rule], metav1.NewTime(s.at)
		switch err := t.apply(ctx, c, rule); {
		case err == nil:
			h.SuccessfulExecutions = slices.Insert(slices.Clone(h.SuccessfulExecutions), 0, autoscaling.SuccessfulExecution{
				ScheduleTime: at, ExecutionTime: now, AppliedReplicas: rule.TargetReplicas, AppliedMinReplicas: rule.TargetMinReplicas, AppliedMaxReplicas: rule.TargetMaxReplicas,
			})
		case t.Failures(key) < attempts:
			return err
		default:
			h.FailedExecutions = slices.Insert(slices.Clone(h.FailedExecutions), 0, autoscaling.FailedExecution{ScheduleTime: at, ExecutionTime: now, Message: err.Error()})
			t.hub.Warn(c, "ScaleFailed", fmt.Sprintf("rule %s: %v", rule.Name, err))
		}
	}
	for i, rule := range c.Spec.Rules {
		h := &histories[i]
		h.SuccessfulExecutions, h.FailedExecutions = newest(h.SuccessfulExecutions, rule.SuccessfulHistoryLimit), newest(h.FailedExecutions, rule.FailedHistoryLimit)
		if h.NextExecutionTime != nil {
			t.EnqueueAfter(key, time.Until(h.NextExecutionTime.Time))
		}
	}
	if equality.Semantic.DeepEqual(histories, c.Status.ExecutionHistories) {
		return nil
	}
	next := *c
	next.Status.ExecutionHistories = histories
	_, err := t.crons.UpdateStatus(ctx, &next)
	return kube.UnlessGone(err)
}

// apply may be repeated after a crash, and then changes nothing.
func (t *timetable) apply(ctx context.Context, c *autoscaling.CronFederatedHPA, rule autoscaling.CronFederatedHPARule) error {
	ref := c.Spec.ScaleTargetRef
	key := kube.Key{Namespace: c.Namespace, Name: ref.Name}
	if ref.Kind != federatedHPAKind {
		resource, err := mapperFor(t.hub).resolve(ref)
		if err != nil || rule.TargetReplicas == nil {
			return cmp.Or(err, errors.New("the rule has no targetReplicas"))
		}
		return target{resource, key}.scale(ctx, t.hub, *rule.TargetReplicas)
	}
	hpa, ok := t.hpas.Get(key)
	if !ok {
		return fmt.Errorf("there is no FederatedHPA %s", ref.Name)
	}
	next := *hpa
	next.Spec.MinReplicas, next.Spec.MaxReplicas = cmp.Or(rule.TargetMinReplicas, hpa.Spec.MinReplicas), ptr.Deref(rule.TargetMaxReplicas, hpa.Spec.MaxReplicas)
	if least := ptr.Deref(next.Spec.MinReplicas, 1); least > next.Spec.MaxReplicas {
		return fmt.Errorf("minReplicas would be %d, which is above a maxReplicas of %d", least, next.Spec.MaxReplicas)
	}
	_, err := t.hpas.Update(ctx, &next)
	return err
}
