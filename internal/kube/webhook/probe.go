package webhook

import (
	"context"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube"
)

const (
	probeName   = "fairlead-admission-probe"
	probeAnswer = "the probe reached Fairlead"
)

// Probe checks, by a dry run, that the API server calls the hooks and gets through.
func (s *Server) Probe(ctx context.Context, c *kube.Cluster) error {
	hook := s.hooks[0]
	body := fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":{"name":%q}}`, hook.resource.GroupVersion(), hook.kind, probeName)
	err := c.Clientset.Discovery().RESTClient().Post().AbsPath("/apis", hook.resource.GroupVersion().String()).
		Namespace(metav1.NamespaceDefault).Resource(hook.resource.Resource).
		Param("dryRun", metav1.DryRunAll).SetHeader("Content-Type", "application/json").Body(body).Do(ctx).Error()
	switch {
	case err == nil:
		return errors.New("the API server does not call the admission webhook")
	case strings.Contains(err.Error(), probeAnswer):
		return nil
	default:
		return fmt.Errorf("the API server cannot reach the admission webhook: %w", err)
	}
}
