package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

// commit is one placement on its way to the API server.
type commit struct {
	gang     string
	bindings []*binding
	after    *commit // the gang's minimum, if that is still on its way

	abandon context.CancelCauseFunc // has no effect once binding has begun
	done    chan struct{}
	err     error
}

type binding struct {
	pod         *corev1.Pod
	node        string
	exam        *filters.Exam
	annotations map[string]string
	bound       bool
}

// commits is those under way.
type commits struct {
	byPod  map[string]*commit
	byGang map[string]*commit // the first of each gang
}

func newCommits() commits { return commits{map[string]*commit{}, map[string]*commit{}} }

func (c commits) abandon(pod string) {
	if under := c.byPod[pod]; under != nil {
		under.abandon(errors.New("one of its pods was deleted"))
	}
}

func (s *Scheduler) commit(ctx context.Context, placed schedule.Placement) {
	c := &commit{gang: placed.Gang.Name, after: s.commits.byGang[placed.Gang.Name], done: make(chan struct{})}
	if c.after == nil {
		s.commits.byGang[c.gang] = c
	}
	for _, assignment := range placed.Pods {
		b := &binding{pod: rulesOf(s.state.Pod(assignment.Pod.ID)).Object(), node: assignment.Pod.Node().Name, annotations: backfillRecord(placed.Backfill)}
		if assignment.Exam != nil {
			b.exam = assignment.Exam.(*filters.Exam)
			b.exam.Keep()
		}
		c.bindings, s.commits.byPod[assignment.Pod.ID] = append(c.bindings, b), c
	}
	var preparing context.Context
	preparing, c.abandon = context.WithCancelCause(ctx)
	go func() {
		defer c.abandon(nil)
		if c.err = c.prepare(preparing); c.err == nil {
			c.err = kube.Each(kube.InLane(ctx, kube.Urgent), c.bindings, s.bind)
		}
		close(c.done)
		for _, b := range c.bindings {
			if !b.bound && b.exam != nil {
				b.exam.Unreserve()
			}
		}
		s.Update(func(State) { s.settle(c) })
	}()
}

// prepare readies every pod's volumes and devices before any pod is bound.
func (c *commit) prepare(ctx context.Context) error {
	if c.after != nil {
		if <-c.after.done; c.after.err != nil {
			return c.after.err
		}
	}
	for _, followers := range []bool{false, true} {
		group, groupCtx := errgroup.WithContext(ctx)
		for _, b := range c.bindings {
			if b.exam != nil && b.exam.Follows() == followers {
				group.Go(func() error { return b.exam.PreBind(groupCtx) })
			}
		}
		if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
	return nil
}

// bind returns only when it knows whether the pod is bound. Until then its node
// stays reserved, since a binding that timed out may still have been stored.
func (s *Scheduler) bind(ctx context.Context, b *binding) error {
	request := &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Namespace: b.pod.Namespace, Name: b.pod.Name, UID: b.pod.UID, Annotations: b.annotations},
		Target:     corev1.ObjectReference{Kind: "Node", Name: b.node},
	}
	backoff := wait.Backoff{Duration: 50 * time.Millisecond, Factor: 2, Steps: 10, Cap: 5 * time.Second}
	return backoff.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		err := s.pods.Post(ctx, b.pod, "binding", request)
		if b.bound = err == nil; b.bound {
			return true, nil
		}
		stored, readErr := s.pods.Fetch(ctx, b.pod.Namespace, b.pod.Name)
		if readErr != nil && !apierrors.IsNotFound(readErr) {
			return false, nil
		}
		same := readErr == nil && stored.UID == b.pod.UID
		// If someone else bound it, the watch will move its charge.
		if b.bound = same && stored.Spec.NodeName != ""; b.bound {
			return true, nil
		}
		if same && stored.DeletionTimestamp == nil && inDoubt(err) {
			return false, nil
		}
		return false, fmt.Errorf("pod %s: %w", b.pod.Name, err)
	})
}

// inDoubt reports whether a failed write may yet take effect, or is worth sending again as it is.
func inDoubt(err error) bool {
	_, answered := errors.AsType[*apierrors.StatusError](err)
	return !answered || apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err) ||
		apierrors.IsTooManyRequests(err) || apierrors.IsServiceUnavailable(err) || apierrors.IsUnexpectedServerError(err)
}

func (s *Scheduler) settle(c *commit) {
	if s.commits.byGang[c.gang] == c {
		delete(s.commits.byGang, c.gang)
	}
	if c.err != nil {
		slog.Warn("could not bind a gang", "gang", c.gang, "error", c.err)
	}
	for _, b := range c.bindings {
		id := string(b.pod.UID)
		delete(s.commits.byPod, id)
		if b.bound {
			bindings.WithLabelValues("bound").Inc()
		} else {
			bindings.WithLabelValues("failed").Inc()
			s.state.Unbind(id, c.err.Error(), time.Now())
		}
	}
}

// release deletes the bound pods of gangs that stayed partly bound. The engine
// asks again for any that remain.
func (s *Scheduler) release(ctx context.Context, released []*schedule.Pod) {
	pods, warned := make([]*corev1.Pod, len(released)), map[string]bool{}
	for i, p := range released {
		pods[i] = rulesOf(p).Object()
		if gang := p.Spec().Gang; !warned[gang] {
			warned[gang] = true
			s.cluster.Warn(pods[i], "GangReleased", fmt.Sprintf("deleting the gang's bound pods: the rest could not join them within %s", schedule.PartialTime))
		}
	}
	releases.Add(float64(len(pods)))
	go func() {
		if err := kube.Each(ctx, pods, s.pods.Delete); err != nil {
			slog.Warn("could not release a partly bound gang", "error", err)
		}
	}()
}
