package config

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// alwaysOn are the feature gates for what Fairlead always does.
var alwaysOn = []string{
	"AdmissionFairSharing", "AdmissionGatedBy", "AssignQueueLabelsForPods", "CleanupProvisioningRequestsOnEviction",
	"DeferRayServiceFinalizationForRedisCleanup", "ElasticJobsViaWorkloadSlices", "FairSharingPreemptWithinNominal",
	"FairSharingPrioritizeNonBorrowing", "FinishOrphanedWorkloads", "FlavorFungibility", "HierarchicalCohorts", "KueueDRAIntegration",
	"KueueDRAIntegrationExtendedResource", "KueueDRAIntegrationPartitionableDevices", "KueueDRARejectWorkloadsWhenDRADisabled",
	"LWSImmutableGroupSize", "LendingLimit", "LocalQueueDefaulting", "LocalQueueMetrics",
	"ManagedJobsNamespaceSelectorAlwaysRespected", "MetricForWorkloadCreationLatency", "MetricsForCohorts", "ObjectRetentionPolicies",
	"PartialAdmission", "PodIntegrationValidateGroupOwner", "PrioritySortingWithinCohort", "PropagateBatchJobLabelsToWorkload",
	"QuotaCheckStrategy", "ReclaimablePods", "SkipAncestorCheckForDeletedWorkloads", "SkipFinalizersForPodsSuspendedByParent",
	"SkipReassignmentForPodOwnedWorkloads", "TASAssignmentsEncodingByHostnamePrefix", "TASFailedNodeReplacement",
	"TASFailedNodeReplacementFailFast", "TASHandleOverlappingFlavors", "TASMultiLayerTopology", "TASProfileMixed",
	"TASRecomputeAssignmentWithinSchedulingCycle", "TASReplaceNodeOnNodeTaints", "TASReplaceNodeOnPodTermination",
	"TASValidateWorkloadSliceSize", "TLSOptions", "TopologyAwareScheduling", "ValidateRayAndSparkJobUpdates",
	"WorkloadIdentifierAnnotations", "WorkloadValidateResourcesAreNonNegative", "WorkloadValidationForPodSetMetadata",
}

// alwaysOff are the gates for what it never does.
var alwaysOff = []string{
	"ConcurrentAdmission", "CustomMetricLabels", "ElasticJobsViaWorkloadSlicesWithTAS", "FailureRecoveryPolicy",
	"FastQuotaReleaseInPodIntegration", "KueueDRAIntegrationConsumableCapacity", "PrioritizePreemptorWorkloads", "PriorityBoost",
	"RecomputeAssignmentUponPreemptionTargetsOverlap", "RejectUpdatesToCQWithInvalidOnFlavors", "SchedulerLibraryIntegration",
	"SchedulerTimestampPreemptionBuffer", "ShortWorkloadNames", "TASBalancedPlacement", "TASReplaceNodeDueToNotReadyOverFixedTime",
	"TASRespectNodeAffinityPreferred", "UnadmittedWorkloadsExplicitStatus", "UnadmittedWorkloadsObservability",
	"WorkloadPriorityClassDefaulting", "MultiKueueAllowInsecureKubeconfigs", "MultiKueueClusterProfile", "MultiKueueKubeConfigPathValidation",
	"MultiKueueManagerQuotaAutomation", "MultiKueueOrchestratedPreemption",
}

// tuning are the gates that only choose how Kueue does its work.
var tuning = []string{
	"FlavorFungibilityPreserveScanProgress", "RemoveFinalizersWithStrictPatch", "SchedulerLongRequeueInterval",
	"SchedulingEquivalenceHashing", "TASCacheNodeMatchResults", "TASCacheTopologyTree", "TASCachingRemainingResources",
	"VectorizedResourceRequests", "WorkloadRequestUseMergePatch", "MultiKueueAdaptersForCustomJobs", "MultiKueueBatchJobWithManagedBy",
	"MultiKueueIncrementalDispatcherConfig", "MultiKueueIncrementalDispatcherRespectConfigOrder", "MultiKueueRedoAdmissionOnEvictionInWorker",
	"MultiKueueRemoteSpecSync", "MultiKueueWaitForWorkloadAdmitted",
}

func (f *file) applyGates() (problems field.ErrorList) {
	for _, gate := range slices.Sorted(maps.Keys(f.FeatureGates)) {
		on, path := f.FeatureGates[gate], field.NewPath("featureGates").Key(gate)
		switch {
		case gate == "VisibilityOnDemand":
			if f.Fairlead.Visibility && !on {
				problems = append(problems, field.Invalid(path, on, "contradicts fairlead.visibility"))
			}
			f.Fairlead.Visibility = on
		case gate == "MultiKueue":
			f.MultiKueue.Off = !on
		case gate == "DisableWaitForPodsReady":
			if on {
				f.WaitForPodsReady = nil
			}
		case gate == "SparkApplicationIntegration" || slices.Contains(tuning, gate):
			f.Unneeded = append(f.Unneeded, path.String())
		case slices.Contains(alwaysOn, gate):
			if !on {
				problems = append(problems, field.Invalid(path, on, "Fairlead cannot turn this off"))
			}
		case slices.Contains(alwaysOff, gate):
			if on {
				problems = append(problems, field.Invalid(path, on, "this release does not have this feature"))
			}
		default:
			problems = append(problems, field.Forbidden(path, "unknown feature gate"))
		}
	}
	return problems
}
