// Package budget serves PodUnavailableBudget.
//
// A rollout calls Ledger.Take before the first write that disrupts a pod, and on
// a refusal waits for Ledger.OnEased. Admission asks again when that write
// arrives, finds the debit, and charges nothing more. For a plain deletion it is
// therefore enough to delete, and to test the error with Refused.
package budget

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/engine/disruption"
	"fairlead.dev/fairlead/internal/kube"
)

type budget = policy.PodUnavailableBudget

// Operation is a way to disrupt a pod.
type Operation string

// The operations. Resize is a change of CPU or memory that restarts nothing.
const (
	Delete Operation = "DELETE"
	Evict  Operation = "EVICT"
	Update Operation = "UPDATE"
	Resize Operation = "RESIZE"
)

// refusalCause marks a refusal, also after its trip through the API server.
const refusalCause metav1.CauseType = "PodUnavailableBudget"

var errUncounted = errors.New("has not been counted since it changed")

// turns spare the writers within one process from conflicting with each other.
var turns kube.Turns

// Ledger debits budgets. Any number may, in any number of replicas.
type Ledger struct {
	settings    settings.Settings
	budgets     *kube.Store[*budget]
	inNamespace func(string) []*budget
	owners      *owners.Reader
}

// NewLedger declares a Ledger, which works from the cluster's next Start.
func NewLedger(c *kube.Cluster, s settings.Settings) *Ledger {
	budgets := kube.Watch[*budget](c)
	return &Ledger{
		settings: s, budgets: budgets, owners: owners.For(c),
		inNamespace: budgets.InNamespace(),
	}
}

// OnEased calls handle when a budget in namespace may grant what it refused. It must not block.
func (l *Ledger) OnEased(handle func(namespace string)) {
	l.budgets.OnChange(func(old, current *budget) {
		if old != nil && (current == nil || eased(old, current)) {
			handle(old.Namespace)
		}
	})
}

func eased(old, current *budget) bool {
	was, is := &old.Status, &current.Status
	return is.UnavailableAllowed > was.UnavailableAllowed || is.CurrentAvailable > was.CurrentAvailable ||
		is.DesiredAvailable < was.DesiredAvailable || is.ObservedGeneration != was.ObservedGeneration ||
		old.Annotations[policy.ProtectOperationsAnnotation] != current.Annotations[policy.ProtectOperationsAnnotation]
}

// Refused returns the name of the budget that err is a refusal by, whether it
// came from Take or from the API server.
func Refused(err error) (name string, refused bool) {
	cause, refused := apierrors.StatusCause(err, refusalCause)
	return cause.Message, refused
}

// Take debits the budgets that guard pod against op, or returns their refusal.
// In a namespace without budgets it costs one lookup in memory.
func (l *Ledger) Take(ctx context.Context, pod *corev1.Pod, op Operation) error {
	return l.take(ctx, l.inNamespace(pod.Namespace), pod, op, false)
}

