package overview

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/lineage"
	"fairlead.dev/fairlead/internal/kube"
)

// Queue is a Queue, Cohort, ClusterQueue or LocalQueue. Its numbers include those below it.
type Queue struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// State is Open or Active, or else why it admits nothing.
	State     string   `json:"state,omitempty"`
	Running   int32    `json:"running"`
	Waiting   int32    `json:"waiting"`
	Resources []Usage  `json:"resources,omitempty"`
	Children  []*Queue `json:"children,omitempty"`

	parent *Queue
}

// Usage is one resource of one flavor. CPU is in cores, and memory in bytes.
type Usage struct {
	Resource corev1.ResourceName `json:"resource"`
	Flavor   string              `json:"flavor,omitempty"`
	Used     float64             `json:"used"`
	// Quota is what is its own, Borrowed what it uses beyond that, and Limit the most that it may use.
	Quota    *float64 `json:"quota,omitempty"`
	Borrowed float64  `json:"borrowed"`
	Limit    *float64 `json:"limit,omitempty"`
}

// The kinds of Queue.
const (
	volcanoQueue = "Queue"
	cohort       = "Cohort"
	clusterQueue = "ClusterQueue"
	localQueue   = "LocalQueue"
)

type forest struct {
	all   []*Queue
	named map[[2]string]*Queue
}

// QueueTrees returns Volcano's tree and then Kueue's. A queue whose parent is
// missing, or would close a cycle, stands at the top.
func (o *Objects) QueueTrees() []*Queue {
	f := &forest{named: map[[2]string]*Queue{}}
	for _, queue := range byName(o.Queues) {
		f.add(volcanoQueue, queue.Name).readVolcano(queue)
	}
	for _, queue := range byName(o.Queues) {
		f.add(volcanoQueue, queue.Name).attach(f.named[[2]string{volcanoQueue, lineage.Parent(queue)}])
	}
	for _, c := range byName(o.Cohorts) {
		q := f.add(cohort, c.Name)
		if q.readQuotas(c.Spec.ResourceGroups); c.Spec.ParentName != "" {
			q.attach(f.add(cohort, c.Spec.ParentName))
		}
	}
	for _, cq := range byName(o.ClusterQueues) {
		q := f.add(clusterQueue, cq.Name)
		if q.readClusterQueue(cq); cq.Spec.CohortName != "" {
			q.attach(f.add(cohort, cq.Spec.CohortName))
		}
	}
	for _, lq := range byName(o.LocalQueues) {
		q := f.add(localQueue, kube.KeyOf(lq).String())
		q.readLocalQueue(lq)
		q.attach(f.named[[2]string{clusterQueue, lq.Spec.ClusterQueue}])
	}
	roots := []*Queue{}
	for _, q := range f.all {
		if q.parent == nil {
			q.total()
			roots = append(roots, q)
		}
	}
	return roots
}

// add also makes the cohorts that exist only by being named.
func (f *forest) add(kind, name string) *Queue {
	key := [2]string{kind, name}
	if f.named[key] == nil {
		f.named[key] = &Queue{Kind: kind, Name: name}
		f.all = append(f.all, f.named[key])
	}
	return f.named[key]
}

func (q *Queue) attach(parent *Queue) {
	for above := parent; above != nil; above = above.parent {
		if above == q {
			q.State = "Cycle"
			return
		}
	}
	if q.parent = parent; parent != nil {
		parent.Children = append(parent.Children, q)
	}
}

func (q *Queue) usage(flavor string, name corev1.ResourceName) *Usage {
	i := slices.IndexFunc(q.Resources, func(u Usage) bool { return u.Flavor == flavor && u.Resource == name })
	if i < 0 {
		i, q.Resources = len(q.Resources), append(q.Resources, Usage{Resource: name, Flavor: flavor})
	}
	return &q.Resources[i]
}

