package overview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// Waiter is a job that has not started.
type Waiter struct {
	// Subject is what to ask about. Kind and Name are those of its owner, which users know better.
	Subject answer.Subject `json:"subject"`
	Kind    string         `json:"kind"`
	Name    string         `json:"name"`
	Queue   string         `json:"queue,omitempty"`
	Pods    int32          `json:"pods"`
	Since   time.Time      `json:"since"`
	// Reason is the line in its condition.
	Reason string `json:"reason,omitempty"`
}

// Matches reports whether each word of a search is somewhere in the Waiter.
func (w *Waiter) Matches(search string) bool {
	text := strings.ToLower(w.Kind + " " + w.Subject.Namespace + "/" + w.Name + " " + w.Queue + " " + w.Reason)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(search)), func(word string) bool { return !strings.Contains(text, word) })
}

// Waiting lists each waiting job once, at the first step that holds it, the oldest first.
func (o *Objects) Waiting() []Waiter {
	all := o.waitingTemplates()
	owners, groups := map[answer.Subject]bool{}, map[kube.Key]bool{}
	add := func(obj metav1.Object, group, kind string, w Waiter) {
		w.Subject = answer.Subject{Group: group, Kind: kind, Namespace: obj.GetNamespace(), Name: obj.GetName()}
		w.Kind, w.Name, w.Since = kind, obj.GetName(), obj.GetCreationTimestamp().Time
		if owner := twin.JobOf(twin.KindOf(w.Subject), obj); kind != "Pod" {
			if owners[owner] {
				return
			}
			w.Kind, w.Name, owners[owner] = owner.Kind, owner.Name, true
		}
		all = append(all, w)
	}
	for _, wl := range byName(o.Workloads) {
		if !state.Admitted(wl) && !state.Finished(wl) {
			add(wl, kueue.GroupName, "Workload", ofWorkload(wl))
		}
	}
	for _, group := range byName(o.PodGroups) {
		if phase := group.Status.Phase; phase != scheduling.PodGroupRunning && phase != scheduling.PodGroupCompleted {
			groups[kube.KeyOf(group)] = true
			add(group, scheduling.GroupName, "PodGroup", ofGroup(group))
		}
	}
	// A hub's pods are templates.
	for _, pod := range o.Pods {
		if len(o.Members) > 0 || pod.Spec.NodeName != "" || pod.DeletionTimestamp != nil || groups[kube.Key{Namespace: pod.Namespace, Name: pod.Annotations[scheduling.GroupNameAnnotation]}] ||
			slices.Contains(pod.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: kueue.AdmissionGate}) {
			continue
		}
		w := Waiter{Pods: 1}
		if i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodScheduled }); i >= 0 {
			w.Reason = pod.Status.Conditions[i].Message
		}
		add(pod, "", "Pod", w)
	}
	slices.SortFunc(all, func(a, b Waiter) int {
		if order := a.Since.Compare(b.Since); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Subject.Namespace, b.Subject.Namespace), cmp.Compare(a.Subject.Name, b.Subject.Name), cmp.Compare(a.Subject.Kind, b.Subject.Kind))
	})
	return all
}

func ofWorkload(wl *kueue.Workload) Waiter {
	w := Waiter{Queue: wl.Spec.QueueName}
	for _, set := range wl.Spec.PodSets {
		w.Pods += set.Count
	}
	if refused := cmp.Or(state.False(wl, kueue.WorkloadQuotaReserved), state.False(wl, kueue.WorkloadAdmitted)); refused != nil {
		w.Reason = refused.Message
	} else if state.Reserved(wl) {
		w.Reason = "it has quota, and waits for admission checks"
	}
	return w
}

func ofGroup(group *scheduling.PodGroup) Waiter {
	w := Waiter{Queue: group.Queue(), Pods: group.Spec.MinMember}
	for _, c := range group.Status.Conditions {
		if c.Type == scheduling.PodGroupUnschedulable {
			w.Reason = c.Message
		}
	}
	return w
}
