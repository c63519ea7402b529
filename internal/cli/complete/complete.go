// Package complete gives every command's arguments and flags their shell
// completion. It goes by how they are named, so a new command that follows the
// others' habits needs nothing here.
package complete

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"fairlead.dev/fairlead/internal/cli/kit"
)

// kinds maps a word of a command's path to the resource that NAME then stands for. The last such word counts.
var kinds = map[string]string{
	"job": "jobs.batch.volcano.sh", "flow": "jobflows.flow.volcano.sh", "template": "jobtemplates.flow.volcano.sh",
	"queue": "queues.scheduling.volcano.sh", "clusterqueue": "clusterqueues.kueue.x-k8s.io", "localqueue": "localqueues.kueue.x-k8s.io",
	"resourceflavor": "resourceflavors.kueue.x-k8s.io", "workload": "workloads.kueue.x-k8s.io",
	"cohort": "cohorts.kueue.x-k8s.io", "namespace": "namespaces", "unjoin": "clusters.cluster.karmada.io",
}

// rollouts are the kinds of "fairlead rollout", whose names Kubernetes' own would shadow.
var rollouts = []string{"cloneset", "daemonset", "sidecarset", "statefulset", "uniteddeployment"}

// fixed has the flags that take one of a few words.
var fixed = map[string][]string{
	"output": {"json", "yaml"}, "log-level": {"debug", "info", "warn", "error"}, "log-format": {"json", "text"},
	"state": {"Open", "Closed"}, "action": {"open", "close", "update"}, "scheduler": {"fairlead", "volcano"},
	"status":           {"all", "pending", "quotareserved", "admitted", "finished"},
	"queuing-strategy": {"StrictFIFO", "BestEffortFIFO"}, "reclaim-within-cohort": {"Never", "LowerPriority", "Any"},
	"preemption-within-cluster-queue": {"Never", "LowerPriority", "LowerOrNewerEqualPriority"},
}

// Install fills in whatever completion cmd and those below it lack.
func Install(cmd *cobra.Command, env *kit.Env) {
	c := completer{env}
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = c.arguments(cmd)
	}
	for _, flags := range []*pflag.FlagSet{cmd.Flags(), cmd.PersistentFlags()} {
		flags.VisitAll(func(flag *pflag.Flag) {
			if complete := c.flag(cmd, flag.Name); complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // it fails if the command has brought its own
			}
		})
	}
	for _, sub := range cmd.Commands() {
		Install(sub, env)
	}
}

type completer struct{ env *kit.Env }

// arguments returns nil for a command whose argument is a file.
func (c completer) arguments(cmd *cobra.Command) cobra.CompletionFunc {
	path, usage := strings.Fields(cmd.CommandPath()), strings.TrimPrefix(cmd.Use, cmd.Name())
	switch {
	case strings.Contains(usage, "KIND/NAME") && slices.Contains(path, "rollout"):
		return c.objects(func() []string { return rollouts }, ".apps.kruise.io")
	case strings.Contains(usage, "KIND/NAME"):
		return c.objects(c.workKinds, "")
	case strings.Contains(usage, "NAME") && !slices.Contains(path, "create") && !slices.Contains(path, "run"):
		for _, word := range slices.Backward(path) {
			if kinds[word] != "" {
				return c.named(kinds[word], strings.Contains(usage, "..."))
			}
		}
	case strings.Contains(usage, "TRACE") || strings.Contains(usage, "FILE") && !strings.Contains(usage, "-f"):
		return nil
	}
	return cobra.NoFileCompletions
}

func (c completer) flag(cmd *cobra.Command, name string) cobra.CompletionFunc {
	switch {
	case fixed[name] != nil:
		return cobra.FixedCompletions(fixed[name], cobra.ShellCompDirectiveNoFileComp)
	case kinds[name] != "" && name != "template":
		return withoutArguments(c.named(kinds[name], false))
	case name == "name":
		return withoutArguments(cmd.ValidArgsFunction)
	case name == "for":
		return withoutArguments(c.objects(c.workKinds, ""))
	case name == "context" || name == "cluster" || name == "user":
		return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			config, _ := c.env.Clients().ToRawKubeConfigLoader().RawConfig() // an unreadable one has no names
			names := map[string][]string{
				"context": slices.Collect(maps.Keys(config.Contexts)), "cluster": slices.Collect(maps.Keys(config.Clusters)), "user": slices.Collect(maps.Keys(config.AuthInfos)),
			}
			return offer(names[name], "", typed), cobra.ShellCompDirectiveNoFileComp
		}
	}
	return nil
}

func withoutArguments(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return complete(cmd, nil, typed)
	}
}

func (c completer) named(resource string, several bool) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
		if several || len(args) == 0 {
			names = slices.DeleteFunc(c.names(cmd.Context(), resource), func(name string) bool { return slices.Contains(args, name) })
		}
		return offer(names, "", typed), cobra.ShellCompDirectiveNoFileComp
	}
}

// objects completes KIND/NAME, and KIND NAME. suffix turns a kind into a resource.
func (c completer) objects(kinds func() []string, suffix string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		kind, _, slashed := strings.Cut(typed, "/")
		switch {
		case len(args) == 1 && !strings.Contains(args[0], "/"):
			offers = offer(c.names(cmd.Context(), strings.TrimSuffix(args[0], suffix)+suffix), "", typed)
		case len(args) == 0 && slashed:
			offers = offer(c.names(cmd.Context(), strings.TrimSuffix(kind, suffix)+suffix), kind+"/", typed)
		case len(args) == 0:
			for _, kind := range offer(kinds(), "", typed) {
				offers = append(offers, kind+"/")
			}
			return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}
