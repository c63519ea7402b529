package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/core/lifecycle"
	"fairlead.dev/fairlead/internal/queueing/validation"
)

// Reasons of Active that Kueue does not have.
const (
	reasonInvalidSpec = "InvalidSpec"
	reasonCohortCycle = "CohortCycle"
)

// activity is the reason and message of an Active condition.
type activity struct{ reason, message string }

func (a activity) active() bool { return a.reason == kueue.ReasonReady }

// judge says whether a ClusterQueue can admit. The first fault gives the reason, and all are in the message.
func (c *core) judge(cq *kueue.ClusterQueue) activity {
	var reason string
	var faults []string
	fault := func(why, format string, args ...any) {
		reason, faults = cmp.Or(reason, why), append(faults, fmt.Sprintf(format, args...))
	}
	if cq.DeletionTimestamp != nil {
		fault(kueue.ReasonTerminating, "it is being deleted")
	}
	if cq.Spec.StopPolicy.Stops() {
		fault(kueue.ReasonStopped, "it is stopped")
	}
	if err := validation.ClusterQueue(cq); err != nil {
		fault(reasonInvalidSpec, "%v", err)
	}
	for _, name := range flavorsOf(cq) {
		if flavor := c.offers[name]; flavor == nil {
			fault(kueue.ReasonFlavorNotFound, "ResourceFlavor %s does not exist", name)
		} else if flavor.TopologyName != "" && !c.sited(name) {
			fault(kueue.ReasonTopologyNotFound, "ResourceFlavor %s needs Topology %s, which does not exist", name, flavor.TopologyName)
		}
	}
	var controllers []string
	for _, rule := range lifecycle.Rules(cq) {
		check, ok := c.checks.Get(kube.Key{Name: rule.Name})
		if !ok {
			fault(kueue.ReasonAdmissionCheckNotFound, "AdmissionCheck %s does not exist", rule.Name)
			continue
		} else if !meta.IsStatusConditionTrue(check.Status.Conditions, kueue.ConditionActive) {
			fault(kueue.ReasonAdmissionCheckInactive, "AdmissionCheck %s is not active", rule.Name)
		}
		if check.Spec.ControllerName == kueue.MultiKueueControllerName {
			if slices.Contains(controllers, kueue.MultiKueueControllerName) {
				fault(kueue.ReasonMultipleMultiKueueAdmissionChecks, "AdmissionCheck %s is not its only one for MultiKueue", rule.Name)
			}
			if len(rule.OnFlavors) > 0 {
				fault(kueue.ReasonMultiKueueAdmissionCheckAppliedPerFlavor, "AdmissionCheck %s is for MultiKueue, and cannot have onFlavors", rule.Name)
			}
		}
		controllers = append(controllers, check.Spec.ControllerName)
	}
	if slices.Contains(controllers, kueue.MultiKueueControllerName) && slices.Contains(controllers, kueue.ProvisioningRequestControllerName) {
		fault(kueue.ReasonMultiKueueWithProvisioningRequest, "it has checks both for MultiKueue and for provisioning")
	}
	if reason == "" {
		return activity{kueue.ReasonReady, "Can admit new workloads"}
	}
	return activity{reason, fmt.Sprintf("Can't admit new workloads: %.8000s", strings.Join(faults, "; "))}
}
