package cloneset

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/inbox"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/engine/moment"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/kube"
)

// tracker follows one CloneSet. Only one pass runs at a time.
type tracker struct {
	*controller
	key kube.Key
	uid types.UID

	set *cloneSet
	// What follows from the spec, as of generation.
	generation int64
	spec       v1alpha1.CloneSetSpec // defaulted, and without podsToDelete
	listed     sets.Set[string]      // podsToDelete
	selector   labels.Selector
	hooks      rollout.Hooks
	priority   func(map[string]string) rollout.Priority
	history    *revision.History // nil until the tracker is built
	changes    map[[2]string]diff

	census   *rollout.Set
	live     map[string]*corev1.Pod // the versions that census describes
	inUse    map[string]int         // live pods by revision
	prunable bool
	untended sets.Set[string] // live pods that have changed since they were last tended
	strays   sets.Set[string] // pods to adopt or to release
	vacant   sets.Set[string] // ids that have claims and no live pod
	unswept  sets.Set[string] // those of them that have changed

	wake     time.Time // when the next pass is due, if nothing changes
	reported time.Time
	dying    trouble // pods that end as soon as they are made

	outcomes sync.Mutex // guards the rest while writes are in flight
	alarms   *inbox.Alarms
	outdated map[string]string // versions of pods that a conflict has shown to be stale
	unsure   sets.Set[string]  // ids of pods whose creation failed, or only seemed to
	doomed   sets.Set[string]  // ids of pods that the set deleted, until their claims are deleted too
	frozen   time.Time         // until when a budget's refusal stands
	scaling  trouble
	deleting trouble
	updating trouble
}

func newTracker(c *controller, set *cloneSet) *tracker {
	return &tracker{
		controller: c, key: kube.KeyOf(set), uid: set.UID, selector: labels.Nothing(),
		alarms:   inbox.NewAlarms(),
		outdated: map[string]string{}, unsure: sets.New[string](), doomed: sets.New[string](),
	}
}

func (t *tracker) wakeAt(at time.Time) {
	t.wake = moment.Sooner(t.wake, at)
}

var errSelector = errors.New("spec.selector must select by at least one label, and match spec.template.metadata.labels")

// follow brings the tracker up to date with the spec.
func (t *tracker) follow(ctx context.Context) error {
	if t.history != nil && t.generation == t.set.Generation {
		return nil
	}
	spec, listed := t.set.Spec, sets.New(t.set.Spec.ScaleStrategy.PodsToDelete...)
	spec.ScaleStrategy.PodsToDelete = nil
	Default(&spec)
	was := t.listed
	t.generation, t.listed = t.set.Generation, listed
	if t.history != nil && equality.Semantic.DeepEqual(spec, t.spec) {
		for name := range was.SymmetricDifference(listed) {
			t.observe(name, t.census.Put)
		}
		return nil
	}

	current := t.set.Status.CurrentRevision
	if t.history != nil {
		current = t.history.Current.Name
	}
	t.spec, t.history = spec, nil
	// Such a set, stored without admission, would create pods without end.
	selector, err := metav1.LabelSelectorAsSelector(spec.Selector)
	if err != nil || selector.Empty() || !selector.Matches(labels.Set(spec.Template.Labels)) {
		return errSelector
	}
	t.history, err = t.revisions.Sync(ctx, revision.Workload{
		Owner: t.set, Template: &spec.Template, Current: current, Update: t.set.Status.UpdateRevision, Collisions: t.set.Status.CollisionCount,
	})
	if err != nil {
		return err
	}
	t.selector, t.hooks, t.priority = selector, template.Hooks(spec.Lifecycle), template.Prioritizer(spec.UpdateStrategy.PriorityStrategy)
	t.changes, t.scaling, t.deleting, t.updating = map[[2]string]diff{}, trouble{}, trouble{}, trouble{}
	t.dying = trouble{}
	t.recount()
	return nil
}

