// Package recreate is the manager's side of ContainerRecreateRequests: it ties a
// request to the pod as it is, takes the pod out of service, and ends the
// requests that the node's agent cannot.
package recreate

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

type request = v1alpha1.ContainerRecreateRequest

const (
	podUIDKey  = v1alpha1.ContainerRecreateRequestPodUIDKey
	nodeKey    = v1alpha1.ContainerRecreateRequestNodeNameKey
	activeKey  = v1alpha1.ContainerRecreateRequestActiveKey
	unreadyKey = v1alpha1.ContainerRecreateRequestUnreadyAcquiredKey

	leastDeadline = 3
)

// Hook admits requests.
func Hook(c *kube.Cluster) webhook.Hook {
	pods := kube.ClientFor[*corev1.Pod](c)
	hook := webhook.For(c, func(ctx context.Context, in webhook.Request[*request]) (field.ErrorList, error) {
		if in.Old != nil {
			return checkUpdate(in.Object, in.Old), nil
		}
		r, podName := in.Object, field.NewPath("spec", "podName")
		if problems := checkSpec(&r.Spec, field.NewPath("spec")); len(problems) > 0 {
			return problems, nil
		}
		// A cache could name a container that has since been replaced, and the request would restart nothing.
		switch pod, err := pods.Fetch(ctx, r.Namespace, r.Spec.PodName); {
		case apierrors.IsNotFound(err):
			return field.ErrorList{field.NotFound(podName, r.Spec.PodName)}, nil
		case err != nil:
			return nil, err
		case !kube.Live(pod):
			return field.ErrorList{field.Invalid(podName, pod.Name, "the pod has ended or is being deleted")}, nil
		case pod.Spec.NodeName == "":
			return field.ErrorList{field.Invalid(podName, pod.Name, "the pod is not on a node yet")}, nil
		default:
			return Bind(r, pod), nil
		}
	}, webhook.Create, webhook.Update)
	hook.Keys, hook.Once = []string{"crr.apps.kruise.io/"}, true
	return hook
}

func checkSpec(spec *v1alpha1.ContainerRecreateRequestSpec, path *field.Path) (problems field.ErrorList) {
	for _, message := range apivalidation.NameIsDNSSubdomain(spec.PodName, false) {
		problems = append(problems, field.Invalid(path.Child("podName"), spec.PodName, message))
	}
	if len(spec.Containers) == 0 {
		problems = append(problems, field.Required(path.Child("containers"), "name at least one"))
	}
	seen := sets.New[string]()
	for i, c := range spec.Containers {
		if seen.Has(c.Name) {
			problems = append(problems, field.Duplicate(path.Child("containers").Index(i).Child("name"), c.Name))
		}
		seen.Insert(c.Name)
	}
	if deadline := spec.ActiveDeadlineSeconds; deadline != nil && *deadline < leastDeadline {
		problems = append(problems, field.Invalid(path.Child("activeDeadlineSeconds"), *deadline, "must be at least 3"))
	}
	strategy, strategyPath := cmp.Or(spec.Strategy, &v1alpha1.ContainerRecreateRequestStrategy{}), path.Child("strategy")
	policies := []v1alpha1.ContainerRecreateRequestFailurePolicyType{v1alpha1.ContainerRecreateRequestFailurePolicyFail, v1alpha1.ContainerRecreateRequestFailurePolicyIgnore}
	if strategy.FailurePolicy != "" && !slices.Contains(policies, strategy.FailurePolicy) {
		problems = append(problems, field.NotSupported(strategyPath.Child("failurePolicy"), strategy.FailurePolicy, policies))
	}
	return slices.Concat(problems,
		apivalidation.ValidateNonnegativeField(int64(ptr.Deref(spec.TTLSecondsAfterFinished, 0)), path.Child("ttlSecondsAfterFinished")),
		apivalidation.ValidateNonnegativeField(ptr.Deref(strategy.TerminationGracePeriodSeconds, 0), strategyPath.Child("terminationGracePeriodSeconds")),
		apivalidation.ValidateNonnegativeField(ptr.Deref(strategy.UnreadyGracePeriodSeconds, 0), strategyPath.Child("unreadyGracePeriodSeconds")),
		apivalidation.ValidateNonnegativeField(int64(strategy.MinStartedSeconds), strategyPath.Child("minStartedSeconds")),
	)
}

