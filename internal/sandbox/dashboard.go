package sandbox

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/internal/ui"
)

// serveDashboard costs nothing until someone opens the page.
func (s *supervisor) serveDashboard(ctx context.Context, config *rest.Config) error {
	cluster, err := ui.Connect(ctx, config, "sandbox", ui.Scope{Namespace: metav1.NamespaceDefault})
	if err != nil {
		return err
	}
	server, err := ui.Listen(cluster, 0)
	if err != nil {
		return err
	}
	go func() {
		if err := server.Serve(ctx); err != nil {
			s.printf("The dashboard stopped: %v\n", err)
		}
	}()
	s.printf("Dashboard: %s\n", server.URL())
	return nil
}
