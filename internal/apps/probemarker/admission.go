package probemarker

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/podhook"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/podspec"
	"fairlead.dev/fairlead/internal/valid"
)

// A probe is copied for each pod into an object that a whole node shares.
const (
	maxProbes    = 64
	maxProbeSize = 8 << 10
)

// reserved conditions have another writer, whom a probe would fight or impersonate.
var reserved = []corev1.PodConditionType{
	corev1.PodScheduled, corev1.PodInitialized, corev1.PodReady, corev1.ContainersReady, corev1.PodReadyToStartContainers,
	corev1.DisruptionTarget, corev1.PodResizePending, corev1.PodResizeInProgress, corev1.AllContainersRestarting,
	pub.InPlaceUpdateReady, pub.KruisePodReady, "SidecarTerminated",
}

// Hooks admits markers and NodePodProbes, and has new pods annotated for serverless providers.
func Hooks(c *kube.Cluster) []webhook.Hook {
	policies := annotateNewPods(podhook.For(c), newCatalog(c))
	markers := webhook.For(c, func(ctx context.Context, in webhook.Request[*marker]) (field.ErrorList, error) {
		problems := checkMarker(in.Object, in.Old)
		if len(problems) > 0 {
			return problems, nil
		}
		if problems, err := checkRights(ctx, c, in); err != nil || len(problems) > 0 {
			return problems, err
		}
		return nil, policies.Admit(ctx, in)
	}, webhook.Create, webhook.Update)

	// The manager overwrites what others put in a NodePodProbe, but the agent might be quicker.
	nodes := webhook.For(c, func(ctx context.Context, in webhook.Request[*nodeProbes]) (field.ErrorList, error) {
		path := field.NewPath("spec", "podProbes")
		var problems field.ErrorList
		for i, pod := range in.Object.Spec.PodProbes {
			for j, p := range pod.Probes {
				problems = append(problems, checkProbe(&p.Probe, path.Index(i).Child("probes").Index(j).Child("probe"))...)
			}
		}
		if len(problems) > 0 || len(in.Object.Spec.PodProbes) == 0 {
			return problems, nil
		}
		return webhook.Require(ctx, c, in.User, execIn(""), path)
	}, webhook.Create, webhook.Update)
	return []webhook.Hook{markers, nodes}
}

func execIn(namespace string) authorizationv1.ResourceAttributes {
	return authorizationv1.ResourceAttributes{Namespace: namespace, Verb: "create", Resource: "pods", Subresource: "exec"}
}

// checkRights asks about every probe, changed or not: moving a command to
// another container, or running it more often, is as good as writing it.
func checkRights(ctx context.Context, c *kube.Cluster, in webhook.Request[*marker]) (problems field.ErrorList, err error) {
	namespace, probes := in.Object.Namespace, in.Object.Spec.Probes
	for _, need := range []struct {
		by     func(v1alpha1.PodContainerProbe) bool
		action authorizationv1.ResourceAttributes
		field  string
	}{
		{func(p v1alpha1.PodContainerProbe) bool { return p.Probe.Exec != nil }, execIn(namespace), "probe.exec"},
		{
			func(p v1alpha1.PodContainerProbe) bool { return len(p.MarkerPolicy) > 0 },
			authorizationv1.ResourceAttributes{Namespace: namespace, Verb: "patch", Resource: "pods"}, "markerPolicy",
		},
	} {
		i := slices.IndexFunc(probes, need.by)
		if i < 0 {
			continue
		}
		refusal, err := webhook.Require(ctx, c, in.User, need.action, field.NewPath("spec", "probes").Index(i).Child(need.field))
		if err != nil {
			return nil, err
		}
		problems = append(problems, refusal...)
	}
	return problems, nil
}

