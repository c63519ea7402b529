package united

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// rehearse has the workloads checked by their own kinds' rules, in dry runs: the
// template alone, then each subset that has a patch or may have an immutable field changed.
func rehearse(ctx context.Context, c *kube.Cluster, ud *united, template workload) (field.ErrorList, error) {
	resource := kube.ResourceOf(c.KindOf(template.Object))
	try := func(s *v1alpha1.Subset, stored *kube.Unstructured) (causes []metav1.StatusCause, err error) {
		w, err := render(ud, template, s, "rehearsal")
		if err != nil {
			return []metav1.StatusCause{{Field: "spec.template", Message: err.Error()}}, nil
		}
		w.resize(1, 0)
		w.GetObjectKind().SetGroupVersionKind(resource.GroupVersionKind)
		collection := path.Join("/apis", resource.Group, resource.Version, "namespaces", ud.Namespace, resource.Plural)
		request := c.Clientset.Discovery().RESTClient().Post().AbsPath(collection)
		if w.meta.Name = ""; stored != nil {
			// A queued StatefulSet may not change its size.
			size, _ := owners.Replicas(stored)
			w.resize(int32(size), 0)
			w.meta.Name, w.meta.ResourceVersion = stored.GetName(), stored.GetResourceVersion()
			request = c.Clientset.Discovery().RESTClient().Put().AbsPath(collection, stored.GetName())
		}
		body, err := json.Marshal(w.Object)
		if err != nil {
			return nil, err
		}
		err = request.Param("dryRun", metav1.DryRunAll).SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body).Do(ctx).Error()
		// Any other refusal, such as a quota's, may pass. The controller reports it for as long as it lasts.
		return webhook.Causes(err), nil
	}
	blame := func(causes []metav1.StatusCause, at func(string) *field.Path) (problems field.ErrorList) {
		for _, cause := range causes {
			problems = append(problems, field.Invalid(at(cause.Field), field.OmitValueType{}, cause.Message))
		}
		return problems
	}
	inTemplate := func(name string) *field.Path { return specPath.Child("template", template.field, name) }
	if causes, err := try(&v1alpha1.Subset{Name: "rehearsal"}, nil); err != nil || len(causes) > 0 {
		return blame(causes, inTemplate), err
	}

	var existing []*kube.Unstructured
	if ud.ResourceVersion != "" {
		var err error
		existing, err = kube.ClientOf(c, resource).FetchAll(ctx, ud.Namespace, metav1.ListOptions{LabelSelector: v1alpha1.SubsetNameLabelKey})
		if err != nil {
			return nil, fmt.Errorf("reading the subsets' workloads: %w", err)
		}
	}
	for i := range ud.Spec.Topology.Subsets {
		s := &ud.Spec.Topology.Subsets[i]
		if len(s.Patch.Raw) > 0 {
			if causes, err := try(s, nil); err != nil || len(causes) > 0 {
				return blame(causes, func(name string) *field.Path {
					return subsetsPath.Index(i).Child("patch", strings.TrimPrefix(name, "spec.template."))
				}), err
			}
		}
		if j := slices.IndexFunc(existing, func(w *kube.Unstructured) bool {
			return metav1.IsControlledBy(w, ud) && w.GetLabels()[v1alpha1.SubsetNameLabelKey] == s.Name
		}); j >= 0 {
			if causes, err := try(s, existing[j]); err != nil || len(causes) > 0 {
				return blame(causes, inTemplate), err
			}
		}
	}
	return nil, nil
}
