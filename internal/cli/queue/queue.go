// Package queue is "fairlead queue". A verb acts on a Volcano Queue unless a
// subcommand below it names another kind; --name reaches a Queue that is called
// like such a subcommand.
package queue

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/cli/queue/kueue"
	"fairlead.dev/fairlead/internal/kube"
)

// Command returns "fairlead queue" and its verbs.
func Command(env *kit.Env) *cobra.Command {
	cmd := kit.Group("queue", "Create, inspect, stop and resume queues and the work in them",
		kit.Group("describe", "Show a queue, flavor or Workload in detail, with its Events"),
		kit.Group("edit", "Edit a queue, flavor or Workload"),
		kit.Group("patch", "Change fields of a queue, flavor or Workload"),
		kit.Group("stop", "Stop a ClusterQueue, LocalQueue or Workload"),
		kit.Group("resume", "Resume a ClusterQueue, LocalQueue or Workload"),
		createCommand(env), listCommand(env), getCommand(env), deleteCommand(env), operateCommand(env),
		onQueue(env, "open", "Let a Queue take and start work again", openQueue),
		onQueue(env, "close", "Stop a Queue from taking or starting work; running pods stay", closeQueue))
	kinds := kueue.Subcommands(env)
	for _, verb := range cmd.Commands() {
		verb.AddCommand(kinds[verb.Name()]...)
	}
	return cmd
}

// session is a verb's connection, and the name of its Queue.
type session struct {
	env     *kit.Env
	cluster *kube.Cluster
	queues  *kube.Client[*schedulingv1beta1.Queue]
	name    string
}

// onQueue returns a verb that acts on one Queue.
func onQueue(env *kit.Env, verb, short string, act func(context.Context, session) error) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " NAME", Short: short, Args: cobra.ArbitraryArgs}
	nameIn := kit.NameFlag(cmd, "Queue")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, err := nameIn(args)
		if err != nil {
			return err
		}
		c, err := env.Connect()
		if err != nil {
			return err
		}
		return act(cmd.Context(), session{env, c, kube.ClientFor[*schedulingv1beta1.Queue](c), name})
	}
	return cmd
}

func (s session) fetch(ctx context.Context) (*schedulingv1beta1.Queue, error) {
	return s.queues.Fetch(ctx, "", s.name)
}

func (s session) say(outcome string) error {
	_, err := fmt.Fprintf(s.env.Out, "queue.%s/%s %s\n", schedulingv1beta1.GroupName, s.name, outcome)
	return err
}

func deleteCommand(env *kit.Env) *cobra.Command {
	return onQueue(env, "delete", "Delete a Queue, whose running pods stay, or objects of the kind named first", func(ctx context.Context, s session) error {
		queue, err := s.fetch(ctx)
		if err != nil {
			return err
		}
		if err := s.queues.Delete(ctx, queue); err != nil {
			return err
		}
		return s.say("deleted")
	})
}
