// Package diagnosis looks at what a manager cannot say of itself, because it is
// down or does not know. Whatever the user may not read is passed over.
package diagnosis

import (
	"context"
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/status"
)

// The names that the chart gives.
const (
	managerName = "fairlead-manager"
	agentName   = "fairlead-agent"
	hubName     = "fairlead-hub"
)

const patience = 10 * time.Second

// Examine returns the faults of the installation in namespace.
func Examine(ctx context.Context, c *kube.Cluster, namespace string) (faults []status.Fault) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, examine := range []func(context.Context, *kube.Cluster, string) []status.Fault{theSwitch, managers, agents, hubPods, members} {
		faults = append(faults, examine(ctx, c, namespace)...)
	}
	return faults
}

func fault(problem, remedy string) []status.Fault {
	return []status.Fault{{Problem: problem, Remedy: remedy}}
}

func theSwitch(ctx context.Context, c *kube.Cluster, namespace string) []status.Fault {
	state, _ := evictions.Read(ctx, c, namespace)
	if !state.Stopped {
		return nil
	}
	return fault(strings.TrimSuffix("all evictions are stopped: "+state.Reason, ": "), "when that is no longer needed, run `fairlead evictions resume`")
}

func managers(ctx context.Context, c *kube.Cluster, namespace string) (faults []status.Fault) {
	deployment, err := kube.ClientFor[*appsv1.Deployment](c).Fetch(ctx, namespace, managerName)
	if err != nil {
		return nil
	}
	switch ptr.Deref(deployment.Spec.Replicas, 1) {
	case 0:
		return fault("the Deployment "+managerName+" has no replicas", "set manager.replicas to 2")
	case 1:
		faults = fault("there is no standby, so admission fails while the manager restarts", "set manager.replicas to 2")
	}
	for _, condition := range deployment.Status.Conditions {
		if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
			faults = append(faults, fault("the manager's pods cannot be created: "+condition.Message, "lift the quota or policy that refuses them")...)
		}
	}
	return append(faults, Pods(ctx, c, namespace, deployment.Spec.Selector)...)
}

func agents(ctx context.Context, c *kube.Cluster, namespace string) []status.Fault {
	set, err := kube.ClientFor[*appsv1.DaemonSet](c).Fetch(ctx, namespace, agentName)
	if err != nil || set.Status.NumberUnavailable == 0 {
		return nil
	}
	return append(fault(
		fmt.Sprintf("the agent is not running on %d of %d nodes, where image pulls and container restarts wait", set.Status.NumberUnavailable, set.Status.DesiredNumberScheduled),
		"check those nodes, and that agent.runtimeSocket and agent.runtimeGroup suit them",
	), Pods(ctx, c, namespace, set.Spec.Selector)...)
}

// hubPods is for the cluster around a hub, which can still be asked while the hub's own API server is down.
func hubPods(ctx context.Context, c *kube.Cluster, namespace string) []status.Fault {
	return Pods(ctx, c, namespace, metav1.SetAsLabelSelector(map[string]string{"app.kubernetes.io/name": hubName}))
}

func members(ctx context.Context, c *kube.Cluster, _ string) (faults []status.Fault) {
	all, _ := kube.ClientFor[*cluster.Cluster](c).FetchAll(ctx, "", metav1.ListOptions{}) // only a hub has them
	for _, member := range all {
		if ready := meta.FindStatusCondition(member.Status.Conditions, "Ready"); ready != nil && ready.Status != metav1.ConditionTrue {
			remedy := "check that the hub reaches its API server, or run `fairlead join` again for new credentials"
			if member.Spec.SyncMode == cluster.Pull {
				remedy = "check that `fairlead pull` runs in it and reaches the hub"
			}
			faults = append(faults, fault(fmt.Sprintf("the member %s is not ready: %s", member.Name, ready.Message), remedy)...)
		}
	}
	return faults
}
