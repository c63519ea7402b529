package kube

import (
	"context"
	"crypto/sha256"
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
)

// Note records a Normal Event on obj, unless the same one was recorded lately.
// It never blocks.
func (c *Cluster) Note(obj Object, reason, message string) {
	c.events.add(obj, corev1.EventTypeNormal, reason, message, false)
}

// Warn is Note for a Warning.
func (c *Cluster) Warn(obj Object, reason, message string) {
	c.events.add(obj, corev1.EventTypeWarning, reason, message, false)
}

// Complain is Warn for a problem that lasts, and so is met again at each retry
// and restart. Nothing is written while the API server has the same Event.
func (c *Cluster) Complain(obj Object, reason, message string) {
	c.events.add(obj, corev1.EventTypeWarning, reason, message, true)
}

type eventSink struct {
	cluster *Cluster
	queue   chan queuedEvent
	recent  *cache.LRUExpireCache
}

type queuedEvent struct {
	*corev1.Event
	// lasting means that it is named after what it says, and may exist already.
	lasting bool
}

type eventIdentity struct {
	object          types.UID
	reason, message string
}

func newEventSink(c *Cluster) *eventSink {
	sink := &eventSink{cluster: c, queue: make(chan queuedEvent, eventBacklog), recent: cache.NewLRUExpireCache(4096)}
	for range eventWorkers {
		c.Go(sink.drain)
	}
	return sink
}

func (s *eventSink) add(obj Object, severity, reason, message string, lasting bool) {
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
	suffix := fmt.Sprintf("%x", now.UnixNano())
	if lasting {
		suffix = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, identity)))
	}
	event := &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("%.200s.%s", obj.GetName(), suffix)},
		InvolvedObject: corev1.ObjectReference{APIVersion: apiVersion, Kind: kind, Namespace: obj.GetNamespace(), Name: obj.GetName(), UID: obj.GetUID()},
		Type:           severity, Reason: reason, Message: fmt.Sprintf("%.1000s", message),
		Source:         corev1.EventSource{Component: s.cluster.program},
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	select {
	case s.queue <- queuedEvent{event, lasting}:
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
			if event.lasting {
				if _, err := client.Fetch(ctx, event.Namespace, event.Name); err == nil {
					continue
				}
			}
			if _, err := client.Create(InLane(ctx, Idle), event.Event); err != nil {
				droppedEvents.Inc()
				slog.Debug("dropped an Event", "reason", event.Reason, "error", err)
			}
		}
	}
}

func (s *eventSink) awaitLull(ctx context.Context, deadline time.Time) {
	for time.Now().Before(deadline) && len(s.queue) < eventBacklog/2 && s.cluster.Busy() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lull):
		}
	}
}
