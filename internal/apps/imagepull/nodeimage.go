package imagepull

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/fanout"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/nodeimage"
)

// How many seconds pass before the manager gives up on a node.
const (
	silenceSeconds = 600 // that says nothing of a pull, or overruns all its attempts
	absenceSeconds = 60  // that is not ready, or does not exist
	// retryPause is more than an agent waits between two attempts.
	retryPause = 60
)

const unreadyMessage = "the node is not ready"

// keeper removes from NodeImages what nobody needs, and fails the pulls that no agent will end.
type keeper struct {
	*controller
	queue *kube.Controller
}

func setupNodeImages(cluster *kube.Cluster, c *controller) {
	k := &keeper{controller: c}
	k.queue = kube.NewController(cluster, "nodeimages", kube.Parallelism/3, k.reconcile)
	askedBy := c.nodeImages.Index("job", func(node *v1beta1.NodeImage) (jobs []string) {
		for _, entry := range nodeimage.Entries(node) {
			for _, owner := range entry.OwnerReferences {
				jobs = append(jobs, string(owner.UID))
			}
		}
		return jobs
	})
	c.nodeImages.OnChange(func(old, current *v1beta1.NodeImage) {
		k.queue.EnqueueAfter(kube.KeyOf(kube.Either(old, current)), kube.ReportDelay)
	})
	c.Jobs.OnChange(func(old, current *job) {
		if old != nil && (current == nil || running(old) != running(current) || old.Generation != current.Generation) {
			for _, node := range askedBy(string(old.UID)) {
				k.queue.Enqueue(kube.KeyOf(node))
			}
		}
	})
	c.nodes.OnChange(func(old, current *corev1.Node) {
		if old != nil && (current == nil || !unreadySince(old).Equal(unreadySince(current))) {
			k.queue.Enqueue(kube.KeyOf(old))
		}
	})
}

// unreadySince is nil for a node that is ready.
func unreadySince(node *corev1.Node) *metav1.Time {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady && condition.Status != corev1.ConditionTrue {
			return &condition.LastTransitionTime
		}
	}
	return nil
}

func (k *keeper) reconcile(ctx context.Context, key kube.Key) error {
	stored, exists := k.nodeImages.Get(key)
	if !exists {
		return nil
	}
	past := func(since *metav1.Time, seconds int64) bool {
		return fanout.Past(k.queue, stored, cmp.Or(since, &stored.CreationTimestamp), &seconds)
	}
	node, exists := k.node(key.Name)
	if !exists {
		if past(nil, absenceSeconds) {
			return k.nodeImages.Delete(ctx, stored)
		}
		return nil
	}
	ctx = kube.InLane(ctx, kube.Background)
	pruned := prune(stored, func(image nodeimage.Image, entry *v1beta1.ImageTagSpec, owner corev1.ObjectReference) bool {
		return k.over(stored, unreadySince(node) == nil, image, entry, owner, past)
	})
	if !equality.Semantic.DeepEqual(pruned, stored) {
		_, err := k.nodeImages.Update(ctx, pruned)
		return kube.UnlessGone(err)
	}
	var gaveUp bool
	pruned.Status = nodeimage.Status(stored, func(image nodeimage.Image, entry *v1beta1.ImageTagSpec) v1beta1.ImageTagStatus {
		answer := nodeimage.Answer(stored, image.Name, entry)
		if why := hopeless(node, entry, answer, past); why != "" {
			gaveUp, answer.Phase, answer.Message, answer.CompletionTime = true, v1beta1.ImagePhaseFailed, why, fanout.Now()
		}
		return answer
	})
	if !gaveUp {
		return nil
	}
	_, err := k.nodeImages.UpdateStatus(ctx, pruned)
	return kube.UnlessGone(err)
}

// over reports whether an owner has no more need of its entry.
func (k *keeper) over(node *v1beta1.NodeImage, ready bool, image nodeimage.Image, entry *v1beta1.ImageTagSpec, owner corev1.ObjectReference, past func(*metav1.Time, int64) bool) bool {
	if owner.Kind != jobKind {
		answer, ttl := nodeimage.Answer(node, image.Name, entry), ptr.Deref(entry.PullPolicy, v1beta1.ImageTagPullPolicy{}).TTLSecondsAfterFinished
		return nodeimage.Ended(answer) && ttl != nil && past(answer.CompletionTime, int64(*ttl))
	}
	j, exists := k.Jobs.Get(kube.Key{Namespace: owner.Namespace, Name: owner.Name})
	if !exists || j.UID != owner.UID || j.DeletionTimestamp != nil {
		return true
	}
	wanted, _ := nodeimage.Parse(j.Spec.Image)
	switch answer, _ := answerTo(j.UID, image, node); {
	case wanted != image:
		return true
	case !running(j):
		return !nodeimage.Ended(answer) || past(j.Status.CompletionTime, keepSeconds)
	case j.Spec.CompletionPolicy.Type != v1beta1.Never || !nodeimage.Ended(answer):
		return false
	default:
		// A new node is often slow to become ready, and should not then go a day without the image.
		return ready && answer.Message == unreadyMessage || past(answer.CompletionTime, int64(lifetime(j, node.Name)))
	}
}

// hopeless says why a pull will not end by itself, or returns "".
func hopeless(node *corev1.Node, entry *v1beta1.ImageTagSpec, answer v1beta1.ImageTagStatus, past func(*metav1.Time, int64) bool) string {
	policy := ptr.Deref(entry.PullPolicy, v1beta1.ImageTagPullPolicy{})
	attempts := int64(ptr.Deref(policy.BackoffLimit, nodeimage.DefaultBackoffLimit)) + 1
	attempt := int64(cmp.Or(ptr.Deref(policy.TimeoutSeconds, 0), nodeimage.DefaultTimeoutSeconds)) + retryPause
	switch since := unreadySince(node); {
	case nodeimage.Ended(answer):
	case since != nil && past(since, absenceSeconds):
		return unreadyMessage
	case answer.Phase == "" && past(entry.CreatedAt, silenceSeconds):
		return "the node's agent has not answered for " + (silenceSeconds * time.Second).String()
	case answer.Phase == v1beta1.ImagePhasePulling && past(answer.StartTime, attempts*attempt+silenceSeconds):
		return "the node's agent did not end the pull"
	}
	return ""
}
