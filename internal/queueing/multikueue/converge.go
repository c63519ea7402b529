package multikueue

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
)

// reconcile brings what the worker has of one Workload in line, and notes any failure for the check's message.
func (w *worker) reconcile(ctx context.Context, key kube.Key) error {
	if w.copies.Err() != nil {
		return nil // every key comes back when it has synced
	}
	err := w.converge(ctx, key)
	if err == nil {
		if _, had := w.troubles.LoadAndDelete(key); had {
			w.manager.dispatcher.Enqueue(key)
		}
	} else if text := fmt.Sprintf("%.300s", err.Error()); ctx.Err() == nil {
		if before, _ := w.troubles.Swap(key, text); before != text {
			w.manager.dispatcher.Enqueue(key)
		}
	}
	return err
}

func (w *worker) stale(offered *kueue.Workload) bool {
	wl, _ := w.manager.workloads.Get(kube.KeyOf(offered))
	return w.tends(offered) && (!w.manager.wants(wl, w.Name) || !w.madeFor(offered, wl))
}

func (w *worker) madeFor(offered, wl *kueue.Workload) bool {
	return offered.Annotations[routeAnnotation] == w.Name && offered.Annotations[roundAnnotation] == roundOf(wl)
}

func (w *worker) converge(ctx context.Context, key kube.Key) error {
	offered, exists := w.copyAt(key)
	if exists && w.stale(offered) {
		return w.withdraw(ctx, offered)
	}
	wl, _ := w.manager.workloads.Get(key)
	wanted := w.manager.wants(wl, w.Name)
	if !exists && (!wanted || wl.Status.ClusterName == "") {
		for watched, orphan := range w.eachJob(key) {
			return watched.Delete(ctx, orphan) // its going leads back here
		}
	}
	if !wanted {
		return nil
	}
	job, _ := w.manager.jobOf(wl) // the check's answer says what is wrong with it
	if job == nil {
		return nil
	} else if err := w.sweep(ctx); err != nil {
		return fmt.Errorf("a stale copy cannot be deleted: %w", err)
	}
	switch offered = w.current(wl); {
	case !exists && wl.Status.ClusterName == "":
		return w.offer(ctx, wl, job)
	case offered == nil:
		return nil
	}
	if err := w.start(ctx, wl, offered, job); err != nil || ptr.Equal(offered.Spec.Priority, wl.Spec.Priority) {
		return err
	}
	offered = new(*offered)
	offered.Spec.PriorityClassRef, offered.Spec.Priority = wl.Spec.PriorityClassRef, wl.Spec.Priority
	_, err := w.copies.Update(ctx, offered)
	return err
}

// sweep deletes what went stale while the worker was away. Nothing is sent before it has succeeded.
func (w *worker) sweep(ctx context.Context) error {
	w.sweeping.Lock()
	defer w.sweeping.Unlock()
	spell := w.spell.Load()
	if w.swept == spell {
		return nil
	}
	err := kube.Each(ctx, w.copies.List(), func(ctx context.Context, offered *kueue.Workload) error {
		if !w.stale(offered) {
			return nil
		}
		return w.withdraw(ctx, offered)
	})
	if err == nil {
		w.swept = spell
	}
	return err
}

// withdraw asks the worker itself for the job: a cache could lack one whose creation went unanswered.
func (w *worker) withdraw(ctx context.Context, offered *kueue.Workload) error {
	if kind := w.manager.kinds[schema.ParseGroupKind(offered.Annotations[jobKindAnnotation])]; kind != nil && offered.Annotations[jobNameAnnotation] != "" {
		client := kube.ClientOf(w.Cluster, claim.ResourceOf(kind.Row))
		job, err := client.Fetch(ctx, offered.Namespace, offered.Annotations[jobNameAnnotation])
		if kube.UnlessGone(err) != nil {
			return err
		}
		if err == nil && job.GetLabels()[kueue.MultiKueueOriginLabel] == w.manager.settings.Origin && workloadOf(job) == kube.KeyOf(offered) {
			if err := w.jobsOf(kind).Delete(ctx, job); err != nil || len(job.GetFinalizers()) > 0 {
				return err // its going leads back here
			}
		}
	}
	if err := w.copies.SetFinalizer(ctx, offered, kueue.ResourceInUseFinalizer, false); err != nil {
		return err
	}
	return w.copies.Delete(ctx, offered)
}