// Bind fills in a new request from its pod.
func Bind(r *request, pod *corev1.Pod) (problems field.ErrorList) {
	metav1.SetMetaDataLabel(&r.ObjectMeta, podUIDKey, string(pod.UID))
	metav1.SetMetaDataLabel(&r.ObjectMeta, nodeKey, agent.NodeLabel(pod.Spec.NodeName))
	metav1.SetMetaDataLabel(&r.ObjectMeta, activeKey, "true")
	delete(r.Annotations, unreadyKey)
	fillStrategy(r, &v1alpha1.ContainerRecreateRequestStrategy{
		FailurePolicy: v1alpha1.ContainerRecreateRequestFailurePolicyFail, TerminationGracePeriodSeconds: pod.Spec.TerminationGracePeriodSeconds,
	})
	for i, given := range r.Spec.Containers {
		path := field.NewPath("spec", "containers").Index(i)
		c, exists := agent.ContainerOf(pod, given.Name)
		if !exists {
			problems = append(problems, field.Invalid(path.Child("name"), given.Name, "pod "+pod.Name+" has no such container"))
			continue
		} else if c.Status.ContainerID == "" {
			problems = append(problems, field.Invalid(path.Child("name"), given.Name, "the container has not started yet"))
			continue
		}
		filled := v1alpha1.ContainerRecreateRequestContainer{Name: given.Name, StatusContext: &v1alpha1.ContainerRecreateRequestContainerContext{
			ContainerID: c.Status.ContainerID, RestartCount: c.Status.RestartCount,
		}}
		if hooks := c.Spec.Lifecycle; hooks != nil && hooks.PreStop != nil && hooks.PreStop.Sleep == nil {
			filled.PreStop = &v1alpha1.ProbeHandler{Exec: hooks.PreStop.Exec, HTTPGet: hooks.PreStop.HTTPGet, TCPSocket: hooks.PreStop.TCPSocket}
			if hooks.PreStop.HTTPGet != nil {
				filled.Ports = c.Spec.Ports
			}
		}
		readOnly := func(name string, set bool) {
			if set {
				problems = append(problems, field.Forbidden(path.Child(name), "is read-only: it is filled in from the pod"))
			}
		}
		readOnly("preStop", given.PreStop != nil)
		readOnly("ports", given.Ports != nil)
		readOnly("statusContext", given.StatusContext != nil)
		r.Spec.Containers[i] = filled
	}
	return problems
}

func fillStrategy(r *request, defaults *v1alpha1.ContainerRecreateRequestStrategy) {
	strategy := cmp.Or(r.Spec.Strategy, &v1alpha1.ContainerRecreateRequestStrategy{})
	strategy.FailurePolicy = cmp.Or(strategy.FailurePolicy, defaults.FailurePolicy)
	strategy.TerminationGracePeriodSeconds = cmp.Or(strategy.TerminationGracePeriodSeconds, defaults.TerminationGracePeriodSeconds)
	r.Spec.Strategy = strategy
}

// checkUpdate first puts back what admission had filled in, so that the manifest can be applied again.
func checkUpdate(r, old *request) (problems field.ErrorList) {
	if old.Spec.Strategy != nil {
		fillStrategy(r, old.Spec.Strategy)
	}
	for i := range min(len(r.Spec.Containers), len(old.Spec.Containers)) {
		was := old.Spec.Containers[i]
		if equality.Semantic.DeepEqual(r.Spec.Containers[i], v1alpha1.ContainerRecreateRequestContainer{Name: was.Name}) {
			r.Spec.Containers[i] = was
		}
	}
	if !equality.Semantic.DeepEqual(r.Spec, old.Spec) {
		problems = append(problems, field.Forbidden(field.NewPath("spec"), "cannot be changed; create another request"))
	}
	for _, key := range []string{podUIDKey, nodeKey, activeKey} {
		if value, set := r.Labels[key]; set && value != old.Labels[key] {
			problems = append(problems, field.Forbidden(field.NewPath("metadata", "labels").Key(key), "cannot be changed"))
		} else if was, had := old.Labels[key]; had {
			metav1.SetMetaDataLabel(&r.ObjectMeta, key, was)
		}
	}
	if since, held := old.Annotations[unreadyKey]; held {
		metav1.SetMetaDataAnnotation(&r.ObjectMeta, unreadyKey, since)
	} else {
		delete(r.Annotations, unreadyKey)
	}
	return problems
}
