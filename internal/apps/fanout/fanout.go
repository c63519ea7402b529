// Package fanout runs jobs that do one thing for each of many members, such as
// nodes. A pass looks only at the members that have changed since the last, so
// a job's cost is linear in its members, however few run at once.
package fanout

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
)

// Controller runs one kind of job.
type Controller[T kube.Object] struct {
	*kube.Controller
	Jobs *kube.Store[T]

	mu      sync.Mutex
	tallies map[kube.Key]*Tally
}

// New declares a Controller, which calls reconcile when a job changes or is touched.
func New[T kube.Object](cluster *kube.Cluster, reconcile func(context.Context, kube.Key) error) *Controller[T] {
	c := &Controller[T]{Jobs: kube.Watch[T](cluster), tallies: map[kube.Key]*Tally{}}
	c.Controller = kube.NewController(cluster, c.Jobs.Name(), 8, reconcile)
	c.Jobs.OnChange(func(old, current T) {
		var none T
		if kube.Object(current) == kube.Object(none) {
			current = old
		}
		c.Enqueue(kube.KeyOf(current))
	})
	return c
}

// Touch says that a member of a job may be in another state. A job with no Tally is left alone.
func (c *Controller[T]) Touch(job kube.Key, member string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t := c.tallies[job]; t != nil {
		t.changed.Insert(member)
		c.Enqueue(job)
	}
}

// TouchAll is Touch for every job in a namespace, or with "" in all.
func (c *Controller[T]) TouchAll(namespace, member string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for job, t := range c.tallies {
		if namespace == "" || namespace == job.Namespace {
			t.changed.Insert(member)
			c.Enqueue(job)
		}
	}
}

// Forget drops the Tally of a job that has ended or is gone.
func (c *Controller[T]) Forget(job kube.Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.tallies, job)
}

// Tally returns a job's Tally, up to date. all lists whatever may be a member, and is called once for a generation.
func (c *Controller[T]) Tally(job T, all func() []string, judge func(member string) State) *Tally {
	key := kube.KeyOf(job)
	c.mu.Lock()
	t := c.tallies[key]
	fresh := t == nil || t.uid != job.GetUID() || t.generation != job.GetGeneration()
	if fresh {
		t = newTally(job.GetUID(), job.GetGeneration())
		c.tallies[key] = t
	}
	members := t.changed.UnsortedList()
	t.changed = sets.New[string]()
	c.mu.Unlock()
	if fresh {
		members = all()
	}
	slices.Sort(members)
	for _, member := range members {
		t.set(member, judge(member))
	}
	return t
}

// ReportDue reports whether to work out the status now. If not, another pass follows in time.
func (c *Controller[T]) ReportDue(job T, t *Tally, urgent bool) bool {
	if wait := time.Until(t.reported.Add(kube.ReportDelay)); wait > 0 && !urgent {
		c.EnqueueAfter(kube.KeyOf(job), wait)
		return false
	}
	t.reported = time.Now()
	return true
}

// Past reports whether some seconds have gone by since a time, and if not asks for a pass then. With no seconds they never have.
func Past[N int32 | int64](c *kube.Controller, job metav1.Object, since *metav1.Time, seconds *N) bool {
	if seconds == nil {
		return false
	}
	wait := time.Until(since.Add(agent.Seconds(*seconds)))
	if wait > 0 {
		c.EnqueueAfter(kube.KeyOf(job), wait)
	}
	return wait <= 0
}

// Expire deletes a job that has ended, once its time to live is over.
func (c *Controller[T]) Expire(ctx context.Context, job T, ended *metav1.Time, ttl *int32) error {
	if !Past(c.Controller, job, ended, ttl) {
		return nil
	}
	return c.Jobs.DeleteUnchanged(ctx, job)
}

// Now is the time as it reads once it is stored.
func Now() *metav1.Time { return new(metav1.Now().Rfc3339Copy()) }

// Started returns a job's stored start, or else the time.
func Started(stored *metav1.Time) *metav1.Time { return cmp.Or(stored, Now()) }

// Names lists the names of objects.
func Names[T metav1.Object](objects []T) []string {
	names := make([]string, len(objects))
	for i, obj := range objects {
		names[i] = obj.GetName()
	}
	return names
}

// With returns conditions with one that is true. One that already says the same keeps its times.
func With(conditions []v1beta1.JobCondition, kind, reason, message string) []v1beta1.JobCondition {
	if slices.ContainsFunc(conditions, func(c v1beta1.JobCondition) bool { return c.Type == kind && c.Reason == reason && c.Message == message }) {
		return conditions
	}
	now := *Now()
	return append(Without(conditions, kind), v1beta1.JobCondition{
		Type: kind, Status: corev1.ConditionTrue, Reason: reason, Message: message, LastProbeTime: now, LastTransitionTime: now,
	})
}

// Without returns a copy of conditions that lacks one.
func Without(conditions []v1beta1.JobCondition, kind string) []v1beta1.JobCondition {
	return slices.DeleteFunc(slices.Clone(conditions), func(c v1beta1.JobCondition) bool { return c.Type == kind })
}
