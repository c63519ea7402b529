package distribution

import (
	"crypto/sha256"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

var resourcePath = field.NewPath("spec", "resource")

// contentFields are all that a Secret or a ConfigMap has besides its metadata.
var contentFields = []string{"type", "immutable", "data", "binaryData"}

// original returns what a distribution copies, as the API server would store it, with no namespace.
func original(d *distribution) (*kube.Unstructured, field.ErrorList) {
	raw := d.Spec.Resource.Raw
	var header metav1.TypeMeta
	_ = kube.Decode(raw, &header) // what cannot be read has no kind
	var typed kube.Object
	switch header {
	case metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}:
		typed = &corev1.Secret{}
	case metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}:
		typed = &corev1.ConfigMap{}
	default:
		return nil, field.ErrorList{field.Invalid(resourcePath.Child("kind"), header.APIVersion+" "+header.Kind, "must be a v1 Secret or a v1 ConfigMap")}
	}
	problems, err := kube.DecodeStrict(raw, typed)
	if err != nil {
		return nil, field.ErrorList{field.Invalid(resourcePath, field.OmitValueType{}, err.Error())}
	}
	for _, problem := range problems {
		problem.Field = resourcePath.Child(problem.Field).String()
	}
	if typed.GetName() == "" {
		problems = append(problems, field.Required(resourcePath.Child("metadata", "name"), ""))
	}
	if len(problems) > 0 {
		return nil, problems
	}
	if secret, ok := typed.(*corev1.Secret); ok {
		data := map[string][]byte{}
		maps.Copy(data, secret.Data)
		for key, text := range secret.StringData {
			data[key] = []byte(text)
		}
		if secret.Data, secret.StringData = data, nil; secret.Type == "" {
			secret.Type = corev1.SecretTypeOpaque
		}
	}
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return nil, field.ErrorList{field.InternalError(resourcePath, err)}
	}
	delete(tree, "metadata")
	made := &kube.Unstructured{Object: tree}
	made.SetName(typed.GetName())
	made.SetLabels(typed.GetLabels())
	made.SetAnnotations(labels.Merge(typed.GetAnnotations(), labels.Set{
		v1alpha1.DistributedFromKey: d.Name, v1alpha1.DistributedHashKey: fmt.Sprintf("%x", sha256.Sum256(raw)),
	}))
	return made, nil
}

// covers reports whether a copy has all that was asked for. It may have more,
// so that Fairlead does not fight a controller that adds a label or an annotation.
func covers(stored, wanted any) bool {
	want, isMap := wanted.(map[string]any)
	if !isMap {
		return equality.Semantic.DeepEqual(stored, wanted)
	}
	has, _ := stored.(map[string]any)
	for key, value := range want {
		if !covers(has[key], value) {
			return false
		}
	}
	return true
}

// replaces reports whether the API server allows no update from a copy to what is wanted.
func replaces(stored, wanted *kube.Unstructured) bool {
	for _, name := range contentFields {
		if (name == "type" || stored.Object["immutable"] == true) && !equality.Semantic.DeepEqual(stored.Object[name], wanted.Object[name]) {
			return true
		}
	}
	return false
}
