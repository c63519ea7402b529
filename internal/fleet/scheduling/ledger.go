package scheduling

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	quotas "k8s.io/apiserver/pkg/quota/v1"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/assign"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
)

// entry is what one binding means to the others of its namespace.
type entry struct {
	groups   work.WorkloadAffinityGroups
	clusters []string
	used     corev1.ResourceList
}

func (e entry) equal(other entry) bool {
	return e.groups == other.groups && slices.Equal(e.clusters, other.clusters) && quotas.Equals(e.used, other.used)
}

func (s *Scheduler) entryOf(b *work.ResourceBinding) (e entry) {
	if b == nil {
		return e
	}
	if groups := b.Spec.WorkloadAffinityGroups; groups != nil && b.DeletionTimestamp == nil {
		e.groups = *groups
		for _, target := range b.Spec.Clusters {
			e.clusters = append(e.clusters, target.Name)
		}
	}
	if s.quotas != nil && b.Namespace != "" {
		e.used = charged(b)
	}
	return e
}

// group is an affinity group or, if apart, an anti-affinity group.
type group struct {
	namespace, name string
	apart           bool
}

func (e entry) groupsIn(namespace string) []group {
	return slices.DeleteFunc([]group{{namespace, e.groups.AffinityGroup, false}, {namespace, e.groups.AntiAffinityGroup, true}},
		func(g group) bool { return g.name == "" })
}

// ledger holds the entries of stored bindings, and of those about to be stored.
type ledger struct {
	mu      sync.Mutex
	entries map[kube.Key]entry
	assumed map[kube.Key]time.Time // until when an entry stands without a write
	members map[group]map[string]bool
	used    map[string]corev1.ResourceList
}

func newLedger() *ledger {
	return &ledger{entries: map[kube.Key]entry{}, assumed: map[kube.Key]time.Time{}, members: map[group]map[string]bool{}, used: map[string]corev1.ResourceList{}}
}

// set records an entry, which is a stored one if until is zero, and reports whether it is news.
func (l *ledger) set(key kube.Key, e entry, until time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if until.IsZero() {
		delete(l.assumed, key)
	}
	was := l.entries[key]
	if was.equal(e) {
		return false
	}
	if !until.IsZero() {
		l.assumed[key] = until
	}
	for _, g := range was.groupsIn(key.Namespace) {
		if delete(l.members[g], key.Name); len(l.members[g]) == 0 {
			delete(l.members, g)
		}
	}
	for _, g := range e.groupsIn(key.Namespace) {
		if l.members[g] == nil {
			l.members[g] = map[string]bool{}
		}
		l.members[g][key.Name] = true
	}
	used := quotas.RemoveZeros(quotas.Add(quotas.Subtract(l.used[key.Namespace], was.used), e.used))
	if l.used[key.Namespace] = used; len(used) == 0 {
		delete(l.used, key.Namespace)
	}
	if l.entries[key] = e; e.equal(entry{}) {
		delete(l.entries, key)
	}
	return true
}

func (l *ledger) assumedUntil(key kube.Key) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.assumed[key]
}

// objection applies a binding's workload affinity to a cluster.
func (l *ledger) objection(key kube.Key, groups work.WorkloadAffinityGroups, cluster string) assign.Objection {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, g := range (entry{groups: groups}).groupsIn(key.Namespace) {
		for name := range l.members[g] {
			clusters := l.entries[kube.Key{Namespace: key.Namespace, Name: name}].clusters
			switch there := slices.Contains(clusters, cluster); {
			case name == key.Name || len(clusters) == 0:
			case g.apart && there:
				return assign.Objection{Reason: assign.Apart, Detail: g.name}
			case !g.apart && !there:
				return assign.Objection{Reason: assign.Together, Detail: g.name}
			}
		}
	}
	return assign.Objection{}
}

// overrun is a limit of a quota that a binding would pass.
type overrun struct {
	key         corev1.ResourceName
	more, total resource.Quantity
}

// overruns returns, in order, the limits that a binding's new usage would pass. The caller holds the lock.
func (l *ledger) overruns(key kube.Key, wanted corev1.ResourceList, quota *policy.FederatedResourceQuota) (all []overrun) {
	added := quotas.Subtract(wanted, l.entries[key].used)
	totals := quotas.Add(l.used[key.Namespace], added)
	for _, limited := range slices.Sorted(maps.Keys(quota.Spec.Overall)) {
		name := requested(limited)
		if more, total := added[name], totals[name]; more.Sign() > 0 && total.Cmp(bounded(name, quota.Spec.Overall[limited])) > 0 {
			all = append(all, overrun{limited, more, total})
		}
	}
	return all
}

// excess says which quota a binding's new usage would pass, if any, and returns its usage so far.
func (l *ledger) excess(key kube.Key, wanted corev1.ResourceList, limits []*policy.FederatedResourceQuota) (message string, used corev1.ResourceList) {
	l.mu.Lock()
	defer l.mu.Unlock()
	slices.SortFunc(limits, func(a, b *policy.FederatedResourceQuota) int { return strings.Compare(a.Name, b.Name) })
	for _, quota := range limits {
		if over := l.overruns(key, wanted, quota); len(over) > 0 {
			name := requested(over[0].key)
			format := func(q resource.Quantity) string { return resources.Format(string(name), resources.Amount(name, q)) }
			return fmt.Sprintf("waiting for quota: it needs %s more %s; the namespace has taken %s of the %s that FederatedResourceQuota %s allows",
				format(over[0].more), name, format(l.used[key.Namespace][name]), format(quota.Spec.Overall[over[0].key]), quota.Name), l.entries[key].used
		}
	}
	return "", l.entries[key].used
}

// Used returns what the bindings in a quota's namespace request of each resource that it limits.
// They are counted only while quotas are enforced.
func (s *Scheduler) Used(quota *policy.FederatedResourceQuota) corev1.ResourceList {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	used := corev1.ResourceList{}
	for key := range quota.Spec.Overall {
		used[key] = bounded(requested(key), s.ledger.used[quota.Namespace][requested(key)])
	}
	return used
}

// OnUse calls handle, which must not block, when Used may have changed in a namespace.
// It must be called before the hub's next Start.
func (s *Scheduler) OnUse(handle func(namespace string)) { s.onUse.Store(&handle) }
