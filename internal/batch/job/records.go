package job

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/job/lifecycle"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
	"fairlead.dev/fairlead/internal/kube"
)

// pausePerPod spaces the decisions on a Job by its size, since each reads all its pods.
const pausePerPod = 50 * time.Microsecond

type identity struct {
	kube.Key
	uid types.UID
}

// record is what is kept of a Job in memory. A crash may lose all of it.
type record struct {
	identity
	// pods, unlike the cache, holds on to a pod that is gone until its last state
	// has been taken into account. The controller's mu guards it.
	pods map[lifecycle.Slot]lifecycle.Pod

	backlog  atomic.Int64 // pod writes, as of the last decision
	released atomic.Int32 // the version whose plugin objects were removed

	// busy is held from reading the Job to the last write that follows from it,
	// and guards the rest.
	busy       sync.Mutex
	generation int64
	plugins    *plugins.Set
	ensured    *int32 // the version at which the plugins' objects were last found in place
	refusals   backoff
	rejections backoff
	hopeless   string
}

type backoff struct {
	count int
	until time.Time
}

func (b *backoff) extend(now time.Time) {
	b.until = now.Add(min(10*time.Millisecond<<min(b.count, 20), 30*time.Second))
	b.count++
}

func ownerOf(obj metav1.Object) (identity, bool) {
	ref := kube.ControllerOf(obj, schema.GroupKind{Group: batchv1alpha1.GroupName, Kind: "Job"})
	if ref == nil {
		return identity{}, false
	}
	return identity{kube.Key{Namespace: obj.GetNamespace(), Name: ref.Name}, ref.UID}, true
}

// cached returns the Job, and never a namesake.
func (c *controller) cached(id identity) *batchv1alpha1.Job {
	if job, ok := c.jobs.Get(id.Key); ok && job.UID == id.uid {
		return job
	}
	return nil
}

// recordAt returns the record of the Job now cached under key, or nil.
func (c *controller) recordAt(key kube.Key) *record {
	c.mu.Lock()
	defer c.mu.Unlock()
	if job, ok := c.jobs.Get(key); ok {
		return c.recordOf(identity{key, job.UID})
	}
	return nil
}

func (c *controller) recordOf(id identity) *record {
	if c.records[id] == nil {
		c.records[id] = &record{identity: id, pods: map[lifecycle.Slot]lifecycle.Pod{}}
	}
	return c.records[id]
}

func (c *controller) jobChanged(old, current *batchv1alpha1.Job) {
	if current != nil {
		c.deciders.Enqueue(kube.KeyOf(current))
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.recordOf(identity{kube.KeyOf(old), old.UID})
	maps.DeleteFunc(r.pods, func(_ lifecycle.Slot, p lifecycle.Pod) bool { return p.Gone })
	if len(r.pods) == 0 {
		delete(c.records, r.identity)
	}
}

func placeOf(pod *corev1.Pod) (owner identity, slot lifecycle.Slot, ok bool) {
	if pod != nil {
		if owner, ok = ownerOf(pod); ok {
			slot, ok = lifecycle.SlotOf(owner.Name, pod.Name)
		}
	}
	return owner, slot, ok
}

func (c *controller) podChanged(old, current *corev1.Pod) {
	former, formerSlot, was := placeOf(old)
	owner, slot, is := placeOf(current)
	if !was && !is {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if was && (!is || former != owner) {
		c.lose(c.recordOf(former), formerSlot)
	}
	if !is {
		return
	}
	r := c.recordOf(owner)
	p, known := r.pods[slot]
	if known = known && !p.Gone && p.Object.UID == current.UID; !known {
		p = lifecycle.Pod{Slot: slot}
	}
	before := p.Signs
	p.See(current)
	r.pods[slot] = p
	if p.Signs != before {
		c.wakeSoon(r)
	}
}

func (c *controller) lose(r *record, slot lifecycle.Slot) {
	// This also wakes a new Job of the same name, which may be waiting for the pod's.
	c.wakeSoon(r)
	if p, known := r.pods[slot]; known && (c.cached(r.identity) != nil || !cache.IsDone(c.jobs)) {
		p.Gone = true
		r.pods[slot] = p
	} else if delete(r.pods, slot); len(r.pods) == 0 && c.cached(r.identity) == nil {
		delete(c.records, r.identity)
	}
}

func (c *controller) wakeSoon(r *record) {
	c.deciders.EnqueueAfter(r.Key, time.Duration(len(r.pods))*pausePerPod)
}

func (c *controller) podsOf(r *record) []lifecycle.Pod {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.AppendSeq(make([]lifecycle.Pod, 0, len(r.pods)), maps.Values(r.pods))
}

// forgetGone drops those of pods that were gone, and reports whether there were any.
func (c *controller) forgetGone(r *record, pods []lifecycle.Pod) (forgot bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range pods {
		if p.Gone && r.pods[p.Slot].Object == p.Object {
			delete(r.pods, p.Slot)
			forgot = true
		}
	}
	return forgot
}
