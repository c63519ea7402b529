// Package services serves ServiceExport and ServiceImport. The endpoints of each
// exporter are copied to the hub, and an import gets a Service there that leads to
// them. Both then travel to the importers as dependencies of the import.
package services

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	multicluster "fairlead.dev/fairlead/api/multicluster.x-k8s.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/eviction"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

const (
	exportKind = "ServiceExport"
	// The labels of a slice on the hub, as the Multi-Cluster Services API has them.
	serviceLabel = "multicluster.kubernetes.io/service-name"
	sourceLabel  = "multicluster.kubernetes.io/source-cluster"
	// managedBy keeps the importers' own controllers away from the slices.
	managedBy = "fairlead.dev"
)

type slice = discoveryv1.EndpointSlice

// exporter is keyed by the names of Services.
type exporter struct {
	queue    *kube.Controller
	pool     *member.Pool
	exports  *kube.Store[*multicluster.ServiceExport]
	bindings *kube.Store[*work.ResourceBinding]
	clusters *kube.Store[*cluster.Cluster]
	slices   *kube.Store[*slice]
	imported func(service string) []*slice
	sources  sync.Map // of a function that returns a source, by *member.Member
}

// source is the slices of one member.
type source struct {
	*member.Watched[*slice]
	of func(service string) []*slice
}

// Lead declares the controllers.
func Lead(hub *kube.Cluster) {
	e := &exporter{
		pool: member.For(hub), exports: kube.Watch[*multicluster.ServiceExport](hub), bindings: kube.Watch[*work.ResourceBinding](hub),
		clusters: kube.Watch[*cluster.Cluster](hub), slices: kube.Watch[*slice](hub),
	}
	e.queue = kube.NewController(hub, "service-exports", 4, e.reconcile)
	e.imported = e.slices.Index("imported", func(s *slice) []string {
		if s.Labels[discoveryv1.LabelManagedBy] == managedBy {
			return []string{serviceOf(s, serviceLabel).String()}
		}
		return nil
	})
	e.exports.OnChange(func(old, current *multicluster.ServiceExport) { e.queue.Enqueue(kube.KeyOf(kube.Either(old, current))) })
	e.bindings.OnChange(func(old, current *work.ResourceBinding) {
		if b := kube.Either(old, current); b.Spec.Resource.Kind == exportKind {
			e.queue.Enqueue(kube.Key{Namespace: b.Namespace, Name: b.Spec.Resource.Name})
		}
	})
	onImported(e.slices, e.queue)
	e.pool.OnConnect(func(*member.Member) { e.touchAll() })
	leadImports(hub, e.slices, e.imported)
}

func serviceOf(s *slice, label string) kube.Key {
	return kube.Key{Namespace: s.Namespace, Name: s.Labels[label]}
}

func onImported(store *kube.Store[*slice], queue *kube.Controller) {
	store.OnChange(func(old, current *slice) {
		for _, s := range []*slice{old, current} {
			if s != nil && s.Labels[serviceLabel] != "" {
				queue.Enqueue(serviceOf(s, serviceLabel))
			}
		}
	})
}

func (e *exporter) touchAll() {
	for _, export := range e.exports.List() {
		e.queue.Enqueue(kube.KeyOf(export))
	}
}

// sourceIn watches a member only from its first export on.
func (e *exporter) sourceIn(m *member.Member) source {
	once, _ := e.sources.LoadOrStore(m, sync.OnceValue(func() source {
		context.AfterFunc(m.Context(), func() { e.sources.Delete(m) })
		watched := member.Watch[*slice](m, kube.Selection{Labels: discoveryv1.LabelServiceName + "," + discoveryv1.LabelManagedBy + "!=" + managedBy})
		of := watched.Index("service", func(s *slice) []string { return []string{serviceOf(s, discoveryv1.LabelServiceName).String()} })
		watched.OnChange(func(old, current *slice) {
			for _, s := range []*slice{old, current} {
				if s != nil {
					e.queue.Enqueue(serviceOf(s, discoveryv1.LabelServiceName))
				}
			}
		})
		watched.OnSync(e.touchAll)
		return source{watched, of}
	}))
	return once.(func() source)()
}

