package scheduling

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/assign"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
)

// usage is an amount of each resource, as package resources counts them.
type usage map[corev1.ResourceName]int64

// mostUsage is a pebibyte, and leaves room to add up thousands of such entries.
const mostUsage = 1 << 50

func usageOf(spec *work.ResourceBindingSpec, targets []work.TargetCluster) usage {
	used := usage{}
	add := func(name corev1.ResourceName, each int64, count int) {
		used[name] = min(used[name]+vector.Times(each, count), mostUsage)
	}
	for _, target := range targets {
		for _, part := range partsOf(spec, int(target.Replicas)) {
			add(corev1.ResourcePods, 1, part.Count)
			for name, quantity := range part.Requests {
				add(name, resources.Amount(name, quantity), part.Count)
			}
		}
	}
	return used
}

// requested returns the resource whose requests a quota's key limits.
func requested(key corev1.ResourceName) corev1.ResourceName {
	return corev1.ResourceName(strings.TrimPrefix(string(key), corev1.DefaultResourceRequestsPrefix))
}

// entry is what one binding means to the others of its namespace.
type entry struct {
	groups   work.WorkloadAffinityGroups
	clusters []string
	used     usage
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
	if s.quotas != nil && b.Namespace != "" && json.Unmarshal([]byte(b.Annotations[overQuotaAnnotation]), &e.used) != nil {
		e.used = usageOf(&b.Spec, b.Spec.Clusters)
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
	used    map[string]usage
}

func newLedger() *ledger {
	return &ledger{entries: map[kube.Key]entry{}, assumed: map[kube.Key]time.Time{}, members: map[group]map[string]bool{}, used: map[string]usage{}}
}

// set records an entry, which is a stored one if until is zero, and reports whether it is news.
func (l *ledger) set(key kube.Key, e entry, until time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if until.IsZero() {
		delete(l.assumed, key)
	}
	was := l.entries[key]
	if reflect.DeepEqual(was, e) {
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
	l.charge(key.Namespace, was.used, -1)
	l.charge(key.Namespace, e.used, 1)
	if l.entries[key] = e; reflect.DeepEqual(e, entry{}) {
		delete(l.entries, key)
	}
	return true
}

func (l *ledger) charge(namespace string, used usage, sign int64) {
	for name, amount := range used {
		if l.used[namespace] == nil {
			l.used[namespace] = usage{}
		}
		if l.used[namespace][name] += sign * amount; l.used[namespace][name] == 0 {
			delete(l.used[namespace], name)
		}
	}
	if len(l.used[namespace]) == 0 {
		delete(l.used, namespace)
	}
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

// excess says which quota a binding's new usage would pass, if any, and returns its usage so far.
func (l *ledger) excess(key kube.Key, wanted usage, quotas []*policy.FederatedResourceQuota) (message string, charged usage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	charged = l.entries[key].used
	slices.SortFunc(quotas, func(a, b *policy.FederatedResourceQuota) int { return strings.Compare(a.Name, b.Name) })
	for _, quota := range quotas {
		for _, limited := range slices.Sorted(maps.Keys(quota.Spec.Overall)) {
			name := requested(limited)
			more, used, limit := wanted[name]-charged[name], l.used[key.Namespace][name], resources.Amount(name, quota.Spec.Overall[limited])
			if more > 0 && used+more > limit {
				format := func(amount int64) string { return resources.Format(string(name), amount) }
				return fmt.Sprintf("waiting for quota: it needs %s more %s; the namespace has taken %s of the %s that FederatedResourceQuota %s allows",
					format(more), name, format(used), format(limit), quota.Name), charged
			}
		}
	}
	return "", charged
}

// Used returns what the bindings in a quota's namespace request of each resource that it limits.
// They are counted only while quotas are enforced.
func (s *Scheduler) Used(quota *policy.FederatedResourceQuota) corev1.ResourceList {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	used := corev1.ResourceList{}
	for key := range quota.Spec.Overall {
		used[key] = resources.Quantity(requested(key), s.ledger.used[quota.Namespace][requested(key)])
	}
	return used
}

// OnUse calls handle, which must not block, when Used may have changed in a namespace.
// It must be called before the hub's next Start.
func (s *Scheduler) OnUse(handle func(namespace string)) { s.onUse.Store(&handle) }