func (t *tracker) recount() {
	t.news.Drain(t.key) // what changes from here on is told
	t.frozen = time.Time{}
	names := sets.New[string]()
	for _, pod := range t.podsOf(t.set) {
		names.Insert(pod.Name)
	}
	for _, pod := range t.orphansIn(t.key.Namespace) {
		if t.selector.Matches(labels.Set(pod.Labels)) {
			names.Insert(pod.Name)
		}
	}
	for _, pvc := range t.claimsOf(t.set) {
		names.Insert(t.podName(pvc.Labels[v1alpha1.CloneSetInstanceID]))
	}
	t.census, t.live, t.inUse, t.prunable = rollout.NewSet(nil), map[string]*corev1.Pod{}, map[string]int{}, true
	t.untended, t.strays, t.vacant, t.unswept = sets.New[string](), sets.New[string](), sets.New[string](), sets.New[string]()
	var pods []rollout.Pod
	for name := range names {
		t.observe(name, func(pod rollout.Pod) { pods = append(pods, pod) })
	}
	t.census = rollout.NewSet(pods)
}

// catchUp observes the pods that have changed, or whose time has come, and reports whether there was any news.
func (t *tracker) catchUp() bool {
	changed, _ := t.news.Drain(t.key) // recount has opened the inbox
	for _, name := range t.alarms.Due(time.Now()) {
		delete(t.outdated, name)
		changed.Insert(part{name})
	}
	for p := range changed {
		if p == budgetEased {
			t.frozen = time.Time{}
		} else {
			t.observe(p.pod, t.census.Put)
		}
	}
	return len(changed) > 0
}

func (t *tracker) podName(id string) string { return t.key.Name + "-" + id }

func (t *tracker) cached(name string) *corev1.Pod {
	pod, _ := t.pods.Get(kube.Key{Namespace: t.key.Namespace, Name: name})
	return pod
}

// observe files the cached pod of a name, and hands it to put if it is live.
func (t *tracker) observe(name string, put func(rollout.Pod)) {
	pod := t.cached(name)
	var ours, stray bool
	if pod != nil && !t.pods.Deleting(pod) && !ended(pod) {
		controlled, selected := metav1.IsControlledBy(pod, t.set), t.selector.Matches(labels.Set(pod.Labels))
		ours = controlled && selected
		stray = controlled != selected && (controlled || metav1.GetControllerOfNoCopy(pod) == nil)
	}
	include(t.strays, name, stray)
	include(t.untended, name, ours)
	if id, named := strings.CutPrefix(name, t.podName("")); named {
		include(t.vacant, id, !ours && len(t.claimsFor(id)) > 0)
		include(t.unswept, id, t.vacant.Has(id))
		if pod != nil {
			t.unsure.Delete(id)
		}
	}
	if ours {
		t.inUse[revision.OfPod(pod)]++
	}
	if was := t.live[name]; was != nil {
		t.noteEarlyEnd(pod)
		hash := revision.OfPod(was)
		if t.inUse[hash]--; t.inUse[hash] == 0 {
			delete(t.inUse, hash)
			t.prunable = true
		}
	}
	if ours {
		t.live[name] = pod
		put(t.describe(pod))
	} else {
		delete(t.live, name)
		t.census.Drop(name)
	}
}

func include(set sets.Set[string], item string, included bool) {
	if included {
		set.Insert(item)
	} else {
		set.Delete(item)
	}
}

func (t *tracker) describe(pod *corev1.Pod) rollout.Pod {
	seen, availableAt := inplace.Observe(pod, t.hooks, time.Duration(t.spec.MinReadySeconds)*time.Second, time.Now())
	t.alarms.Remind(pod.Name, availableAt)
	strategy := &t.spec.UpdateStrategy
	seen.Updated = revision.OfPod(pod) == t.history.Update.Hash()
	seen.Marked = seen.Marked || t.listed.Has(pod.Name) || seen.Updated && strategy.Type == inPlaceIfPossible && inplace.Infeasible(pod)
	seen.Priority, seen.Scatter = t.priority(pod.Labels), template.Scatter(strategy.ScatterStrategy, pod.Labels)
	if pod.Spec.NodeName == "" {
		return seen
	}
	if node, ok := t.nodes.Get(kube.Key{Name: pod.Spec.NodeName}); ok {
		for _, constraint := range t.spec.Template.Spec.TopologySpreadConstraints {
			seen.Domains = append(seen.Domains, node.Labels[constraint.TopologyKey])
		}
	}
	if seen.Domains == nil {
		seen.Domains = []string{pod.Spec.NodeName}
	}
	return seen
}
