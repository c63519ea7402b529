package webhook

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	aggregation "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// AskForClientCertificates lets handlers see who calls. It must be called before Serve.
func (s *Server) AskForClientCertificates() { s.http.TLSConfig.ClientAuth = tls.RequestClientCert }

// MaintainAPI keeps an aggregated API pointed at the server from the cluster's
// next Start. Later versions are preferred. Only the leader calls it.
// The group ranks below those of CRDs, so that it never claims a resource's short form.
func (r *Registrar) MaintainAPI(group string, versions []string) { r.maintainAPI(group, versions, 100) }

// MaintainFacade is MaintainAPI for a group that ranks above the CRD behind it.
func (r *Registrar) MaintainFacade(group string, versions []string) {
	r.maintainAPI(group, versions, 2000)
}

func (r *Registrar) maintainAPI(group string, versions []string, priority int32) {
	apis := kube.ClientFor[*aggregation.APIService](r.cluster)
	controller := kube.NewController(r.cluster, "api-registration", 1, func(ctx context.Context, _ kube.Key) error {
		service := &aggregation.ServiceReference{Namespace: r.namespace, Name: ServiceName, Port: new(int32(443))}
		if r.direct {
			address := r.server.listener.Addr().(*net.TCPAddr)
			service.Port = new(int32(address.Port))
			if err := r.alias(ctx, address.IP.String()); err != nil {
				return err
			}
		}
		for i, version := range versions {
			want := aggregation.APIServiceSpec{
				Service: service, Group: group, Version: version, CABundle: r.keys.Load().bundle(), GroupPriorityMinimum: priority, VersionPriority: int32(i + 1),
			}
			if err := apis.Ensure(ctx, kube.Key{Name: version + "." + group}, func(stored *aggregation.APIService) (bool, error) {
				changed := r.tie(ctx, stored) || !equality.Semantic.DeepEqual(stored.Spec, want)
				stored.Spec = want
				return changed, nil
			}); err != nil {
				return err
			}
		}
		return nil
	})
	enqueue := func() { controller.Enqueue(kube.Key{Name: group}) }
	for _, version := range versions {
		kube.WatchOne[*aggregation.APIService](r.cluster, kube.Key{Name: version + "." + group}).OnChange(func(_, _ *aggregation.APIService) { enqueue() })
	}
	r.OnRotation(enqueue)
	enqueue()
}

// alias gives a manager outside the cluster a Service, since an APIService cannot hold a URL.
func (r *Registrar) alias(ctx context.Context, host string) error {
	key := kube.Key{Namespace: r.namespace, Name: ServiceName}
	return kube.ClientFor[*corev1.Service](r.cluster).Ensure(ctx, key, func(stored *corev1.Service) (bool, error) {
		if stored.UID != "" && stored.Spec.Type != corev1.ServiceTypeExternalName {
			return false, fmt.Errorf("the Service %s belongs to managers that run in the cluster", key)
		}
		changed := stored.Spec.ExternalName != host
		stored.Spec.Type, stored.Spec.ExternalName = corev1.ServiceTypeExternalName, host
		return changed, nil
	})
}

// WithdrawAPI removes what the managers in namespace have registered, and leaves an API that others serve.
func WithdrawAPI(ctx context.Context, c *kube.Cluster, namespace, group string, versions []string) error {
	apis := kube.ClientFor[*aggregation.APIService](c)
	return kube.Each(ctx, versions, func(ctx context.Context, version string) error {
		stored, err := apis.Fetch(ctx, "", version+"."+group)
		switch {
		case apierrors.IsNotFound(err) || apierrors.IsForbidden(err):
			return nil // a manager without the right to read it did not register it
		case err != nil:
			return err
		case stored.Spec.Service == nil || stored.Spec.Service.Name != ServiceName || stored.Spec.Service.Namespace != namespace:
			return nil
		}
		return apis.Delete(ctx, stored)
	})
}
