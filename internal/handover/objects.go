package handover

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/util/jsonpath"

	"fairlead.dev/fairlead/internal/kube"
)

func (h *Handover) readObjects(ctx context.Context) error {
	h.objects = map[string][]*kube.Unstructured{}
	for name, stored := range h.stored {
		resource := resourceOf(stored)
		if at := slices.IndexFunc(h.ours, func(crd *definition) bool { return crd.Name == name }); at >= 0 {
			if resource = resourceOf(h.ours[at]); !apihelpers.HasServedCRDVersion(stored, resource.Version) {
				continue
			}
		}
		objects, err := kube.ClientOf(h.cluster, resource).FetchAll(ctx, "", metav1.ListOptions{})
		if err != nil {
			return fmt.Errorf("reading %s: %w", name, err)
		}
		h.objects[name] = objects
	}
	return nil
}

// judgeObjects is for a takeover.
func (h *Handover) judgeObjects(ctx context.Context) error {
	for _, name := range unserved {
		for _, obj := range h.objects[name] {
			h.note(Refused, subjectOf(obj), "", "Fairlead does not serve this kind: the object stays, and has no effect")
		}
	}
	for _, crd := range h.ours {
		if err := h.judgeSchema(&crd.Spec, h.objects[crd.Name], "Fairlead"); err != nil {
			return err
		}
	}
	h.noteUses(h.dialect.differences)
	return h.rehearseAdmission(ctx)
}

// judgeSchema notes what the API server would drop from objects, or refuse in them, under another CRD.
func (h *Handover) judgeSchema(crd *apiextensionsv1.CustomResourceDefinitionSpec, objects []*kube.Unstructured, whose string) error {
	if len(objects) == 0 {
		return nil
	}
	declared, err := apihelpers.GetSchemaForVersion(&definition{Spec: *crd}, objects[0].GroupVersionKind().Version)
	if err != nil {
		return err
	}
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(declared.OpenAPIV3Schema, &props, nil); err != nil {
		return err
	}
	shape, err := structural.NewStructural(&props)
	if err != nil {
		return err
	}
	validator, _, err := validation.NewSchemaValidator(&props)
	if err != nil {
		return err
	}
	for _, obj := range objects {
		note := func(path, message string) {
			if strings.HasPrefix(path, "status.") {
				// The same is true of most objects of the kind, and nobody wrote it.
				h.note(Differs, obj.GetKind(), path, message)
			} else {
				h.note(Refused, subjectOf(obj), path, message)
			}
		}
		pruned := obj.DeepCopy().Object
		for _, path := range pruning.PruneWithOptions(pruned, shape, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
			note(path, whose+" does not have this field, and would drop it")
		}
		for _, problem := range validation.ValidateCustomResource(nil, pruned, validator) {
			if problem.Type != field.ErrorTypeRequired || !strings.HasPrefix(problem.Field, "status.") { // the next write of the status fills it in
				note(problem.Field, problem.ErrorBody())
			}
		}
	}
	return nil
}

// difference is a field that has another effect on the other side.
type difference struct {
	crd string
	// path is in JSONPath. It is in use if it has a value other than 0, and that is one of values if there are any.
	path    string
	values  []string
	verdict Verdict
	message string
}

func (h *Handover) noteUses(differences []difference) {
	if h.dialect.either != nil {
		differences = slices.Concat(differences, h.dialect.either(h))
	}
	for _, d := range differences {
		query := jsonpath.New(d.path).AllowMissingKeys(true)
		if err := query.Parse("{." + d.path + "}"); err != nil {
			panic(err)
		}
		for _, obj := range h.objects[d.crd] {
			results, _ := query.FindResults(obj.Object) // a value of another shape is not this field
			for _, value := range slices.Concat(results...) {
				if text := fmt.Sprint(value); d.values == nil && text != "0" || slices.Contains(d.values, text) {
					h.note(d.verdict, subjectOf(obj), strings.ReplaceAll(d.path, `\`, ""), d.message)
				}
			}
		}
	}
}
