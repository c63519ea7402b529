package install

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/internal/kube"
)

// Owners returns who manages the fields of a cluster-scoped object, which kube.Client does not keep.
func (s *Site) Owners(ctx context.Context, resource schema.GroupVersionResource, name string) ([]metav1.ManagedFieldsEntry, error) {
	obj, err := s.headers.Resource(resource).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, kube.UnlessGone(err)
	}
	return obj.ManagedFields, nil
}

// Disown takes a field manager off an object, so that it does not conflict with a later
// server-side apply. If it was there, any heirs become the object's only managers.
func (s *Site) Disown(ctx context.Context, resource schema.GroupVersionResource, key kube.Key, manager string, heirs ...metav1.ManagedFieldsEntry) error {
	client := s.headers.Resource(resource).Namespace(key.Namespace)
	return kube.UnlessGone(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		obj, err := client.Get(ctx, key.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		kept := slices.DeleteFunc(obj.ManagedFields, func(e metav1.ManagedFieldsEntry) bool { return e.Manager == manager })
		if len(kept) == len(obj.ManagedFields) {
			return nil
		} else if len(heirs) > 0 {
			kept = heirs
		}
		list, _ := json.Marshal(kept) // it was read as JSON
		patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q,"managedFields":%s}}`, obj.ResourceVersion, list)
		_, err = client.Patch(ctx, key.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: manager})
		return err
	}))
}
