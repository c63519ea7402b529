package fleet

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"k8s.io/kubernetes/pkg/util/taints"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

var cordon = corev1.Taint{Key: cluster.TaintUnschedulable, Effect: corev1.TaintEffectNoSchedule}

// contended outlasts many others who edit the same Cluster.
var contended = wait.Backoff{Steps: 30, Duration: 10 * time.Millisecond, Factor: 1.1, Jitter: 2}

type taintEdit func([]corev1.Taint) ([]corev1.Taint, error)

// editTaints starts over if the Cluster changed meanwhile, so nobody else's taint is lost.
func editTaints(ctx context.Context, env *kit.Env, name, outcome string, edit taintEdit) error {
	hub, err := env.Connect()
	if err != nil {
		return err
	}
	clusters := kube.ClientFor[*cluster.Cluster](hub)
	if err := retry.RetryOnConflict(contended, func() error {
		record, err := clusters.Fetch(ctx, "", name)
		if err != nil {
			return err
		}
		before := record.Spec.Taints
		if record.Spec.Taints, err = edit(slices.Clone(before)); err == nil && !equality.Semantic.DeepEqual(before, record.Spec.Taints) {
			_, err = clusters.Update(ctx, record)
		}
		return err
	}); err != nil {
		return err
	}
	return done(env, name, outcome)
}

func cordonCommand(env *kit.Env) *cobra.Command {
	return &cobra.Command{
		Use: "cordon CLUSTER", Short: "Place nothing new on a member", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return editTaints(cmd.Context(), env, args[0], "cordoned", func(list []corev1.Taint) ([]corev1.Taint, error) { return with(list, cordon, true) })
		},
	}
}

func uncordonCommand(env *kit.Env) *cobra.Command {
	return &cobra.Command{
		Use: "uncordon CLUSTER", Short: "Let a cordoned member be placed on again", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return editTaints(cmd.Context(), env, args[0], "uncordoned", func(list []corev1.Taint) ([]corev1.Taint, error) { return without(list, cordon), nil })
		},
	}
}

func taintCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "taint [cluster] CLUSTER KEY[=VALUE]:EFFECT|KEY[:EFFECT]-...",
		Short: "Put taints on a member or, with a trailing minus, take them off",
		Args:  cobra.MinimumNArgs(2),
	}
	overwrite := cmd.Flags().Bool("overwrite", false, "let a taint's value be changed")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 2 && (args[0] == "cluster" || args[0] == "clusters") {
			args = args[1:]
		}
		added, removed, err := taints.ParseTaints(args[1:])
		if err != nil {
			return err
		}
		outcome := "tainted"
		if len(added) == 0 {
			outcome = "untainted"
		}
		return editTaints(cmd.Context(), env, args[0], outcome, func(list []corev1.Taint) (_ []corev1.Taint, err error) {
			for _, taint := range removed {
				before := len(list)
				if list = without(list, taint); len(list) == before {
					return nil, fmt.Errorf("%s has no taint %s", args[0], taint.ToString())
				}
			}
			for _, taint := range added {
				if list, err = with(list, taint, *overwrite); err != nil {
					return nil, err
				}
			}
			return list, nil
		})
	}
	return cmd
}

func with(list []corev1.Taint, taint corev1.Taint, overwrite bool) ([]corev1.Taint, error) {
	i := slices.IndexFunc(list, func(other corev1.Taint) bool { return taint.MatchTaint(&other) })
	if i < 0 {
		return append(list, taint), nil
	}
	if list[i].Value != taint.Value && !overwrite {
		return nil, fmt.Errorf("the cluster has the taint %s: add --overwrite to change its value", list[i].ToString())
	}
	list[i].Value = taint.Value
	return list, nil
}

// without takes a taint that has no effect to mean every effect.
func without(list []corev1.Taint, taint corev1.Taint) []corev1.Taint {
	return slices.DeleteFunc(list, func(other corev1.Taint) bool {
		return other.Key == taint.Key && (taint.Effect == "" || other.Effect == taint.Effect)
	})
}
