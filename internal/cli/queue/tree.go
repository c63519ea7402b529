package queue

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/overview"
	"fairlead.dev/fairlead/internal/resources"
)

// TreeCommand returns "fairlead queues".
func TreeCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "queues", Short: "Show the tree of all queues and cohorts, with their usage, borrowing and backlog", Args: cobra.NoArgs,
		Long: `Show the tree of Volcano's Queues and of Kueue's Cohorts and ClusterQueues.
With -n or -A, or for someone who may not list ClusterQueues, it has LocalQueues too.`,
	}
	format := kit.OutputFlag(cmd)
	everywhere := cmd.Flags().BoolP("all-namespaces", "A", false, "show the LocalQueues of every namespace")
	only := cmd.Flags().StringSlice("resource", nil, "show only these resources, such as nvidia.com/gpu")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		objects, err := readQueues(cmd.Context(), env, *everywhere)
		if err != nil {
			return err
		}
		trees := objects.QueueTrees()
		keepResources(trees, *only)
		return kit.Print(env.Out, *format, trees, func() error {
			rows := [][]string{strings.Fields("NAME KIND STATE RUNNING WAITING RESOURCE FLAVOR USED QUOTA BORROWED LIMIT")}
			for _, root := range trees {
				rows = appendRows(rows, root, "", "")
			}
			return kit.Table(env.Out, rows)
		})
	}
	return cmd
}

// readQueues does without the kinds that are not served or not allowed, unless that is all of them.
func readQueues(ctx context.Context, env *kit.Env, everywhere bool) (*overview.Objects, error) {
	namespace, explicit, err := env.Namespace()
	if err != nil {
		return nil, err
	} else if everywhere {
		namespace = metav1.NamespaceAll
	}
	c, err := env.Connect()
	if err != nil {
		return nil, err
	}
	o := &overview.Objects{}
	outcomes := []error{fetch(ctx, c, "", &o.ClusterQueues), fetch(ctx, c, "", &o.Cohorts), fetch(ctx, c, "", &o.Queues)}
	if explicit || everywhere || apierrors.IsForbidden(outcomes[0]) {
		outcomes = append(outcomes, fetch(ctx, c, namespace, &o.LocalQueues))
	}
	for _, err := range outcomes {
		if apierrors.IsForbidden(err) {
			fmt.Fprintln(env.Err, kit.Plain("Left out: "+err.Error()))
		} else if err != nil && !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	if !slices.Contains(outcomes, nil) {
		return nil, errors.New("this cluster has no kind of queue that you may list")
	}
	return o, nil
}

func fetch[T kube.Object](ctx context.Context, c *kube.Cluster, namespace string, into *[]T) (err error) {
	*into, err = kube.ClientFor[T](c).FetchAll(ctx, namespace, metav1.ListOptions{})
	return err
}

func keepResources(queues []*overview.Queue, names []string) {
	for _, q := range queues {
		q.Resources = slices.DeleteFunc(q.Resources, func(u overview.Usage) bool { return len(names) > 0 && !slices.Contains(names, string(u.Resource)) })
		keepResources(q.Children, names)
	}
}

// appendRows draws branch before the queue's name, and stem before all that is below it.
func appendRows(rows [][]string, q *overview.Queue, branch, stem string) [][]string {
	head := slices.Concat([]string{branch + q.Name, q.Kind, kit.OrDash(q.State)}, kit.Numbers(q.Running, q.Waiting))
	if len(q.Resources) == 0 {
		rows = append(rows, append(head, slices.Repeat([]string{"-"}, 6)...))
	}
	for _, u := range q.Resources {
		rows = append(rows, append(head, string(u.Resource), kit.OrDash(u.Flavor), amount(u, &u.Used), amount(u, u.Quota), amount(u, &u.Borrowed), amount(u, u.Limit)))
		if head = []string{stem, "", "", "", ""}; len(q.Children) > 0 {
			head[0] += "│"
		}
	}
	for i, child := range q.Children {
		if i < len(q.Children)-1 {
			rows = appendRows(rows, child, stem+"├─ ", stem+"│  ")
		} else {
			rows = appendRows(rows, child, stem+"└─ ", stem+"   ")
		}
	}
	return rows
}

func amount(u overview.Usage, units *float64) string {
	if units == nil {
		return "-"
	} else if u.Resource == corev1.ResourceCPU {
		units = new(*units * 1000)
	}
	return resources.Format(string(u.Resource), int64(math.Round(*units)))
}
