package admission

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// podGroup changes nothing: operators revert edits to the groups that they own.
func (a admitter) podGroup(ctx context.Context, request webhook.Request[*schedulingv1beta1.PodGroup]) (field.ErrorList, error) {
	spec := &request.Object.Spec
	problems := slices.Concat(
		checkResources(spec.MinResources, specPath.Child("minResources")),
		checkNetworkTopology(spec.NetworkTopology, specPath.Child("networkTopology")),
		checkSubgroups(spec.SubGroupPolicy, specPath.Child("subGroupPolicy")),
		checkExpectedRuntime(request.Object, metadataPath),
	)
	for _, role := range slices.Sorted(maps.Keys(spec.MinTaskMember)) {
		problems = append(problems, validation.ValidateNonnegativeField(int64(spec.MinTaskMember[role]), specPath.Child("minTaskMember").Key(role))...)
	}
	// A group that is already in a closed queue may still be resized.
	if request.Old != nil && request.Old.Queue() == request.Object.Queue() {
		return problems, nil
	}
	refusal, err := a.checkQueue(ctx, request.Object.Queue())
	return append(problems, refusal...), err
}
