package twin

import (
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
)

// Concerned returns what an Event about b goes on: the binding, and the template, where its owner will look.
func Concerned(bindings Bindings, b *work.ResourceBinding) []kube.Object {
	named, template := b.Spec.Resource, &kube.Unstructured{}
	if named.APIVersion == "" || named.Kind == "" || named.UID == "" {
		return []kube.Object{bindings.Actual(b)}
	}
	template.SetAPIVersion(named.APIVersion)
	template.SetKind(named.Kind)
	template.SetNamespace(b.Namespace)
	template.SetName(named.Name)
	template.SetUID(named.UID)
	return []kube.Object{bindings.Actual(b), template}
}
