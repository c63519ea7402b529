package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/fleet/enrol"
)

// memberFlags say how to reach the member, beside kubectl's flags for the hub.
type memberFlags struct{ kubeconfig, context string }

func addMemberFlags(cmd *cobra.Command) *memberFlags {
	m := &memberFlags{}
	cmd.Flags().StringVar(&m.kubeconfig, "cluster-kubeconfig", "", "a kubeconfig with an administrator's rights in the member")
	cmd.Flags().StringVar(&m.context, "cluster-context", "", "the member's context in that kubeconfig, or else in the usual one")
	return m
}

// sites returns a nil member if no flag names one.
func (m *memberFlags) sites(env *kit.Env) (hub, member *enrol.Site, err error) {
	config, err := env.Config()
	if err == nil {
		hub, err = enrol.Reach(config)
	}
	if err != nil || *m == (memberFlags{}) {
		return hub, nil, err
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = m.kubeconfig
	config, err = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: m.context}).ClientConfig()
	if err == nil {
		member, err = enrol.Reach(config)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the member's kubeconfig: %w", err)
	}
	return hub, member, nil
}

func joinCommand(env *kit.Env) *cobra.Command {
	var joining enrol.Joining
	cmd := &cobra.Command{Use: "join NAME --cluster-kubeconfig FILE", Short: "Make a cluster a member of the hub's fleet", Args: cobra.ExactArgs(1)}
	target, flags := addMemberFlags(cmd), cmd.Flags()
	pull := flags.Bool("pull", false, "have an agent in the member call the hub, for a member that the hub cannot reach")
	timeout := flags.Duration("timeout", time.Minute, "how long to take, including the wait until a push member is Ready")
	flags.StringVar(&joining.Endpoint, "endpoint", "", "the member's URL as the hub reaches it or, with --pull, the hub's as the member does (default: that in the kubeconfig)")
	flags.StringVar(&joining.ProxyEndpoint, "proxy-endpoint", "", "with --pull, let the hub's proxy into the member, at this URL")
	flags.StringVar(&joining.Provider, "cluster-provider", "", "who runs the member's machines")
	flags.StringVar(&joining.Region, "cluster-region", "", "the member's region")
	flags.StringSliceVar(&joining.Zones, "cluster-zones", nil, "the zones that the member spans")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hub, member, err := target.sites(env)
		if err != nil {
			return err
		} else if member == nil {
			return errors.New("say which cluster joins, with --cluster-kubeconfig or --cluster-context")
		}
		if joining.Name, joining.Mode = args[0], cluster.Push; *pull {
			joining.Mode = cluster.Pull
		} else if joining.ProxyEndpoint != "" {
			return errors.New("--proxy-endpoint needs --pull: the proxy finds a push member at its --endpoint")
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), *timeout)
		defer cancel()
		if err := enrol.Join(ctx, hub, member, joining); err != nil {
			return err
		}
		if *pull {
			return done(env, joining.Name, "joined; it turns Ready once `fairlead pull` runs in it")
		}
		if err := enrol.AwaitReady(ctx, hub, joining.Name); err != nil {
			return err
		}
		return done(env, joining.Name, "joined")
	}
	return cmd
}

func unjoinCommand(env *kit.Env) *cobra.Command {
	var leaving enrol.Leaving
	cmd := &cobra.Command{
		Use:   "unjoin NAME [--cluster-kubeconfig FILE]",
		Short: "Remove a member, and delete all that was propagated to it",
		Args:  cobra.ExactArgs(1),
	}
	target := addMemberFlags(cmd)
	cmd.Flags().DurationVar(&leaving.Patience, "wait", time.Minute, "how long the hub has to withdraw what it placed in the member")
	cmd.Flags().BoolVar(&leaving.Force, "force", false, "after that, remove the member regardless, and leave behind what is still there")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hub, member, err := target.sites(env)
		if err != nil {
			return err
		}
		leaving.Name, leaving.Member = args[0], member
		if err := enrol.Unjoin(cmd.Context(), hub, leaving); err != nil {
			return err
		}
		if member == nil {
			return done(env, leaving.Name, "unjoined; to remove the hub's accounts in it, run this again with --cluster-kubeconfig")
		}
		return done(env, leaving.Name, "unjoined")
	}
	return cmd
}
