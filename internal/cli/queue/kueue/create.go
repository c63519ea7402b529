package kueue

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/kubernetes/pkg/util/taints"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/cli/kit"
)

func createClusterQueue(env *kit.Env) *cobra.Command {
	spec := v1beta2.ClusterQueueSpec{NamespaceSelector: &metav1.LabelSelector{}, Preemption: &v1beta2.ClusterQueuePreemption{}}
	var nominal, borrowing, lending []string
	cmd := writer(env, clusterQueue, "Create a ClusterQueue", "created", func(ctx context.Context, t target) (_ *unstructured.Unstructured, err error) {
		if spec.ResourceGroups, err = parseQuota(nominal, borrowing, lending); err != nil {
			return nil, err
		}
		return t.create(ctx, &v1beta2.ClusterQueue{Spec: spec})
	})
	flags := cmd.Flags()
	flags.StringVar(&spec.CohortName, "cohort", "", "the cohort within which it lends and borrows")
	flags.StringVar((*string)(&spec.QueueingStrategy), "queuing-strategy", "", "StrictFIFO or BestEffortFIFO")
	flags.StringToStringVar(&spec.NamespaceSelector.MatchLabels, "namespace-selector", nil, "labels of the namespaces that may use it (default: all may)")
	flags.StringVar((*string)(&spec.Preemption.ReclaimWithinCohort), "reclaim-within-cohort", "", "Never, LowerPriority or Any")
	flags.StringVar((*string)(&spec.Preemption.WithinClusterQueue), "preemption-within-cluster-queue", "", "Never, LowerPriority or LowerOrNewerEqualPriority")
	flags.StringSliceVar(&nominal, nominalFlag, nil, "what it owns in each flavor, as in "+quotaExample)
	flags.StringSliceVar(&borrowing, borrowingFlag, nil, "the most that it may borrow, in the same form")
	flags.StringSliceVar(&lending, lendingFlag, nil, "the most that it lends, in the same form")
	return cmd
}

func createLocalQueue(env *kit.Env) *cobra.Command {
	var spec v1beta2.LocalQueueSpec
	var ignoreUnknown bool
	cmd := writer(env, localQueue, "Create a LocalQueue", "created", func(ctx context.Context, t target) (*unstructured.Unstructured, error) {
		if spec.ClusterQueue == "" {
			return nil, errors.New("name the ClusterQueue with --clusterqueue")
		}
		if !ignoreUnknown {
			client, err := dynamicClient(env)
			if err == nil {
				_, err = client.Resource(clusterQueue.resource()).Get(ctx, spec.ClusterQueue, metav1.GetOptions{})
			}
			if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
				return nil, fmt.Errorf("%w; --ignore-unknown-cq creates the LocalQueue anyway", err)
			} else if err != nil {
				return nil, err
			}
		}
		return t.create(ctx, &v1beta2.LocalQueue{Spec: spec})
	})
	cmd.Flags().StringVarP(&spec.ClusterQueue, "clusterqueue", "c", "", "the ClusterQueue whose quota it uses")
	cmd.Flags().BoolVarP(&ignoreUnknown, "ignore-unknown-cq", "i", false, "do not check that the ClusterQueue exists")
	return cmd
}

func createFlavor(env *kit.Env) *cobra.Command {
	var spec v1beta2.ResourceFlavorSpec
	var nodeTaints, tolerations []string
	cmd := writer(env, resourceFlavor, "Create a ResourceFlavor", "created", func(ctx context.Context, t target) (*unstructured.Unstructured, error) {
		added, removed, err := taints.ParseTaints(nodeTaints)
		if err != nil {
			return nil, fmt.Errorf("--node-taints: %w", err)
		} else if len(removed) > 0 {
			return nil, errors.New("--node-taints: a taint cannot end with -")
		}
		spec.NodeTaints = added
		for _, text := range tolerations {
			toleration := parseToleration(text)
			if toleration.Key == "" && toleration.Effect == "" {
				return nil, fmt.Errorf("--tolerations: %q has neither a key nor an effect", text)
			}
			spec.Tolerations = append(spec.Tolerations, toleration)
		}
		return t.create(ctx, &v1beta2.ResourceFlavor{Spec: spec})
	})
	cmd.Flags().StringToStringVar(&spec.NodeLabels, "node-labels", nil, "the labels of its nodes")
	cmd.Flags().StringSliceVar(&nodeTaints, "node-taints", nil, "the taints of its nodes, each KEY[=VALUE]:EFFECT")
	cmd.Flags().StringSliceVar(&tolerations, "tolerations", nil, "tolerations to add to its pods, each [KEY[=VALUE]][:EFFECT]")
	return cmd
}

func parseToleration(text string) corev1.Toleration {
	pair, effect, _ := strings.Cut(text, ":")
	key, value, valued := strings.Cut(pair, "=")
	toleration := corev1.Toleration{Key: key, Value: value, Effect: corev1.TaintEffect(effect), Operator: corev1.TolerationOpExists}
	if valued {
		toleration.Operator = corev1.TolerationOpEqual
	}
	return toleration
}
