package job

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

const maxEvents = 20

func viewCommand(env *kit.Env) *cobra.Command {
	var format *kit.Format
	cmd := onOne(env, jobKind, "view", "Show a Job, why it waits, its tasks and its Events", func(ctx context.Context, c *kube.Cluster, job *batchv1alpha1.Job) error {
		return kit.Print(env.Out, *format, job, func() error { return view(ctx, env, c, job) })
	})
	format = kit.OutputFlag(cmd)
	return cmd
}

// view shows what it can: a user may be allowed to read Jobs and nothing else.
func view(ctx context.Context, env *kit.Env, c *kube.Cluster, job *batchv1alpha1.Job) error {
	job.Default()
	summary, subjects := summarize(job), []metav1.Object{job}
	group, err := groupOf(ctx, c, job)
	if err != nil {
		summary = append(summary, []string{"PodGroup:", "unreadable: " + err.Error()})
	} else if group != nil {
		subjects = append(subjects, group)
		summary = append(summary, []string{"PodGroup:", strings.TrimSpace(group.Name + " " + string(group.Status.Phase))})
		label := "Waiting:"
		for line := range strings.Lines(whyWaiting(group)) {
			summary, label = append(summary, []string{label, strings.TrimSuffix(line, "\n")}), ""
		}
	}
	events, err := eventsOf(ctx, c, subjects)
	if err != nil {
		summary = append(summary, []string{"Events:", "unreadable: " + err.Error()})
	}
	if err := kit.Table(env.Out, summary); err != nil {
		return err
	}
	for _, rows := range [][][]string{taskRows(job), eventRows(events)} {
		if len(rows) > 1 {
			if err := kit.Table(env.Out, append([][]string{nil}, rows...)); err != nil {
				return err
			}
		}
	}
	return nil
}

func summarize(job *batchv1alpha1.Job) [][]string {
	spec, state := &job.Spec, &job.Status.State
	rows := [][]string{
		{"Name:", job.Name},
		{"Namespace:", job.Namespace},
		{"Age:", kit.Age(job.CreationTimestamp)},
		{"Queue:", spec.Queue},
		{"Scheduler:", spec.SchedulerName},
		{"Priority class:", spec.PriorityClassName},
		{"Plugins:", strings.Join(slices.Sorted(maps.Keys(spec.Plugins)), ", ")},
		{"Min available:", fmt.Sprint(spec.MinAvailable)},
		{"Retries:", fmt.Sprintf("%d of %d", job.Status.RetryCount, spec.MaxRetry)},
		{"Phase:", string(phaseOf(job))},
		{"Reason:", state.Reason},
		{"Message:", state.Message},
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
}

// groupOf returns nil for a Job that has no PodGroup, as finished ones do not.
func groupOf(ctx context.Context, c *kube.Cluster, job *batchv1alpha1.Job) (*schedulingv1beta1.PodGroup, error) {
	groups := kube.ClientFor[*schedulingv1beta1.PodGroup](c)
	// Older releases of Volcano named the group after the Job alone.
	for _, name := range []string{job.Name + "-" + string(job.UID), job.Name} {
		group, err := groups.Fetch(ctx, job.Namespace, name)
		if err == nil && metav1.IsControlledBy(group, job) {
			return group, nil
		} else if err != nil && !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	return nil, nil
}

// whyWaiting is empty unless the gang waits now. Conditions are not cleared, and
// the one that holds comes last.
func whyWaiting(group *schedulingv1beta1.PodGroup) string {
	status := &group.Status
	if len(status.Conditions) == 0 || status.Phase == schedulingv1beta1.PodGroupRunning || status.Phase == schedulingv1beta1.PodGroupCompleted {
		return ""
	}
	if last := status.Conditions[len(status.Conditions)-1]; last.Type == schedulingv1beta1.PodGroupUnschedulable && last.Status == corev1.ConditionTrue {
		return last.Message
	}
	return ""
}

func taskRows(job *batchv1alpha1.Job) [][]string {
	rows := [][]string{strings.Fields("TASK REPLICAS MIN PENDING RUNNING SUCCEEDED FAILED UNKNOWN AFTER")}
	for i := range job.Spec.Tasks {
		task := &job.Spec.Tasks[i]
		var after string
		if depends := task.DependsOn; depends != nil && depends.Iteration == batchv1alpha1.IterationAny {
			after = strings.Join(depends.Name, " or ")
		} else if depends != nil {
			after = strings.Join(depends.Name, " and ")
		}
		pods := job.Status.TaskStatusCount[task.Name].Phase
		counts := kit.Numbers(task.Replicas, *task.MinAvailable,
			pods[corev1.PodPending], pods[corev1.PodRunning], pods[corev1.PodSucceeded], pods[corev1.PodFailed], pods[corev1.PodUnknown])
		rows = append(rows, slices.Concat([]string{task.Name}, counts, []string{kit.OrDash(after)}))
	}
	return rows
}

// eventsOf returns the latest Events, oldest first. It selects by UID, so those
// of an earlier Job of the same name stay out.
func eventsOf(ctx context.Context, c *kube.Cluster, subjects []metav1.Object) (events []*corev1.Event, err error) {
	client := kube.ClientFor[*corev1.Event](c)
	for _, subject := range subjects {
		some, err := client.FetchAll(ctx, subject.GetNamespace(), metav1.ListOptions{FieldSelector: "involvedObject.uid=" + string(subject.GetUID())})
		if err != nil {
			return nil, err
		}
		events = append(events, some...)
	}
	slices.SortStableFunc(events, func(a, b *corev1.Event) int { return lastSeen(a).Compare(lastSeen(b).Time) })
	return events[max(0, len(events)-maxEvents):], nil
}

func lastSeen(event *corev1.Event) metav1.Time {
	if event.LastTimestamp.IsZero() {
		return event.CreationTimestamp
	}
	return event.LastTimestamp
}

func eventRows(events []*corev1.Event) [][]string {
	rows := [][]string{strings.Fields("AGE TYPE REASON OBJECT MESSAGE")}
	for _, event := range events {
		rows = append(rows, []string{kit.Age(lastSeen(event)), event.Type, event.Reason, event.InvolvedObject.Kind, event.Message})
	}
	return rows
}
