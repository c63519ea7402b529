package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// Rules returns a ClusterQueue's rules on admission checks.
func Rules(cq *kueue.ClusterQueue) []kueue.AdmissionCheckStrategyRule {
	if cq.Spec.AdmissionChecksStrategy == nil {
		return nil
	}
	return cq.Spec.AdmissionChecksStrategy.AdmissionChecks
}

// listChecks gives the Workload an entry for each check that applies, and for no
// other. While its flavors are unknown, an entry for some flavors is neither
// added nor dropped, so its count of retries survives an eviction.
func (d *decision) listChecks() {
	if d.ClusterQueue == nil {
		return
	}
	var keep []string
	granted := d.wl.Status.Admission
	for _, rule := range Rules(d.ClusterQueue) {
		applies := len(rule.OnFlavors) == 0 || granted != nil && usesAny(granted, rule.OnFlavors)
		if applies || granted == nil {
			keep = append(keep, rule.Name)
		}
		if applies && state.Check(d.wl, rule.Name) == nil {
			state.SetCheck(d.wl, kueue.AdmissionCheckState{Name: rule.Name, State: kueue.CheckStatePending}, d.Now)
		}
	}
	d.wl.Status.AdmissionChecks = slices.DeleteFunc(d.wl.Status.AdmissionChecks, func(c kueue.AdmissionCheckState) bool { return !slices.Contains(keep, c.Name) })
}

func usesAny(granted *kueue.Admission, flavors []string) bool {
	for _, set := range granted.PodSetAssignments {
		for _, flavor := range set.Flavors {
			if slices.Contains(flavors, string(flavor)) {
				return true
			}
		}
	}
	return false
}

// answers quotes the checks that gave this answer, or returns "".
func answers(wl *kueue.Workload, answer kueue.CheckState) string {
	var quotes []string
	for _, check := range wl.Status.AdmissionChecks {
		if check.State != answer {
			continue
		}
		quote := fmt.Sprintf("AdmissionCheck %s answered %s", check.Name, answer)
		if check.Message != "" {
			quote += " (" + check.Message + ")"
		}
		quotes = append(quotes, quote)
	}
	return strings.Join(quotes, "; ")
}

func (d *decision) rejected() bool {
	why := answers(d.wl, kueue.CheckStateRejected)
	if why != "" {
		d.deactivate(kueue.ReasonAdmissionCheck, why)
	}
	return why != ""
}

// awaitRetries puts off the Workload's return until the last time that a check has named.
func (d *decision) awaitRetries() {
	for _, check := range d.wl.Status.AdmissionChecks {
		if check.State != kueue.CheckStateRetry || check.RequeueAfterSeconds == nil {
			continue
		}
		if at := check.LastTransitionTime.Add(seconds(*check.RequeueAfterSeconds)); at.After(d.Now) && at.After(requeueAt(d.wl)) {
			if d.wl.Status.RequeueState == nil {
				d.wl.Status.RequeueState = &kueue.RequeueState{}
			}
			d.wl.Status.RequeueState.RequeueAt = new(state.Stamp(at))
		}
	}
}
