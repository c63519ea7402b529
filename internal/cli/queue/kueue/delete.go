package kueue

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"

	"fairlead.dev/fairlead/internal/cli/kit"
)

// doomed is an object to delete.
type doomed struct {
	metav1.OwnerReference
	client dynamic.ResourceInterface
	isJob  bool
}

func (d doomed) String() string {
	return kit.Plain(strings.ToLower(kindOf(d.OwnerReference).GroupKind().String()) + "/" + d.Name)
}

type deletion struct {
	ownerClient
	all, everywhere, confirmed bool
}

func deleteWorkloads(env *kit.Env) *cobra.Command {
	var d deletion
	cmd := workload.named(&cobra.Command{}, "NAME...", "Delete Workloads together with their jobs, which would otherwise make new ones")
	cmd.Flags().BoolVar(&d.all, "all", false, "delete all the Workloads of the namespace")
	cmd.Flags().BoolVarP(&d.everywhere, "all-namespaces", "A", false, "with --all, those of every namespace")
	cmd.Flags().BoolVarP(&d.confirmed, "yes", "y", false, "do not ask before deleting jobs")
	cmdutil.AddDryRunFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if d.all == (len(names) > 0) || d.everywhere && !d.all {
			return errors.New("give either names or --all; --all-namespaces goes with --all")
		}
		strategy, err := cmdutil.GetDryRunStrategy(cmd)
		if err != nil {
			return err
		}
		if d.ownerClient, err = newOwnerClient(env); err != nil {
			return err
		}
		workloads, err := d.find(cmd.Context(), env, names)
		if err != nil {
			return err
		}
		objects, err := d.plan(cmd.Context(), workloads)
		if err != nil {
			return err
		}
		if strategy == cmdutil.DryRunNone && !d.confirmed {
			if err := confirm(env, objects); err != nil {
				return err
			}
		}
		return remove(cmd.Context(), env, objects, strategy)
	}
	return cmd
}

func (d deletion) find(ctx context.Context, env *kit.Env, names []string) (found []unstructured.Unstructured, err error) {
	var namespace string
	if !d.everywhere {
		if namespace, _, err = env.Namespace(); err != nil {
			return nil, err
		}
	}
	client := d.client.Resource(workload.resource()).Namespace(namespace)
	if d.all {
		list, err := client.List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, err
		}
		return list.Items, nil
	}
	for _, name := range names {
		wl, err := client.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		found = append(found, *wl)
	}
	return found, nil
}

// plan deletes a Workload itself only if it has no job to take it along.
func (d deletion) plan(ctx context.Context, workloads []unstructured.Unstructured) (objects []doomed, err error) {
	for _, wl := range workloads {
		before := len(objects)
		for _, ref := range wl.GetOwnerReferences() {
			client, job, err := d.fetch(ctx, wl.GetNamespace(), ref)
			if err != nil {
				return nil, err
			} else if job != nil {
				objects = append(objects, doomed{ref, client, true})
			}
		}
		if len(objects) == before {
			self := metav1.OwnerReference{APIVersion: wl.GetAPIVersion(), Kind: wl.GetKind(), Name: wl.GetName(), UID: wl.GetUID()}
			objects = append(objects, doomed{self, d.client.Resource(workload.resource()).Namespace(wl.GetNamespace()), false})
		}
	}
	return objects, nil
}

func confirm(env *kit.Env, objects []doomed) error {
	jobs := slices.DeleteFunc(slices.Clone(objects), func(d doomed) bool { return !d.isJob })
	if len(jobs) == 0 {
		return nil
	}
	question := "This also deletes:\n"
	for _, job := range jobs {
		question += "  " + job.String() + "\n"
	}
	if _, err := fmt.Fprint(env.Err, question+"Go on (y/n)? "); err != nil {
		return err
	}
	signal.Reset(os.Interrupt)                            // a read cannot be cancelled
	answer, _ := bufio.NewReader(env.In).ReadString('\n') // the end of input is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was deleted; --yes skips the question")
	}
	return nil
}

func remove(ctx context.Context, env *kit.Env, objects []doomed, strategy cmdutil.DryRunStrategy) error {
	note := map[cmdutil.DryRunStrategy]string{cmdutil.DryRunClient: " (dry run)", cmdutil.DryRunServer: " (server dry run)"}[strategy]
	for _, obj := range objects {
		if dry := dryRun(strategy); dry.sends() {
			err := obj.client.Delete(ctx, obj.Name, metav1.DeleteOptions{
				DryRun: dry.option(), Preconditions: &metav1.Preconditions{UID: &obj.UID}, PropagationPolicy: new(metav1.DeletePropagationBackground),
			})
			if apierrors.IsNotFound(err) {
				continue // several Workloads may share a job
			} else if err != nil {
				return err
			}
		}
		if _, err := fmt.Fprintf(env.Out, "%s deleted%s\n", obj, note); err != nil {
			return err
		}
	}
	return nil
}
