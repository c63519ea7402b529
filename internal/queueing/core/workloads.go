package core

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/core/demand"
	"fairlead.dev/fairlead/internal/queueing/core/lifecycle"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/queueing/topology"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

// record is a Workload that holds or wants quota, as the engine was last told of it.
type record struct {
	workload *kueue.Workload
	sequence uint64
	// hold is why it is kept out of line, if it is.
	hold *lifecycle.Wait
	// refusal is the API server's answer to its last admission, for as long as that keeps it out.
	refusal *lifecycle.Wait
	// granted is when the engine admitted it, more exactly than its condition can say.
	granted time.Time
	// unreported is since when its stored reason may have been out of date.
	unreported time.Time
	// said is the message last put in its status, or found there to be good enough.
	said string
}

func (c *core) feedWorkload(s scheduler.State, key kube.Key) {
	// Until an admission is settled the engine must keep its quota charged, whatever
	// the cache says. This test comes first, so that the cache then has the result.
	if _, committing := c.grants.Load(key); committing {
		return
	}
	id := key.String()
	wl, exists := c.workloads.Get(key)
	wanted := exists && (lifecycle.Pending(wl) || state.Reserved(wl) && !state.Finished(wl))
	if r := c.records[id]; r != nil && (!wanted || r.workload.UID != wl.UID) {
		s.Workloads.RemoveWorkload(id)
		delete(c.records, id)
	}
	if !wanted {
		return
	}
	r := c.records[id]
	if r == nil {
		r = &record{sequence: c.sequence(wl)}
		c.records[id] = r
	}
	r.workload, r.hold = wl, nil

	spec := admission.WorkloadSpec{
		Queue: c.queueOf(wl), LocalQueue: localKey(wl).String(),
		Priority: ptr.Deref(wl.Spec.Priority, 0), Queued: lifecycle.Queued(wl, c.config), Sequence: r.sequence,
	}
	if claim.Elastic(wl) {
		spec.Job = jobOf(wl, wl.Name)
	}
	if old := c.predecessor(wl); old != nil {
		spec.Replaces = kube.KeyOf(old).String()
	}
	if state.Reserved(wl) {
		spec.Reservation, r.said = c.reservation(s.Space, wl, r.granted), ""
		c.readPlacement(s.Space, r, &spec)
		s.Workloads.SetWorkload(id, spec)
		return
	}
	spec.PodSets, r.hold = c.ask(s.Space, r, spec.Queue)
	spec.Held = r.hold != nil
	if spec.Queue == "" {
		s.Workloads.RemoveWorkload(id)
	} else {
		s.Workloads.Withdraw(id)
		s.Workloads.SetWorkload(id, spec)
	}
	c.waitChanged(r, c.fedAt)
}

// sequence orders Workloads created in the same second by when they were first
// seen. That order is lost in a restart, but a strict queue keeps its head: it is
// the one that was told of flavors, and not to wait its turn.
func (c *core) sequence(wl *kueue.Workload) uint64 {
	if had, ok := c.sequences[wl.UID]; ok {
		return had
	} else if c.arrivals > 0 {
		c.arrivals++
		return c.arrivals
	}
	if told := state.False(wl, kueue.WorkloadQuotaReserved); told != nil && strings.HasPrefix(told.Message, explain.NoFlavor) {
		return 0
	}
	return 1
}

// predecessor returns the Workload that wl was made to replace, if that is of the same job.
func (c *core) predecessor(wl *kueue.Workload) *kueue.Workload {
	name := wl.Annotations[kueue.WorkloadSliceReplacementForAnnotation]
	if name == "" {
		return nil
	}
	old, ok := c.workloads.Get(kube.Key{Namespace: wl.Namespace, Name: strings.TrimPrefix(name, wl.Namespace+"/")})
	if !ok || old.UID == wl.UID || controller(old) != controller(wl) {
		return nil
	}
	return old
}

func controller(wl *kueue.Workload) types.UID {
	return ptr.Deref(metav1.GetControllerOfNoCopy(wl), metav1.OwnerReference{}).UID
}

// ask returns what a pending Workload asks for, and what keeps it out of line, if anything.
func (c *core) ask(space *vector.Space, r *record, queue string) ([]admission.PodSet, *lifecycle.Wait) {
	wl := r.workload
	v, known := c.verdicts[queue]
	sets, hold := c.podSets(space, wl, v)
	if own := c.setting(wl).Hold(wl); own != nil {
		return sets, own
	} else if !known {
		return sets, &lifecycle.Wait{} // the queue is in the cache, and is about to be fed
	}
	if namespace, err := c.namespaces.Get(wl.Namespace); err != nil || !v.namespaces.Matches(labels.Set(namespace.Labels)) {
		return sets, &lifecycle.Wait{Reason: kueue.ReasonPending, Message: "its namespace doesn't match the namespaceSelector of ClusterQueue " + queue}
	}
	if hold == nil {
		hold = r.refusal
	}
	return sets, hold
}

func (c *core) podSets(space *vector.Space, wl *kueue.Workload, queue verdict) ([]admission.PodSet, *lifecycle.Wait) {
	sets, elastic := make([]admission.PodSet, len(wl.Spec.PodSets)), claim.Elastic(wl)
	for i := range wl.Spec.PodSets {
		set := &wl.Spec.PodSets[i]
		charge, err := c.pricer.Price(wl.Namespace, &set.Template.Spec)
		if err != nil {
			return nil, lifecycle.Inadmissible("pod set %s cannot be admitted: %v", set.Name, err)
		}
		count, request, needs := remaining(wl, set), resources.Vector(space, charge), demand.NeedsOf(set)
		for d := range request.All {
			unbilled := (count == 0 || c.config.Resources.QuotaCheckStrategy == config.IgnoreUndeclared) && !slices.Contains(queue.covered, d)
			if unbilled || d == vector.Pods {
				request[d] = 0
			}
		}
		sets[i] = admission.PodSet{
			Name: set.Name, Count: count, MinCount: int(ptr.Deref(set.MinCount, 0)), Request: request, Class: needs.Class(),
			Eligible: func(flavor string) string {
				offer := c.offers[flavor]
				if offer == nil {
					return "it does not exist"
				} else if elastic && offer.TopologyName != "" {
					return "an elastic workload cannot be placed by topology"
				}
				return needs.Refusal(offer)
			},
		}
		if sets[i].Topology, err = topology.TermsOf(wl.Spec.PodSets, i); err != nil {
			return nil, lifecycle.Inadmissible("pod set %s has a topologyRequest that cannot be met: %v", set.Name, err)
		} else if sets[i].Topology != nil {
			sets[i].Class += classOf(sets[i].Topology)
		}
		if elastic {
			sets[i].Class += "elastic"
		}
		if queue.sited {
			c.locate(space, wl, i, &sets[i])
		}
	}
	return sets, nil
}

// remaining counts the pods of a set that still need quota.
func remaining(wl *kueue.Workload, set *kueue.PodSet) int {
	return max(0, int(set.Count)-max(0, int(state.Reclaimable(wl, set.Name))))
}
