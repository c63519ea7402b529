// Package kueue holds the verbs of "fairlead queue" that act on Kueue's kinds.
// They take the arguments and flags of kueuectl.
package kueue

import (
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	kubectldelete "k8s.io/kubectl/pkg/cmd/delete"
	"k8s.io/kubectl/pkg/cmd/describe"
	"k8s.io/kubectl/pkg/cmd/edit"
	"k8s.io/kubectl/pkg/cmd/get"
	"k8s.io/kubectl/pkg/cmd/patch"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/cli/kit"
)

// kind is one of the kinds that the verbs act on.
type kind struct {
	name       string
	aliases    []string
	namespaced bool
}

var (
	clusterQueue   = kind{name: "ClusterQueue", aliases: []string{"cq"}}
	localQueue     = kind{name: "LocalQueue", aliases: []string{"lq"}, namespaced: true}
	resourceFlavor = kind{name: "ResourceFlavor", aliases: []string{"rf"}}
	workload       = kind{name: "Workload", aliases: []string{"wl", "kwl", "kueueworkload", "kueueworkloads"}, namespaced: true}
)

func (k kind) resource() schema.GroupVersionResource {
	return v1beta2.SchemeGroupVersion.WithResource(strings.ToLower(k.name) + "s")
}

// named makes cmd the subcommand for the kind.
func (k kind) named(cmd *cobra.Command, arguments, short string) *cobra.Command {
	cmd.Use, cmd.Short = strings.TrimSpace(strings.ToLower(k.name)+" "+arguments), short
	cmd.Aliases = append([]string{k.resource().Resource}, k.aliases...)
	return cmd
}

// Subcommands returns, for each verb, its subcommands: one for each kind.
func Subcommands(env *kit.Env) map[string][]*cobra.Command {
	factory, streams := cmdutil.NewFactory(env.Clients()), genericiooptions.IOStreams{In: env.In, Out: env.Out, ErrOut: env.Err}
	verbs := map[string][]*cobra.Command{
		"create": {createClusterQueue(env), createLocalQueue(env), createFlavor(env)},
		"list":   {listClusterQueues(env), listLocalQueues(env), listFlavors(env), listWorkloads(env), listPods(env)},
		"stop":   {stopQueue(env, clusterQueue), stopQueue(env, localQueue), setActive(env, false)},
		"resume": {resumeQueue(env, clusterQueue), resumeQueue(env, localQueue), setActive(env, true)},
		"delete": {deleteWorkloads(env)},
	}
	for _, k := range []kind{clusterQueue, localQueue, resourceFlavor, workload} {
		commands := []*cobra.Command{
			get.NewCmdGet("fairlead queue", factory, streams), describe.NewCmdDescribe("fairlead queue", factory, streams),
			edit.NewCmdEdit(factory, streams), patch.NewCmdPatch(factory, streams),
		}
		if k.name != workload.name {
			commands = append(commands, kubectldelete.NewCmdDelete(factory, streams))
		}
		for _, cmd := range commands {
			verb := cmd.Name()
			verbs[verb] = append(verbs[verb], k.narrow(cmd))
		}
	}
	return verbs
}

// narrow turns one of kubectl's commands into one for the kind alone.
func (k kind) narrow(cmd *cobra.Command) *cobra.Command {
	run := cmd.Run
	cmd.Run = func(cmd *cobra.Command, names []string) {
		signal.Reset(os.Interrupt, syscall.SIGTERM) // kubectl's commands take no context
		run(cmd, append([]string{k.resource().GroupResource().String()}, names...))
	}
	cmd.Long, cmd.Example, cmd.SuggestFor, cmd.ValidArgsFunction = "", "", nil, nil
	cmd.Annotations = map[string]string{kit.KubectlAnnotation: cmd.Name()}
	for _, name := range []string{"filename", "kustomize", "recursive", "raw", "local"} {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			flag.Hidden = true
		}
	}
	return k.named(cmd, "[NAME...]", "Run \"kubectl "+cmd.Name()+"\" on "+k.name+"s")
}
