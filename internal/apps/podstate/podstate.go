// Package podstate serves PersistentPodState.
package podstate

import (
	"context"
	"encoding/json"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/kube"
)

const allowListKey = "PPS_Watch_Custom_Workload_WhiteList"

type state = v1alpha1.PersistentPodState

var (
	nativeKind   = appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	advancedKind = v1beta1.SchemeGroupVersion.WithKind("StatefulSet")
)

// states is what admission and the controllers share.
type states struct {
	cluster     *kube.Cluster
	store       *kube.Store[*state]
	inNamespace func(string) []*state
	allowList   func() string
}

func shared(c *kube.Cluster, s settings.Settings) *states {
	return kube.Shared(c, func() *states {
		store, key := kube.Watch[*state](c), kube.Key{Namespace: s.Namespace, Name: settings.ConfigMap}
		configuration := kube.WatchOne[*corev1.ConfigMap](c, key)
		return &states{cluster: c, store: store, inNamespace: store.InNamespace(), allowList: func() string {
			if stored, ok := configuration.Get(key); ok {
				return stored.Data[allowListKey]
			}
			return ""
		}}
	})
}

func targetOf(p *state) owners.Ref { return owners.Ref(p.Spec.TargetReference) }

// of returns the state that is in force for a workload, or nil. Should there be several, it is the first by name.
func (s *states) of(namespace string, workload owners.Ref) (first *state) {
	for _, p := range s.inNamespace(namespace) {
		if targetOf(p).Same(workload) && p.DeletionTimestamp == nil && (first == nil || p.Name < first.Name) {
			first = p
		}
	}
	return first
}

// custom reports whether an administrator has listed a kind as one whose pods keep their names.
func (s *states) custom(kind schema.GroupKind) bool {
	var listed struct{ Workloads []schema.GroupKind }
	text := s.allowList()
	return text != "" && json.Unmarshal([]byte(text), &listed) == nil && slices.Contains(listed.Workloads, kind)
}

// workload is what is read of a target.
type workload struct {
	kube.Object
	kind schema.GroupVersionKind
	// spec holds the fields that say which ordinals have a pod.
	spec v1beta1.StatefulSetSpec
}

// workloads reads targets of every kind.
type workloads struct {
	native   *kube.Store[*appsv1.StatefulSet]
	advanced *kube.Store[*v1beta1.StatefulSet]
	others   *owners.Reader
}

// get returns nil for a workload that does not exist.
func (w workloads) get(ctx context.Context, namespace string, ref owners.Ref) (*workload, error) {
	key := kube.Key{Namespace: namespace, Name: ref.Name}
	switch ref.GroupKind() {
	case nativeKind.GroupKind():
		if set, ok := w.native.Get(key); ok {
			return &workload{set, nativeKind, v1beta1.StatefulSetSpec{Replicas: set.Spec.Replicas, Ordinals: (*v1beta1.StatefulSetOrdinals)(set.Spec.Ordinals)}}, nil
		}
	case advancedKind.GroupKind():
		if set, ok := w.advanced.Get(key); ok {
			return &workload{set, advancedKind, set.Spec}, nil
		}
	default:
		set, err := w.others.Get(ctx, namespace, ref, false)
		if set == nil {
			return nil, err
		}
		found := &workload{Object: set, kind: set.GroupVersionKind()}
		if n, says := owners.Replicas(set); says {
			found.spec.Replicas = new(int32(n))
		}
		return found, nil
	}
	return nil, nil
}

func controllerOf(pod *corev1.Pod) (owners.Ref, bool) {
	if ref := metav1.GetControllerOfNoCopy(pod); ref != nil {
		return owners.RefOf(ref), true
	}
	return owners.Ref{}, false
}
