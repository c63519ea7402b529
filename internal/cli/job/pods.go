package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

var podColumns = columns[*corev1.Pod]{"READY STATUS RESTARTS NODE", func(pod *corev1.Pod) []string {
	var ready, restarts int32
	status := cmp.Or(pod.Status.Reason, string(pod.Status.Phase))
	for _, container := range pod.Status.ContainerStatuses {
		if restarts += container.RestartCount; container.Ready {
			ready++
		} else if waiting := container.State.Waiting; waiting != nil {
			status = cmp.Or(waiting.Reason, status)
		}
	}
	if pod.DeletionTimestamp != nil {
		status = "Terminating"
	}
	return []string{fmt.Sprint(ready, "/", len(pod.Spec.Containers)), status, fmt.Sprint(restarts), kit.OrDash(pod.Spec.NodeName)}
}}

func podsCommand(env *kit.Env) *cobra.Command {
	var job, queue string
	cmd := listing(env, "pods", "List the pods of Jobs and other PodGroups", "pods", podColumns,
		func(ctx context.Context, c *kube.Cluster, namespace string, pods []*corev1.Pod) ([]*corev1.Pod, error) {
			// Only a Job's pods say which queue they are in.
			queues := map[kube.Key]string{}
			if queue != "" {
				groups, err := kube.ClientFor[*schedulingv1beta1.PodGroup](c).FetchAll(ctx, namespace, metav1.ListOptions{})
				if err != nil {
					return nil, err
				}
				for _, group := range groups {
					queues[kube.KeyOf(group)] = group.Queue()
				}
			}
			return slices.DeleteFunc(pods, func(pod *corev1.Pod) bool {
				group := kube.Key{Namespace: pod.Namespace, Name: pod.Annotations[schedulingv1beta1.GroupNameAnnotation]}
				return group.Name == "" || job != "" && pod.Labels[batchv1alpha1.JobNameKey] != job ||
					queue != "" && cmp.Or(queues[group], pod.Labels[batchv1alpha1.QueueNameKey]) != queue
			}), nil
		})
	cmd.Flags().StringVarP(&job, "job", "j", "", "only the pods of this Job")
	cmd.Flags().StringVarP(&queue, "queue", "q", "", "only the pods in this queue")
	return cmd
}
