package rollouts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

type state string

const (
	progressing state = "Progressing"
	paused      state = "Paused"
	// held is as far as the rollout goes by itself.
	held     state = "Held"
	complete state = "Complete"
	failed   state = "Failed"
)

// Bounds on the text for people.
const (
	maxNames = 3
	maxWaits = 10
)

// Progress is where a rollout stands.
type Progress struct {
	Object    string `json:"object"`
	State     state  `json:"state"`
	Revision  string `json:"revision,omitempty"`
	Desired   int    `json:"desired"`
	Updated   int    `json:"updated"`
	Available int    `json:"available"`
	Waits     []hold `json:"waitingFor,omitempty"`
}

// hold is something that a rollout waits for.
type hold struct {
	What string   `json:"what"`
	Pods []string `json:"pods,omitempty"`
}

// Lines says it for people: a heading, and what it waits for, indented. They hold users' text.
func (p Progress) Lines() []string {
	lines := []string{fmt.Sprintf("%s: %s, %d of %d updated, %d available", p.Object, p.State, p.Updated, p.Desired, p.Available)}
	for _, w := range p.Waits[:min(len(p.Waits), maxWaits)] {
		line := "  waiting for " + w.What
		if n := len(w.Pods); n > maxNames {
			line += fmt.Sprintf(" [%s and %d more]", strings.Join(w.Pods[:maxNames], ", "), n-maxNames)
		} else if n > 0 {
			line += " [" + strings.Join(w.Pods, ", ") + "]"
		}
		lines = append(lines, line)
	}
	if more := len(p.Waits) - maxWaits; more > 0 {
		lines = append(lines, fmt.Sprintf("  and for %d more things, which -o yaml lists", more))
	}
	return lines
}

// view is what progress is worked out from.
type view struct {
	*kind
	obj     *kube.Unstructured
	pods    []*corev1.Pod
	budgets []*policy.PodUnavailableBudget
	// nodes are the nodes that a DaemonSet's update selects.
	nodes sets.Set[string]
	now   time.Time
}

func (v view) progress() Progress {
	obj := fields(v.obj.Object)
	p := Progress{
		Object: strings.ToLower(v.Kind) + "/" + v.obj.GetName(), State: progressing, Revision: obj.text(v.revision),
		Desired: obj.number(v.desired), Updated: obj.number(v.updated), Available: obj.number(v.available),
	}
	await := func(format string, args ...any) { p.Waits = append(p.Waits, hold{What: fmt.Sprintf(format, args...)}) }
	if !observed(v.obj) {
		await("Fairlead to see the latest edit")
		return p
	} else if obj.get(v.desired) == nil {
		p.Desired = obj.number(v.total)
	}
	goal, limit := v.goal(p)
	claims := v.growingClaims(goal)
	settled := obj.number(v.total) == p.Desired && p.Available >= p.Desired && len(claims) == 0
	switch {
	case settled && p.Updated >= p.Desired:
		p.State = complete
		return p
	case settled && p.Updated >= goal:
		p.State = held
		await("%s", limit)
		return p
	case v.paused(obj) && p.Updated < goal:
		p.State = paused
		await("someone to run: fairlead rollout resume %s", p.Object)
	}

	for _, c := range obj.objects("status.conditions") {
		if c.text("reason") == v1alpha1.CloneSetProgressDeadlineExceeded {
			p.State = failed
		} else if kind := c.text("type"); c.text("status") == string(corev1.ConditionTrue) && strings.Contains(kind, "Fail") {
			await("a cure for %s: %s", kind, cmp.Or(c.text("message"), c.text("reason")))
		}
	}
	for _, name := range claims {
		await("the volumes of claim template %s to grow", name)
	}
	byCause := map[string][]string{}
	for _, pod := range v.pods {
		if what := v.awaited(pod, p); what != "" {
			byCause[what] = append(byCause[what], pod.Name)
		}
	}
	for _, what := range slices.Sorted(maps.Keys(byCause)) {
		slices.Sort(byCause[what])
		p.Waits = append(p.Waits, hold{what, byCause[what]})
	}
	if p.Updated < goal || obj.number(v.total) > p.Desired {
		for _, b := range v.budgets {
			if b.Status.UnavailableAllowed == 0 && b.Status.DesiredAvailable > 0 && v.guardedBy(b) {
				await("PodUnavailableBudget %s to allow a disruption: it wants %d available and has %d", b.Name, b.Status.DesiredAvailable, b.Status.CurrentAvailable)
			}
		}
	}
	if missing := p.Desired - obj.number(v.total); len(p.Waits) == 0 && missing > 0 {
		await("%d more to be created", missing)
	}
	return p
}

// goal returns how many pods the rollout updates by itself, and what holds back the rest.
func (v view) goal(p Progress) (int, string) {
	obj := fields(v.obj.Object)
	promote := "someone to run: fairlead rollout promote " + p.Object
	workload, k := v.workload(obj)
	if manual(workload) {
		return 0, "someone to delete the old pods, as spec.updateStrategy.type asks"
	}
	var kept int
	switch partition := workload.get(k.pace + ".partition").(type) {
	case int64:
		kept = int(partition)
	case string:
		if kept, _ = intstr.GetScaledValueFromIntOrPercent(new(intstr.FromString(partition)), p.Desired, k != daemonSets); k != daemonSets && partition != "100%" && p.Desired > 1 {
			kept = min(kept, p.Desired-1)
		}
	}
	if partitions := obj.object("status.updateStatus.currentPartitions"); partitions != nil {
		kept = 0
		for _, n := range partitions {
			count, _ := n.(int64)
			kept += int(count)
		}
	}
	if workload.object(k.pace+".selector") != nil && k.pace != "spec" {
		return min(p.Desired-kept, v.withinSelector(p)), promote + " (a selector holds back the rest)"
	}
	return p.Desired - kept, fmt.Sprintf("%s (the partition holds back %d)", promote, min(kept, p.Desired))
}

