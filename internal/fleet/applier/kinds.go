package applier

import (
	"context"
	"errors"
	"fmt"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

var errNotServed = errors.New("the cluster does not serve it")

// kind is the managed objects of one kind in the member.
type kind struct {
	kube.Served
	objects *member.Watched[*kube.Unstructured]
}

// kindOf finds the kind of a manifest, and starts watching it if it is new.
func (a *applier) kindOf(ctx context.Context, obj *kube.Unstructured) (*kind, error) {
	gvk := obj.GroupVersionKind()
	found, ok := a.kinds.Load(gvk)
	if !ok {
		served, err := kube.Discover(ctx, a.member.Cluster, gvk)
		if err != nil {
			return nil, err
		} else if served == nil {
			return nil, refusal{fmt.Errorf("%s %s: %w", obj.GetAPIVersion(), gvk.Kind, errNotServed)}
		}
		k := &kind{*served, member.Follow(a.member, served.Resource, kube.Selection{Labels: work.ManagedLabel + "=true"})}
		if found, ok = a.kinds.LoadOrStore(gvk, k); !ok {
			a.listen(k)
		}
	}
	k := found.(*kind)
	if k.Namespaced != (obj.GetNamespace() != "") {
		return nil, refusal{fmt.Errorf("%s %s, with that scope: %w", gvk.Kind, kube.KeyOf(obj), errNotServed)}
	}
	return k, nil
}

func (a *applier) listen(k *kind) {
	k.objects.OnChange(func(old, current *kube.Unstructured) {
		if k.objects.Err() != nil {
			return // all are revisited once the kind has been read
		}
		edited := templates.Edited(old, current)
		for _, obj := range []*kube.Unstructured{old, current} {
			if obj == nil {
				continue
			}
			if key := holder(obj); key.Namespace == a.namespace && edited {
				a.queue.Now(key)
			} else if key.Namespace == a.namespace {
				a.touch(key)
			}
		}
	})
	k.objects.OnSync(func() {
		read := k.objects.Err() == nil
		a.revisit(func(p *pass, of *kind) bool { return of == k && (read || p.waiting) })
	})
}

// holder names the Work that a copy belongs to.
func holder(obj *kube.Unstructured) kube.Key {
	annotations := obj.GetAnnotations()
	return kube.Key{Namespace: annotations[work.WorkNamespaceAnnotation], Name: annotations[work.WorkNameAnnotation]}
}

func managed(obj *kube.Unstructured) bool { return obj.GetLabels()[work.ManagedLabel] == "true" }
