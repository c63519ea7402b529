// Package queue keeps Volcano's Queues: the two that always exist, each queue's
// state, and the report of what it holds.
package queue

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/command"
	"fairlead.dev/fairlead/internal/batch/lineage"
	"fairlead.dev/fairlead/internal/kube"
)

const workers = 4

var builtIn = []string{schedulingv1beta1.RootQueue, schedulingv1beta1.DefaultQueue}

// Usage is the scheduler's account of what each queue holds.
type Usage interface {
	// Allocated returns what the queue's bound pods request, with those of the
	// queues below it. It must not answer from a half-read cluster, or a restart
	// would rewrite every Queue.
	Allocated(queue string) corev1.ResourceList
	// OnAllocated calls changed, which does not block, whenever that sum moves.
	OnAllocated(changed func(queue string))
}

type keeper struct {
	queues *kube.Store[*schedulingv1beta1.Queue]
	tree   lineage.Tree
	usage  Usage
	census *census
}

// Setup declares the Queue controller, which runs from the cluster's next Start.
func Setup(c *kube.Cluster, usage Usage) {
	k := &keeper{queues: kube.Watch[*schedulingv1beta1.Queue](c), usage: usage, census: newCensus()}
	k.tree = lineage.Cached(k.queues)
	controller := kube.NewController(c, "queue", workers, k.settle)
	reporter := kube.NewReporter(k.queues, "queue-status", func(ctx context.Context, queue *schedulingv1beta1.Queue) error {
		return k.write(ctx, queue, queue.State())
	})
	touch := func(name string) {
		for _, queue := range k.tree.Upward(name) {
			reporter.Touch(kube.KeyOf(queue))
		}
		reporter.Touch(kube.Key{Name: schedulingv1beta1.RootQueue})
	}
	usage.OnAllocated(touch)
	kube.Watch[*schedulingv1beta1.PodGroup](c).OnChange(func(old, current *schedulingv1beta1.PodGroup) {
		k.census.move(old, current, func(name string, emptied bool) {
			touch(name)
			if emptied {
				for _, queue := range k.tree.Upward(name) {
					if queue.State() == schedulingv1beta1.QueueClosing {
						controller.Enqueue(kube.KeyOf(queue))
					}
				}
			}
		})
	})
	k.queues.OnChange(func(old, current *schedulingv1beta1.Queue) {
		key := kube.KeyOf(kube.Either(old, current))
		controller.Enqueue(key)
		reporter.Touch(key)
		if old == nil || current == nil || old.State() != current.State() {
			for _, child := range k.tree.Children(key.Name) {
				controller.Enqueue(kube.KeyOf(child))
			}
		}
		if old == nil || current == nil || old.Spec.Parent != current.Spec.Parent {
			touch(lineage.Parent(kube.Either(old, current)))
			touch(lineage.Parent(kube.Either(current, old)))
		}
	})
	for _, name := range builtIn {
		controller.Enqueue(kube.Key{Name: name})
	}
	command.Consume(c, k.queues, k.obey)
}

// Ensure returns once root and default exist and have a state. It needs no
// cache, and leaves them as they are if they do.
func Ensure(ctx context.Context, c *kube.Cluster) error {
	client := kube.ClientFor[*schedulingv1beta1.Queue](c)
	for _, name := range builtIn {
		if err := ensure(ctx, client, name); err != nil {
			return fmt.Errorf("creating the queue %s: %w", name, err)
		}
	}
	return nil
}

func ensure(ctx context.Context, client *kube.Client[*schedulingv1beta1.Queue], name string) error {
	queue, err := client.Fetch(ctx, "", name)
	if apierrors.IsNotFound(err) {
		queue = &schedulingv1beta1.Queue{}
		queue.Name = name
		queue.Default()
		queue, err = client.Create(ctx, queue)
	}
	if err == nil && queue.Status.State == "" {
		opened := *queue
		opened.Status.State = schedulingv1beta1.QueueOpen
		_, err = client.UpdateStatus(ctx, &opened)
	}
	// Ensure and the controller may race, to the same end.
	if apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}

// settle makes the changes that should not wait for a report.
func (k *keeper) settle(ctx context.Context, key kube.Key) (err error) {
	queue, ok := k.queues.Get(key)
	if !ok {
		if slices.Contains(builtIn, key.Name) {
			return ensure(ctx, k.queues.Client, key.Name)
		}
		return nil
	}
	// Admission sets the parent, but a Queue can be older than Fairlead.
	if queue.Spec.Parent == "" && queue.Name != schedulingv1beta1.RootQueue {
		patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"spec":{"parent":%q}}`, queue.ResourceVersion, schedulingv1beta1.RootQueue)
		_, err = k.queues.Patch(ctx, queue, types.MergePatchType, patch)
	} else {
		err = k.settleState(ctx, queue)
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (k *keeper) settleState(ctx context.Context, queue *schedulingv1beta1.Queue) error {
	if stepped, err := k.cascade(ctx, queue); stepped || k.status(queue, queue.State()).State == queue.Status.State {
		return err
	}
	return k.write(ctx, queue, queue.State())
}

func (k *keeper) obey(ctx context.Context, queue *schedulingv1beta1.Queue, order *busv1alpha1.Command) error {
	state := queue.State()
	switch order.Action {
	case busv1alpha1.SyncQueueAction:
	case busv1alpha1.OpenQueueAction:
		if k.parentClosed(queue) {
			return command.Refusal(fmt.Sprintf("its parent %s is closed; open that first", queue.Spec.Parent))
		}
		state = schedulingv1beta1.QueueOpen
	case busv1alpha1.CloseQueueAction:
		if queue.Name == schedulingv1beta1.RootQueue {
			return command.Refusal("root cannot be closed")
		}
		// Closed by hand, it stays so when its parent opens.
		var err error
		if queue, err = k.mark(ctx, queue, false); err != nil {
			return err
		}
		state = schedulingv1beta1.QueueClosing
	default:
		return command.Refusal(fmt.Sprintf("%q is not an action on a Queue", order.Action))
	}
	return k.write(ctx, queue, state)
}

// write carries the resource version, so a report never undoes a Command.
func (k *keeper) write(ctx context.Context, queue *schedulingv1beta1.Queue, state schedulingv1beta1.QueueState) error {
	updated := *queue
	updated.Status = k.status(queue, state)
	updated.Status.Allocated = k.usage.Allocated(queue.Name)
	if equality.Semantic.DeepEqual(updated.Status, queue.Status) {
		return nil
	}
	_, err := k.queues.UpdateStatus(ctx, &updated)
	return err
}

// status counts the groups of the queue and of those below it, and ends Closing when there are none.
func (k *keeper) status(queue *schedulingv1beta1.Queue, state schedulingv1beta1.QueueState) schedulingv1beta1.QueueStatus {
	groups := k.census.of(queue.Name, k.tree)
	if state == schedulingv1beta1.QueueClosing && groups == (counts{}) {
		state = schedulingv1beta1.QueueClosed
	}
	return schedulingv1beta1.QueueStatus{
		State:   state,
		Pending: groups[pending], Inqueue: groups[inqueue], Running: groups[running], Unknown: groups[unknown], Completed: groups[completed],
	}
}
