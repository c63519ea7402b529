// Package api gathers the kinds that Fairlead serves. Their wire types are in
// the packages below it, from which deep copies and CRDs are generated.
package api

//go:generate go tool -modfile=../tools/go.mod controller-gen object crd paths=./... output:crd:dir=../charts/fairlead/definitions

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	builtin "k8s.io/client-go/kubernetes/scheme"
	aggregation "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	fleetapps "fairlead.dev/fairlead/api/apps.karmada.io/v1alpha1"
	appsv1alpha1 "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	appsv1beta1 "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	fleetautoscaling "fairlead.dev/fairlead/api/autoscaling.karmada.io/v1alpha1"
	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	clusterv1alpha1 "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	fleetconfig "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
	kueuev1beta1 "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	kueuev1beta2 "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	multicluster "fairlead.dev/fairlead/api/multicluster.x-k8s.io/v1alpha1"
	nodeinfov1alpha1 "fairlead.dev/fairlead/api/nodeinfo.volcano.sh/v1alpha1"
	fleetpolicyv1alpha1 "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	policyv1alpha1 "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	remedyv1alpha1 "fairlead.dev/fairlead/api/remedy.karmada.io/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
	workv1alpha1 "fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	workv1alpha2 "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
)

// NewScheme returns a scheme of Kubernetes' built-in kinds, CustomResourceDefinition,
// APIService, and every kind that Fairlead serves.
func NewScheme() *runtime.Scheme { return newScheme(clusterv1alpha1.AddToScheme) }

// NewManagerScheme is NewScheme with Cluster in the group that stores it.
func NewManagerScheme() *runtime.Scheme { return newScheme(clusterv1alpha1.AddStoredToScheme) }

func newScheme(addCluster func(*runtime.Scheme) error) *runtime.Scheme {
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(
		addCluster,
		builtin.AddToScheme,
		apiextensionsv1.AddToScheme,
		aggregation.AddToScheme,
		appsv1alpha1.AddToScheme,
		appsv1beta1.AddToScheme,
		batchv1alpha1.AddToScheme,
		busv1alpha1.AddToScheme,
		fleetapps.AddToScheme,
		fleetautoscaling.AddToScheme,
		fleetconfig.AddToScheme,
		flowv1alpha1.AddToScheme,
		kueuev1beta1.AddToScheme,
		kueuev1beta2.AddToScheme,
		multicluster.AddToScheme,
		nodeinfov1alpha1.AddToScheme,
		fleetpolicyv1alpha1.AddToScheme,
		policyv1alpha1.AddToScheme,
		remedyv1alpha1.AddToScheme,
		schedulingv1beta1.AddToScheme,
		topologyv1alpha1.AddToScheme,
		workv1alpha1.AddToScheme,
		workv1alpha2.AddToScheme,
	)
	utilruntime.Must(groups.AddToScheme(scheme))
	return scheme
}
