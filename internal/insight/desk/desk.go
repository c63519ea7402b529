// Package desk takes questions to a twin: one at a time, each within its
// caller's rights, and never so many that scheduling would feel it.
package desk

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/util/flowcontrol"

	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/snapshot"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/insight/why"
	"fairlead.dev/fairlead/internal/kube"
)

// DefaultPatience leaves room, within a fifth of a second, for the way there and back.
const DefaultPatience = 130 * time.Millisecond

// Rights reports whether the caller may do something.
type Rights func(authorizationv1.ResourceAttributes) (bool, error)

// Desk is safe for concurrent use.
type Desk struct {
	cluster    *kube.Cluster
	twin       *twin.Twin // nil on a hub
	now        func() time.Time
	kinds      *restmapper.DeferredDiscoveryRESTMapper
	rediscover flowcontrol.PassiveRateLimiter
	// turn holds a token while the twin is free.
	turn   chan struct{}
	broken error
}

func newDesk(cluster *kube.Cluster, t *twin.Twin, now func() time.Time) *Desk {
	d := &Desk{
		cluster: cluster, twin: t, now: now, turn: make(chan struct{}, 1), rediscover: flowcontrol.NewTokenBucketPassiveRateLimiter(1, 5),
		kinds: restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(cluster.Clientset.Discovery())),
	}
	d.turn <- struct{}{}
	return d
}

// Offline returns a Desk for a snapshot, at the time when that was taken. It lasts until ctx ends.
func Offline(ctx context.Context, s *snapshot.Snapshot) (*Desk, error) {
	t, err := s.Twin(ctx)
	if err != nil {
		return nil, err
	}
	return newDesk(t.Shadow.Origin(), t, func() time.Time { return s.Taken }), nil
}

// Everything is the Rights of someone who holds a snapshot.
func Everything(authorizationv1.ResourceAttributes) (bool, error) { return true, nil }

// Explain answers one question. took is how long the twin was busy with it.
func (d *Desk) Explain(ctx context.Context, subject answer.Subject, patience time.Duration, may Rights) (a answer.Answer, took time.Duration, err error) {
	question, err := d.prepare(ctx, subject, patience, may)
	if err != nil {
		return a, 0, err
	}
	return d.work(ctx, question)
}

// prepare waits for the API server, and needs no twin.
func (d *Desk) prepare(ctx context.Context, subject answer.Subject, patience time.Duration, may Rights) (question why.Question, err error) {
	question = why.Question{
		Patience: max(patience, DefaultPatience),
		Fetch:    func(other answer.Subject) (*kube.Unstructured, error) { return d.fetch(ctx, other, may) },
		MayList: func(kind schema.GroupKind, namespace string) bool {
			mapping, err := d.mapping(kind)
			if err != nil {
				// Whoever may list the pods sees their owners' names.
				mapping = &meta.RESTMapping{Resource: schema.GroupVersionResource{Resource: "pods"}}
			}
			allowed, err := may(authorizationv1.ResourceAttributes{Verb: "list", Group: mapping.Resource.Group, Resource: mapping.Resource.Resource, Namespace: namespace})
			return allowed && err == nil
		},
	}
	question.Object, err = d.fetch(ctx, subject, may)
	return question, err
}

func (d *Desk) work(ctx context.Context, question why.Question) (a answer.Answer, took time.Duration, err error) {
	if d.twin == nil {
		question.Now = d.now()
		a, err = why.ExplainTemplate(ctx, d.cluster, question)
		return a, time.Since(question.Now), err
	}
	err = d.use(ctx, func() {
		began := time.Now()
		d.twin.CatchUp()
		question.Now = d.now()
		a = why.Explain(d.twin, question)
		took = time.Since(began)
	})
	return a, took, err
}

// use waits for the twin. A fault in a simulation must not take the scheduler with it.
func (d *Desk) use(ctx context.Context, do func()) (err error) {
	select {
	case <-d.turn:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a simulation failed", "cause", cause, "stack", string(debug.Stack()))
			d.broken = errors.New("a simulation failed, and no question can be answered until the manager restarts; its log has the details")
			d.cluster.SetWarning("explain", d.broken.Error())
		}
		err = d.broken
		d.turn <- struct{}{}
	}()
	if d.broken == nil {
		do()
	}
	return nil
}

func (d *Desk) mapping(kind schema.GroupKind) (*meta.RESTMapping, error) {
	mapping, err := d.kinds.RESTMapping(kind)
	if meta.IsNoMatchError(err) && d.rediscover.TryAccept() {
		d.kinds.Reset()
		return d.kinds.RESTMapping(kind)
	}
	return mapping, err
}

// fetch checks the caller's rights first, so that a refusal does not tell whether the object exists.
func (d *Desk) fetch(ctx context.Context, subject answer.Subject, may Rights) (*kube.Unstructured, error) {
	mapping, err := d.mapping(twin.KindOf(subject))
	if meta.IsNoMatchError(err) {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("the cluster has no kind %q", twin.KindOf(subject)))
	} else if err != nil {
		return nil, err
	}
	// On a hub, any object may be a template.
	hub, namespaced := d.twin == nil, mapping.Scope.Name() == meta.RESTScopeNameNamespace
	if hub && !namespaced {
		subject.Namespace = ""
	}
	if subject.Name == "" || namespaced && subject.Namespace == "" || !namespaced && !hub ||
		len(rest.IsValidPathSegmentName(subject.Name))+len(rest.IsValidPathSegmentName(subject.Namespace)) > 0 {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("%q is not a pod, a job or a workload in a namespace", subject))
	}
	resource := mapping.Resource.GroupResource()
	if allowed, err := may(authorizationv1.ResourceAttributes{Verb: "get", Group: resource.Group, Resource: resource.Resource, Namespace: subject.Namespace, Name: subject.Name}); err != nil {
		return nil, err
	} else if !allowed {
		return nil, apierrors.NewForbidden(resource, subject.Name, fmt.Errorf("explaining %s takes the right to get it", subject))
	}
	if !hub && !(owners.Ref{APIVersion: mapping.GroupVersionKind.GroupVersion().String(), Kind: subject.Kind}).Workload() && twin.KindOf(subject) != twin.PodKind {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("a %s has no pods of its own to explain", subject.Kind))
	}
	obj, err := kube.ClientOf(d.cluster, kube.Resource{GroupVersionKind: mapping.GroupVersionKind, Plural: resource.Resource}).Fetch(ctx, subject.Namespace, subject.Name)
	if err == nil {
		obj.SetGroupVersionKind(mapping.GroupVersionKind)
	}
	return obj, err
}
