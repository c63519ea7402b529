package job

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

// columns is what a table shows of a kind, after the name and before the age.
type columns[T kube.Object] struct {
	header string
	cells  func(T) []string
}

func (c columns[T]) table(objects []T, namespaces bool) [][]string {
	rows := [][]string{strings.Fields("NAMESPACE NAME " + c.header + " AGE")}
	for _, obj := range objects {
		rows = append(rows, slices.Concat([]string{obj.GetNamespace(), obj.GetName()}, c.cells(obj), []string{kit.Age(obj.GetCreationTimestamp())}))
	}
	if !namespaces {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	return rows
}

// narrow drops from a list what a command's own flags leave out.
type narrow[T kube.Object] func(ctx context.Context, c *kube.Cluster, namespace string, all []T) ([]T, error)

// listing returns a verb that lists objects, which are called plural. keep may be nil.
func listing[T kube.Object](env *kit.Env, use, short, plural string, shown columns[T], keep narrow[T]) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	flags, format := cmd.Flags(), kit.OutputFlag(cmd)
	everywhere := flags.BoolP("all-namespaces", "A", false, "list the "+plural+" of every namespace")
	labels := flags.StringP("labels", "l", "", "only "+plural+" that match this label selector")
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
		objects, err := kube.ClientFor[T](c).FetchAll(cmd.Context(), namespace, metav1.ListOptions{LabelSelector: *labels})
		if err == nil && keep != nil {
			objects, err = keep(cmd.Context(), c, namespace, objects)
		}
		if err != nil {
			return err
		}
		for _, obj := range objects {
			obj.GetObjectKind().SetGroupVersionKind(c.KindOf(obj)) // the items of built-in lists have none
		}
		return kit.Print(env.Out, *format, kit.ListOf(objects), func() error {
			if len(objects) == 0 {
				_, err := fmt.Fprintf(env.Err, "No %s found.\n", plural)
				return err
			}
			return kit.Table(env.Out, shown.table(objects, *everywhere))
		})
	}
	return cmd
}

var jobColumns = columns[*batchv1alpha1.Job]{"PHASE QUEUE REPLICAS MIN PENDING RUNNING SUCCEEDED FAILED UNKNOWN RETRIES", func(job *batchv1alpha1.Job) []string {
	s := &job.Status
	return append([]string{string(phaseOf(job)), job.Spec.Queue},
		kit.Numbers(replicas(&job.Spec), job.Spec.MinAvailable, s.Pending, s.Running, s.Succeeded, s.Failed, s.Unknown, s.RetryCount)...)
}}

func replicas(spec *batchv1alpha1.JobSpec) (total int32) {
	for i := range spec.Tasks {
		total += spec.Tasks[i].Replicas
	}
	return total
}

func listCommand(env *kit.Env) *cobra.Command {
	var queue, scheduler, fragment string
	cmd := listing(env, "list", "List Jobs and the count of their pods", "Jobs", jobColumns,
		func(_ context.Context, _ *kube.Cluster, _ string, jobs []*batchv1alpha1.Job) ([]*batchv1alpha1.Job, error) {
			return slices.DeleteFunc(jobs, func(job *batchv1alpha1.Job) bool {
				return queue != "" && job.Spec.Queue != queue || scheduler != "" && job.Spec.SchedulerName != scheduler || !strings.Contains(job.Name, fragment)
			}), nil
		})
	flags := cmd.Flags()
	flags.StringVarP(&queue, "queue", "q", "", "only Jobs in this queue")
	flags.StringVarP(&scheduler, "scheduler", "S", "", "only Jobs for this scheduler")
	flags.StringVar(&fragment, "selector", "", "only Jobs whose name contains this text")
	return cmd
}
