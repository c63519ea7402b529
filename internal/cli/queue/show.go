package queue

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

func listCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List Queues and what they hold, or the kind named next", Args: cobra.NoArgs}
	format := kit.OutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c, err := env.Connect()
		if err != nil {
			return err
		}
		queues, err := kube.ClientFor[*schedulingv1beta1.Queue](c).FetchAll(cmd.Context(), "", metav1.ListOptions{})
		if err != nil {
			return err
		}
		return kit.Print(env.Out, *format, kit.ListOf(queues), func() error { return kit.Table(env.Out, table(queues...)) })
	}
	return cmd
}

func getCommand(env *kit.Env) *cobra.Command {
	var format *kit.Format
	cmd := onQueue(env, "get", "Show one Queue, or objects of the kind named first", func(ctx context.Context, s session) error {
		queue, err := s.fetch(ctx)
		if err != nil {
			return err
		}
		return kit.Print(env.Out, *format, queue, func() error { return kit.Table(env.Out, table(queue)) })
	})
	format = kit.OutputFlag(cmd)
	return cmd
}

func table(queues ...*schedulingv1beta1.Queue) [][]string {
	amounts := func(resources corev1.ResourceList) string { return kit.OrDash(kit.Resources(resources).String()) }
	rows := [][]string{strings.Fields("NAME STATE PARENT WEIGHT PRIORITY PENDING INQUEUE RUNNING UNKNOWN COMPLETED ALLOCATED GUARANTEE CAPABILITY")}
	for _, queue := range queues {
		spec, status := &queue.Spec, &queue.Status
		rows = append(rows, slices.Concat(
			[]string{queue.Name, string(queue.State()), kit.OrDash(spec.Parent)},
			kit.Numbers(spec.Weight, spec.Priority, status.Pending, status.Inqueue, status.Running, status.Unknown, status.Completed),
			[]string{amounts(status.Allocated), amounts(spec.Guarantee.Resource), amounts(spec.Capability)},
		))
	}
	return rows
}