func (l *Ledger) take(ctx context.Context, budgets []*budget, pod *corev1.Pod, op Operation, dryRun bool) error {
	guarding := slices.DeleteFunc(budgets, func(b *budget) bool { return !l.guards(b, op) })
	if len(guarding) == 0 || exempt(pod) {
		return nil
	}
	lineage, err := l.owners.Trace(ctx, pod)
	if err != nil {
		return err
	}
	guarding = slices.DeleteFunc(guarding, func(b *budget) bool { return !coverOf(b)(pod, lineage) })
	slices.SortFunc(guarding, func(a, b *budget) int { return strings.Compare(a.Name, b.Name) })
	// With several, none is debited for a disruption that another is known to refuse.
	rehearsals := []bool{dryRun}
	if len(guarding) > 1 && !dryRun {
		rehearsals = []bool{true, false}
	}
	for _, rehearsal := range rehearsals {
		for _, b := range guarding {
			if err := l.debit(ctx, b, podOf(pod, lineage), op, rehearsal); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Ledger) debit(ctx context.Context, b *budget, pod disruption.Pod, op Operation, dryRun bool) error {
	patience := wait.Backoff{Duration: 5 * time.Millisecond, Factor: 1.3, Jitter: 1, Steps: 18}
	var denial string
	err := retry.OnError(patience, func(err error) bool {
		return apierrors.IsConflict(err) || errors.Is(err, errUncounted) || kube.Transient(err)
	}, func() error {
		defer turns.Take(b)()
		// A refusal and a free pass write nothing, so no conflict would expose a stale cache.
		fresh, err := l.budgets.Fetch(ctx, b.Namespace, b.Name)
		if err != nil {
			return err
		}
		if fresh.Status.ObservedGeneration < fresh.Generation {
			return errUncounted
		}
		account := accountOf(&fresh.Status)
		switch verdict := account.Take(pod, op == Delete || op == Evict, time.Now()); {
		case verdict == disruption.Spent:
			denial = fmt.Sprintf("has no disruption to spare: %d pods are available and %d must be", account.Available, account.Desired)
		case verdict == disruption.Crowded:
			denial = "has too many disruptions under way"
		case verdict == disruption.Debited && !dryRun:
			record(&fresh.Status, account)
			_, err = l.budgets.UpdateStatus(kube.InLane(ctx, kube.Awaited), fresh)
		}
		return err
	})
	switch {
	case denial != "":
		return refusal(b, pod.Name, op, denial)
	case apierrors.IsNotFound(err):
		return nil
	case errors.Is(err, errUncounted):
		return refusal(b, pod.Name, op, err.Error())
	case apierrors.IsConflict(err):
		return refusal(b, pod.Name, op, "is too busy; try again")
	}
	return err
}

func refusal(b *budget, pod string, op Operation, why string) error {
	err := apierrors.NewForbidden(corev1.Resource("pods"), pod, fmt.Errorf("PodUnavailableBudget %s %s", b.Name, why))
	if op == Evict {
		// This is the answer on which kubectl drain and the autoscalers try again.
		err = apierrors.NewTooManyRequests(err.ErrStatus.Message, 0)
	}
	err.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: refusalCause, Message: b.Name}}
	return err
}

// operations returns the operations that a budget names, if any.
func operations(b *budget) (listed []Operation) {
	for name := range strings.SplitSeq(b.Annotations[policy.ProtectOperationsAnnotation], ",") {
		if name = strings.TrimSpace(name); name != "" {
			listed = append(listed, Operation(name))
		}
	}
	return listed
}

func (l *Ledger) guards(b *budget, op Operation) bool {
	listed := operations(b)
	if listed == nil {
		if listed = []Operation{Delete, Evict}; l.settings.On(settings.PodUnavailableBudgetUpdateGate) {
			listed = append(listed, Update)
		}
	}
	return slices.Contains(listed, op) ||
		op == Resize && slices.Contains(listed, Update) && !l.settings.On(settings.InPlacePodVerticalScaling)
}

func targetOf(b *budget) owners.Ref { return owners.Ref(*b.Spec.TargetReference) }

// coverOf returns the test of whether a pod in b's namespace is b's. The pods of
// a workload that is being deleted are nobody's, or they could never all go.
func coverOf(b *budget) func(*corev1.Pod, owners.Lineage) bool {
	if b.Spec.TargetReference != nil {
		return func(_ *corev1.Pod, lineage owners.Lineage) bool {
			return !lineage.Abandoned && lineage.Includes(targetOf(b))
		}
	}
	selector, err := metav1.LabelSelectorAsSelector(b.Spec.Selector)
	return func(pod *corev1.Pod, lineage owners.Lineage) bool {
		return err == nil && !lineage.Abandoned && !selector.Empty() && selector.Matches(labels.Set(pod.Labels))
	}
}
