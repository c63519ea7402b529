package install

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

var (
	definitions  = apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")
	clusterRoles = rbacv1.SchemeGroupVersion.WithResource("clusterroles")
)

type header = metav1.PartialObjectMetadata

// kind is one whose CRD is Fairlead's. That of an API that was handed back, or never taken over, is not.
type kind struct {
	crd *definition
	api string
	// resource is in the version that is stored, which can be read without a manager.
	resource schema.GroupVersionResource
}

// APIs lists the names that the functions of this package take.
func APIs() []string { return slices.Sorted(maps.Keys(traces)) }

func (s *Site) kindsOf(ctx context.Context, apis []string) (kinds []kind, err error) {
	for _, api := range apis {
		if !slices.Contains(APIs(), api) {
			return nil, fmt.Errorf("%q is not one of the APIs %s", api, strings.Join(APIs(), ", "))
		}
	}
	ours, err := kube.ClientFor[*definition](s.cluster).FetchAll(ctx, "", metav1.ListOptions{LabelSelector: webhook.OwnerLabel + "=" + webhook.OwnerName})
	for _, crd := range ours {
		for _, api := range apis {
			if strings.HasSuffix(crd.Name, traces[api].suffix) {
				version, _ := apihelpers.GetCRDStorageVersion(crd) // the API server has seen to it that there is one
				kinds = append(kinds, kind{crd, api, schema.GroupVersionResource{Group: crd.Spec.Group, Version: version, Resource: crd.Spec.Names.Plural}})
			}
		}
	}
	return kinds, err
}

// each visits all objects of a resource, a page at a time and several at once.
func (s *Site) each(ctx context.Context, resource schema.GroupVersionResource, visit func(context.Context, header) error) error {
	for options := (metav1.ListOptions{Limit: 500}); ; {
		page, err := s.headers.Resource(resource).List(ctx, options)
		if err == nil {
			err = kube.Each(ctx, page.Items, visit)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", resource.GroupResource(), err)
		} else if options.Continue = page.Continue; page.Continue == "" {
			return nil
		}
	}
}

// checkEmpty passes over what is being deleted, and what the manager makes unasked.
func (s *Site) checkEmpty(ctx context.Context, kinds []kind) error {
	var found []string
	for _, k := range kinds {
		if k.resource.Resource == "nodeimages" || k.resource.Resource == "nodepodprobes" {
			continue
		}
		list, err := s.headers.Resource(k.resource).List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		users := slices.DeleteFunc(list.Items, func(obj header) bool {
			return obj.DeletionTimestamp != nil || k.resource.Resource == "queues" && (obj.Name == "root" || obj.Name == "default")
		})
		if len(users) > 0 {
			found = append(found, fmt.Sprintf("  %s: %d, such as %s", k.crd.Name, len(users), kube.KeyOf(&users[0])))
		}
	}
	if len(found) > 0 {
		return errors.New("--purge would delete these objects, and their pods; delete them first, or leave the flag out:\n" + strings.Join(found, "\n"))
	}
	return nil
}

// purge looks again, since objects could be created until the managers had stopped, and since.
func (s *Site) purge(ctx context.Context, kinds []kind) error {
	if err := s.checkEmpty(ctx, kinds); err != nil {
		return err
	}
	if err := kube.Each(ctx, kinds, func(ctx context.Context, k kind) error { return s.undefine(ctx, k.crd.Name) }); err != nil {
		return err
	}
	s.say("Deleted the CRDs of %d kinds.", len(kinds))
	return nil
}

// undefine returns once a CRD has gone.
func (s *Site) undefine(ctx context.Context, name string) error {
	// A takeover's policy goes by the label, and the chart's by the annotation.
	unprotect := fmt.Appendf(nil, `{"metadata":{"labels":{%q:null},"annotations":{"helm.sh/resource-policy":null}}}`, upstream.KeepLabel)
	if _, err := s.headers.Resource(definitions).Patch(ctx, name, types.MergePatchType, unprotect, metav1.PatchOptions{}); err != nil {
		return kube.UnlessGone(err)
	}
	if err := remove[*definition](ctx, s, "", name); err != nil {
		return err
	}
	return until(ctx, func() error {
		_, err := s.headers.Resource(definitions).Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return nil
		}
		return errors.Join(fmt.Errorf("the CRD %s has not gone: another program's finalizer may hold one of its objects", name), err)
	})
}
