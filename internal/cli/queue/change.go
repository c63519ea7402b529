package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/cli/kit"
)

// settings are the flags that set a Queue's spec.
type settings struct {
	flags                           *pflag.FlagSet
	weight, priority                int32
	capability, deserved, guarantee kit.Resources
}

func (s *settings) addTo(cmd *cobra.Command) {
	s.flags = pflag.NewFlagSet("", pflag.ContinueOnError)
	s.flags.Int32VarP(&s.weight, "weight", "w", 1, "the queue's part of the cluster, relative to the others")
	s.flags.Int32Var(&s.priority, "priority", 0, "queues of higher priority are served first")
	s.flags.Var(&s.capability, "capability", "the most that the queue may use, such as cpu=64,nvidia.com/gpu=8")
	s.flags.Var(&s.deserved, "deserved", "the queue's stated share; at least its guarantee")
	s.flags.Var(&s.guarantee, "guarantee", "what is kept free for the queue even while it is idle")
	cmd.Flags().AddFlagSet(s.flags)
}

func (s *settings) given() (given bool) {
	s.flags.VisitAll(func(flag *pflag.Flag) { given = given || flag.Changed })
	return given
}

// apply changes only what was given.
func (s *settings) apply(spec *schedulingv1beta1.QueueSpec) error {
	// A weight of 0 would not be sent at all, and so would become 1.
	if s.weight < 1 {
		return errors.New("--weight must be at least 1")
	}
	if s.flags.Changed("weight") {
		spec.Weight = s.weight
	}
	if s.flags.Changed("priority") {
		spec.Priority = s.priority
	}
	for field, value := range map[*corev1.ResourceList]kit.Resources{
		&spec.Capability: s.capability, &spec.Deserved: s.deserved, &spec.Guarantee.Resource: s.guarantee,
	} {
		if value != nil {
			*field = corev1.ResourceList(value)
		}
	}
	return nil
}

func createCommand(env *kit.Env) *cobra.Command {
	var set settings
	var state string
	cmd := onQueue(env, "create", "Create a Queue, ClusterQueue, LocalQueue or ResourceFlavor", func(ctx context.Context, s session) error {
		wanted := schedulingv1beta1.QueueState(state)
		if wanted != schedulingv1beta1.QueueOpen && wanted != schedulingv1beta1.QueueClosed {
			return fmt.Errorf("--state must be Open or Closed, not %q", state)
		}
		queue := &schedulingv1beta1.Queue{ObjectMeta: metav1.ObjectMeta{Name: s.name}}
		if err := set.apply(&queue.Spec); err != nil {
			return err
		}
		if _, err := s.queues.Create(ctx, queue); err != nil {
			return err
		}
		if err := s.say("created"); err != nil || wanted == schedulingv1beta1.QueueOpen {
			return err
		}
		return closeQueue(ctx, s)
	})
	set.addTo(cmd)
	cmd.Flags().StringVarP(&state, "state", "S", string(schedulingv1beta1.QueueOpen), "Open or Closed")
	return cmd
}

func operateCommand(env *kit.Env) *cobra.Command {
	var set settings
	var action string
	cmd := onQueue(env, "operate", "Open, close or update a Queue", func(ctx context.Context, s session) error {
		switch {
		case !slices.Contains([]string{"open", "close", "update"}, action):
			return fmt.Errorf("--action must be open, close or update, not %q", action)
		case set.given() != (action == "update"):
			return errors.New("--weight, --priority, --capability, --deserved and --guarantee go with --action update, which needs at least one")
		case action == "open":
			return openQueue(ctx, s)
		case action == "close":
			return closeQueue(ctx, s)
		}
		return update(ctx, s, &set)
	})
	set.addTo(cmd)
	cmd.Flags().StringVarP(&action, "action", "a", "", "open, close or update")
	return cmd
}

func update(ctx context.Context, s session, set *settings) error {
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		queue, err := s.fetch(ctx)
		if err != nil {
			return err
		}
		if err := set.apply(&queue.Spec); err != nil {
			return err
		}
		_, err = s.queues.Update(ctx, queue)
		return err
	})
	if err != nil {
		return err
	}
	return s.say("updated")
}

func openQueue(ctx context.Context, s session) error {
	return s.order(ctx, busv1alpha1.OpenQueueAction, schedulingv1beta1.QueueOpen)
}

func closeQueue(ctx context.Context, s session) error {
	return s.order(ctx, busv1alpha1.CloseQueueAction, schedulingv1beta1.QueueClosing, schedulingv1beta1.QueueClosed)
}

// order sends a Command and waits for one of the states that it leads to.
func (s session) order(ctx context.Context, action busv1alpha1.Action, states ...schedulingv1beta1.QueueState) error {
	// A Queue has no namespace, but its Command needs one.
	namespace, explicit, err := s.env.Namespace()
	if err != nil {
		return err
	}
	if !explicit {
		namespace = metav1.NamespaceDefault
	}
	queue, err := s.fetch(ctx)
	if err != nil {
		return err
	}
	done := func(queue *schedulingv1beta1.Queue) bool { return slices.Contains(states, queue.State()) }
	if done(queue) {
		return s.say("is already " + string(queue.State()))
	}
	if queue, err = kit.Order(ctx, s.cluster, namespace, queue, action, done); err != nil {
		return err
	}
	return s.say("is " + string(queue.State()))
}
