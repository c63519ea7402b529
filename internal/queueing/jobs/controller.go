// Package jobs queues every kind of job that the workload engine has a row for.
// It keeps one Workload for each job, lets the job run while that is admitted,
// and gives the quota back once the job's pods have stopped.
package jobs

import (
	"context"
	"errors"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// kind is what it takes to read the jobs of one row and their Workloads.
type kind struct {
	row       *workload.Row
	rules     *claim.Rules
	workloads *claim.Workloads
	// byOwner finds Workloads by their controller's name, since that may be all that is left of it.
	byOwner func(string) []*kueue.Workload
}

func newKind(rules *claim.Rules, row *workload.Row) kind {
	k := kind{row: row, rules: rules, workloads: claim.NewWorkloads(rules)}
	k.byOwner = k.workloads.Index("controller-name", func(wl *kueue.Workload) []string {
		if ref := metav1.GetControllerOfNoCopy(wl); ref != nil {
			return []string{ownerName(kube.OwnerKind(ref), kube.Key{Namespace: wl.Namespace, Name: ref.Name})}
		}
		return nil
	})
	return k
}

func ownerName(kind schema.GroupKind, key kube.Key) string { return kind.String() + "/" + key.String() }

// workloadsAt returns the Workloads of the job under key and of its earlier namesakes.
func (k kind) workloadsAt(key kube.Key) []*kueue.Workload {
	return k.byOwner(ownerName(k.row.GroupVersionKind().GroupKind(), key))
}

// controller runs the jobs of one row.
type controller struct {
	kind
	cluster *kube.Cluster
	source  source
	reads   map[schema.GroupVersionKind]*kube.Store[*kube.Unstructured]
	// deciders do what cannot wait. reporters write what is merely observed,
	// late enough for a burst of changes to share one write.
	deciders, reporters *kube.Controller

	readers sync.Map // from a job's kube.Key to that of the object it was read with
	stuck   sync.Map // of the kube.Key of jobs that need something that does not exist
}

// Setup declares a controller for each of the rules' rows.
func Setup(c *kube.Cluster, rules *claim.Rules) {
	controllers := map[schema.GroupKind]*controller{}
	for i := range rules.Rows {
		row := &rules.Rows[i]
		controllers[row.GroupVersionKind().GroupKind()] = newController(c, newKind(rules, row))
	}
	kube.Watch[*kueue.Workload](c).OnChange(func(old, current *kueue.Workload) {
		wl := kube.Either(old, current)
		ref := metav1.GetControllerOfNoCopy(wl)
		if ref != nil && controllers[kube.OwnerKind(ref)] != nil {
			controllers[kube.OwnerKind(ref)].deciders.Enqueue(kube.Key{Namespace: wl.Namespace, Name: ref.Name})
		}
		for _, other := range controllers {
			switch {
			case ref == nil && old == nil:
				other.retryStuck() // it may be a prebuilt one
			case ref != nil && old != nil && state.Admitted(old) && (current == nil || !state.Admitted(current)):
				other.enqueue(other.source.controlledBy(ref.UID)...)
			}
		}
	})
	if len(controllers) > 0 {
		ungateElasticPods(c)
	}
}

func newController(cluster *kube.Cluster, k kind) *controller {
	c := &controller{kind: k, cluster: cluster, source: sourceOf(cluster, k.row), reads: map[schema.GroupVersionKind]*kube.Store[*kube.Unstructured]{}}
	name := "queued-" + claim.ResourceOf(k.row).Name()
	c.deciders = kube.NewController(cluster, name, kube.Parallelism, c.reconcile)
	c.reporters = kube.NewController(cluster, name+"-progress", kube.Parallelism/3, c.report)
	c.source.onChange(func(obj kube.Object) { c.enqueue(obj) })
	c.workloads.OnFound(c.retryStuck)
	c.rules.OnCover(func(namespace string) {
		for _, obj := range c.source.all() {
			if obj.GetNamespace() == namespace {
				c.enqueue(obj)
			}
		}
	})
	for _, read := range k.row.Reads {
		c.reads[read] = kube.Follow(cluster, kube.ResourceOf(read))
		c.reads[read].OnChange(func(old, current *kube.Unstructured) {
			changed := kube.KeyOf(kube.Either(old, current))
			for reader, read := range c.readers.Range {
				if read == changed {
					c.deciders.Enqueue(reader.(kube.Key))
				}
			}
		})
	}
	return c
}

func (c *controller) enqueue(objects ...kube.Object) {
	for _, obj := range objects {
		c.deciders.Enqueue(kube.KeyOf(obj))
	}
}

func (c *controller) retryStuck() {
	for key := range c.stuck.Range {
		c.deciders.Enqueue(key.(kube.Key))
	}
}

func (c *controller) lookupFor(reader kube.Key) workload.Lookup {
	return func(kind schema.GroupVersionKind, namespace, name string) workload.Object {
		key := kube.Key{Namespace: namespace, Name: name}
		c.readers.Store(reader, key)
		if obj, ok := c.reads[kind].Get(key); ok {
			return obj.Object
		}
		return nil
	}
}

// reconcile takes one step. A write to the job or its Workload calls for the next.
func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	obj, exists := c.source.get(key)
	leaving := exists && obj.GetDeletionTimestamp() != nil
	exists = exists && !leaving
	var owned []*kueue.Workload
	for _, wl := range c.workloadsAt(key) {
		if exists && metav1.IsControlledBy(wl, obj) {
			owned = append(owned, wl)
		} else if leaving && c.stillUses(obj, wl) {
			continue
		} else if err := c.bury(ctx, key, wl); err != nil {
			return kube.UnlessGone(err)
		}
	}
	if !exists {
		c.readers.Delete(key)
		c.stuck.Delete(key)
		return nil
	}
	err := kube.UnlessGone(c.attend(ctx, obj, owned))
	_, bad := errors.AsType[*field.Error](err)
	if !bad && !errors.Is(err, claim.ErrMissing) && !errors.Is(err, workload.ErrMissing) {
		c.stuck.Delete(key)
		return err
	}
	// What it lacks may have come since it was looked for, or be on its way to the cache.
	if _, known := c.stuck.LoadOrStore(key, true); known {
		c.cluster.Warn(obj, "CannotQueue", err.Error())
	} else {
		c.deciders.EnqueueAfter(key, kube.ReportDelay)
	}
	return nil
}

// stillUses reports whether a deleted job that a finalizer keeps has pods running
// under wl. Its controller may no longer stop them, so an eviction does not wait.
func (c *controller) stillUses(obj kube.Object, wl *kueue.Workload) bool {
	if !metav1.IsControlledBy(wl, obj) || !state.MayRun(wl) || c.workloads.Deleting(wl) {
		return false
	}
	tree, err := treeOf(obj)
	return err == nil && c.row.Active.Holds(tree) && c.row.Finished(tree) == nil
}

// bury frees the quota of a Workload whose job is gone. The garbage collector deletes it.
func (c *controller) bury(ctx context.Context, key kube.Key, wl *kueue.Workload) error {
	if state.Finished(wl) {
		return c.workloads.LetGo(ctx, wl)
	}
	// The cache of a kind that cannot be read is empty too.
	obj, err := c.source.fetch(ctx, key)
	if err == nil && obj.GetDeletionTimestamp() == nil && metav1.IsControlledBy(wl, obj) || kube.UnlessGone(err) != nil {
		return err
	}
	if c.workloads.Deleting(wl) {
		return c.workloads.LetGo(ctx, wl)
	}
	return c.finish(ctx, wl, kueue.ReasonOwnerNotFound, "The job that it stood for is gone")
}
