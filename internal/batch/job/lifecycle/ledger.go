package lifecycle

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
)

// ledger is status.progress, unpacked and joined with the pods.
type ledger struct {
	progress batchv1alpha1.JobProgress // but for its tasks and timers
	tasks    []*task
	named    map[string]*task
	timers   map[cause]timer
	total    counts
	replicas int32
}

type task struct {
	*batchv1alpha1.TaskSpec
	pods []*Pod // by index
	at   map[int]*Pod

	succeeded, created, retired sets.Set[int]
	completionHandled           bool

	counts          counts
	ready, restarts int32
}

type counts struct{ pending, running, unknown, succeeded, failed, terminating int32 }

func (c counts) started() int32 { return c.running + c.succeeded + c.failed }

func (c counts) live() int32 { return c.pending + c.running + c.unknown + c.terminating }

func (t *task) complete() bool { return t.Replicas > 0 && t.succeeded.Len() >= int(t.Replicas) }

// retire writes off the pod at index. The index stays retired until the pod is
// gone, and that is stored before it gets another, so nothing an old pod does is
// ever taken for the deed of its successor.
func (d *decision) retire(t *task, index int) {
	if t.at[index] != nil {
		t.retired.Insert(index)
	}
	t.created.Delete(index)
	if t.succeeded.Has(index) {
		t.succeeded.Delete(index)
		d.plan.Binding = true
	}
}

func (d *decision) load() {
	d.progress = ptr.Deref(d.Job.Status.Progress, batchv1alpha1.JobProgress{})
	d.named = make(map[string]*task, len(d.spec.Tasks))
	for i := range d.spec.Tasks {
		spec := &d.spec.Tasks[i]
		stored := d.progress.Tasks[spec.Name]
		t := &task{
			TaskSpec: spec, at: map[int]*Pod{}, completionHandled: stored.CompletionHandled,
			succeeded: parseIndexes(stored.Succeeded), created: parseIndexes(stored.Created), retired: parseIndexes(stored.Retired),
		}
		d.tasks, d.named[spec.Name] = append(d.tasks, t), t
		d.replicas += spec.Replicas
	}
	for i := range d.Pods {
		if p, t := &d.Pods[i], d.named[d.Pods[i].Task]; t != nil {
			t.pods, t.at[p.Index] = append(t.pods, p), p
		}
	}
	for _, t := range d.tasks {
		slices.SortFunc(t.pods, func(a, b *Pod) int { return cmp.Compare(a.Index, b.Index) })
	}
	d.loadTimers()
}

// observe enters into the ledger what the pods have done.
func (d *decision) observe() {
	for _, t := range d.tasks {
		maps.DeleteFunc(t.retired, func(index int, _ sets.Empty) bool { return t.at[index] == nil })
		if !d.finished() {
			d.scaleDown(t)
		}
		_, watched := d.policyFor(t, busv1alpha1.PodEvictedEvent, 0)
		for _, p := range t.pods {
			switch {
			case t.retired.Has(p.Index):
			case p.rejected && !d.stopped():
				d.replaceRejected(t, p)
			case p.phase == corev1.PodSucceeded:
				// Once the pod goes, the ledger is the only witness.
				d.plan.Binding = d.plan.Binding || p.departing() && !t.succeeded.Has(p.Index)
				t.succeeded.Insert(p.Index)
			case watched && !d.stopped() && !p.departing() && !p.predates(d.status.Version):
				t.created.Insert(p.Index)
			}
		}
	}
	d.count()
}

func (d *decision) scaleDown(t *task) {
	for _, indexes := range []iter.Seq[int]{maps.Keys(t.at), maps.Keys(t.succeeded), maps.Keys(t.created)} {
		for index := range indexes {
			if index >= int(t.Replicas) {
				d.retire(t, index)
			}
		}
	}
}

func (d *decision) replaceRejected(t *task, p *Pod) {
	if d.PausedUntil.After(d.Now) && !p.Gone {
		d.wakeAt(d.PausedUntil)
	} else if d.retire(t, p.Index); d.plan.Rejected == nil {
		d.plan.Rejected = p.Object
	}
	if _, watched := d.policyFor(nil, busv1alpha1.JobUnknownEvent, 0); watched {
		d.progress.Rejected = true
	}
}

// doomed reports whether the controller wants p gone.
func (d *decision) doomed(t *task, p *Pod) bool {
	return t.retired.Has(p.Index) || (!p.ended() || p.rejected) && (d.stopped() || p.predates(d.status.Version))
}

func (d *decision) count() {
	d.total = counts{}
	for _, t := range d.tasks {
		c := counts{succeeded: int32(t.succeeded.Len())}
		t.ready, t.restarts = 0, 0
		for _, p := range t.pods {
			switch {
			case p.Gone || t.succeeded.Has(p.Index):
			case p.leaving || d.doomed(t, p):
				c.terminating++
			case p.rejected:
				c.pending++
			case p.phase == corev1.PodFailed:
				c.failed++
			default:
				t.restarts += p.restarts
				if p.ready {
					t.ready++
				}
				switch p.phase {
				case corev1.PodPending:
					c.pending++
				case corev1.PodRunning:
					c.running++
				default:
					c.unknown++
				}
			}
		}
		t.counts = c
		d.total = counts{
			d.total.pending + c.pending, d.total.running + c.running, d.total.unknown + c.unknown,
			d.total.succeeded + c.succeeded, d.total.failed + c.failed, d.total.terminating + c.terminating,
		}
	}
}

// store packs the ledger into the status. Any change is binding, except a
// success that its pod still bears witness to.
func (d *decision) store() {
	d.progress.Tasks, d.progress.Timers = map[string]batchv1alpha1.TaskProgress{}, d.storedTimers()
	for _, t := range d.tasks {
		entry := batchv1alpha1.TaskProgress{
			Succeeded: formatIndexes(t.succeeded), Created: formatIndexes(t.created), Retired: formatIndexes(t.retired),
			CompletionHandled: t.completionHandled && t.complete(),
		}
		if entry != (batchv1alpha1.TaskProgress{}) {
			d.progress.Tasks[t.Name] = entry
		}
	}
	d.status.Progress = nil
	if !equality.Semantic.DeepEqual(d.progress, batchv1alpha1.JobProgress{}) {
		d.status.Progress = new(d.progress)
	}
	if !equality.Semantic.DeepEqual(withoutSuccesses(d.Job.Status.Progress), withoutSuccesses(d.status.Progress)) {
		d.plan.Binding = true
	}
}

func withoutSuccesses(progress *batchv1alpha1.JobProgress) batchv1alpha1.JobProgress {
	rest := ptr.Deref(progress, batchv1alpha1.JobProgress{})
	tasks := rest.Tasks
	rest.Tasks = map[string]batchv1alpha1.TaskProgress{}
	for name, entry := range tasks {
		if entry.Succeeded = ""; entry != (batchv1alpha1.TaskProgress{}) {
			rest.Tasks[name] = entry
		}
	}
	return rest
}
