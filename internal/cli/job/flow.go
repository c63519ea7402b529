package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

// family is the verbs on one of the kinds that flows are made of.
type family[T kube.Object] struct {
	use, alias string
	kind       kube.Resource
	shown      columns[T]
	// details is what get adds below the object's row.
	details func(T) [][]string
}

var flows = family[*flowv1alpha1.JobFlow]{
	use: "flow", alias: "jobflow", kind: kube.ResourceOf(flowv1alpha1.SchemeGroupVersion.WithKind("JobFlow")),
	shown: columns[*flowv1alpha1.JobFlow]{"PHASE COMPLETED", func(flow *flowv1alpha1.JobFlow) []string {
		return []string{string(cmp.Or(flow.Status.State.Phase, flowv1alpha1.Pending)), fmt.Sprint(len(flow.Status.CompletedJobs), "/", len(flow.Spec.Flows))}
	}},
	details: func(flow *flowv1alpha1.JobFlow) [][]string {
		rows := [][]string{nil, {"STEP", "PHASE", "AFTER"}}
		for _, step := range flow.Spec.Flows {
			var after string
			if step.DependsOn != nil {
				after = strings.Join(step.DependsOn.Targets, ", ")
			}
			rows = append(rows, []string{step.Name, kit.OrDash(string(flow.Status.Conditions[flow.JobName(step.Name)].Phase)), kit.OrDash(after)})
		}
		for line := range strings.Lines(flow.Status.State.Message) {
			rows = append(rows, nil, []string{strings.TrimSuffix(line, "\n")})
		}
		return rows
	},
}

var templates = family[*flowv1alpha1.JobTemplate]{
	use: "template", alias: "jobtemplate", kind: kube.ResourceOf(flowv1alpha1.SchemeGroupVersion.WithKind("JobTemplate")),
	shown: columns[*flowv1alpha1.JobTemplate]{"QUEUE REPLICAS JOBS", func(template *flowv1alpha1.JobTemplate) []string {
		return []string{template.Spec.Queue, fmt.Sprint(replicas(&template.Spec)), fmt.Sprint(len(template.Status.JobDependsOnList))}
	}},
	details: func(*flowv1alpha1.JobTemplate) [][]string { return nil },
}

func (f family[T]) command(env *kit.Env) *cobra.Command {
	plural := f.kind.Kind + "s"
	cmd := kit.Group(f.use, "Create, inspect and delete "+plural,
		f.create(env), listing(env, "list", "List "+plural, plural, f.shown, nil),
		f.show(env, "get", "Show how a "+f.kind.Kind+" stands", ""), f.show(env, "describe", "Print a whole "+f.kind.Kind, "yaml"), f.delete(env))
	cmd.Aliases = []string{f.alias}
	return cmd
}

func fileFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArrayP("file", "f", nil, "a file or folder of manifests, or - for standard input")
}

func (f family[T]) create(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "create -f FILE", Short: "Create the " + f.kind.Kind + "s in manifests, if all are valid", Args: cobra.NoArgs}
	files, format := fileFlag(cmd), kit.OutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(*files) == 0 {
			return errors.New("name a file with -f")
		}
		manifests, err := env.ReadManifests(*files)
		if err != nil {
			return err
		}
		return submit(cmd.Context(), env, f.kind, manifests, *format)
	}
	return cmd
}

func (f family[T]) show(env *kit.Env, verb, short string, usual kit.Format) *cobra.Command {
	var format *kit.Format
	cmd := onOne(env, f.kind, verb, short, func(_ context.Context, _ *kube.Cluster, obj T) error {
		return kit.Print(env.Out, cmp.Or(*format, usual), obj, func() error {
			return kit.Table(env.Out, append(f.shown.table([]T{obj}, false), f.details(obj)...))
		})
	})
	format = kit.OutputFlag(cmd)
	return cmd
}

func (f family[T]) delete(env *kit.Env) *cobra.Command {
	cmd := deleteCommand[T](env, f.kind, "Delete a "+f.kind.Kind+" and what it owns, or with -f those in manifests")
	files, byName := fileFlag(cmd), cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(*files) == 0 {
			return byName(cmd, args)
		} else if len(args) > 0 || cmd.Flags().Changed("name") {
			return errors.New("give either a name or -f")
		}
		manifests, err := env.ReadManifests(*files)
		if err != nil {
			return err
		}
		if err := place(env, f.kind, manifests); err != nil {
			return err
		}
		c, err := env.Connect()
		if err != nil {
			return err
		}
		var failures []error
		for _, m := range manifests {
			obj, err := kube.ClientFor[T](c).Fetch(cmd.Context(), m.Object.GetNamespace(), m.Object.GetName())
			if err == nil {
				err = remove(cmd.Context(), env, c, f.kind, obj)
			}
			failures = append(failures, err)
		}
		return errors.Join(failures...)
	}
	return cmd
}
