// Package audit checks Fairlead's invariants after every write that a sandbox
// stores. It does its own sums, and shares no code with what it checks.
package audit

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/folder"
)

// Auditor holds a copy of one cluster.
type Auditor struct {
	dir folder.Path

	mu        sync.Mutex
	revision  int64
	clock     time.Time // moves with the renewals of the leader's Lease, so outages do not count
	world     world
	keys      map[string]kube.Object
	inherited map[types.UID]bool // what was there before the audit
	gangs     map[types.UID]*gang
	checked   map[string]int
	breaches  []string
}

func newAuditor() *Auditor {
	return &Auditor{
		world: world{map[reflect.Type]map[kube.Key]kube.Object{}, map[types.UID]kube.Object{}},
		keys:  map[string]kube.Object{}, inherited: map[types.UID]bool{}, gangs: map[types.UID]*gang{}, checked: map[string]int{},
	}
}

// see takes in one write. current is nil for a deletion.
func (a *Auditor) see(key string, current kube.Object, now time.Time) {
	old := a.keys[key]
	if old != nil {
		a.world.drop(old)
		delete(a.keys, key)
	}
	if current != nil {
		a.world.put(current)
		a.keys[key] = current
	}
	a.checked["writes"]++
	if was, is, ok := change[*corev1.Pod](old, current); ok {
		if was != nil && is != nil && was.Spec.NodeName == "" && is.Spec.NodeName != "" && placedByFairlead(is) {
			a.checked["bindings"]++
			a.checkNode(is)
			a.checkCapability(is)
		}
		if was != nil && serving(was) && (is == nil || !serving(is)) {
			a.checkBudgets(was, is)
		}
		a.followGang(kube.Either(was, is), now)
	}
	if was, is, ok := change[*kueue.Workload](old, current); ok && is != nil && holdsQuota(is) && (was == nil || !holdsQuota(was)) {
		a.checked["admissions"]++
		a.checkQuota(is)
	}
	if was, is, ok := change[*corev1.PersistentVolumeClaim](old, current); ok && present(was) && !present(is) {
		a.checked["deleted claims"]++
		a.checkClaim(was)
	}
	a.checkGangs(now)
}

func change[T kube.Object](old, current kube.Object) (was, is T, ok bool) {
	was, existed := old.(T)
	is, exists := current.(T)
	return was, is, existed || exists
}

func (a *Auditor) breach(invariant, format string, args ...any) {
	a.breaches = append(a.breaches, fmt.Sprintf("%s: at revision %d, %s", invariant, a.revision, fmt.Sprintf(format, args...)))
}

// Breaches describes each, starting with the name of its invariant.
func (a *Auditor) Breaches() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.breaches)
}

// Summary says how much was checked.
func (a *Auditor) Summary() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return "audited: " + strings.TrimPrefix(fmt.Sprint(a.checked), "map")
}

var fairleads = regexp.MustCompile(`(fairlead\.dev|volcano\.sh|kueue\.x-k8s\.io|kruise\.io|karmada\.io)/`)

func (a *Auditor) leftovers() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	var left []string
	for key, obj := range a.keys {
		switch {
		case a.inherited[obj.GetUID()]:
		case slices.ContainsFunc(obj.GetFinalizers(), fairleads.MatchString):
			left = append(left, fmt.Sprintf("leaked finalizer: %s has %v (deleted: %v)", key, obj.GetFinalizers(), obj.GetDeletionTimestamp()))
		case fairleads.MatchString(key):
			left = append(left, "leaked object: "+key)
		}
	}
	if slices.Sort(left); len(left) > 0 {
		return errors.New(strings.Join(left, "\n"))
	}
	return nil
}
