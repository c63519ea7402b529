package kueue

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/dynamic"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

// dryRun is the value of --dry-run.
type dryRun cmdutil.DryRunStrategy

func (d dryRun) sends() bool { return cmdutil.DryRunStrategy(d) != cmdutil.DryRunClient }

func (d dryRun) option() []string {
	if cmdutil.DryRunStrategy(d) == cmdutil.DryRunServer {
		return []string{metav1.DryRunAll}
	}
	return nil
}

// target is the object that a verb writes.
type target struct {
	kube.Key
	dryRun
	kind   kind
	client dynamic.ResourceInterface
}

// writer returns a subcommand that writes one object, and prints it or says what became of it.
func writer(env *kit.Env, k kind, short, outcome string, write func(context.Context, target) (*unstructured.Unstructured, error)) *cobra.Command {
	output := genericclioptions.NewPrintFlags(outcome)
	cmd := k.named(&cobra.Command{Args: cobra.ExactArgs(1)}, "NAME", short)
	output.AddFlags(cmd)
	cmdutil.AddDryRunFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		strategy, err := cmdutil.GetDryRunStrategy(cmd)
		if err != nil {
			return err
		}
		printer, err := cmdutil.PrintFlagsWithDryRunStrategy(output, strategy).ToPrinter()
		if err != nil {
			return err
		}
		t := target{Key: kube.Key{Name: args[0]}, dryRun: dryRun(strategy), kind: k}
		if k.namespaced {
			if t.Namespace, _, err = env.Namespace(); err != nil {
				return err
			}
		}
		client, err := dynamicClient(env)
		if err != nil {
			return err
		}
		t.client = client.Resource(k.resource()).Namespace(t.Namespace)
		obj, err := write(cmd.Context(), t)
		if err != nil {
			return err
		}
		return printer.PrintObj(obj, env.Out)
	}
	return cmd
}

func dynamicClient(env *kit.Env) (dynamic.Interface, error) {
	config, err := env.Config()
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	return dynamic.NewForConfig(config)
}

func (t target) create(ctx context.Context, typed kube.Object) (*unstructured.Unstructured, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return nil, err
	}
	obj := &unstructured.Unstructured{Object: fields}
	obj.SetGroupVersionKind(v1beta2.SchemeGroupVersion.WithKind(t.kind.name))
	obj.SetNamespace(t.Namespace)
	obj.SetName(t.Name)
	if !t.sends() {
		return obj, nil
	}
	return t.client.Create(ctx, obj, metav1.CreateOptions{DryRun: t.option()})
}

// setSpec sets one field of the target's spec.
func setSpec[T string | bool](ctx context.Context, t target, name string, value T) (*unstructured.Unstructured, error) {
	if !t.sends() {
		obj, err := t.client.Get(ctx, t.Name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return obj, unstructured.SetNestedField(obj.Object, value, "spec", name)
	}
	patch, err := json.Marshal(map[string]map[string]T{"spec": {name: value}})
	if err != nil {
		return nil, err
	}
	return t.client.Patch(ctx, t.Name, types.MergePatchType, patch, metav1.PatchOptions{DryRun: t.option()})
}

func stopQueue(env *kit.Env, k kind) *cobra.Command {
	var keep bool
	cmd := writer(env, k, "Stop a "+k.name+" from admitting, and evict its Workloads", "stopped", func(ctx context.Context, t target) (*unstructured.Unstructured, error) {
		policy := v1beta2.StopPolicyHoldAndDrain
		if keep {
			policy = v1beta2.StopPolicyHold
		}
		return setSpec(ctx, t, "stopPolicy", string(policy))
	})
	cmd.Flags().BoolVar(&keep, "keep-already-running", false, "let the admitted Workloads finish")
	return cmd
}

func resumeQueue(env *kit.Env, k kind) *cobra.Command {
	return writer(env, k, "Let a "+k.name+" admit again", "resumed", func(ctx context.Context, t target) (*unstructured.Unstructured, error) {
		return setSpec(ctx, t, "stopPolicy", string(v1beta2.StopPolicyNone))
	})
}

func setActive(env *kit.Env, active bool) *cobra.Command {
	short, outcome := "Evict a Workload and keep it out of its queue", "stopped"
	if active {
		short, outcome = "Put a stopped Workload back in its queue", "resumed"
	}
	return writer(env, workload, short, outcome, func(ctx context.Context, t target) (*unstructured.Unstructured, error) {
		return setSpec(ctx, t, "active", active)
	})
}
