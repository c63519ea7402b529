package services

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	multicluster "fairlead.dev/fairlead/api/multicluster.x-k8s.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

var importKind = multicluster.SchemeGroupVersion.WithKind("ServiceImport")

type importer struct {
	hub      *kube.Cluster
	imports  *kube.Store[*multicluster.ServiceImport]
	services *kube.Store[*corev1.Service]
	imported func(service string) []*slice
}

func leadImports(hub *kube.Cluster, endpoints *kube.Store[*slice], imported func(string) []*slice) {
	i := &importer{hub, kube.Watch[*multicluster.ServiceImport](hub), kube.Watch[*corev1.Service](hub), imported}
	queue := kube.NewController(hub, "service-imports", 4, i.reconcile)
	i.imports.OnChange(func(old, current *multicluster.ServiceImport) { queue.Enqueue(kube.KeyOf(kube.Either(old, current))) })
	i.services.OnChange(func(old, current *corev1.Service) {
		if service := kube.Either(old, current); importOf(service) != nil {
			queue.Enqueue(kube.Key{Namespace: service.Namespace, Name: importOf(service).Name})
		}
	})
	onImported(endpoints, queue)
}

func importOf(service *corev1.Service) *metav1.OwnerReference {
	return kube.ControllerOf(service, importKind.GroupKind())
}

// derived returns the Service that an import calls for, with the defaults that the API server would fill in.
func derived(imp *multicluster.ServiceImport) *corev1.Service {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: imp.Namespace, Name: multicluster.DerivedService(imp.Name)}}
	spec := &service.Spec
	if imp.Spec.Type == multicluster.Headless {
		spec.ClusterIP = corev1.ClusterIPNone
	}
	for _, port := range imp.Spec.Ports {
		spec.Ports = append(spec.Ports, corev1.ServicePort{
			Name: port.Name, Protocol: cmp.Or(port.Protocol, corev1.ProtocolTCP), AppProtocol: port.AppProtocol, Port: port.Port, TargetPort: intstr.FromInt32(port.Port),
		})
	}
	if spec.SessionAffinity = cmp.Or(imp.Spec.SessionAffinity, corev1.ServiceAffinityNone); spec.SessionAffinity == corev1.ServiceAffinityClientIP {
		timeout := new(corev1.DefaultClientIPServiceAffinitySeconds)
		if given := imp.Spec.SessionAffinityConfig; given != nil && given.ClientIP != nil {
			timeout = cmp.Or(given.ClientIP.TimeoutSeconds, timeout)
		}
		spec.SessionAffinityConfig = &corev1.SessionAffinityConfig{ClientIP: &corev1.ClientIPConfig{TimeoutSeconds: timeout}}
	}
	return service
}

func (i *importer) reconcile(ctx context.Context, key kube.Key) error {
	imp, exists := i.imports.Get(key)
	stored, made := i.services.Get(kube.Key{Namespace: key.Namespace, Name: multicluster.DerivedService(key.Name)})
	if made && importOf(stored) != nil && (!exists || !metav1.IsControlledBy(stored, imp)) {
		return i.services.Delete(ctx, stored)
	} else if !exists || imp.DeletionTimestamp != nil {
		return nil
	}
	err := i.derive(ctx, imp, stored)
	if err != nil {
		i.hub.Complain(imp, "SyncDerivedServiceFailed", err.Error())
	}
	return errors.Join(err, i.report(ctx, imp))
}

func (i *importer) derive(ctx context.Context, imp *multicluster.ServiceImport, stored *corev1.Service) error {
	want := derived(imp)
	switch {
	case stored == nil:
		want.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(imp, importKind)}
		if _, err := i.services.Create(ctx, want); err != nil {
			return err
		}
		i.hub.Note(imp, "SyncDerivedServiceSucceed", "it is reached through the Service "+want.Name)
		return nil
	case importOf(stored) == nil:
		return fmt.Errorf("the Service %s exists, and is not this import's", want.Name)
	case (stored.Spec.ClusterIP == corev1.ClusterIPNone) != (want.Spec.ClusterIP == corev1.ClusterIPNone):
		return i.services.Delete(ctx, stored) // its address cannot change
	}
	next := new(*stored)
	next.Spec.Ports, next.Spec.SessionAffinity, next.Spec.SessionAffinityConfig = want.Spec.Ports, want.Spec.SessionAffinity, want.Spec.SessionAffinityConfig
	if equality.Semantic.DeepEqual(stored, next) {
		return nil
	}
	_, err := i.services.Update(ctx, next)
	return err
}

func (i *importer) report(ctx context.Context, imp *multicluster.ServiceImport) error {
	var clusters []multicluster.ClusterStatus
	for _, s := range i.imported(kube.KeyOf(imp).String()) {
		clusters = append(clusters, multicluster.ClusterStatus{Cluster: s.Labels[sourceLabel]})
	}
	slices.SortFunc(clusters, func(a, b multicluster.ClusterStatus) int { return cmp.Compare(a.Cluster, b.Cluster) })
	if clusters = slices.Compact(clusters); slices.Equal(clusters, imp.Status.Clusters) {
		return nil
	}
	imp = new(*imp)
	imp.Status.Clusters = clusters
	_, err := i.imports.UpdateStatus(kube.InLane(ctx, kube.Background), imp)
	return kube.UnlessGone(err)
}
