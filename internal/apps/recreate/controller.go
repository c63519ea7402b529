package recreate

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/kube"
)

// agentSilence is how long a request waits for a first word from its node.
const agentSilence = time.Minute

type controller struct {
	*kube.Controller
	cluster  *kube.Cluster
	requests *kube.Store[*request]
	pods     *kube.Store[*corev1.Pod]
}

// Setup declares the controller.
func Setup(cluster *kube.Cluster) {
	c := &controller{cluster: cluster, requests: kube.Watch[*request](cluster), pods: kube.Watch[*corev1.Pod](cluster)}
	c.Controller = kube.NewController(cluster, "container-recreate", kube.Parallelism/3, func(ctx context.Context, key kube.Key) error {
		return kube.UnlessGone(c.reconcile(ctx, key))
	})
	ofPod := c.requests.Index("pod", func(r *request) []string { return []string{r.Labels[podUIDKey]} })
	c.requests.OnChange(func(_, r *request) {
		if r != nil {
			c.Enqueue(kube.KeyOf(r))
		}
	})
	c.pods.OnChange(func(old, pod *corev1.Pod) {
		if pod == nil || pod.DeletionTimestamp != nil {
			for _, r := range ofPod(string(kube.Either(old, pod).UID)) {
				c.Enqueue(kube.KeyOf(r))
			}
		}
	})
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	r, ok := c.requests.Get(key)
	if !ok {
		return nil
	}
	over := r.Status.Phase == v1alpha1.ContainerRecreateRequestCompleted || r.DeletionTimestamp != nil
	if over {
		return c.tidy(ctx, r)
	}
	pod, err := c.podOf(ctx, r)
	if err != nil {
		return err
	}
	if reason := c.hopeless(r, pod); reason != "" {
		r = r.DeepCopy()
		r.Status.Phase, r.Status.CompletionTime = v1alpha1.ContainerRecreateRequestCompleted, new(metav1.Now())
		if r.Status.Message != "" {
			reason += "; before that: " + r.Status.Message
		}
		r.Status.Message = reason
		_, err := c.requests.UpdateStatus(ctx, r)
		return err
	}
	_, held := r.Annotations[unreadyKey]
	if held || r.Status.Phase != v1alpha1.ContainerRecreateRequestRecreating || r.Spec.Strategy == nil || r.Spec.Strategy.UnreadyGracePeriodSeconds == nil {
		return nil
	}
	return c.drain(ctx, r, pod)
}

// podOf returns nil if the pod is gone. The cache of pods may be behind that of requests.
func (c *controller) podOf(ctx context.Context, r *request) (*corev1.Pod, error) {
	same := func(pod *corev1.Pod) bool { return pod != nil && string(pod.UID) == r.Labels[podUIDKey] }
	if pod, _ := c.pods.Get(kube.Key{Namespace: r.Namespace, Name: r.Spec.PodName}); same(pod) {
		return pod, nil
	} else if r.Labels[podUIDKey] == "" {
		return nil, nil
	}
	pod, err := c.pods.Fetch(ctx, r.Namespace, r.Spec.PodName)
	if !same(pod) {
		return nil, kube.UnlessGone(err)
	}
	return pod, nil
}

func (c *controller) hopeless(r *request, pod *corev1.Pod) string {
	created := r.CreationTimestamp.Time
	switch deadline := r.Spec.ActiveDeadlineSeconds; {
	case r.Labels[podUIDKey] == "":
		return "the request did not pass admission; create it again"
	case pod == nil || pod.DeletionTimestamp != nil:
		return "the pod is gone"
	case deadline != nil && c.passed(r, created.Add(agent.Seconds(*deadline))):
		return "activeDeadlineSeconds has passed"
	// Nobody would repeat the request that ends a job's sidecars, so that one waits for the agent.
	case r.Status.Phase == "" && !metav1.IsControlledBy(r, pod) && c.passed(r, created.Add(agentSilence)):
		return fmt.Sprintf("no agent on node %s answered within %s", pod.Spec.NodeName, agentSilence)
	}
	return ""
}

// passed reports whether a time has come, and if not asks for r to be seen again then.
func (c *controller) passed(r *request, at time.Time) bool {
	left := time.Until(at)
	if left > 0 {
		c.EnqueueAfter(kube.KeyOf(r), left)
	}
	return left <= 0
}

// drain takes the pod out of service. The finalizer comes first, so that the hold
// is always released, and the annotation last, since it starts the agent's clock.
func (c *controller) drain(ctx context.Context, r *request, pod *corev1.Pod) error {
	switch {
	case !inplace.CanHold(pod):
		c.cluster.Warn(r, "NoReadinessGate", "The pod lacks the readiness gate KruisePodReady, so it stays in service during unreadyGracePeriodSeconds.")
	case !slices.Contains(r.Finalizers, unreadyKey):
		return c.requests.SetFinalizer(ctx, r, unreadyKey, true)
	}
	if err := c.hold(ctx, r, pod, true); err != nil {
		return err
	}
	_, err := c.requests.Annotate(ctx, r, map[string]string{unreadyKey: time.Now().UTC().Format(time.RFC3339)})
	return err
}

func (c *controller) hold(ctx context.Context, r *request, pod *corev1.Pod, wanted bool) (err error) {
	hold := inplace.Hold{UserAgent: "ContainerRecreateRequest", Key: kube.KeyOf(r).String()}
	if pod, changed := inplace.WithHold(pod, hold, wanted, time.Now()); changed {
		_, err = c.pods.UpdateStatus(ctx, pod)
	}
	return err
}

// tidy does one step of what follows a request's end. Its write brings on the next.
func (c *controller) tidy(ctx context.Context, r *request) error {
	ttl, ended := r.Spec.TTLSecondsAfterFinished, r.Status.CompletionTime
	switch _, active := r.Labels[activeKey]; {
	case slices.Contains(r.Finalizers, unreadyKey):
		pod, err := c.podOf(ctx, r)
		if pod != nil {
			err = kube.UnlessGone(c.hold(ctx, r, pod, false))
		}
		if err != nil {
			return err
		}
		return c.requests.SetFinalizer(ctx, r, unreadyKey, false)
	case r.DeletionTimestamp != nil:
	case ttl != nil && ended != nil && c.passed(r, ended.Add(agent.Seconds(*ttl))):
		return c.requests.Delete(ctx, r)
	case active:
		_, err := c.requests.Patch(ctx, r, types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"uid":%q,"labels":{%q:null}}}`, r.UID, activeKey))
		return err
	}
	return nil
}