// withinSelector counts the pods that will be up to date when an update with a selector ends.
func (v view) withinSelector(p Progress) int {
	n := max(0, p.Desired-len(v.pods))
	selector, err := fields(v.obj.Object).selector(v.pace + ".selector")
	if err != nil {
		return 0
	}
	for _, pod := range v.pods {
		_, onSelectedNode := v.nodes[pod.Spec.NodeName]
		if onSelectedNode || v.kind != daemonSets && selector.Matches(labels.Set(pod.Labels)) || v.upToDate(pod, p) {
			n++
		}
	}
	return n
}

func (v view) upToDate(pod *corev1.Pod, p Progress) bool {
	if v.kind == sidecarSets {
		return strings.Contains(pod.Annotations["kruise.io/sidecarset-hash"], `"`+p.Revision+`"`)
	}
	return pod.Labels[appsv1.ControllerRevisionHashLabelKey] == p.Revision
}

// growingClaims names the claim templates of which fewer than goal claims have their size.
func (v view) growingClaims(goal int) (names []string) {
	obj := fields(v.obj.Object)
	if obj.text("spec.volumeClaimUpdateStrategy.type") != "OnPodRollingUpdate" {
		return nil
	}
	for _, claim := range obj.objects("status.volumeClaims") {
		if claim.number("compatibleReadyReplicas") < goal {
			names = append(names, claim.text("volumeClaimName"))
		}
	}
	return names
}

func (v view) guardedBy(b *policy.PodUnavailableBudget) bool {
	if ref := b.Spec.TargetReference; ref != nil {
		return ref.Kind == v.Kind && ref.Name == v.obj.GetName() || slices.ContainsFunc(v.pods, func(pod *corev1.Pod) bool {
			owner := metav1.GetControllerOfNoCopy(pod)
			return pod.Namespace == b.Namespace && owner != nil && owner.Kind == ref.Kind && owner.Name == ref.Name
		})
	}
	selector, err := metav1.LabelSelectorAsSelector(b.Spec.Selector)
	return err == nil && slices.ContainsFunc(v.pods, func(pod *corev1.Pod) bool {
		return pod.Namespace == b.Namespace && selector.Matches(labels.Set(pod.Labels))
	})
}

// hooks names the hook that holds a pod in each state, and what it has to do.
var hooks = map[string]struct{ name, duty string }{
	"PreparingNormal": {"preNormal", "add"}, "PreparingUpdate": {"inPlaceUpdate", "remove"},
	"Updated": {"inPlaceUpdate", "restore"}, "PreparingDelete": {"preDelete", "remove"},
}

// awaited says what a pod is waiting for, or "".
func (v view) awaited(pod *corev1.Pod, p Progress) string {
	conditions := map[corev1.PodConditionType]corev1.PodCondition{}
	for _, c := range pod.Status.Conditions {
		conditions[c.Type] = c
	}
	workload, _ := v.workload(v.obj.Object)
	hook := hooks[pod.Labels[pub.LifecycleStateKey]]
	marks := workload.object("spec.lifecycle." + hook.name)
	switch scheduled := conditions[corev1.PodScheduled]; {
	case pod.DeletionTimestamp != nil && len(pod.Finalizers) > 0:
		return "the finalizers " + strings.Join(pod.Finalizers, ", ")
	case pod.DeletionTimestamp != nil:
		return "pods to terminate"
	case slices.Contains(pod.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: kueue.AdmissionGate}):
		return "quota in queue " + pod.Labels[kueue.QueueNameLabel]
	case len(pod.Spec.SchedulingGates) > 0:
		return "the scheduling gate " + pod.Spec.SchedulingGates[0].Name
	case pod.Spec.NodeName == "":
		return strings.TrimSuffix("a node: "+scheduled.Message, ": ")
	case marks != nil:
		names := slices.Sorted(maps.Keys(marks.object("labelsHandler")))
		finalizers, _ := marks["finalizersHandler"].([]any)
		for _, f := range finalizers {
			names = append(names, fmt.Sprint(f))
		}
		return fmt.Sprintf("the %s hook to %s %s", hook.name, hook.duty, strings.Join(names, ", "))
	case pod.Annotations[pub.InPlaceUpdateGraceKey] != "":
		return "the grace period before an in-place update"
	}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if w := c.State.Waiting; w != nil && w.Reason != "PodInitializing" {
			return fmt.Sprintf("container %s to start: %s", c.Name, w.Reason)
		}
	}
	if resize := conditions[corev1.PodResizePending]; resize.Status == corev1.ConditionTrue {
		return fmt.Sprintf("room on the node to resize: %s", cmp.Or(resize.Message, resize.Reason))
	} else if conditions[pub.InPlaceUpdateReady].Status == corev1.ConditionFalse {
		return "an in-place update to finish"
	}
	minReady := max(workload.number("spec.minReadySeconds"), workload.number("spec.updateStrategy.rollingUpdate.minReadySeconds"))
	switch ready := conditions[corev1.PodReady]; {
	case ready.Status != corev1.ConditionTrue:
		return strings.TrimSuffix("pods to become ready: "+ready.Message, ": ")
	case minReady > 0 && v.now.Before(ready.LastTransitionTime.Add(time.Duration(minReady)*time.Second)):
		return fmt.Sprintf("pods to stay ready for %d seconds", minReady)
	case conditions["SidecarSetUpgradable"].Status == corev1.ConditionFalse && v.kind == sidecarSets && !v.upToDate(pod, p):
		return "someone to delete the pods whose sidecars differ by more than an image"
	}
	return ""
}
