package sets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/podowner"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/kube"
)

// Pass is one look at a set.
type Pass[T Object] struct {
	Set     T
	History *revision.History
	Now     time.Time

	c *Controller[T]
	m *memory[T]
	// stepped holds the members that were acted on.
	stepped sync.Map
}

func (p *Pass[T]) wakeAt(t time.Time) {
	if !t.IsZero() {
		p.c.EnqueueAfter(kube.KeyOf(p.Set), time.Until(t))
	}
}

// revisionLabels name a revision on a pod.
func (p *Pass[T]) revisionLabels(r *revision.Revision) labels.Set {
	if p.m.spec.BareHashLabel {
		return labels.Set{appsv1.ControllerRevisionHashLabelKey: r.Hash()}
	}
	return labels.Set{appsv1.ControllerRevisionHashLabelKey: r.Name}
}

// Create creates a pod of a revision, once shape has given it its place.
func (p *Pass[T]) Create(ctx context.Context, r *revision.Revision, shape func(*corev1.Pod)) error {
	pod := podowner.NewPod(p.Set.GetNamespace(), p.c.ref(p.Set), r.Template, p.revisionLabels(r))
	shape(pod)
	inplace.Prepare(pod, p.m.spec.Hooks, p.Now)
	if err := podowner.CheckSelected(p.m.selector, pod); err != nil {
		return err
	}
	pod, err := p.c.pods.Create(ctx, pod)
	if err != nil {
		return err
	}
	return p.c.driver.Open(ctx, pod)
}

// Style says how a pod is updated.
type Style struct {
	// InPlace keeps the pod where it can, and Only never does otherwise.
	InPlace, Only bool
	Strategy      *pub.InPlaceUpdateStrategy
}

// Apply takes a step. beforeDelete is called first if the pod may be deleted by it.
func (p *Pass[T]) Apply(ctx context.Context, verb rollout.Verb, m *Member, style Style, beforeDelete func() error) (err error) {
	hooks := p.m.spec.Hooks
	defer func() {
		// The cache counts a deletion as done before any event tells of it.
		p.c.news.Tell(kube.KeyOf(p.Set), Part{Pod: m.Pod.Name})
		// A pod that a step has left alone still has to be tended.
		if err == nil {
			p.stepped.Store(m, true)
		} else if _, refused := budget.Refused(err); refused {
			p.c.cluster.Note(p.Set, "WaitingForBudget", "A PodUnavailableBudget allows no disruption now")
			err = nil
		}
	}()
	if verb == rollout.Abort {
		return p.c.driver.Abort(ctx, m.Pod, hooks)
	}
	if verb == rollout.Update && style.InPlace {
		change, err := p.change(m)
		if err == nil {
			update := p.History.Update
			return p.c.driver.Update(ctx, m.Pod, hooks, inplace.Target{Revision: update.Name, Labels: p.revisionLabels(update), Change: change, Strategy: style.Strategy})
		} else if style.Only {
			return fmt.Errorf("pod %s cannot be updated in place: %w", m.Pod.Name, err)
		}
	}
	if m.Ended && p.backsOff(m.Pod) {
		return nil
	} else if err := beforeDelete(); err != nil {
		return err
	}
	_, err = p.c.driver.Delete(ctx, m.Pod, hooks, false)
	return err
}

func (p *Pass[T]) change(m *Member) (*inplace.Change, error) {
	from := p.History.Find(m.Revision)
	if from == nil {
		return nil, errors.New("its revision is lost")
	}
	change, err := inplace.Diff(from.Template, p.History.Update.Template, p.c.settings.On(settings.InPlaceWorkloadVerticalScaling))
	if err != nil {
		return nil, err
	}
	return change, change.Check(m.Pod)
}

// backsOff keeps a pod that its node rejects from being made again without pause.
func (p *Pass[T]) backsOff(pod *corev1.Pod) bool {
	place := string(p.Set.GetUID()) + "/" + pod.Spec.NodeName
	if p.c.failures.IsInBackOffSinceUpdate(place, p.Now) {
		p.wakeAt(p.Now.Add(time.Second))
		return true
	}
	p.c.failures.GC()
	p.c.failures.Next(place, p.Now)
	return false
}

// Tend does what is due on the members that no step has touched.
func (p *Pass[T]) Tend(ctx context.Context, style Style) error {
	var due []*Member
	for name := range p.m.untended {
		if _, stepped := p.stepped.Load(p.m.members[name]); !stepped {
			due = append(due, p.m.members[name])
		}
	}
	var outcomes sync.Mutex
	return All(ctx, due, func(ctx context.Context, m *Member) error {
		again, err := p.c.driver.Tend(ctx, m.Pod, p.m.spec.Hooks)
		// An old pod has another update coming, which may undo the resize.
		stuck := errors.Is(err, inplace.ErrUnfinishable) || err == nil && inplace.Infeasible(m.Pod)
		if stuck && !style.Only && m.Seen.Updated {
			if err = nil; !m.Seen.Marked {
				err = p.c.driver.Mark(ctx, m.Pod)
			}
		}
		outcomes.Lock()
		defer outcomes.Unlock()
		if p.m.alarms.Remind(m.Pod.Name, again); err == nil {
			p.m.untended.Delete(m.Pod.Name)
		}
		return err
	})
}

// All is kube.Each for writes that do not stand or fall together. Of their
// failures it returns that of the earliest item, and a conflict only if there is no other.
func All[T any](ctx context.Context, items []T, write func(context.Context, T) error) error {
	errs, indexes := make([]error, len(items)), make([]int, len(items))
	for i := range indexes {
		indexes[i] = i
	}
	err := kube.Each(ctx, indexes, func(ctx context.Context, i int) error {
		if err := write(ctx, items[i]); !apierrors.IsNotFound(err) {
			errs[i] = err
		}
		return nil
	})
	return Worst(append(errs, err)...)
}

// Worst returns the first error that is a Failure, or else the first conflict.
func Worst(errs ...error) error {
	if i := slices.IndexFunc(errs, Failure); i >= 0 {
		return errs[i]
	}
	return cmp.Or(errs...)
}

// Failure reports whether err is more than a cache that was a moment behind.
func Failure(err error) bool { return err != nil && !apierrors.IsConflict(err) }

// Warn tells of err by an Event, if it is a Failure.
func (p *Pass[T]) Warn(reason string, err error) {
	if Failure(err) {
		p.c.cluster.Warn(p.Set, reason, err.Error())
	}
}

// Report stores a changed status: at once if it is urgent, and otherwise so that a burst of changes costs one write.
func (p *Pass[T]) Report(ctx context.Context, changed T, urgent bool) error {
	if due := p.m.reported.Add(kube.ReportDelay); !urgent && due.After(p.Now) {
		p.wakeAt(due)
		return nil
	}
	p.m.reported = time.Now()
	stored, err := p.c.Store.UpdateStatus(ctx, changed)
	if err == nil {
		p.Set = stored
	}
	return err
}

// Sign is 1 for something that is counted in, and -1 for something that is counted out.
type Sign int32

// Count changes a counter of a status, if it holds.
func (s Sign) Count(counter *int32, holds bool) {
	if holds {
		*counter += int32(s)
	}
}
