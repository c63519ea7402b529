package kube

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
)

const (
	eventBacklog = 16384 // further Events are dropped
	eventMemory  = 10 * time.Minute
	eventWorkers = 4
	// An Event waits this long at most for a lull in more pressing writes.
	eventPatience = 10 * time.Second
	lull          = 250 * time.Millisecond
)

// Note records a Normal Event on obj, unless the same one was recorded lately.
// It never blocks.
func (c *Cluster) Note(obj Object, reason, message string) {
	c.events.add(obj, corev1.EventTypeNormal, reason, message)
}

// Warn is Note for a Warning.
func (c *Cluster) Warn(obj Object, reason, message string) {
	c.events.add(obj, corev1.EventTypeWarning, reason, message)
}

type eventSink struct {
	cluster *Cluster
	queue   chan *corev1.Event
	recent  *cache.LRUExpireCache
}

type eventIdentity struct {
	object          types.UID
	reason, message string
}

func newEventSink(c *Cluster) *eventSink {
	sink := &eventSink{cluster: c, queue: make(chan *corev1.Event, eventBacklog), recent: cache.NewLRUExpireCache(4096)}
	for range eventWorkers {
		c.Go(sink.drain)
	}
	return sink
}

func (s *eventSink) add(obj Object, severity, reason, message string) {
	if s == nil {
		return
	}
	identity := eventIdentity{obj.GetUID(), reason, message}
	if _, repeated := s.recent.Get(identity); repeated {
		return
	}
	s.recent.Add(identity, true, eventMemory)
	now, namespace := metav1.Now(), obj.GetNamespace()
	if namespace == "" {
		namespace = metav1.NamespaceDefault
	}
	apiVersion, kind := s.cluster.KindOf(obj).ToAPIVersionAndKind()
	event := &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("%.200s.%x", obj.GetName(), now.UnixNano())},
		InvolvedObject: corev1.ObjectReference{APIVersion: apiVersion, Kind: kind, Namespace: obj.GetNamespace(), Name: obj.GetName(), UID: obj.GetUID()},
		Type:           severity, Reason: reason, Message: fmt.Sprintf("%.1000s", message),
		Source:         corev1.EventSource{Component: s.cluster.program},
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	select {
	case s.queue <- event:
	default:
		droppedEvents.Inc()
	}
}

func (s *eventSink) drain(ctx context.Context) {
	client := ClientFor[*corev1.Event](s.cluster)
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-s.queue:
			s.awaitLull(ctx, event.LastTimestamp.Add(eventPatience))
			if _, err := client.Create(InLane(ctx, Idle), event); err != nil {
				droppedEvents.Inc()
				slog.Debug("dropped an Event", "reason", event.Reason, "error", err)
			}
		}
	}
}

// Busy reports whether writes that cannot wait have been coming without a lull.
func (c *Cluster) Busy() bool { return time.Since(c.gate.lastPressing()) < lull }

func (s *eventSink) awaitLull(ctx context.Context, deadline time.Time) {
	for time.Now().Before(deadline) && len(s.queue) < eventBacklog/2 && s.cluster.Busy() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lull):
		}
	}
}
