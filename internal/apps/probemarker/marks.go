package probemarker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
)

var conditionStatuses = map[v1alpha1.ProbeState]corev1.ConditionStatus{
	v1alpha1.ProbeSucceeded: corev1.ConditionTrue, v1alpha1.ProbeFailed: corev1.ConditionFalse,
}

// marks is a patch of a pod's metadata, in which nil removes a key.
type marks struct {
	UID         types.UID          `json:"uid"`
	Labels      map[string]*string `json:"labels,omitempty"`
	Annotations map[string]*string `json:"annotations,omitempty"`
}

// condition always spells out its message, so that a patch can clear it.
type condition struct {
	corev1.PodCondition
	Message string `json:"message"`
}

func resultsIn(object *nodeProbes, podUID string) []v1alpha1.ContainerProbeState {
	if object != nil {
		for _, entry := range object.Status.PodProbeStatuses {
			if entry.UID == podUID {
				return entry.ProbeStates
			}
		}
	}
	return nil
}

// mark shows a pod's results on it. Where markers disagree, the first by name wins.
func (c *controller) mark(ctx context.Context, key kube.Key) error {
	pod, _ := c.pods.Get(key)
	if !probed(pod) {
		return nil
	}
	node, _ := c.nodes.Get(kube.Key{Name: pod.Spec.NodeName})
	object, _ := c.objects.Get(kube.Key{Name: pod.Spec.NodeName})
	results := resultsIn(object, string(pod.UID))
	wanted := marks{pod.UID, map[string]*string{}, map[string]*string{}}
	var conditions []condition
	taken := sets.New("")
	for _, m := range c.of(pod) {
		for _, probe := range m.Spec.Probes {
			if node != nil && agent.IsVirtual(node) {
				wanted.add(probe.MarkerPolicy, provided(pod, &probe))
				continue
			}
			name := nameOf(m, &probe)
			if i := slices.IndexFunc(results, func(r v1alpha1.ContainerProbeState) bool { return r.Name == name }); i >= 0 {
				wanted.add(probe.MarkerPolicy, results[i].State)
				if next, changed := conditionFor(pod, probe.PodConditionType, results[i]); changed && !taken.Has(probe.PodConditionType) {
					conditions = append(conditions, next)
				}
			}
			taken.Insert(probe.PodConditionType)
		}
	}
	return kube.UnlessGone(errors.Join(c.writeMarks(ctx, pod, wanted), c.writeConditions(ctx, pod, conditions)))
}

// add leaves the marks as they are while a probe cannot be run: a restart of a
// node's runtime must not take all its pods out of their Services.
func (m marks) add(policies []v1alpha1.ProbeMarkerPolicy, state v1alpha1.ProbeState) {
	if _, decided := conditionStatuses[state]; !decided {
		return
	}
	merge := func(patch map[string]*string, values map[string]string, applies bool) {
		for key, value := range values {
			if patch[key] != nil {
				continue
			}
			if patch[key] = nil; applies {
				patch[key] = &value
			}
		}
	}
	for _, policy := range policies {
		merge(m.Labels, policy.Labels, policy.State == state)
		merge(m.Annotations, policy.Annotations, policy.State == state)
	}
}

func conditionFor(pod *corev1.Pod, kind string, result v1alpha1.ContainerProbeState) (next condition, changed bool) {
	status, decided := conditionStatuses[result.State]
	next = condition{corev1.PodCondition{
		Type: corev1.PodConditionType(kind), Status: cmp.Or(status, corev1.ConditionUnknown),
		LastProbeTime: result.LastProbeTime, LastTransitionTime: result.LastTransitionTime,
	}, result.Message}
	_, current := podutil.GetPodCondition(&pod.Status, next.Type)
	if current == nil {
		return next, !slices.Contains(reserved, next.Type)
	}
	if !decided || current.Status == status {
		next.Status, next.LastTransitionTime = current.Status, current.LastTransitionTime
	}
	return next, (next.Status != current.Status || next.Message != current.Message) && !slices.Contains(reserved, next.Type)
}

// writeMarks goes round the manager's writer, whose writes skip Fairlead's own
// admission: these values are a tenant's, and must pass what the tenant's own would.
func (c *controller) writeMarks(ctx context.Context, pod *corev1.Pod, wanted marks) error {
	dropSettled := func(patch map[string]*string, has map[string]string) {
		maps.DeleteFunc(patch, func(key string, value *string) bool {
			current, present := has[key]
			return value == nil && !present || value != nil && present && *value == current
		})
	}
	dropSettled(wanted.Labels, pod.Labels)
	dropSettled(wanted.Annotations, pod.Annotations)
	if len(wanted.Labels)+len(wanted.Annotations) == 0 {
		return nil
	}
	patch, _ := json.Marshal(map[string]marks{"metadata": wanted}) // strings only
	_, err := c.cluster.Clientset.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: kube.Manager + "-for-user"})
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		c.cluster.Warn(pod, "FailedProbeMarks", err.Error())
	}
	return err
}

func (c *controller) writeConditions(ctx context.Context, pod *corev1.Pod, conditions []condition) error {
	if conditions == nil {
		return nil
	}
	text, _ := json.Marshal(conditions) // strings and times only
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q},"status":{"conditions":%s}}`, pod.UID, text)
	_, err := c.pods.Patch(ctx, pod, types.StrategicMergePatchType, patch, "status")
	return err
}
