package multikueue

import (
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/pods"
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
			if err := remove(ctx, watched.Client, orphan); err != nil {
				return err
			}
		}
		if w.has(key) {
			return nil // its going leads back here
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

// searchPatience bounds one search, so that a worker that has hung is searched again when it returns.
const searchPatience = time.Minute

// search finds jobs whose copy went while no manager was watching. Once a kind is watched, its orphans are deleted on sight.
func (w *worker) search(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, searchPatience)
	defer cancel()
	for _, kind := range w.manager.resources {
		if _, watched := w.jobs.Load(kind); watched || !w.Answering() {
			continue
		}
		// A worker need not serve every kind, nor let it be read.
		if found, _ := w.fetchAll(ctx, kind, "", "0"); len(found) > 0 {
			w.jobsOf(kind)
		}
	}
}

func (w *worker) fetchAll(ctx context.Context, kind kube.Resource, namespace, version string) ([]*kube.Unstructured, error) {
	return kube.ClientOf(w.Cluster, kind).FetchAll(ctx, namespace, metav1.ListOptions{LabelSelector: w.manager.ours().Labels, ResourceVersion: version})
}

// remaining returns what the worker has of a copy's job. Only the worker itself can say that
// nothing is left: a cache could lack an object whose creation went unanswered.
func (w *worker) remaining(ctx context.Context, kind kube.Resource, offered *kueue.Workload) (found []*kube.Unstructured, err error) {
	if cached, known := w.made(kind, kube.KeyOf(offered)); known && len(cached) > 0 {
		return cached, nil
	}
	if name := offered.Annotations[jobNameAnnotation]; name != "" {
		job, err := kube.ClientOf(w.Cluster, kind).Fetch(ctx, offered.Namespace, name)
		if err != nil {
			return nil, kube.UnlessGone(err)
		}
		found = append(found, job)
	} else if kind == pods.Resource {
		found, err = w.fetchAll(ctx, kind, offered.Namespace, "")
	}
	return slices.DeleteFunc(found, func(job *kube.Unstructured) bool {
		return job.GetLabels()[kueue.MultiKueueOriginLabel] != w.manager.settings.Origin || workloadOf(job) != kube.KeyOf(offered)
	}), err
}

// remove deletes a job or a pod. The worker would keep a pod, to count its end, for as long as its group lasts.
func remove(ctx context.Context, there *remoteClient, obj *kube.Unstructured) error {
	if err := there.SetFinalizer(ctx, obj, kueue.PodFinalizer, false); err != nil || obj.GetDeletionTimestamp() != nil {
		return err
	}
	return there.Delete(ctx, obj)
}

// withdraw deletes a copy's job, and the copy once that is gone.
func (w *worker) withdraw(ctx context.Context, offered *kueue.Workload) error {
	if kind, known := w.manager.resources[schema.ParseGroupKind(offered.Annotations[jobKindAnnotation])]; known {
		left, err := w.remaining(ctx, kind, offered)
		if err != nil {
			return err
		} else if len(left) > 0 { // their going leads back here
			return kube.Each(ctx, left, func(ctx context.Context, obj *kube.Unstructured) error {
				return remove(ctx, w.jobsOf(kind).Client, obj)
			})
		}
	}
	if err := w.copies.SetFinalizer(ctx, offered, kueue.ResourceInUseFinalizer, false); err != nil {
		return err
	}
	return w.copies.Delete(ctx, offered)
}
