package pods

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// world is one unit on a pretend API server, with finalizers and garbage collection.
type world struct {
	form     form
	now      time.Time
	pods     map[string]*corev1.Pod
	workload *kueue.Workload
	order    *order
	made     int
}

func newWorld(f form) *world {
	return &world{form: f, now: time.Unix(1e9, 0), pods: map[string]*corev1.Pod{}}
}

func specAsking(cpu string) corev1.PodSpec {
	return corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Resources: corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)},
	}}}}
}

// create adds a pod as the webhook would leave it, unless its name is taken.
func (w *world) create(name, cpu, queue string, annotations map[string]string) bool {
	if w.pods[name] != nil {
		return false
	}
	w.made++
	w.now = w.now.Add(time.Second)
	pod := &corev1.Pod{Spec: specAsking(cpu), ObjectMeta: metav1.ObjectMeta{
		Name: name, UID: types.UID(fmt.Sprint(w.made)), CreationTimestamp: metav1.NewTime(w.now),
		Labels: map[string]string{kueue.QueueNameLabel: queue}, Annotations: annotations,
	}}
	pod.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: kueue.AdmissionGate}}
	if w.form != replica {
		pod.Finalizers = []string{kueue.PodFinalizer}
	}
	w.pods[name] = pod
	return true
}

func (w *world) scale(size int32, spare bool) {
	parent := &metav1.ObjectMeta{Labels: map[string]string{kueue.QueueNameLabel: "q"}}
	w.order = &order{parent: parent, spare: spare, sets: []kueue.PodSet{podSetOf("main", size, &corev1.Pod{Spec: specAsking("1")})}}
}

func (w *world) ready(pod *corev1.Pod) {
	if pod.Spec.NodeName != "" && pod.Status.Phase == "" {
		pod.Status.Phase = corev1.PodRunning
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue})
	}
}

func onNode(pod *corev1.Pod) bool {
	return pod.Spec.NodeName != "" && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
}

func (w *world) exit(pod *corev1.Pod, phase corev1.PodPhase) {
	if onNode(pod) {
		pod.Status.Phase = phase
	}
	w.collect()
}

func (w *world) delete(pod *corev1.Pod) {
	if pod.DeletionTimestamp == nil {
		pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = new(metav1.NewTime(w.now.Add(30*time.Second))), new(int64(30))
	}
	w.collect()
}

func (w *world) deleteWorkload() {
	if w.workload != nil && w.workload.DeletionTimestamp == nil {
		w.workload.DeletionTimestamp = new(metav1.NewTime(w.now))
	}
	if w.workload != nil && len(w.workload.Finalizers) == 0 {
		w.workload = nil
	}
}

func (w *world) collect() {
	maps.DeleteFunc(w.pods, func(_ string, pod *corev1.Pod) bool {
		return pod.DeletionTimestamp != nil && len(pod.Finalizers) == 0 && !onNode(pod)
	})
	exists := func(ref metav1.OwnerReference) bool {
		return w.pods[ref.Name] != nil && w.pods[ref.Name].UID == ref.UID
	}
	if wl := w.workload; wl != nil && (wl.DeletionTimestamp != nil || len(wl.OwnerReferences) > 0 && !slices.ContainsFunc(wl.OwnerReferences, exists)) {
		w.deleteWorkload()
	}
}

// admit does what the queues would, if the Workload is in line.
func (w *world) admit() bool {
	wl := w.workload
	if wl == nil || state.Reserved(wl) || state.Finished(wl) || state.OnHold(wl) || wl.DeletionTimestamp != nil ||
		state.True(wl, kueue.WorkloadWaitingForReplacementPods) != nil {
		return false
	}
	granted := &kueue.Admission{ClusterQueue: "cq"}
	for _, set := range wl.Spec.PodSets {
		granted.PodSetAssignments = append(granted.PodSetAssignments, kueue.PodSetAssignment{Name: set.Name, Count: new(set.Count - state.Reclaimable(wl, set.Name))})
	}
	state.Reserve(wl, granted, w.now)
	return state.Admit(wl, w.now)
}

func (w *world) evict() {
	if w.workload != nil && state.Reserved(w.workload) {
		state.Evict(w.workload, kueue.ReasonPreempted, "", "for another", w.now)
	}
}

