package pods

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	registration "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/topology"
)

// Hooks returns the admission hooks for pods, and for the parents that are on.
func Hooks(c *kube.Cluster, rules *claim.Rules) (hooks []webhook.Hook) {
	on := rules.Config.Integrations.Enabled
	for _, p := range parents {
		if on(p.framework) {
			admit := parentAdmission{p, rules}.admit
			hook := rules.Select(webhook.ForResources("queued."+p.resource.Name(), []kube.Resource{p.resource}, admit, webhook.Create, webhook.Update))
			hook.Own = true // the manager makes such parents for a UnitedDeployment
			hooks = append(hooks, hook)
		}
	}
	if len(hooks) == 0 && !on(config.FrameworkPod) {
		return nil
	}
	hook := rules.Select(webhook.For(c, podAdmission{rules}.admit, webhook.Create, webhook.Update))
	hook.Name = "queued.pods"
	selected := hook.Scopes
	hook.Scopes = func(reached []string) []webhook.Scope { return podScopes(selected(reached), rules.Config) }
	return append(hooks, hook, ownPodsHook(c, rules))
}

// ownPodsHook queues the pods that the manager itself makes for OpenKruise's workloads, which skip the other hook.
func ownPodsHook(c *kube.Cluster, rules *claim.Rules) webhook.Hook {
	hook := rules.Select(webhook.For(c, podAdmission{rules}.admit, webhook.Create))
	selected := hook.Scopes
	hook.Name, hook.Own, hook.Keys = "queued.own-pods", true, nil
	hook.Scopes = func(reached []string) []webhook.Scope {
		scopes := heldOnly(selected(reached), rules.Config)
		for i := range scopes {
			scopes[i].Conditions = append(scopes[i].Conditions, registration.MatchCondition{
				Name: "is-a-kruise-pod", Expression: fmt.Sprintf("object.metadata.?ownerReferences.orValue([]).exists(o, o.apiVersion.startsWith('%s/'))", kruise.GroupName),
			})
		}
		return scopes
	}
	return hook
}

var heldForParent = registration.MatchCondition{
	Name: "is-held-for-a-parent", Expression: fmt.Sprintf("%q in object.metadata.?annotations.orValue({})", kueue.PodSuspendingParentAnnotation),
}

// heldOnly narrows scopes to the pods of queued parents, unless plain pods are queued too.
func heldOnly(scopes []webhook.Scope, c *config.Config) []webhook.Scope {
	if !c.Integrations.Enabled(config.FrameworkPod) {
		for i := range scopes {
			scopes[i].Conditions = append(scopes[i].Conditions, heldForParent)
		}
	}
	return scopes
}

// podScopes adds to the scopes of any queued kind what is particular to pods.
func podScopes(scopes []webhook.Scope, c *config.Config) []webhook.Scope {
	scopes = heldOnly(scopes, c)
	if c.ManageJobsWithoutQueueName {
		return scopes
	}
	// A StatefulSet's pods name no queue. The selector spares all other pods the expression.
	return append(scopes, webhook.Scope{
		Name: "stateful", Namespaces: c.ManagedJobsNamespaceSelector, Conditions: []registration.MatchCondition{heldForParent},
		Objects: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: appsv1.StatefulSetPodNameLabel, Operator: metav1.LabelSelectorOpExists},
			{Key: kueue.QueueNameLabel, Operator: metav1.LabelSelectorOpDoesNotExist},
		}},
	})
}

type podAdmission struct{ rules *claim.Rules }

func (a podAdmission) admit(ctx context.Context, request webhook.Request[*corev1.Pod]) (field.ErrorList, error) {
	pod := request.Object
	if request.Old != nil {
		return a.admitChange(ctx, request.Old, pod)
	}
	if _, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]; mirror {
		return nil, nil // it only reports what a kubelet already runs
	}
	p := parentNamed(pod.Annotations[kueue.PodSuspendingParentAnnotation])
	switch {
	case p != nil && !a.rules.Config.Integrations.Enabled(p.framework):
		delete(pod.Labels, kueue.ManagedLabel)
		return nil, nil
	case p != nil:
		metav1.SetMetaDataLabel(&pod.ObjectMeta, kueue.ManagedLabel, "true")
	case parented(pod): // the parent's own controller says, with the label, when the pod is ready to queue
	default:
		if queued, err := a.rules.Intake(ctx, pod, true); !queued {
			return nil, err
		}
		if _, set := pod.Labels[kueue.ManagedLabel]; !set {
			metav1.SetMetaDataLabel(&pod.ObjectMeta, kueue.ManagedLabel, "true")
		}
		if !slices.Contains(pod.Finalizers, kueue.PodFinalizer) {
			pod.Finalizers = append(pod.Finalizers, kueue.PodFinalizer)
		}
	}
	if !gated(pod) {
		pod.Spec.SchedulingGates = append(pod.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: kueue.AdmissionGate})
	}
	// One write lifts both. Kueue, were it to take the pod back, would give no domain to one without this gate.
	if placed := (corev1.PodSchedulingGate{Name: kueue.TopologyGate}); topology.Request(pod.Annotations, workload.Ranks{}) != nil && !slices.Contains(pod.Spec.SchedulingGates, placed) {
		pod.Spec.SchedulingGates = append(pod.Spec.SchedulingGates, placed)
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, kueue.RoleHashAnnotation, roleOf(pod))
	if label := pod.Annotations[kueue.PodGroupPodIndexLabelAnnotation]; label != "" {
		pod.Labels = labels.Merge(pod.Labels, labels.Set{kueue.PodGroupPodIndexLabel: pod.Labels[label]})
	}
	return append(checkPod(pod), checkUnbound(&pod.Spec, field.NewPath("spec"))...), nil
}

