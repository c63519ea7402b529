package fleet

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/test/faults"
	"fairlead.dev/fairlead/test/harness"
)

func TestUnderFaults(t *testing.T) {
	quick := []faults.Scenario{TestPropagationLifeOfADeployment, TestPropagationClaims, TestPropagationDependencies}
	others := []faults.Scenario{
		TestPropagationLazyPolicy, TestPropagationConflictsAndPreservation, TestPropagationSuspension, TestPropagationOfNamespaces,
		TestOverridesChangeOneClusterAndFailAlone, TestInterpretStatusesThatToolsRead, TestFederatedQuotaGivesMembersTheirParts,
		TestPlacementBySpreadAndWorkloadAffinity, TestServicesCrossClusters,
	}
	f := harness.NewFleet(t)
	// This namespace outlasts the audit, which would take its Works for leaks if they came later.
	for _, m := range f.Members {
		harness.Await(m.Env, f.Namespace, "to arrive", func(*corev1.Namespace) bool { return true })
	}
	for _, breach := range (faults.Storm{Env: f.Env, Members: f.Members, Kills: true}).Run(faults.Choose(quick, others)...) {
		t.Error(breach)
	}
}
