package queue

import (
	"context"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/lineage"
)

func (k *keeper) parentClosed(queue *schedulingv1beta1.Queue) bool {
	parent, ok := k.tree.Get(lineage.Parent(queue))
	return ok && parent.State() != schedulingv1beta1.QueueOpen
}

func closedByParent(queue *schedulingv1beta1.Queue) bool {
	return queue.Annotations[schedulingv1beta1.ClosedByParentAnnotation] == "true"
}

// cascade takes one step in following the parent's state, if one is due. The mark
// goes on before the queue closes and comes off after it opens, so that no
// crash leaves it looking as if it had been closed by hand.
func (k *keeper) cascade(ctx context.Context, queue *schedulingv1beta1.Queue) (stepped bool, err error) {
	open, marked := queue.State() == schedulingv1beta1.QueueOpen, closedByParent(queue)
	switch shut := k.parentClosed(queue); {
	case open && shut != marked:
		_, err = k.mark(ctx, queue, shut)
	case open && shut:
		err = k.write(ctx, queue, schedulingv1beta1.QueueClosing)
	case marked && !shut:
		err = k.write(ctx, queue, schedulingv1beta1.QueueOpen)
	default:
		return false, nil
	}
	return true, err
}

func (k *keeper) mark(ctx context.Context, queue *schedulingv1beta1.Queue, byParent bool) (*schedulingv1beta1.Queue, error) {
	if closedByParent(queue) == byParent {
		return queue, nil
	}
	updated := *queue
	updated.Annotations = maps.Clone(queue.Annotations)
	if delete(updated.Annotations, schedulingv1beta1.ClosedByParentAnnotation); byParent {
		metav1.SetMetaDataAnnotation(&updated.ObjectMeta, schedulingv1beta1.ClosedByParentAnnotation, "true")
	}
	return k.queues.Update(ctx, &updated)
}
