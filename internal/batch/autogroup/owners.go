package autogroup

import (
	"context"
	"maps"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	appslisters "k8s.io/client-go/listers/apps/v1"
	"k8s.io/client-go/tools/cache"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

// desiredReplicasAnnotation is where a Deployment records its own size on its ReplicaSets.
const desiredReplicasAnnotation = "deployment.kubernetes.io/desired-replicas"

var (
	replicaSetKind  = schema.GroupKind{Group: appsv1.GroupName, Kind: "ReplicaSet"}
	statefulSetKind = schema.GroupKind{Group: appsv1.GroupName, Kind: "StatefulSet"}
	daemonSetKind   = schema.GroupKind{Group: appsv1.GroupName, Kind: "DaemonSet"}
	jobKind         = schema.GroupKind{Group: batchv1.GroupName, Kind: "Job"}
)

// owner is what a group takes from the controller of its pods. The zero value
// stands for a bare pod, or for a kind that has no say.
type owner struct {
	annotations   map[string]string
	replicas      *int32
	rolloutTarget int32 // the replicas of a ReplicaSet's Deployment
	oneByOne      bool  // it creates a pod only when the last is ready
	leaving       bool  // gone, going or scaled to zero, and its pods with it
}

// ownerOf returns the pod's controller, or else the pod itself. It does not set
// blockOwnerDeletion, which would take rights on every kind of owner.
func ownerOf(pod *corev1.Pod) metav1.OwnerReference {
	ref := metav1.GetControllerOfNoCopy(pod)
	if ref == nil {
		ref = &metav1.OwnerReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID}
	}
	return metav1.OwnerReference{APIVersion: ref.APIVersion, Kind: ref.Kind, Name: ref.Name, UID: ref.UID, Controller: new(true)}
}

func summarize(obj metav1.Object) owner {
	o := owner{annotations: obj.GetAnnotations()}
	switch set := obj.(type) {
	case *appsv1.ReplicaSet:
		target, _ := strconv.ParseInt(set.Annotations[desiredReplicasAnnotation], 10, 32) // 0 without a Deployment
		o.replicas, o.rolloutTarget = set.Spec.Replicas, int32(target)
	case *appsv1.StatefulSet:
		o.replicas, o.oneByOne = set.Spec.Replicas, set.Spec.PodManagementPolicy == appsv1.OrderedReadyPodManagement
	}
	o.leaving = obj.GetDeletionTimestamp() != nil || o.scaledToZero()
	return o
}

func (o owner) scaledToZero() bool { return o.replicas != nil && *o.replicas == 0 }

// owners reads ReplicaSets and StatefulSets from the cache that the scheduler's
// spread plugin needs anyway, and other kinds once for each new group.
type owners struct {
	replicaSets  appslisters.ReplicaSetLister
	statefulSets appslisters.StatefulSetLister
	fetch        map[schema.GroupKind]func(ctx context.Context, namespace, name string) (metav1.Object, error)
}

// watchOwners calls changed for each cached owner whose spec or annotations change.
func watchOwners(c *kube.Cluster, changed func(metav1.Object)) *owners {
	handler := cache.ResourceEventHandlerFuncs{
		AddFunc: func(obj any) { changed(obj.(metav1.Object)) },
		UpdateFunc: func(before, after any) {
			old, current := before.(metav1.Object), after.(metav1.Object)
			if old.GetGeneration() != current.GetGeneration() || !maps.Equal(old.GetAnnotations(), current.GetAnnotations()) {
				changed(current)
			}
		},
	}
	apps := c.Informers.Apps().V1()
	for _, informer := range []cache.SharedIndexInformer{apps.ReplicaSets().Informer(), apps.StatefulSets().Informer()} {
		kube.Listen(informer, handler)
	}
	return &owners{
		replicaSets: apps.ReplicaSets().Lister(), statefulSets: apps.StatefulSets().Lister(),
		fetch: map[schema.GroupKind]func(context.Context, string, string) (metav1.Object, error){
			replicaSetKind: fetcher[*appsv1.ReplicaSet](c), statefulSetKind: fetcher[*appsv1.StatefulSet](c),
			daemonSetKind: fetcher[*appsv1.DaemonSet](c), jobKind: fetcher[*batchv1.Job](c),
		},
	}
}

func fetcher[T kube.Object](c *kube.Cluster) func(context.Context, string, string) (metav1.Object, error) {
	client := kube.ClientFor[T](c)
	return func(ctx context.Context, namespace, name string) (metav1.Object, error) {
		return client.Fetch(ctx, namespace, name)
	}
}

func (o *owners) cached(namespace string, ref metav1.OwnerReference) (owner, bool) {
	var obj metav1.Object
	var err error
	switch kube.OwnerKind(&ref) {
	case replicaSetKind:
		obj, err = o.replicaSets.ReplicaSets(namespace).Get(ref.Name)
	case statefulSetKind:
		obj, err = o.statefulSets.StatefulSets(namespace).Get(ref.Name)
	}
	if obj == nil || err != nil || obj.GetUID() != ref.UID {
		return owner{}, false
	}
	return summarize(obj), true
}

// find also asks the API server, since a pod can reach the cache before its owner.
func (o *owners) find(ctx context.Context, namespace string, ref metav1.OwnerReference) (owner, error) {
	found, ok := o.cached(namespace, ref)
	fetch := o.fetch[kube.OwnerKind(&ref)]
	if ok || fetch == nil {
		return found, nil
	}
	obj, err := fetch(ctx, namespace, ref.Name)
	if apierrors.IsNotFound(err) || err == nil && obj.GetUID() != ref.UID {
		return owner{leaving: true}, nil
	} else if err != nil {
		return owner{}, err
	}
	return summarize(obj), nil
}

// scaledToZero reports whether group is the automatic group of an owner that wants no pods.
func (o *owners) scaledToZero(group *schedulingv1beta1.PodGroup) bool {
	ref := metav1.GetControllerOfNoCopy(group)
	if ref == nil || group.Name != namePrefix+string(ref.UID) {
		return false
	}
	found, _ := o.cached(group.Namespace, *ref)
	return found.scaledToZero()
}
