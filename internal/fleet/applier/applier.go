// Package applier makes members hold what their Works say, and reports what they
// hold. It runs on the hub for push members, and in the agent of a pull member.
package applier

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/backlog"
	"fairlead.dev/fairlead/internal/fleet/interpret"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

const (
	workers = 12
	// blindPeriod paces the repair of objects whose kind cannot be watched.
	blindPeriod = time.Minute
)

// Setup applies Works to every member of member.For(hub). On the hub it needs to
// watch Works, to patch them and to update their status. An agent calls
// kube.WatchPart for the Works of its execution namespace first.
func Setup(hub *kube.Cluster) {
	store, interpreter := kube.Watch[*v1alpha1.Work](hub), interpret.For(hub)
	inNamespace := store.InNamespace()
	var running sync.Map // of *applier, by execution namespace
	member.For(hub).OnConnect(func(m *member.Member) {
		a := &applier{hub: hub, member: m, works: store, interpreter: interpreter, namespace: cluster.ExecutionNamespace(m.Name), passes: map[kube.Key]*pass{}}
		a.queue = backlog.New(m.NewController, "apply", workers, a.reconcile)
		a.reports = m.NewController("work-status", workers/3, a.report)
		running.Store(a.namespace, a)
		context.AfterFunc(m.Context(), func() { running.CompareAndDelete(a.namespace, a) })
		for _, w := range inNamespace(a.namespace) {
			a.enqueue(w)
		}
	})
	store.OnChange(func(old, current *v1alpha1.Work) {
		key := kube.KeyOf(kube.Either(old, current))
		found, ok := running.Load(key.Namespace)
		if !ok {
			return
		}
		if a := found.(*applier); old == nil || current == nil || old.Generation != current.Generation || !works.SameMarks(old, current) {
			a.queue.Now(key)
		} else {
			a.touch(key)
		}
	})
	interpreter.OnChange(func(changed schema.GroupVersionKind) {
		for _, a := range running.Range {
			a.(*applier).revisit(func(_ *pass, k *kind) bool { return changed.Empty() || k.GroupVersionKind == changed })
		}
	})
}

// applier serves one connection to one member.
type applier struct {
	hub         *kube.Cluster
	member      *member.Member
	namespace   string
	works       *works.Store
	interpreter *interpret.Interpreter
	queue       *backlog.Queue
	reports     *kube.Controller
	kinds       sync.Map // of *kind, by schema.GroupVersionKind

	mu     sync.Mutex
	passes map[kube.Key]*pass
}

// pass is what came of the latest attempt at a Work. It is not changed once stored.
type pass struct {
	uid        types.UID
	generation int64
	targets    []target
	// waiting says that a kind had yet to be read, and decided that err is worth reporting.
	waiting, decided bool
	err              error
}

// target is where one manifest goes.
type target struct {
	kind *kind // nil if the member does not serve it
	key  kube.Key
	// settled is the fingerprint of what the member last made of the manifest, if that differs from it.
	settled fingerprint
}

// verdict reports whether the status of w tells of its present spec.
func verdict(w *v1alpha1.Work) bool {
	applied := meta.FindStatusCondition(w.Status.Conditions, v1alpha1.WorkApplied)
	return applied != nil && applied.ObservedGeneration == w.Generation
}

func (a *applier) enqueue(w *v1alpha1.Work) {
	if verdict(w) {
		a.queue.Later(kube.KeyOf(w))
	} else {
		a.queue.Now(kube.KeyOf(w))
	}
}

func (a *applier) touch(key kube.Key) { a.reports.EnqueueAfter(key, kube.ReportDelay) }

// revisit takes up again the Works that have a target of which concerns is true.
func (a *applier) revisit(concerns func(*pass, *kind) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for key, p := range a.passes {
		for _, t := range p.targets {
			if w, ok := a.works.Get(key); ok && t.kind != nil && concerns(p, t.kind) {
				a.enqueue(w)
			}
		}
	}
}

func (a *applier) last(key kube.Key) *pass {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.passes[key]
}

func (a *applier) record(key kube.Key, p *pass) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if p == nil {
		delete(a.passes, key)
	} else {
		a.passes[key] = p
	}
}

func (a *applier) reconcile(ctx context.Context, key kube.Key) error {
	w, ok := a.works.Get(key)
	if !ok {
		a.record(key, nil)
		return nil
	} else if w.DeletionTimestamp != nil {
		return a.withdraw(ctx, w)
	}
	p, blind := &pass{uid: w.UID, generation: w.Generation}, false
	var unread []*kind
	objects, err := works.Objects(w)
	if err != nil {
		err = refusal{err}
	}
	earlier := a.last(key)
	for i, obj := range objects {
		t := target{key: kube.KeyOf(obj)}
		if earlier != nil && i < len(earlier.targets) {
			t.settled = earlier.targets[i].settled
		}
		var failure error
		if t.kind, failure = a.kindOf(ctx, obj); failure == nil {
			switch unseen := t.kind.objects.Err(); {
			case errors.Is(unseen, member.ErrNotSynced):
				unread = append(unread, t.kind)
			case !works.IsSet(w.Spec.SuspendDispatching):
				blind = blind || unseen != nil
				works.Mark(obj, w)
				failure = a.apply(ctx, w, obj, &t, unseen == nil)
			}
		}
		p.targets, err = append(p.targets, t), errors.Join(err, failure)
	}
	// A member that is briefly out of reach has not lost what it was given.
	p.waiting, p.err = len(unread) > 0, err
	p.decided = !p.waiting && !apierrors.IsConflict(err) && ctx.Err() == nil && (err == nil || lasting(err) || !verdict(w))
	a.record(key, p)
	a.touch(key)
	for _, k := range unread {
		if !errors.Is(k.objects.Err(), member.ErrNotSynced) {
			a.enqueue(w) // it was read before the pass was recorded
		}
	}
	if blind {
		a.queue.After(key, blindPeriod)
	}
	return err
}

// refusal is an error that trying again will not cure by itself.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func lasting(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused || apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsNotFound(err)
}