// exporters returns the clusters that the export has been placed on.
func (e *exporter) exporters(export *multicluster.ServiceExport) (names []string) {
	b, ok := e.bindings.Get(kube.Key{Namespace: export.Namespace, Name: works.BindingName(exportKind, export.Name)})
	if !ok || !metav1.IsControlledBy(b, export) {
		return nil
	}
	for _, target := range b.Spec.Clusters {
		names = append(names, target.Name)
	}
	names = append(names, eviction.Lingering(&b.Spec)...)
	slices.Sort(names)
	return names
}

func (e *exporter) reconcile(ctx context.Context, key kube.Key) (failures error) {
	var exporters, unread, pulling []string
	export, exported := e.exports.Get(key)
	if exported {
		exporters = e.exporters(export)
	}
	wanted := map[string]bool{}
	for _, name := range exporters {
		if record, ok := e.clusters.Get(kube.Key{Name: name}); ok && record.Spec.SyncMode == cluster.Pull {
			pulling = append(pulling, name)
			continue
		}
		m, connected := e.pool.Get(name)
		if !connected || e.sourceIn(m).Err() != nil {
			unread = append(unread, name) // its pods may well be serving
			continue
		}
		for _, original := range e.sourceIn(m).of(key.String()) {
			s := importedSlice(key, name, original)
			wanted[s.Name], failures = true, errors.Join(failures, e.put(ctx, s))
		}
	}
	for _, s := range e.imported(key.String()) {
		if !wanted[s.Name] && !slices.Contains(unread, s.Labels[sourceLabel]) {
			failures = errors.Join(failures, e.slices.Delete(ctx, s))
		}
	}
	if exported {
		failures = errors.Join(failures, e.report(ctx, export, exporters, pulling))
	}
	return failures
}

// importedSlice leaves out what names pods, nodes and zones, which mean nothing in another cluster.
func importedSlice(service kube.Key, from string, original *slice) *slice {
	name := "imported-" + from + "-" + original.Name
	if len(name) > validation.DNS1123SubdomainMaxLength {
		name = "imported-" + from + "-" + works.Hash(original.Name)
	}
	s := &slice{AddressType: original.AddressType, Ports: original.Ports, ObjectMeta: metav1.ObjectMeta{
		Namespace: service.Namespace, Name: name,
		Labels: map[string]string{
			discoveryv1.LabelServiceName: multicluster.DerivedService(service.Name), discoveryv1.LabelManagedBy: managedBy,
			serviceLabel: service.Name, sourceLabel: from,
		},
	}}
	for _, endpoint := range original.Endpoints {
		s.Endpoints = append(s.Endpoints, discoveryv1.Endpoint{Addresses: endpoint.Addresses, Conditions: endpoint.Conditions, Hostname: endpoint.Hostname})
	}
	return s
}

func (e *exporter) put(ctx context.Context, s *slice) error {
	stored, exists := e.slices.Get(kube.KeyOf(s))
	if !exists {
		_, err := e.slices.Create(ctx, s)
		return err
	}
	if stored.Labels[sourceLabel] != s.Labels[sourceLabel] || stored.Labels[serviceLabel] != s.Labels[serviceLabel] {
		return fmt.Errorf("the EndpointSlice %s is in the way", kube.KeyOf(s))
	}
	next := new(*stored)
	next.Labels, next.Ports, next.Endpoints = labels.Merge(stored.Labels, s.Labels), s.Ports, s.Endpoints
	if equality.Semantic.DeepEqual(stored, next) {
		return nil
	}
	_, err := e.slices.Update(ctx, next)
	return err
}

func (e *exporter) report(ctx context.Context, export *multicluster.ServiceExport, exporters, pulling []string) error {
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Pending", ObservedGeneration: export.Generation}
	switch {
	case len(pulling) > 0:
		ready.Reason, ready.Message = "Failed", "A member in pull mode cannot export: "+strings.Join(pulling, ", ")
	case len(exporters) == 0:
		ready.Message = "It is placed on no cluster. It needs a propagation policy, and members that have its CRD"
	default:
		ready.Status, ready.Reason, ready.Message = metav1.ConditionTrue, "Exported", "Exported from "+strings.Join(exporters, ", ")
	}
	if export = export.DeepCopy(); !meta.SetStatusCondition(&export.Status.Conditions, ready) {
		return nil
	}
	_, err := e.exports.UpdateStatus(kube.InLane(ctx, kube.Background), export)
	return kube.UnlessGone(err)
}
