// Package v1alpha1 holds the wire types of cluster.karmada.io/v1alpha1: Cluster.
//
// No CRD can have a proxy subresource, so the group is an aggregated API, and
// the CRD that is generated from here is the one that stores its objects.
//
// +groupName=store.fairlead.dev
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The API groups in which Clusters are served and stored.
const (
	GroupName       = "cluster.karmada.io"
	StoredGroupName = "store.fairlead.dev"
)

// The groups and versions in which Clusters are served and stored.
var (
	SchemeGroupVersion = schema.GroupVersion{Group: GroupName, Version: "v1alpha1"}
	StoredGroupVersion = schema.GroupVersion{Group: StoredGroupName, Version: "v1alpha1"}
)

// AddToScheme registers these kinds.
func AddToScheme(scheme *runtime.Scheme) error { return register(scheme, SchemeGroupVersion) }

// AddStoredToScheme is AddToScheme for the hub's manager, which cannot read
// through an API that it has yet to serve.
func AddStoredToScheme(scheme *runtime.Scheme) error { return register(scheme, StoredGroupVersion) }

func register(scheme *runtime.Scheme, version schema.GroupVersion) error {
	scheme.AddKnownTypes(version, &Cluster{}, &ClusterList{})
	metav1.AddToGroupVersion(scheme, version)
	return nil
}
