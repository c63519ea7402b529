package fleet

import (
	"testing"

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
	for _, breach := range (faults.Storm{Env: f.Env, Members: f.Members, Kills: true}).Run(faults.Choose(quick, others)...) {
		t.Error(breach)
	}
}