func (a podAdmission) admitChange(ctx context.Context, old, pod *corev1.Pod) (problems field.ErrorList, err error) {
	forbid := func(broken bool, path *field.Path, why string) {
		if broken {
			problems = append(problems, field.Forbidden(path, why))
		}
	}
	if !managed(old) && !gated(old) {
		if claim.Queue(old) != "" || claim.Queue(pod) == "" {
			return nil, nil
		}
		owner, err := a.rules.Ancestor(ctx, pod)
		forbid(owner == nil, claim.LabelPath(kueue.QueueNameLabel), "a pod can join a queue only when it is created")
		return problems, err
	}
	if !managed(old) {
		// Another controller made it with the gate and no queue, so this hook may not have seen it.
		if managed(pod) && gated(pod) {
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, kueue.RoleHashAnnotation, roleOf(pod))
		}
		return checkPod(pod), nil
	}
	problems = checkPod(pod)
	same := func(key string) bool { return old.Annotations[key] == pod.Annotations[key] }
	forbid(gated(old) && !gated(pod), field.NewPath("spec", "schedulingGates"), kueue.AdmissionGate+" is lifted when the pod's Workload is admitted")
	forbid(!managed(pod), claim.LabelPath(kueue.ManagedLabel), "cannot be removed")
	forbid(claim.Queue(old) != "" && claim.Queue(pod) == "", claim.LabelPath(kueue.QueueNameLabel), "cannot be removed")
	forbid(groupOf(old) != groupOf(pod) && (groupOf(old) != "" || !gated(old)), groupPath(old), "cannot change")
	forbid(!same(kueue.PodSuspendingParentAnnotation), claim.AnnotationPath(kueue.PodSuspendingParentAnnotation), "cannot change")
	forbid(!same(kueue.RoleHashAnnotation) && (!gated(old) || pod.Annotations[kueue.RoleHashAnnotation] == ""),
		claim.AnnotationPath(kueue.RoleHashAnnotation), "cannot be removed, nor change once the pod has started")
	forbid(groupOf(pod) != "" && unretriable(old) && !unretriable(pod), claim.AnnotationPath(kueue.RetriableInGroupAnnotation), "a group cannot become retriable again")
	if len(problems) > 0 {
		return problems, nil
	}
	return a.rules.CheckChange(ctx, old, pod, gated(old))
}

func groupPath(pod *corev1.Pod) *field.Path {
	if pod.Annotations[kueue.PodGroupNameKey] != "" {
		return claim.AnnotationPath(kueue.PodGroupNameKey)
	}
	return claim.LabelPath(kueue.PodGroupNameKey)
}

func checkPod(pod *corev1.Pod) field.ErrorList {
	problems := append(claim.Check(pod, false), topology.CheckTemplate(&pod.ObjectMeta, field.NewPath("metadata"))...)
	invalid := func(path *field.Path, value string, complaints ...string) {
		if len(complaints) > 0 {
			problems = append(problems, field.Invalid(path, value, complaints[0]))
		}
	}
	if value, set := pod.Labels[kueue.ManagedLabel]; set && !managed(pod) {
		invalid(claim.LabelPath(kueue.ManagedLabel), value, `can only be "true"`)
	}
	if _, set := pod.Annotations[kueue.SafeToForcefullyDeleteAnnotation]; set {
		problems = append(problems, field.Forbidden(claim.AnnotationPath(kueue.SafeToForcefullyDeleteAnnotation), "Fairlead does not delete pods by force"))
	}

	name, countPath := groupOf(pod), claim.AnnotationPath(kueue.PodGroupTotalCountAnnotation)
	count, counted := pod.Annotations[kueue.PodGroupTotalCountAnnotation]
	switch {
	case name == "" && counted:
		return append(problems, field.Required(groupPath(pod), "a pod with a total count must name its group"))
	case name == "":
		return problems
	case !counted:
		return append(problems, field.Required(countPath, "a pod in a group must say how many pods the group has"))
	}
	size, valid := totalOf(pod)
	if !valid {
		invalid(countPath, count, "must be a number from 1 to 2147483647")
	}
	invalid(groupPath(pod), name, validation.IsDNS1123Subdomain(name)...)
	invalid(claim.AnnotationPath(kueue.RoleHashAnnotation), roleOf(pod), validation.IsDNS1123Label(roleOf(pod))...)
	if prebuilt := claim.Prebuilt(pod); prebuilt != "" && prebuilt != name {
		invalid(groupPath(pod), name, "must equal "+kueue.PrebuiltWorkloadNameKey)
	}
	if text, set := pod.Labels[kueue.PodGroupPodIndexLabel]; set && valid {
		if index, err := strconv.ParseUint(text, 10, 31); err != nil || int32(index) >= size {
			invalid(claim.LabelPath(kueue.PodGroupPodIndexLabel), text, "must be a number below the group's total count")
		}
	}
	return problems
}

func checkUnbound(spec *corev1.PodSpec, path *field.Path) field.ErrorList {
	if spec.NodeName == "" {
		return nil
	}
	return field.ErrorList{field.Forbidden(path.Child("nodeName"), "a pod that waits in a queue cannot be bound already; select the node by its labels")}
}
