package conversion

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/convert"
)

var sidecarSet = []convert.Rule{
	convert.Translate("spec", namespacesUp, func(n namespaces) oneNamespace { return oneNamespace{Selector: n.Selector} }),
	convert.Translate("spec",
		func(l versionLabel) versionField { return versionField(l) },
		func(f versionField) versionLabel { return versionLabel(f) },
	).Marked("labels"),
}

type oneNamespace struct {
	Name     string                `json:"namespace,omitempty"`
	Selector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
}

type namespaces struct {
	Selector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
}

func namespacesUp(n oneNamespace) namespaces {
	if n.Name == "" {
		return namespaces{n.Selector}
	}
	return namespaces{&metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: n.Name}}}
}

type versionLabel struct {
	Value string `json:"apps.kruise.io/sidecarset-custom-version,omitempty"`
}

type versionField struct {
	Value string `json:"customVersion,omitempty"`
}
