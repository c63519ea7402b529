package kube

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/internal/decode"
)

// Decode reads JSON into obj. A value that does not suit its field is reported
// as a *field.Error with the field's path.
func Decode(raw []byte, obj any) error {
	// Its own decoder insists on a kind, which the items of some lists lack.
	if loose, ok := obj.(*unstructured.Unstructured); ok {
		return decode.JSON(raw, &loose.Object)
	}
	return decode.JSON(raw, obj)
}

// DecodeStrict is Decode that also lists the fields that obj has no place for.
func DecodeStrict(raw []byte, obj any) (unknown field.ErrorList, err error) {
	return decode.Strict(raw, obj)
}
