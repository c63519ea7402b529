// Package kit is what all commands share: the way to the cluster, reading
// manifests, and printing.
package kit

import (
	"io"

	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/kube"
)

// KubectlAnnotation, on a command, names the one of kubectl whose flags it has.
const KubectlAnnotation = "kubectl"

// Env is a command's surroundings.
type Env struct {
	In       io.Reader
	Out, Err io.Writer
	flags    *genericclioptions.ConfigFlags
}

// NewEnv adds kubectl's connection flags to flags.
func NewEnv(flags *pflag.FlagSet, in io.Reader, out, errOut io.Writer) *Env {
	env := &Env{In: in, Out: out, Err: errOut, flags: genericclioptions.NewConfigFlags(true)}
	env.flags.CacheDir = nil
	env.flags.AddFlags(flags)
	return env
}

// Config says how to reach the chosen cluster.
func (e *Env) Config() (*rest.Config, error) { return e.flags.ToRESTConfig() }

// Clients is the way to the cluster for the libraries of kubectl.
func (e *Env) Clients() genericclioptions.RESTClientGetter { return e.flags }

// Connect prepares a connection for kube.ClientFor.
func (e *Env) Connect() (*kube.Cluster, error) {
	config, err := e.Config()
	if err != nil {
		return nil, err
	}
	return kube.Connect("fairlead", config, api.NewScheme())
}

// Namespace returns the namespace from -n, or else from the kubeconfig, and
// whether -n gave it.
func (e *Env) Namespace() (name string, explicit bool, err error) {
	return e.flags.ToRawKubeConfigLoader().Namespace()
}