func (q *Queue) readVolcano(queue *scheduling.Queue) {
	status := &queue.Status
	q.State, q.Running, q.Waiting = string(queue.State()), status.Running, status.Pending+status.Inqueue+status.Unknown
	for name, amount := range queue.Spec.Deserved {
		q.usage("", name).Quota = new(units(name, amount))
	}
	for name, amount := range queue.Spec.Capability {
		// A capability of no CPU or no memory means that there is none.
		if !amount.IsZero() || name != corev1.ResourceCPU && name != corev1.ResourceMemory {
			q.usage("", name).Limit = new(units(name, amount))
		}
	}
	for name, amount := range status.Allocated {
		if !amount.IsZero() && (name != corev1.ResourcePods || slices.ContainsFunc(q.Resources, func(u Usage) bool { return u.Resource == name })) {
			q.usage("", name).Used = units(name, amount)
		}
	}
}

// readQuotas leaves in Limit what may be borrowed, to which total adds the quota.
func (q *Queue) readQuotas(groups []kueue.ResourceGroup) {
	for _, group := range groups {
		for _, flavor := range group.Flavors {
			for _, quota := range flavor.Resources {
				u := q.usage(flavor.Name, quota.Name)
				if u.Quota = new(units(quota.Name, quota.NominalQuota)); quota.BorrowingLimit != nil {
					u.Limit = new(units(quota.Name, *quota.BorrowingLimit))
				}
			}
		}
	}
}

func (q *Queue) readClusterQueue(cq *kueue.ClusterQueue) {
	q.State, q.Running, q.Waiting = activity(cq.Status.Conditions), cq.Status.AdmittedWorkloads, cq.Status.PendingWorkloads
	q.Waiting += cq.Status.ReservingWorkloads - cq.Status.AdmittedWorkloads
	q.readQuotas(cq.Spec.ResourceGroups)
	for _, flavor := range cq.Status.FlavorsReservation {
		for _, used := range flavor.Resources {
			q.usage(flavor.Name, used.Name).Used = units(used.Name, used.Total)
		}
	}
}

func (q *Queue) readLocalQueue(lq *kueue.LocalQueue) {
	q.State, q.Running = activity(lq.Status.Conditions), lq.Status.AdmittedWorkloads
	q.Waiting = lq.Status.PendingWorkloads + lq.Status.ReservingWorkloads - q.Running
	for _, flavor := range lq.Status.FlavorsReservation {
		for _, used := range flavor.Resources {
			if !used.Total.IsZero() {
				q.usage(flavor.Name, used.Name).Used = units(used.Name, used.Total)
			}
		}
	}
}

func activity(conditions []metav1.Condition) string {
	active := meta.FindStatusCondition(conditions, kueue.ConditionActive)
	switch {
	case active == nil:
		return "Unknown"
	case active.Status == metav1.ConditionTrue:
		return kueue.ConditionActive
	}
	return active.Reason
}

// total works out what no status holds: a cohort's sums, and everyone's borrowing.
func (q *Queue) total() {
	for _, child := range q.Children {
		if child.total(); q.Kind != cohort {
			continue
		}
		q.Running, q.Waiting = q.Running+child.Running, q.Waiting+child.Waiting
		for _, theirs := range child.Resources {
			u := q.usage(theirs.Flavor, theirs.Resource)
			u.Used, u.Quota = u.Used+theirs.Used, new(orZero(u.Quota)+orZero(theirs.Quota))
		}
	}
	for i := range q.Resources {
		u := &q.Resources[i]
		if u.Quota != nil && q.parent != nil {
			u.Borrowed = max(0, u.Used-*u.Quota)
		}
		if q.Kind != volcanoQueue && q.parent == nil {
			u.Limit = u.Quota // there is nobody to borrow from
		} else if q.Kind != volcanoQueue && u.Limit != nil {
			*u.Limit += orZero(u.Quota)
		}
	}
	sortUsage(q.Resources)
}

func sortUsage(all []Usage) {
	slices.SortFunc(all, func(a, b Usage) int {
		return cmp.Or(compareResources(a.Resource, b.Resource), cmp.Compare(a.Flavor, b.Flavor))
	})
}

func orZero(amount *float64) float64 { return *cmp.Or(amount, new(float64)) }
