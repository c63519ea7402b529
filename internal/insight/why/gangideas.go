package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/lineage"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

// maxUncordoned bounds the nodes that one remedy names.
const maxUncordoned = 8

var nodeKind = schema.GroupKind{Kind: "Node"}

func volcanoQueue(name string) answer.Subject { return twin.Name(twin.QueueKind, kube.Key{Name: name}) }

func (q *inquiry) queue(name string) *schedulingv1beta1.Queue {
	queue, _ := kube.Watch[*schedulingv1beta1.Queue](q.twin.Shadow.Cluster).Get(kube.Key{Name: name})
	return queue
}

// editable returns the object in which a gang's terms are set: its Volcano Job,
// or its PodGroup. A group that Fairlead makes for other pods follows their owner, and has none.
func (q *inquiry) editable(g *schedule.Gang) (subject answer.Subject, isJob, ok bool) {
	if twin.KindOf(q.job) == twin.GangJobKind {
		return q.job, true, true
	}
	key := scheduler.KeyOf(g)
	return twin.Name(twin.GroupKind, key), false, q.twin.Groups != nil && !strings.HasPrefix(key.Name, "podgroup-")
}

func (q *inquiry) suggestQueue(g *schedule.Gang) {
	name := g.Spec().Queue
	queue := q.queue(name)
	if queue == nil {
		q.suggest("have Queue "+name+" created", change{answer.Create, volcanoQueue(name), func(obj fields) {
			obj["apiVersion"], obj["kind"], obj["spec"] = schedulingv1beta1.SchemeGroupVersion.String(), twin.QueueKind.Kind, fields{"weight": int64(1)}
		}})
		return
	}
	for range maxShown {
		if parent := q.queue(lineage.Parent(queue)); parent != nil && parent.State() != schedulingv1beta1.QueueOpen {
			queue = parent
		}
	}
	command := answer.Subject{Group: busv1alpha1.GroupName, Kind: "Command", Namespace: q.Subject.Namespace, Name: "open-" + queue.Name}
	q.suggest("have Queue "+queue.Name+" opened, by: fairlead queue open "+queue.Name, change{answer.Create, command, func(obj fields) {
		obj["apiVersion"], obj["kind"], obj["action"] = busv1alpha1.SchemeGroupVersion.String(), command.Kind, string(busv1alpha1.OpenQueueAction)
		obj["target"] = fields{"apiVersion": schedulingv1beta1.SchemeGroupVersion.String(), "kind": twin.QueueKind.Kind, "name": queue.Name, "uid": string(queue.UID)}
	}})
}

func (q *inquiry) suggestCapability(g *schedule.Gang, d *quota.Denial) {
	if d.Bound != quota.Capability || q.twin.Groups == nil {
		return
	}
	queue, name := q.queue(g.Spec().Queue), q.twin.Space.Name(d.Resource)
	for above := 0; above < d.Above && queue != nil; above++ {
		queue = q.queue(lineage.Parent(queue))
	}
	if queue == nil {
		return
	}
	enough := resources.Quantity(corev1.ResourceName(name), d.Taken+d.Asked)
	// Admission refuses a capability above an ancestor's.
	for above, depth := queue, 0; above != nil && depth < maxShown; depth++ {
		if above = q.queue(lineage.Parent(above)); above != nil {
			if limit, set := above.Spec.Capability[corev1.ResourceName(name)]; set && !limit.IsZero() && limit.Cmp(enough) < 0 {
				return
			}
		}
	}
	q.suggest(fmt.Sprintf("have the capability of Queue %s raised to %s %s", queue.Name, &enough, name), change{answer.Patch, volcanoQueue(queue.Name), func(obj fields) {
		set(obj, enough.String(), "spec", "capability", name)
	}})
}

func (q *inquiry) suggestOvertaking(g, first *schedule.Gang) {
	if job := q.twin.JobOfGang(first); first != g && q.sees(job) {
		q.suggestStopping(job)
	}
	if queue := g.Spec().Queue; g.Wait().Cause == schedule.Behind {
		_, of, _ := g.Turn()
		q.suggest("have Queue "+queue+" let later jobs pass", change{answer.Patch, volcanoQueue(queue), func(obj fields) {
			set(obj, string(schedulingv1beta1.DequeueStrategyTraverse), "spec", "dequeueStrategy")
		}}).dependents = of / 8
	}
}

