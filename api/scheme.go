// Package api gathers the kinds that Fairlead serves. Their wire types are in
// the packages below it, from which deep copies and CRDs are generated.
package api

//go:generate go tool -modfile=../tools/go.mod controller-gen object crd paths=./... output:crd:dir=../internal/crds

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	builtin "k8s.io/client-go/kubernetes/scheme"
	aggregation "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	appsv1alpha1 "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	appsv1beta1 "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
	kueuev1beta1 "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	kueuev1beta2 "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	nodeinfov1alpha1 "fairlead.dev/fairlead/api/nodeinfo.volcano.sh/v1alpha1"
	policyv1alpha1 "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
)

// NewScheme returns a scheme of Kubernetes' built-in kinds, CustomResourceDefinition,
// APIService, and every kind that Fairlead serves.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(
		builtin.AddToScheme,
		apiextensionsv1.AddToScheme,
		aggregation.AddToScheme,
		appsv1alpha1.AddToScheme,
		appsv1beta1.AddToScheme,
		batchv1alpha1.AddToScheme,
		busv1alpha1.AddToScheme,
		flowv1alpha1.AddToScheme,
		kueuev1beta1.AddToScheme,
		kueuev1beta2.AddToScheme,
		nodeinfov1alpha1.AddToScheme,
		policyv1alpha1.AddToScheme,
		schedulingv1beta1.AddToScheme,
		topologyv1alpha1.AddToScheme,
	)
	utilruntime.Must(groups.AddToScheme(scheme))
	return scheme
}
