package job

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

func listCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List Jobs and the count of their pods", Args: cobra.NoArgs}
	flags, format := cmd.Flags(), kit.OutputFlag(cmd)
	everywhere := flags.BoolP("all-namespaces", "A", false, "list the Jobs of every namespace")
	queue := flags.StringP("queue", "q", "", "only Jobs in this queue")
	scheduler := flags.StringP("scheduler", "S", "", "only Jobs for this scheduler")
	fragment := flags.String("selector", "", "only Jobs whose name contains this text")
	labels := flags.StringP("labels", "l", "", "only Jobs that match this label selector")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		namespace, _, err := env.Namespace()
		if err != nil {
			return err
		}
		if *everywhere {
			namespace = metav1.NamespaceAll
		}
		c, err := env.Connect()
		if err != nil {
			return err
		}
		jobs, err := kube.ClientFor[*batchv1alpha1.Job](c).FetchAll(cmd.Context(), namespace, metav1.ListOptions{LabelSelector: *labels})
		if err != nil {
			return err
		}
		jobs = slices.DeleteFunc(jobs, func(job *batchv1alpha1.Job) bool {
			return *queue != "" && job.Spec.Queue != *queue || *scheduler != "" && job.Spec.SchedulerName != *scheduler || !strings.Contains(job.Name, *fragment)
		})
		return kit.Print(env.Out, *format, kit.ListOf(jobs), func() error {
			if len(jobs) == 0 {
				_, err := fmt.Fprintln(env.Err, "No Jobs found.")
				return err
			}
			return kit.Table(env.Out, table(jobs, *everywhere))
		})
	}
	return cmd
}

func table(jobs []*batchv1alpha1.Job, namespaces bool) [][]string {
	rows := [][]string{strings.Fields("NAMESPACE NAME PHASE QUEUE REPLICAS MIN PENDING RUNNING SUCCEEDED FAILED UNKNOWN RETRIES AGE")}
	for _, job := range jobs {
		var replicas int32
		for i := range job.Spec.Tasks {
			replicas += job.Spec.Tasks[i].Replicas
		}
		s := &job.Status
		rows = append(rows, slices.Concat(
			[]string{job.Namespace, job.Name, string(phaseOf(job)), job.Spec.Queue},
			kit.Numbers(replicas, job.Spec.MinAvailable, s.Pending, s.Running, s.Succeeded, s.Failed, s.Unknown, s.RetryCount),
			[]string{kit.Age(job.CreationTimestamp)},
		))
	}
	if !namespaces {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	return rows
}