func checkMarker(m, old *marker) field.ErrorList {
	selector, probes := field.NewPath("spec", "selector"), field.NewPath("spec", "probes")
	problems := valid.Selector(selector, m.Spec.Selector)
	if s := m.Spec.Selector; s == nil || len(s.MatchLabels)+len(s.MatchExpressions) == 0 {
		problems = append(problems, field.Required(selector, "must not be empty"))
	} else if old != nil && !equality.Semantic.DeepEqual(s, old.Spec.Selector) {
		problems = append(problems, field.Forbidden(selector, "cannot be changed"))
	}
	if count := len(m.Spec.Probes); count == 0 {
		return append(problems, field.Required(probes, "list at least one"))
	} else if count > maxProbes {
		return append(problems, field.TooMany(probes, count, maxProbes))
	}
	names, conditions := sets.New[string](), sets.New[string]()
	for i, p := range m.Spec.Probes {
		path := probes.Index(i)
		if p.Name == "" || strings.Contains(p.Name, "#") || len(p.Name) > validation.DNS1123SubdomainMaxLength {
			problems = append(problems, field.Invalid(path.Child("name"), p.Name, `must have 1 to 253 characters, and no "#"`))
		} else if names.Has(p.Name) {
			problems = append(problems, field.Duplicate(path.Child("name"), p.Name))
		}
		for _, message := range validation.IsDNS1123Label(p.ContainerName) {
			problems = append(problems, field.Invalid(path.Child("containerName"), p.ContainerName, message))
		}
		switch at := path.Child("podConditionType"); {
		case p.PodConditionType == "" && len(p.MarkerPolicy) == 0:
			problems = append(problems, field.Required(at, "or markerPolicy, since the result would not be shown"))
		case p.PodConditionType == "":
		case conditions.Has(p.PodConditionType):
			problems = append(problems, field.Duplicate(at, p.PodConditionType))
		case slices.Contains(reserved, corev1.PodConditionType(p.PodConditionType)):
			problems = append(problems, field.Invalid(at, p.PodConditionType, "is written by Kubernetes or by Fairlead; use a readiness gate of your own"))
		default:
			problems = append(problems, metavalidation.ValidateLabelName(p.PodConditionType, at)...)
		}
		names.Insert(p.Name)
		conditions.Insert(p.PodConditionType)
		problems = slices.Concat(problems, checkProbe(&p.Probe, path.Child("probe")), checkPolicies(p.MarkerPolicy, path.Child("markerPolicy")))
	}
	return problems
}

func checkPolicies(policies []v1alpha1.ProbeMarkerPolicy, path *field.Path) (problems field.ErrorList) {
	states := []v1alpha1.ProbeState{v1alpha1.ProbeSucceeded, v1alpha1.ProbeFailed}
	seen := sets.New[v1alpha1.ProbeState]()
	for i, policy := range policies {
		at := path.Index(i)
		if !slices.Contains(states, policy.State) {
			problems = append(problems, field.NotSupported(at.Child("state"), policy.State, states))
		} else if seen.Has(policy.State) {
			problems = append(problems, field.Duplicate(at.Child("state"), policy.State))
		}
		seen.Insert(policy.State)
		problems = slices.Concat(problems,
			metavalidation.ValidateLabels(policy.Labels, at.Child("labels")), apivalidation.ValidateAnnotations(policy.Annotations, at.Child("annotations")))
	}
	return problems
}

func checkProbe(probe *corev1.Probe, path *field.Path) (problems field.ErrorList) {
	if text, _ := json.Marshal(probe); len(text) > maxProbeSize {
		return field.ErrorList{field.TooLong(path, "", maxProbeSize)}
	}
	refuse := func(set bool, at *field.Path, why string) {
		if set {
			problems = append(problems, field.Forbidden(at, why))
		}
	}
	const ownAddress = "a probe goes to the pod's own address"
	refuse(probe.HTTPGet != nil && probe.HTTPGet.Host != "", path.Child("httpGet", "host"), ownAddress)
	refuse(probe.TCPSocket != nil && probe.TCPSocket.Host != "", path.Child("tcpSocket", "host"), ownAddress)
	refuse(probe.GRPC != nil, path.Child("grpc"), "is not supported; use exec, tcpSocket or httpGet")
	refuse(probe.TerminationGracePeriodSeconds != nil, path.Child("terminationGracePeriodSeconds"), "a failed probe stops no container")
	if len(problems) > 0 {
		return problems
	}
	// Kubernetes' rules for a readiness probe are the ones that apply.
	const within = "pod.spec.containers[0].readinessProbe"
	pod := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "c", ReadinessProbe: probe}}}}
	problems = podspec.Validate(pod, field.NewPath("pod"))
	for _, problem := range problems {
		problem.Field = path.String() + strings.TrimPrefix(problem.Field, within)
	}
	return problems
}
