package budget

import (
	"context"
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// The API server itself lets these through, so a kubelet's last word on a pod,
// and the removal of a broken or exempt one, never depend on Fairlead.
const (
	podAtStake = "!has(oldObject.metadata.deletionTimestamp) && " +
		"oldObject.?status.?conditions.orValue([]).exists(c, c.type == 'Ready' && c.status == 'True') && " +
		"oldObject.metadata.?annotations[?'" + policy.NoProtectAnnotation + "'].orValue('') != 'true'"
	evictsItsPod = "object.?metadata.?name.orValue('') == request.name"
)

// guard is the admission of budgets, and of whatever disrupts their pods. Its
// reach has a member OPERATION/namespace for each operation that is guarded there.
type guard struct {
	*Ledger
	pods  *kube.Client[*corev1.Pod]
	reach *webhook.Reach
}

// Hooks declares admission.
func Hooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	g := &guard{Ledger: NewLedger(c, s), pods: kube.ClientFor[*corev1.Pod](c)}
	g.reach = webhook.NewReach("budgets", func() (needed []string) {
		for _, b := range g.budgets.List() {
			needed = append(needed, g.members(b)...)
		}
		return needed
	})
	g.budgets.OnChange(func(old, b *budget) {
		if old == nil || b == nil || !slices.Equal(operations(old), operations(b)) {
			g.reach.Changed()
		}
	})

	budgets := webhook.For(c, g.admit, webhook.Create, webhook.Update)
	budgets.Keys = []string{policy.ProtectOperationsAnnotation, policy.TotalReplicasAnnotation}
	updates := webhook.For(c, g.updating, webhook.Update).On("resize")
	updates.Keys = []string{policy.UnavailableLabelPrefix}
	evictions := []kube.Resource{{GroupVersionKind: corev1.SchemeGroupVersion.WithKind("Pod"), Plural: "pods/eviction"}}
	return []webhook.Hook{
		budgets,
		g.scoped(updates, Update, podAtStake),
		g.scoped(webhook.For(c, g.deleting, webhook.Delete), Delete, podAtStake),
		g.scoped(webhook.ForResources("", evictions, g.evicting, webhook.Create), Evict, evictsItsPod),
	}
}

func (g *guard) members(b *budget) (members []string) {
	for _, op := range []Operation{Delete, Evict, Update} {
		if g.guards(b, op) || op == Update && g.guards(b, Resize) {
			members = append(members, string(op)+"/"+b.Namespace)
		}
	}
	return members
}

func (g *guard) scoped(hook webhook.Hook, op Operation, condition string) webhook.Hook {
	hook.Name, hook.Reach, hook.Own, hook.Once = strings.ToLower(string(op))+".budgets.kruise", g.reach, true, true
	hook.Scopes = func(reached []string) []webhook.Scope {
		namespaces := metav1.LabelSelectorRequirement{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn}
		for _, member := range reached {
			if namespace, ok := strings.CutPrefix(member, string(op)+"/"); ok {
				namespaces.Values = append(namespaces.Values, namespace)
			} else if member == webhook.Everywhere {
				namespaces.Operator, namespaces.Values = metav1.LabelSelectorOpNotIn, []string{g.settings.Namespace}
			}
		}
		if namespaces.Values == nil {
			return nil
		}
		return []webhook.Scope{{
			Namespaces: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{namespaces}},
			Conditions: []registration.MatchCondition{{Name: "at-stake", Expression: condition}},
		}}
	}
	return hook
}

// ask reads the budgets from the API server, since one is in force from the moment that it is stored.
func (g *guard) ask(ctx context.Context, pod *corev1.Pod, op Operation, dryRun bool) error {
	if exempt(pod) {
		return nil
	}
	budgets, err := g.budgets.FetchAll(ctx, pod.Namespace, metav1.ListOptions{})
	if err != nil {
		return err
	}
	return g.take(ctx, budgets, pod, op, dryRun)
}

func (g *guard) deleting(ctx context.Context, in webhook.Request[*corev1.Pod]) (field.ErrorList, error) {
	return nil, g.ask(ctx, in.Old, Delete, in.DryRun)
}

func (g *guard) evicting(ctx context.Context, in webhook.Request[*kube.Unstructured]) (field.ErrorList, error) {
	pod, err := g.pods.Fetch(ctx, in.Object.GetNamespace(), in.Object.GetName())
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if uid, _, _ := unstructured.NestedString(in.Object.Object, "deleteOptions", "preconditions", "uid"); uid != "" && uid != string(pod.UID) {
		return nil, nil // the API server will refuse it
	}
	dryRun, _, _ := unstructured.NestedStringSlice(in.Object.Object, "deleteOptions", "dryRun")
	return nil, g.ask(ctx, pod, Evict, in.DryRun || len(dryRun) > 0)
}

func (g *guard) updating(ctx context.Context, in webhook.Request[*corev1.Pod]) (field.ErrorList, error) {
	// The API server first tries against its cache, which may be behind. On a
	// mismatch it refuses this attempt, and any further one comes here again.
	if version := in.Object.ResourceVersion; version != "" && version != in.Old.ResourceVersion {
		return nil, nil
	}
	op, disrupts := classify(in.Old, in.Object)
	if !disrupts {
		return nil, nil
	}
	// The request and that cache may also be behind together, and then storage refuses the attempt.
	if live, err := g.pods.Fetch(ctx, in.Old.Namespace, in.Old.Name); err == nil && live.ResourceVersion != in.Old.ResourceVersion {
		return nil, nil
	}
	return nil, g.ask(ctx, in.Old, op, in.DryRun)
}

// classify says which operation a change to a pod is, if any.
func classify(old, changed *corev1.Pod) (op Operation, disrupts bool) {
	if withdrawn(changed) && !withdrawn(old) {
		return Update, true
	}
	if equality.Semantic.DeepEqual(old.Spec, changed.Spec) {
		return "", false
	}
	// Kubernetes refuses a resize that changes the QoS class, or other resources than CPU and memory.
	rest, before := changed.Spec.DeepCopy(), slices.Concat(old.Spec.InitContainers, old.Spec.Containers)
	rest.Resources = old.Spec.Resources
	for _, containers := range [][]corev1.Container{rest.InitContainers, rest.Containers} {
		for i, container := range containers {
			j := slices.IndexFunc(before, func(c corev1.Container) bool { return c.Name == container.Name })
			if j < 0 || restarts(before[j].Resources, container) {
				return Update, true
			}
			containers[i].Resources, containers[i].ResizePolicy = before[j].Resources, before[j].ResizePolicy
		}
	}
	if equality.Semantic.DeepEqual(&old.Spec, rest) {
		return Resize, true
	}
	return Update, true
}

func restarts(before corev1.ResourceRequirements, container corev1.Container) bool {
	return slices.ContainsFunc(container.ResizePolicy, func(p corev1.ContainerResizePolicy) bool {
		name, after := p.ResourceName, container.Resources
		return p.RestartPolicy == corev1.RestartContainer &&
			(!before.Requests[name].Equal(after.Requests[name]) || !before.Limits[name].Equal(after.Limits[name]))
	})
}
