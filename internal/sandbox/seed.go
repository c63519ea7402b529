package sandbox

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/internal/install"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/internal/sandbox/volumes"
	"fairlead.dev/fairlead/internal/status"
)

const (
	defaultNodes = 16
	maxNodes     = 10000
)

// settleNodeCount decides what --nodes means for a sandbox that has nodes already.
func (s *supervisor) settleNodeCount() error {
	record := s.folder.Record
	if record.Seeded && !s.nodesGiven {
		s.nodes = record.Nodes
	}
	if s.nodes < record.Nodes {
		return fmt.Errorf("--nodes %d: the sandbox in %s was given %d nodes; leave the flag out, and remove nodes with kubectl",
			s.nodes, s.folder.Path, record.Nodes)
	}
	return nil
}

// grant applies the chart's accounts and rights. The manager may also read
// the kinds that users bring, which elsewhere they would name in rbac.extraRules.
func (s *supervisor) grant(ctx context.Context) error {
	values, err := install.Standalone(s.clusters > 0, s.config)
	if err != nil {
		return err
	}
	site, err := install.At(s.connection, status.DefaultNamespace)
	if err != nil {
		return err
	}
	all := []string{rbacv1.ResourceAll}
	return site.Apply(ctx, values.Set("rbac.extraRules", []rbacv1.PolicyRule{{APIGroups: all, Resources: all, Verbs: []string{"get", "list", "watch"}}}))
}

// seed creates what the folder has never had, and waits until pods can be created.
func (s *supervisor) seed(ctx context.Context, config *rest.Config) error {
	cluster, err := kube.Connect("fairlead-sandbox", config, scheme.Scheme)
	if err != nil {
		return err
	}
	record := &s.folder.Record
	if !record.Seeded {
		if err := volumes.Install(ctx, cluster); err != nil {
			return fmt.Errorf("setting up storage: %w", err)
		}
	}
	var missing []*corev1.Node
	for i := record.Nodes; i < s.nodes; i++ {
		missing = append(missing, kubelet.RackedNode("node", i))
	}
	nodes := kube.ClientFor[*corev1.Node](cluster)
	if err := kube.Each(ctx, missing, func(ctx context.Context, node *corev1.Node) error {
		if _, err := nodes.Create(ctx, node); err != nil && !apierrors.IsAlreadyExists(err) {
			return fmt.Errorf("creating %s: %w", node.Name, err)
		}
		return nil
	}); err != nil {
		return err
	}
	record.Seeded, record.Nodes = true, s.nodes
	if err := s.folder.Save(); err != nil {
		return err
	}
	return s.await(ctx, folder.ClusterLog, func(ctx context.Context) error {
		_, err := kube.ClientFor[*corev1.ServiceAccount](cluster).Fetch(ctx, metav1.NamespaceDefault, "default")
		return err
	})
}
