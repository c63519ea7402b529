package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/fleet/gateway"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	// hubName stands for the hub among the clusters. No member's name has a capital.
	hubName = "Hub"
	// clusterAnnotation says, in printed data, where an object is.
	clusterAnnotation = "fairlead.dev/cluster"
	// patience is how long one cluster may hold up the answers of the others.
	patience = 15 * time.Second
)

type answer struct {
	cluster string
	found
	err error
}

func getCommand(env *kit.Env) *cobra.Command {
	var q query
	cmd := &cobra.Command{Use: "get TYPE [NAME] | TYPE/NAME", Short: "List objects across a hub's members, with your own rights in each", Args: cobra.RangeArgs(1, 2)}
	format, flags := kit.OutputFlag(cmd), cmd.Flags()
	scope := flags.String("operation-scope", "members", "where to look: members, karmada (the hub) or all")
	chosen := flags.StringSliceP("clusters", "C", nil, "look in these members only")
	everywhere := flags.BoolP("all-namespaces", "A", false, "look in every namespace")
	flags.StringVarP(&q.selector, "selector", "l", "", "a label selector")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		q.resource, q.name, _ = strings.Cut(strings.Join(args, "/"), "/")
		if q.name != "" && (*everywhere || q.selector != "") {
			return errors.New("a name cannot go with --all-namespaces or --selector")
		}
		if q.asTable = *format == ""; !*everywhere {
			if q.namespace, _, err = env.Namespace(); err != nil {
				return err
			}
		}
		config, err := env.Config()
		if err != nil {
			return err
		}
		names, err := targets(cmd.Context(), env, *scope, *chosen)
		if err != nil {
			return err
		}
		answers, failure := sift(ask(cmd.Context(), config, names, q))
		return errors.Join(kit.Print(env.Out, *format, objectsOf(answers), func() error { return printTables(env, answers, *everywhere, failure == nil) }), failure)
	}
	return cmd
}

func targets(ctx context.Context, env *kit.Env, scope string, chosen []string) (names []string, err error) {
	switch scope {
	case "karmada":
		return []string{hubName}, nil
	case "all":
		names = append(names, hubName)
	case "members":
	default:
		return nil, errors.New("--operation-scope: must be members, karmada or all")
	}
	if len(chosen) > 0 {
		return append(names, slices.Compact(slices.Sorted(slices.Values(chosen)))...), nil
	}
	hub, err := env.Connect()
	if err != nil {
		return nil, err
	}
	records, err := kube.ClientFor[*cluster.Cluster](hub).FetchAll(ctx, "", metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("listing the hub's members, which --clusters would spare: %w", err)
	}
	for _, record := range records {
		if record.Spec.SyncMode == cluster.Pull && record.Spec.ImpersonatorSecretRef == nil {
			_, _ = fmt.Fprintf(env.Err, "leaving out %s, a pull member that the hub has no way into\n", record.Name)
		} else {
			names = append(names, record.Name)
		}
	}
	return names, nil
}

func ask(ctx context.Context, hub *rest.Config, names []string, q query) []answer {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answers := make([]answer, len(names))
	var all sync.WaitGroup
	for i, name := range names {
		all.Go(func() {
			config := rest.CopyConfig(hub)
			if config.QPS = -1; name != hubName {
				config.Host = strings.TrimSuffix(config.Host, "/") + gateway.ProxyPath(name)
			}
			answers[i].cluster = name
			answers[i].found, answers[i].err = q.run(ctx, config)
		})
	}
	all.Wait()
	return answers
}

// sift sets the failures apart. That a cluster lacks the object or its kind is one only if all do.
func sift(answers []answer) (good []answer, failure error) {
	var absent error
	for _, a := range answers {
		if lack, ok := errors.AsType[absentError](a.err); ok {
			absent = lack
		} else if apierrors.IsNotFound(a.err) {
			failure = errors.Join(failure, fmt.Errorf("%s: the hub has no such member", a.cluster))
		} else if a.err != nil {
			failure = errors.Join(failure, fmt.Errorf("%s: %w", a.cluster, a.err))
		} else {
			good = append(good, a)
		}
	}
	if len(good) == 0 {
		failure = errors.Join(failure, absent)
	}
	return good, failure
}

func objectsOf(answers []answer) kit.List[*kube.Unstructured] {
	var objects []*kube.Unstructured
	for _, a := range answers {
		for _, obj := range a.objects {
			annotations := obj.GetAnnotations()
			if annotations == nil {
				annotations = map[string]string{}
			}
			annotations[clusterAnnotation] = a.cluster
			obj.SetAnnotations(annotations)
			obj.SetManagedFields(nil)
			objects = append(objects, obj)
		}
	}
	return kit.ListOf(objects)
}

// printTables repeats the heading where clusters of different versions have different columns.
func printTables(env *kit.Env, answers []answer, withNamespace, complete bool) error {
	var rows [][]string
	var heading []string
	for _, a := range answers {
		table := a.rows(a.cluster, withNamespace)
		if len(table) > 1 && !slices.Equal(table[0], heading) {
			heading, rows = table[0], append(rows, table[0])
		}
		rows = append(rows, table[1:]...)
	}
	if len(rows) == 0 && complete {
		_, err := fmt.Fprintln(env.Err, "No objects found.")
		return err
	}
	return kit.Table(env.Out, rows)
}
