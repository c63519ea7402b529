// Package conversion says how Kueue's kinds differ between v1beta1 and v1beta2.
package conversion

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/convert"
)

// Group converts Kueue's kinds.
var Group = convert.Group{
	Name: v1beta2.GroupName, Old: v1beta1.SchemeGroupVersion.Version, New: v1beta2.SchemeGroupVersion.Version,
	Rules: map[string][]convert.Rule{
		"AdmissionCheck": {
			convert.Translate("spec", func(retryDelay) struct{} { return struct{}{} }, func(struct{}) retryDelay {
				return retryDelay{new(int64(v1beta1.DefaultRetryDelayMinutes))}
			}),
		},
		"ClusterQueue": {
			convert.Rename("spec", "cohort", "cohortName"),
			convert.Translate("spec", checksUp, checksDown),
			convert.Translate("spec.flavorFungibility", func(f whenCanBorrow) whenCanBorrow { return whenCanBorrow{respell(f.Policy, v1beta1.Borrow)} }, same),
			convert.Translate("spec.flavorFungibility", func(f whenCanPreempt) whenCanPreempt { return whenCanPreempt{respell(f.Policy, v1beta1.Preempt)} }, same),
			convert.OnlyNew[struct {
				Policy *v1beta2.ConcurrentAdmissionPolicy `json:"concurrentAdmissionPolicy,omitempty"`
			}]("spec"),
			convert.OnlyOld[struct {
				Pending *v1beta1.PendingWorkloadsStatus `json:"pendingWorkloadsStatus,omitempty"`
			}]("status"),
			pastUse,
		},
		"Cohort": {pastUse},
		"LocalQueue": {
			convert.Rename("status", "flavorUsage", "flavorsUsage"),
			convert.OnlyOld[struct {
				Flavors []v1beta1.LocalQueueFlavorStatus `json:"flavors,omitempty"`
			}]("status"),
		},
		"MultiKueueCluster": {
			convert.Translate("spec", func(s v1beta2.ClusterSource) v1beta2.MultiKueueClusterSpec {
				return v1beta2.MultiKueueClusterSpec{ClusterSource: s}
			},
				func(s v1beta2.MultiKueueClusterSpec) v1beta2.ClusterSource { return s.ClusterSource }),
		},
		"MultiKueueConfig": {
			convert.OnlyNew[struct {
				Management v1beta2.QuotaManagement `json:"quotaManagement,omitempty"`
			}]("spec"),
		},
		"Workload": {
			convert.Translate("spec", priorityUp, priorityDown),
			convert.Translate("spec.podSets[].topologyRequest",
				func(s oldSlicing) newSlicing { return newSlicing{Level: s.Level, Size: s.Size} },
				func(s newSlicing) oldSlicing { return oldSlicing{s.Level, s.Size} }),
			convert.OnlyNew[struct {
				Gates []v1beta2.PreemptionGate `json:"preemptionGates,omitempty"`
			}]("spec"),
			convert.OnlyNew[struct {
				Gates []v1beta2.PreemptionGateState `json:"preemptionGates,omitempty"`
			}]("status"),
			convert.Rename("status", "accumulatedPastExexcutionTimeSeconds", "accumulatedPastExecutionTimeSeconds"),
			convert.Translate("status.admission.podSetAssignments[].topologyAssignment", pack, unpack),
		},
	},
}

var pastUse = convert.OnlyOld[struct {
	Status *v1beta2.AdmissionFairSharingStatus `json:"admissionFairSharingStatus,omitempty"`
}]("status.fairSharing")

type retryDelay struct {
	Minutes *int64 `json:"retryDelayMinutes,omitempty"`
}

type whenCanBorrow struct {
	Policy v1beta2.FlavorFungibilityPolicy `json:"whenCanBorrow,omitempty"`
}

type whenCanPreempt struct {
	Policy v1beta2.FlavorFungibilityPolicy `json:"whenCanPreempt,omitempty"`
}

func respell(policy, older v1beta2.FlavorFungibilityPolicy) v1beta2.FlavorFungibilityPolicy {
	if policy == older {
		return v1beta2.MayStopSearch
	}
	return policy
}

func same[T any](value T) T { return value }

type oldChecks struct {
	Names    []string                         `json:"admissionChecks,omitempty"`
	Strategy *v1beta2.AdmissionChecksStrategy `json:"admissionChecksStrategy,omitempty"`
}

type newChecks struct {
	Strategy *v1beta2.AdmissionChecksStrategy `json:"admissionChecksStrategy,omitempty"`
}

// checksUp applies the checks of both fields. One that is in both applies to every flavor.
func checksUp(old oldChecks) newChecks {
	var rules []v1beta2.AdmissionCheckStrategyRule
	listed := map[string]bool{}
	for _, name := range old.Names {
		if !listed[name] {
			rules, listed[name] = append(rules, v1beta2.AdmissionCheckStrategyRule{Name: name}), true
		}
	}
	if old.Strategy != nil {
		rules = append(rules, slices.DeleteFunc(slices.Clone(old.Strategy.AdmissionChecks), func(rule v1beta2.AdmissionCheckStrategyRule) bool { return listed[rule.Name] })...)
	}
	if len(rules) == 0 {
		return newChecks{}
	}
	return newChecks{&v1beta2.AdmissionChecksStrategy{AdmissionChecks: rules}}
}

func checksDown(checks newChecks) oldChecks { return oldChecks{Strategy: checks.Strategy} }

type oldPriority struct {
	Name   string `json:"priorityClassName,omitempty"`
	Source string `json:"priorityClassSource"`
}

type newPriority struct {
	Class *v1beta2.PriorityClassRef `json:"priorityClassRef,omitempty"`
}

func priorityUp(old oldPriority) newPriority {
	switch {
	case old.Name == "":
		return newPriority{}
	case old.Source == v1beta1.WorkloadPriorityClassSource:
		return newPriority{&v1beta2.PriorityClassRef{Group: v1beta2.WorkloadPriorityClassGroup, Kind: v1beta2.WorkloadPriorityClassKind, Name: old.Name}}
	default:
		return newPriority{&v1beta2.PriorityClassRef{Group: v1beta2.PodPriorityClassGroup, Kind: v1beta2.PodPriorityClassKind, Name: old.Name}}
	}
}

var prioritySources = map[string]string{
	v1beta2.WorkloadPriorityClassKind: v1beta1.WorkloadPriorityClassSource,
	v1beta2.PodPriorityClassKind:      v1beta1.PodPriorityClassSource,
}

func priorityDown(priority newPriority) oldPriority {
	class := cmp.Or(priority.Class, &v1beta2.PriorityClassRef{})
	return oldPriority{class.Name, prioritySources[class.Kind]}
}

// oldSlicing is part of the rule so that setting it in v1beta1 replaces the constraints, which say the same thing another way.
type oldSlicing struct {
	Level *string `json:"podSetSliceRequiredTopology,omitempty"`
	Size  *int32  `json:"podSetSliceSize,omitempty"`
}

type newSlicing struct {
	Constraints []v1beta2.SliceConstraint `json:"podsetSliceRequiredTopologyConstraints,omitempty"`
	Level       *string                   `json:"podSetSliceRequiredTopology,omitempty"`
	Size        *int32                    `json:"podSetSliceSize,omitempty"`
}
