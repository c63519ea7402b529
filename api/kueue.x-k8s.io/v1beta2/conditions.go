package v1beta2

// Condition types of a Workload.
const (
	WorkloadQuotaReserved             = "QuotaReserved"
	WorkloadAdmitted                  = "Admitted"
	WorkloadPodsReady                 = "PodsReady"
	WorkloadEvicted                   = "Evicted"
	WorkloadPreempted                 = "Preempted"
	WorkloadRequeued                  = "Requeued"
	WorkloadDeactivationTarget        = "DeactivationTarget"
	WorkloadFinished                  = "Finished"
	WorkloadWaitingForReplacementPods = "WaitingForReplacementPods"
)

// ConditionActive is the condition type of a ClusterQueue, LocalQueue or AdmissionCheck that can be used.
const ConditionActive = "Active"

// PodTerminationTarget is the condition type of a pod that is being evicted.
const PodTerminationTarget = "TerminationTarget"

// Reasons of QuotaReserved.
const (
	ReasonQuotaReserved  = "QuotaReserved"
	ReasonPending        = "Pending"
	ReasonInadmissible   = "Inadmissible"
	ReasonWaiting        = "Waiting"
	ReasonAdmissionGated = "AdmissionGated"
	ReasonOnHold         = "OnHold"
)

// Reasons of Admitted.
const (
	ReasonAdmitted                       = "Admitted"
	ReasonNoReservation                  = "NoReservation"
	ReasonUnsatisfiedChecks              = "UnsatisfiedChecks"
	ReasonNoReservationUnsatisfiedChecks = "NoReservationUnsatisfiedChecks"
	ReasonPendingDelayedTopologyRequests = "PendingDelayedTopologyRequests"
)

// Reasons of Evicted, which Requeued repeats.
const (
	ReasonPreempted           = "Preempted"
	ReasonPodsReadyTimeout    = "PodsReadyTimeout"
	ReasonAdmissionCheck      = "AdmissionCheck"
	ReasonClusterQueueStopped = "ClusterQueueStopped"
	ReasonLocalQueueStopped   = "LocalQueueStopped"
	ReasonNodeFailures        = "NodeFailures"
	ReasonDeactivated         = "Deactivated"
	// ReasonDeactivatedDueTo is followed by the reason of DeactivationTarget.
	ReasonDeactivatedDueTo = "DeactivatedDueTo"
)

// Reasons of Preempted.
const (
	ReasonInClusterQueue                = "InClusterQueue"
	ReasonInCohortReclamation           = "InCohortReclamation"
	ReasonInCohortFairSharing           = "InCohortFairSharing"
	ReasonInCohortReclaimWhileBorrowing = "InCohortReclaimWhileBorrowing"
)

// Further reasons of Requeued.
const (
	ReasonBackoffFinished       = "BackoffFinished"
	ReasonReactivated           = "Reactivated"
	ReasonClusterQueueRestarted = "ClusterQueueRestarted"
	ReasonLocalQueueRestarted   = "LocalQueueRestarted"
)

// Reasons of PodsReady.
const (
	ReasonWaitForStart    = "WaitForStart"
	ReasonWaitForRecovery = "WaitForRecovery"
	ReasonStarted         = "Started"
	ReasonRecovered       = "Recovered"
)

// Reasons of DeactivationTarget, besides ReasonAdmissionCheck.
const (
	ReasonRequeuingLimitExceeded       = "RequeuingLimitExceeded"
	ReasonMaximumExecutionTimeExceeded = "MaximumExecutionTimeExceeded"
)

// Reasons of Finished.
const (
	ReasonSucceeded             = "Succeeded"
	ReasonFailed                = "Failed"
	ReasonOutOfSync             = "OutOfSync"
	ReasonOwnerNotFound         = "OwnerNotFound"
	ReasonFailedToStart         = "FailedToStart"
	ReasonWorkloadSliceReplaced = "WorkloadSliceReplaced"
)

// Reasons of a ClusterQueue's or LocalQueue's Active.
const (
	ReasonReady                                    = "Ready"
	ReasonStopped                                  = "Stopped"
	ReasonTerminating                              = "Terminating"
	ReasonFlavorNotFound                           = "FlavorNotFound"
	ReasonTopologyNotFound                         = "TopologyNotFound"
	ReasonAdmissionCheckNotFound                   = "AdmissionCheckNotFound"
	ReasonAdmissionCheckInactive                   = "AdmissionCheckInactive"
	ReasonMultipleMultiKueueAdmissionChecks        = "MultipleMultiKueueAdmissionChecks"
	ReasonMultiKueueAdmissionCheckAppliedPerFlavor = "MultiKueueAdmissionCheckAppliedPerFlavor"
	ReasonMultiKueueWithProvisioningRequest        = "MultiKueueWithProvisioningRequest"
	ReasonClusterQueueIsInactive                   = "ClusterQueueIsInactive"
	ReasonClusterQueueDoesNotExist                 = "ClusterQueueDoesNotExist"
)

// Reasons of Events that are not also the reason of a condition.
const (
	// EventEvictedDueTo is followed by the reason of Evicted.
	EventEvictedDueTo     = "EvictedDueTo"
	EventCreatedWorkload  = "CreatedWorkload"
	EventFinishedWorkload = "FinishedWorkload"
)
