package claim

import (
	"cmp"
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kruisealpha "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	kruisebeta "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/config"
)

const (
	maxAncestors = 10
	// linkLife is how long an owner, once read, answers for its other children.
	linkLife = 3 * time.Second
)

// ownerKind is a kind through which ownership is followed.
type ownerKind struct {
	client *kube.Client[*kube.Unstructured]
	// queued is false for a kind that only passes ownership on.
	queued  bool
	ignored *workload.Test
}

// ResourceOf returns where the API server keeps a row's kind.
func ResourceOf(row *workload.Row) kube.Resource {
	resource := kube.ResourceOf(row.GroupVersionKind())
	resource.Plural = cmp.Or(row.Resource, resource.Plural)
	return resource
}

func ownerKinds(c *kube.Cluster, cfg *config.Config, rows []workload.Row) map[schema.GroupKind]ownerKind {
	kinds := map[schema.GroupKind]ownerKind{}
	add := func(kind schema.GroupVersionKind, queued bool) {
		kinds[kind.GroupKind()] = ownerKind{client: kube.ClientOf(c, kube.ResourceOf(kind)), queued: queued}
	}
	on := cfg.Integrations.Enabled
	add(appsv1.SchemeGroupVersion.WithKind("ReplicaSet"), false)
	add(appsv1.SchemeGroupVersion.WithKind("Deployment"), on(config.FrameworkDeployment))
	add(appsv1.SchemeGroupVersion.WithKind("StatefulSet"), on(config.FrameworkStatefulSet))
	add(schema.GroupVersionKind{Group: "leaderworkerset.x-k8s.io", Version: "v1", Kind: "LeaderWorkerSet"}, on(config.FrameworkLeaderWorkerSet))
	add(kruisealpha.SchemeGroupVersion.WithKind("CloneSet"), on(config.FrameworkCloneSet))
	add(kruisebeta.SchemeGroupVersion.WithKind("StatefulSet"), on(config.FrameworkAdvancedStatefulSet))
	for _, name := range cfg.Integrations.ExternalFrameworks {
		kind, _ := schema.ParseKindArg(name)
		add(*kind, true)
	}
	for _, row := range rows {
		kinds[row.GroupVersionKind().GroupKind()] = ownerKind{kube.ClientOf(c, ResourceOf(&row)), true, row.Ignored}
	}
	return kinds
}

func (r *Rules) ownerKindOf(obj metav1.Object) ownerKind {
	if ref := metav1.GetControllerOfNoCopy(obj); ref != nil {
		return r.owners[kube.OwnerKind(ref)]
	}
	return ownerKind{}
}

// link is one step up a chain of owners.
type link struct {
	queued bool
	next   *metav1.OwnerReference
	read   time.Time
}

// Ancestor returns the topmost of obj's controllers that is queued, or nil. The
// Workload of that one covers obj.
func (r *Rules) Ancestor(ctx context.Context, obj metav1.Object) (top *metav1.OwnerReference, err error) {
	ref := metav1.GetControllerOfNoCopy(obj)
	for depth := 0; ref != nil && depth < maxAncestors; depth++ {
		step, err := r.follow(ctx, obj.GetNamespace(), ref)
		if err != nil {
			return nil, fmt.Errorf("reading the owning %s %s: %w", ref.Kind, ref.Name, err)
		} else if step.queued {
			top = ref
		}
		ref = step.next
	}
	return top, nil
}

// follow reads from the API server: an owner is often only a moment older than
// its child, and replicas that merely admit cache no jobs.
func (r *Rules) follow(ctx context.Context, namespace string, ref *metav1.OwnerReference) (link, error) {
	kind, known := r.owners[kube.OwnerKind(ref)]
	if !known {
		return link{}, nil
	}
	key := [...]string{namespace, ref.Kind, ref.Name, string(ref.UID)}
	if step, ok := r.links.Get(key); ok && time.Since(step.(link).read) < linkLife {
		return step.(link), nil
	}
	owner, err := kind.client.Fetch(ctx, namespace, ref.Name)
	if apierrors.IsNotFound(err) || err == nil && owner.GetUID() != ref.UID {
		return link{}, nil
	} else if err != nil {
		return link{}, err
	}
	step := link{kind.queued && r.Asks(owner) && !kind.ignored.Holds(owner.Object), metav1.GetControllerOf(owner), time.Now()}
	r.links.Add(key, step)
	return step, nil
}