func (w *world) unit() unit {
	u := unit{form: w.form, pods: roster{}, workload: w.workload, order: w.order}
	for _, pod := range w.pods {
		role := kueue.DefaultPodSetName
		if w.form == group {
			role = roleOf(pod)
		}
		u.pods.add(traitOf(pod, role), pod)
	}
	return u
}

// write is one request to the API server.
type write struct {
	what string
	do   func()
}

var defaultConfig = config.Default()

// next returns the writes of the unit's plan, in the controller's order.
func (w *world) next() (writes []write, problem string) {
	p := decide(w.unit(), defaultConfig, w.now)
	add := func(what string, do func()) { writes = append(writes, write{what, do}) }
	if p.status != nil {
		add("status: "+describeStatus(p.status), func() { w.workload.Status = p.status.Status })
	}
	if p.sets != nil || p.reown {
		what := "update"
		if w.workload == nil {
			what = "create"
		}
		for _, set := range p.sets {
			what += fmt.Sprintf(" %s=%d", set.Name, set.Count)
		}
		if p.reown {
			what += fmt.Sprint(" owners=", names(p.owners))
		}
		add(what, func() { w.store(p) })
	}
	if p.unpin && len(w.workload.Finalizers) > 0 {
		add("unpin the Workload", func() { w.workload.Finalizers = nil })
	}
	if p.discard {
		add("delete the Workload", w.deleteWorkload)
	}
	for _, l := range p.start {
		add("start "+l.pod.Name, func() { l.pod.Spec.SchedulingGates, l.pod.Spec.NodeName = nil, "node" })
	}
	for _, pod := range p.stop {
		if !hasCondition(pod, kueue.PodTerminationTarget) {
			add("mark "+pod.Name+" "+p.stopReason, func() {
				pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: kueue.PodTerminationTarget, Status: corev1.ConditionTrue})
			})
		}
	}
	for _, pod := range slices.Concat(p.stop, p.remove) {
		add("delete "+pod.Name, func() { w.delete(pod) })
	}
	for _, pod := range p.release {
		add("release "+pod.Name, func() { pod.Finalizers = nil })
	}
	return writes, p.problem
}

func (w *world) store(p plan) {
	if w.workload == nil {
		w.workload = &kueue.Workload{ObjectMeta: metav1.ObjectMeta{Finalizers: []string{kueue.ResourceInUseFinalizer}}}
	}
	if p.sets != nil {
		if w.workload.Spec.PodSets = p.sets; state.Reserved(w.workload) {
			panic("the pod sets changed under a reservation")
		}
		if p.lead != nil {
			w.workload.Spec.QueueName = claim.Queue(p.lead)
		}
	}
	if p.reown {
		(&step{address: address{form: w.form}, plan: p}).own(w.workload)
	}
}

// settle makes up to limit writes, and reports whether the world is then at rest.
func (w *world) settle(limit int, log func(string)) bool {
	for {
		writes, problem := w.next()
		if len(writes) == 0 {
			if problem != "" {
				log("problem: " + problem)
			}
			return true
		}
		for _, next := range writes {
			if limit--; limit < 0 {
				return false
			}
			log(next.what)
			next.do()
			w.collect()
		}
	}
}

func names(pods []*corev1.Pod) (list []string) {
	for _, pod := range pods {
		list = append(list, pod.Name)
	}
	return list
}

func describeStatus(wl *kueue.Workload) string {
	var parts []string
	for _, c := range wl.Status.Conditions {
		switch {
		case c.Status == metav1.ConditionTrue && c.Reason == c.Type:
			parts = append(parts, c.Type)
		case c.Status == metav1.ConditionTrue:
			parts = append(parts, c.Type+"/"+c.Reason)
		case c.Reason == kueue.ReasonOnHold || c.Reason == kueue.ReasonWaitForRecovery:
			parts = append(parts, c.Reason)
		}
	}
	for _, r := range wl.Status.ReclaimablePods {
		parts = append(parts, fmt.Sprintf("reclaimable:%s=%d", r.Name, r.Count))
	}
	return cmp.Or(strings.Join(parts, " "), "pending")
}