// suggestFewer is for a PodGroup alone: a Job's pods need each other as its tasks say.
func (q *inquiry) suggestFewer(g *schedule.Gang, pods int) {
	if subject, isJob, ok := q.editable(g); ok && !isJob && pods > 0 && pods < g.Spec().MinPods && len(g.Spec().MinByRole)+len(g.Spec().Units) == 0 {
		q.suggest(fmt.Sprintf("start with %s, by minMember: %d", explain.Count(pods, "pod"), pods), change{answer.Patch, subject, func(obj fields) {
			set(obj, int64(pods), "spec", "minMember")
		}})
	}
}

func (q *inquiry) suggestPlacement(g *schedule.Gang, s *placement.Shortage) {
	subject, isJob, editable := q.editable(g)
	if editable && s.Bounded && !s.Anchored {
		verb, text := answer.Patch, "prefer one HyperNode and not require it"
		if isJob {
			verb, text = answer.Resubmit, "submit it again, preferring one HyperNode and not requiring it"
		}
		q.suggest(text, change{verb, subject, func(obj fields) {
			set(obj, fields{"mode": string(schedulingv1beta1.SoftNetworkTopologyMode)}, "spec", "networkTopology")
		}})
	}
	if gap := q.gap(g); editable && s.Held && gap > 0 {
		text := strings.TrimSuffix(gap.String(), "0s")
		q.suggest("declare a run time of at most "+text+", if that is enough, to use held nodes meanwhile", change{answer.Patch, subject, func(obj fields) {
			set(obj, text, "metadata", "annotations", scheduler.ExpectedRuntimeAnnotation)
		}})
	}
	q.suggestFewer(g, s.Fit)
	q.suggestUncordoning(g, s)
}

// gap is how long a gang may run and still end before any gang that holds nodes could start, less time to act on that.
func (q *inquiry) gap(g *schedule.Gang) time.Duration {
	var first time.Time
	for _, other := range q.twin.Claimants() {
		if nodes, start := q.twin.HeldFor(other); other != g && nodes > 0 && (first.IsZero() || start.Before(first)) {
			first = start
		}
	}
	if first.IsZero() {
		return 0
	}
	return (first.Sub(q.Now) - 2*time.Minute).Truncate(time.Minute)
}

// suggestUncordoning names at most one node for each pod that lacks room.
func (q *inquiry) suggestUncordoning(g *schedule.Gang, s *placement.Shortage) {
	pods := g.Waiting()
	i := slices.IndexFunc(pods, func(p *schedule.Pod) bool { return p.Spec().Shape.ID() == s.Pod.Shape.ID() })
	if i < 0 {
		return
	}
	var names []string
	selects := nodeaffinity.GetRequiredNodeAffinity(scheduler.PodOf(pods[i].Spec()))
	for _, node := range q.twin.Cordoned() {
		if selected, _ := selects.Match(node); selected && q.twin.Nodes().Fits(s.Pod.Shape, q.twin.Node(node.Name)) { // a bad term selects nothing
			names = append(names, node.Name)
		}
	}
	if len(names) == 0 || !q.MayList(nodeKind, "") {
		return
	}
	slices.Sort(names)
	names = names[:min(len(names), max(1, s.Need-s.Fit), maxUncordoned)]
	changes := make([]change, len(names))
	for i, name := range names {
		changes[i] = change{answer.Patch, twin.Name(nodeKind, kube.Key{Name: name}), func(obj fields) { delete(obj["spec"].(fields), "unschedulable") }}
	}
	q.suggest("have "+strings.Join(names, ", ")+" uncordoned", changes...)
}

// suggestPriority tries the lowest class that is above all who are ahead or in the way.
func (q *inquiry) suggestPriority(g *schedule.Gang, inTheWay []*schedule.Pod) {
	subject, _, ok := q.editable(g)
	place, _, first := g.Turn()
	if !ok || place <= 1 && !q.twin.Policy().Preempt {
		return
	}
	bar := g.Spec().Priority
	if first != nil {
		bar = max(bar, first.Spec().Priority)
	}
	for _, p := range inTheWay {
		if other := q.twin.Gang(p.Spec().Gang); other != nil {
			bar = max(bar, other.Spec().Priority)
		}
	}
	classes, _ := q.twin.Priorities.List(labels.Everything()) // a cache's List does not fail
	classes = slices.DeleteFunc(classes, func(c *schedulingv1.PriorityClass) bool {
		return c.Value <= bar || strings.HasPrefix(c.Name, "system-")
	})
	if len(classes) == 0 || !q.MayList(schema.GroupKind{Group: schedulingv1.GroupName, Kind: "PriorityClass"}, "") {
		return
	}
	class := slices.MinFunc(classes, func(a, b *schedulingv1.PriorityClass) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Name, b.Name))
	})
	q.suggest("give it the PriorityClass "+class.Name, change{answer.Patch, subject, func(obj fields) { set(obj, class.Name, "spec", "priorityClassName") }})
}
