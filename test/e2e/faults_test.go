package e2e

import (
	"testing"

	"fairlead.dev/fairlead/test/faults"
	"fairlead.dev/fairlead/test/harness"
)

func TestUnderFaults(t *testing.T) {
	quick := []faults.Scenario{
		TestContendedGangsEachRunOnce, TestContendedQuotaServesEveryone, TestContendedBudgetKeepsPodsAndClaims,
		TestJobResumesWithoutSpendingRetries, TestGatedGroupReplacesAndFinishes,
	}
	others := []faults.Scenario{
		// Volcano
		TestJobDependsOn, TestJobScales, TestJobHasNoPodsUntilAdmitted, TestJobCommandsRunInOrderOnTheirOwnTarget, TestJobPolicyRestarts,
		TestJobPluginsEnvAndSvc, TestJobFlowFailsWithItsJob, TestAutogroupOfAKubernetesJob, TestAutogroupFollowsAStatefulSetToZeroAndBack,
		TestHyperNodeBoundsAGang, TestVolumesAreBoundBeforeTheGang, TestDevicesAreAllocated, TestQueueClosesOnceItsGroupsAreGone,
		// Kueue
		TestQuotaStopsAndResumes, TestQuotaStrictQueueHoldsTheRest, TestQuotaKeepsWhatIsInUse, TestQueuedJobLosesNoIndexToAnEviction,
		TestQueuedJobFollowsItsEdits, TestQueuedElasticJobGrowsAndShrinks, TestQueuedVolcanoJob, TestGatedPodWaitsRunsAndFinishes,
		TestGatedGroupFreesTheNamesOfEvictedPods, TestGatedDeploymentDrawsPodByPod, TestGatedStatefulSetIsOneWorkload,
		TestTopologyPlacesByRank, TestTopologyPreemptsForRoom, TestTopologyForQueuedPods,
		// OpenKruise
		TestCloneSetUpdatesInPlaceAndRollsBack, TestCloneSetLifecycleHooks, TestCloneSetOnDeleteAndSpecifiedDeletion, TestSetsClaimsGoOnlyByPolicy,
		TestBudgetPacesARollout, TestSpreadKeepsItsSplit, TestUnitedDeploymentFillsInOrderAndDropsSubsets, TestSidecarSetInOneFileWithItsWorkloads,
		TestLaunchPriorityOpensOneBarrierAtATime, TestBroadcastJobRunsOnceOnEachSuitableNode, TestEphemeralJob, TestPersistentPodState,
		TestImagePullJobReportsEachNodeAndCleansUp, TestImagePullJobUsesOnlyItsOwnSecrets, TestResourceDistribution, TestAgentProbesMarkPods,
	}
	for _, breach := range (faults.Storm{Env: harness.New(t), Kills: true, Restarts: true}).Run(faults.Choose(quick, others)...) {
		t.Error(breach)
	}
}
