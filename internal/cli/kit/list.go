package kit

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// List is several objects in the form that kubectl prints and reads.
type List[T kube.Object] struct {
	metav1.TypeMeta `json:",inline"`

	Items []T `json:"items"`
}

// ListOf wraps items for Print.
func ListOf[T kube.Object](items []T) List[T] {
	return List[T]{metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, append([]T{}, items...)}
}
