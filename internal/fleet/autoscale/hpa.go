// Package autoscale serves FederatedHPA and CronFederatedHPA. The first is Kubernetes'
// own controller, shown FederatedHPAs as its own kind and the fleet as its cluster.
package autoscale

import (
	"context"
	"strings"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	expiring "k8s.io/apimachinery/pkg/util/cache"
	hpaclient "k8s.io/client-go/kubernetes/typed/autoscaling/v2"
	hpalisters "k8s.io/client-go/listers/autoscaling/v2"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	hpadefaults "k8s.io/kubernetes/pkg/apis/autoscaling/v2"
	"k8s.io/kubernetes/pkg/controller/podautoscaler"

	autoscaling "fairlead.dev/fairlead/api/autoscaling.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/twin"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

// These are the defaults of kube-controller-manager.
const (
	stabilization     = 5 * time.Minute
	tolerance         = 0.1
	cpuInitialization = 5 * time.Minute
	readinessDelay    = 30 * time.Second
)

// workers mostly wait for members.
const workers = 16

const federatedHPAKind = "FederatedHPA"

type hpaStore = kube.Store[*autoscaling.FederatedHPA]

// Lead declares the controllers.
func Lead(hub *kube.Cluster, s settings.Settings) {
	store := kube.Watch[*autoscaling.FederatedHPA](hub)
	leadCron(hub, store)
	f := &fleet{hub: hub, mapper: mapperFor(hub), pool: member.For(hub), bindings: twin.WatchBindings(hub), surveys: expiring.NewExpiring()}
	hub.Go(func(ctx context.Context) {
		f.ctx = ctx
		autoscalers := feed[hpalisters.HorizontalPodAutoscalerLister]{idle(&autoscalingv2.HorizontalPodAutoscaler{}), hpaLister{store: store}, store}
		pods := feed[corelisters.PodLister]{idle(&corev1.Pod{}), podLister{fleet: f}, nil}
		podautoscaler.NewHorizontalController(ctx, hub.Clientset.CoreV1(), f, hpaWriter{store: store}, f.mapper, f, autoscalers, pods,
			s.AutoscalePeriod, stabilization, tolerance, cpuInitialization, readinessDelay).Run(ctx, workers)
	})
}

// asHPA keeps the kind, so that Events point to the FederatedHPA.
func asHPA(f *autoscaling.FederatedHPA) *autoscalingv2.HorizontalPodAutoscaler {
	hpa := &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: f.ObjectMeta, Spec: *f.Spec.DeepCopy(), Status: *f.Status.DeepCopy()}
	hpa.SetGroupVersionKind(autoscaling.SchemeGroupVersion.WithKind(federatedHPAKind))
	hpadefaults.SetObjectDefaults_HorizontalPodAutoscaler(hpa)
	return hpa
}

// The adapters below implement what Kubernetes' controller calls. The interfaces that they embed are nil.

// feed stands in for an informer whose lister is L.
type feed[L any] struct {
	cache.SharedIndexInformer
	lister L
	store  *hpaStore
}

func idle(like kube.Object) cache.SharedIndexInformer {
	return cache.NewSharedIndexInformer(&cache.ListWatch{}, like, 0, nil)
}

func (f feed[L]) Informer() cache.SharedIndexInformer { return f }
func (f feed[L]) Lister() L                           { return f.lister }
func (f feed[L]) HasSynced() bool                     { return true }

func (f feed[L]) AddEventHandlerWithResyncPeriod(handler cache.ResourceEventHandler, _ time.Duration) (cache.ResourceEventHandlerRegistration, error) {
	f.store.OnChange(func(old, current *autoscaling.FederatedHPA) {
		switch {
		case old == nil:
			handler.OnAdd(asHPA(current), false)
		case current == nil:
			handler.OnDelete(asHPA(old))
		case old.Generation != current.Generation:
			handler.OnUpdate(asHPA(old), asHPA(current))
		}
	})
	return nil, nil
}

// bindingMark joins a binding's name to the apiVersion of a described object, for as long as
// the controller has it. Nothing else tells for which target it wants an object's metric.
const bindingMark = "#"

func described(hpa *autoscalingv2.HorizontalPodAutoscaler) (refs []*autoscalingv2.CrossVersionObjectReference) {
	for _, metric := range hpa.Spec.Metrics {
		if metric.Object != nil {
			refs = append(refs, &metric.Object.DescribedObject)
		}
	}
	for _, metric := range hpa.Status.CurrentMetrics {
		if metric.Object != nil {
			refs = append(refs, &metric.Object.DescribedObject)
		}
	}
	return refs
}

type hpaLister struct {
	hpalisters.HorizontalPodAutoscalerNamespaceLister
	store     *hpaStore
	namespace string
}

func (l hpaLister) HorizontalPodAutoscalers(namespace string) hpalisters.HorizontalPodAutoscalerNamespaceLister {
	return hpaLister{store: l.store, namespace: namespace}
}

func (l hpaLister) Get(name string) (*autoscalingv2.HorizontalPodAutoscaler, error) {
	stored, ok := l.store.Get(kube.Key{Namespace: l.namespace, Name: name})
	if !ok {
		return nil, apierrors.NewNotFound(autoscaling.SchemeGroupVersion.WithResource(l.store.Name()).GroupResource(), name)
	}
	hpa := asHPA(stored)
	for _, ref := range described(hpa) {
		ref.APIVersion += bindingMark + works.BindingName(hpa.Spec.ScaleTargetRef.Kind, hpa.Spec.ScaleTargetRef.Name)
	}
	return hpa, nil
}

type hpaWriter struct {
	hpaclient.HorizontalPodAutoscalerInterface
	store *hpaStore
}

func (w hpaWriter) HorizontalPodAutoscalers(string) hpaclient.HorizontalPodAutoscalerInterface {
	return w
}

func (w hpaWriter) UpdateStatus(ctx context.Context, hpa *autoscalingv2.HorizontalPodAutoscaler, _ metav1.UpdateOptions) (*autoscalingv2.HorizontalPodAutoscaler, error) {
	hpa = hpa.DeepCopy()
	for _, ref := range described(hpa) {
		ref.APIVersion, _, _ = strings.Cut(ref.APIVersion, bindingMark)
	}
	stored, err := w.store.UpdateStatus(kube.InLane(ctx, kube.Background), &autoscaling.FederatedHPA{ObjectMeta: hpa.ObjectMeta, Spec: hpa.Spec, Status: hpa.Status})
	if err != nil {
		return nil, err
	}
	return asHPA(stored), nil
}
