package v1alpha1

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
)

// The taints that Fairlead's controllers and commands set.
const (
	TaintUnschedulable = "cluster.karmada.io/unschedulable"
	TaintNotReady      = "cluster.karmada.io/not-ready"
	TaintUnreachable   = "cluster.karmada.io/unreachable"
)

// The types of a Cluster's conditions.
const (
	ConditionReady                  = "Ready"
	ConditionCompleteAPIEnablements = "CompleteAPIEnablements"
)

// The keys of the Secrets that a Cluster refers to.
const (
	SecretTokenKey = "token"
	SecretCAKey    = "caBundle"
)

const (
	// Finalizer holds a Cluster until its Works are gone and no binding names it.
	Finalizer = "karmada.io/cluster-controller"
	// Namespace holds credentials and Leases on the hub, and ServiceAccounts in a member.
	Namespace = "karmada-cluster"
	// SystemLabel is "true" on what exists for the fleet's own sake.
	SystemLabel = "karmada.io/system"
	// MaxNameLength leaves room for the prefix of an execution namespace.
	MaxNameLength = 48

	executionPrefix = "karmada-es-"
)

// ExecutionNamespace names the hub's namespace for a cluster's Works.
func ExecutionNamespace(cluster string) string { return executionPrefix + cluster }

// OfExecutionNamespace names the cluster whose Works a namespace holds, if any.
func OfExecutionNamespace(namespace string) (cluster string, ok bool) {
	return strings.CutPrefix(namespace, executionPrefix)
}

// Ready reports whether the Ready condition is True.
func (c *Cluster) Ready() bool {
	return meta.IsStatusConditionTrue(c.Status.Conditions, ConditionReady)
}

// Resource returns the plural name under which the member serves a kind, if it does.
func (c *Cluster) Resource(apiVersion, kind string) (plural string, served bool) {
	for _, api := range c.Status.APIEnablements {
		if api.GroupVersion != apiVersion {
			continue
		}
		for _, resource := range api.Resources {
			if resource.Kind == kind {
				return resource.Name, true
			}
		}
	}
	return "", false
}
