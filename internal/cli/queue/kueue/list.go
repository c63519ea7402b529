package kueue

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

// scope is where a listing looks. An empty namespace means all.
type scope struct {
	cluster   *kube.Cluster
	namespace string
}

// listing is a table of one kind.
type listing[T kube.Object] struct {
	namespaced bool
	// columns are those between the name and the age, with commas between them.
	columns string
	// rows returns the function that gives an object's cells, or nil for one that is left out.
	rows func(context.Context, scope) (func(T) ([]string, error), error)
}

// plainRows is rows for a table that needs nothing but the objects.
func plainRows[T kube.Object](cells func(T) []string) func(context.Context, scope) (func(T) ([]string, error), error) {
	return func(context.Context, scope) (func(T) ([]string, error), error) {
		return func(obj T) ([]string, error) { return cells(obj), nil }, nil
	}
}

func (l listing[T]) command(env *kit.Env) *cobra.Command {
	var options metav1.ListOptions
	var everywhere bool
	output := genericclioptions.NewPrintFlags("")
	cmd := &cobra.Command{Args: cobra.NoArgs}
	output.AddFlags(cmd)
	cmd.Flags().StringVarP(&options.LabelSelector, "selector", "l", "", "list only objects with these labels")
	cmd.Flags().StringVar(&options.FieldSelector, "field-selector", "", "list only objects with these fields")
	if l.namespaced {
		cmd.Flags().BoolVarP(&everywhere, "all-namespaces", "A", false, "list every namespace")
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		var s scope
		if l.namespaced && !everywhere {
			if s.namespace, _, err = env.Namespace(); err != nil {
				return err
			}
		}
		if s.cluster, err = env.Connect(); err != nil {
			return err
		}
		objects, table, err := l.fetch(cmd.Context(), s, options, everywhere)
		switch {
		case err != nil:
			return err
		case output.OutputFlagSpecified() || *output.TemplatePrinterFlags.TemplateArgument != "":
			return printObjects(env, s.cluster, output, objects)
		case len(objects) == 0:
			_, err = fmt.Fprintln(env.Err, "No resources found")
			return err
		}
		return kit.Table(env.Out, table)
	}
	return cmd
}

func (l listing[T]) fetch(ctx context.Context, s scope, options metav1.ListOptions, everywhere bool) (kept []T, table [][]string, err error) {
	cellsOf, err := l.rows(ctx, s)
	if err != nil {
		return nil, nil, err
	}
	objects, err := kube.ClientFor[T](s.cluster).FetchAll(ctx, s.namespace, options)
	if err != nil {
		return nil, nil, err
	}
	add := func(namespace, name string, cells []string, age string) {
		row := slices.Concat([]string{namespace, name}, cells, []string{age})
		if !everywhere {
			row = row[1:]
		}
		table = append(table, row)
	}
	add("NAMESPACE", "NAME", strings.Split(l.columns, ","), "AGE")
	for _, obj := range objects {
		cells, err := cellsOf(obj)
		if err != nil {
			return nil, nil, err
		}
		if cells != nil {
			kept = append(kept, obj)
			add(obj.GetNamespace(), obj.GetName(), cells, kit.Age(obj.GetCreationTimestamp()))
		}
	}
	return kept, table, nil
}

func printObjects[T kube.Object](env *kit.Env, c *kube.Cluster, output *genericclioptions.PrintFlags, objects []T) error {
	printer, err := output.ToPrinter()
	if err != nil {
		return err
	}
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion("v1")
	list.SetKind("List")
	for _, obj := range objects {
		obj.GetObjectKind().SetGroupVersionKind(c.KindOf(obj))
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
		if err != nil {
			return err
		}
		list.Items = append(list.Items, unstructured.Unstructured{Object: fields})
	}
	return printer.PrintObj(list, env.Out)
}

func listClusterQueues(env *kit.Env) *cobra.Command {
	var wanted []bool
	cmd := listing[*v1beta2.ClusterQueue]{columns: "COHORT,PENDING WORKLOADS,ADMITTED WORKLOADS,ACTIVE", rows: plainRows(func(q *v1beta2.ClusterQueue) []string {
		active := meta.IsStatusConditionTrue(q.Status.Conditions, v1beta2.ConditionActive)
		if len(wanted) > 0 && !slices.Contains(wanted, active) {
			return nil
		}
		return slices.Concat([]string{kit.OrDash(q.Spec.CohortName)}, kit.Numbers(q.Status.PendingWorkloads, q.Status.AdmittedWorkloads), []string{strconv.FormatBool(active)})
	})}.command(env)
	cmd.Flags().BoolSliceVar(&wanted, "active", nil, "list only queues that admit (true) or do not (false)")
	return clusterQueue.named(cmd, "", "List ClusterQueues")
}

func listLocalQueues(env *kit.Env) *cobra.Command {
	var wanted string
	cmd := listing[*v1beta2.LocalQueue]{namespaced: true, columns: "CLUSTERQUEUE,PENDING WORKLOADS,ADMITTED WORKLOADS", rows: plainRows(func(q *v1beta2.LocalQueue) []string {
		if !passes(wanted, q.Spec.ClusterQueue) {
			return nil
		}
		return append([]string{kit.OrDash(q.Spec.ClusterQueue)}, kit.Numbers(q.Status.PendingWorkloads, q.Status.AdmittedWorkloads)...)
	})}.command(env)
	cmd.Flags().StringVarP(&wanted, "clusterqueue", "c", "", "list only those of this ClusterQueue")
	return localQueue.named(cmd, "", "List LocalQueues")
}

func listFlavors(env *kit.Env) *cobra.Command {
	cmd := listing[*v1beta2.ResourceFlavor]{columns: "NODE LABELS", rows: plainRows(func(f *v1beta2.ResourceFlavor) []string {
		return []string{kit.OrDash(labels.Set(f.Spec.NodeLabels).String())}
	})}.command(env)
	return resourceFlavor.named(cmd, "", "List ResourceFlavors")
}

func passes(filter, value string) bool { return filter == "" || filter == value }
