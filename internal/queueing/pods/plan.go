package pods

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// form is the way in which pods come to share a Workload.
type form uint8

const (
	lone    form = iota // a plain pod, or one of a parent that queues pod by pod
	group               // pods that name the same group
	replica             // pods whose parent describes them and replaces them
)

// unit is one Workload, present or to come, and its pods.
type unit struct {
	form     form
	pods     roster
	workload *kueue.Workload
	// foreign says that the Workload's name is taken by some other job's.
	foreign bool
	// order is what a replica's parent asks for. It is nil if the parent is not to be seen.
	order *order
}

// order is a parent's description of one replica.
type order struct {
	parent metav1.Object
	sets   []kueue.PodSet
	// spare replicas are past the parent's count. They last as long as their pods.
	spare bool
}

// plan is a unit's next step. Its fields are carried out in this order, so that
// a crash between any two writes leaves a state that leads to the same end.
type plan struct {
	// status is the Workload with a new status. It comes first, so that what a
	// pod's finalizer preserves is on record before the pod is released.
	status *kueue.Workload
	// sets are the pod sets of a Workload to create, or new ones for one that holds no quota.
	sets []kueue.PodSet
	// owners, if reown is set, replace the pods that own the Workload. That comes
	// before release, or the garbage collector could take a Workload still in use.
	owners []*corev1.Pod
	reown  bool
	// lead is the pod or parent from which the Workload takes its queue, priority and the like.
	lead metav1.Object
	// unpin removes the Workload's finalizer, and then discard deletes the Workload.
	unpin, discard bool

	start []launch
	// relabel is for a replica's pods that wait, and do not show in which queue.
	relabel []*corev1.Pod
	// stop is for pods to mark as evicted and delete, remove for pods just to delete.
	stop, remove            []*corev1.Pod
	stopReason, stopMessage string
	// release is for pods that are to lose their finalizer.
	release []*corev1.Pod

	// problem is what the pods' author has to put right.
	problem, problemReason string
	// recheck is when the plan could change although nothing else has.
	recheck time.Time
}

// launch is a pod to let through, and the pod set that pays for it.
type launch struct {
	pod *corev1.Pod
	set string
}
