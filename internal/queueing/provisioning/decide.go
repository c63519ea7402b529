package provisioning

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// verdict is the next step for one check on a Workload that holds quota.
type verdict struct {
	answer kueue.AdmissionCheckState
	// keep names the request that stays. Those that no check keeps are deleted.
	keep string
	// create is placed after that, since it may take the name of one of them.
	create *order
}

// decide answers one check. config is nil if the check's parameters lead nowhere.
func decide(wl *kueue.Workload, entry *kueue.AdmissionCheckState, config *kueue.ProvisioningRequestConfigSpec, requests []*request) verdict {
	named := func(name string) *request {
		if i := slices.IndexFunc(requests, func(r *request) bool { return r.Name == name }); i >= 0 {
			return requests[i]
		}
		return nil
	}
	answer := func(s kueue.CheckState, message string) kueue.AdmissionCheckState {
		return kueue.AdmissionCheckState{Name: entry.Name, State: s, Message: message}
	}

	if entry.State != kueue.CheckStatePending {
		// Pods may be running on what was provisioned, so a change of settings takes nothing back.
		v := verdict{answer: *entry}
		if entry.State == kueue.CheckStateReady && len(entry.PodSetUpdates) > 0 {
			v.keep = entry.PodSetUpdates[0].Annotations[consumeAnnotation]
			if r := named(v.keep); r != nil {
				v.answer = ptr.Deref(setback(wl, entry, config, r), v.answer)
			}
		}
		return v
	}
	if config == nil {
		return verdict{answer: answer(kueue.CheckStatePending, "The AdmissionCheck is not active")}
	}
	want := orderFor(wl, entry, config)
	if want == nil {
		return verdict{answer: answer(kueue.CheckStateReady, "No pod set needs provisioning")}
	}
	v := verdict{answer: answer(kueue.CheckStatePending, "Waiting for ProvisioningRequest "+want.Name)}
	r := named(want.Name)
	if r == nil || !want.metBy(r) {
		v.create = want
		return v
	}
	v.keep = r.Name
	if bad := setback(wl, entry, config, r); bad != nil {
		v.answer = *bad
	} else if r.is(provisioned) {
		v.answer = answer(kueue.CheckStateReady, r.message(provisioned))
		v.answer.PodSetUpdates = updates(want, r, config)
	} else {
		v.answer.Message = cmp.Or(r.message(provisioned), v.answer.Message)
	}
	return v
}

// setback returns the answer for a request that has gone wrong, or nil.
func setback(wl *kueue.Workload, entry *kueue.AdmissionCheckState, config *kueue.ProvisioningRequestConfigSpec, r *request) *kueue.AdmissionCheckState {
	answer := &kueue.AdmissionCheckState{Name: entry.Name, State: kueue.CheckStateRejected}
	var cause string
	switch {
	case r.is(failed):
		answer.Message, cause = r.message(failed), "Retrying after failure: "
	case r.is(capacityRevoked):
		answer.Message = r.message(capacityRevoked)
		return answer
	case r.is(bookingExpired) && !state.Admitted(wl):
		answer.Message, cause = r.message(bookingExpired), "Retrying after booking expired: "
	default:
		return nil
	}
	var strategy kueue.ProvisioningRequestRetryStrategy
	if config != nil {
		strategy = ptr.Deref(config.RetryStrategy, strategy)
	}
	if retries := ptr.Deref(entry.RetryCount, 0); retries < ptr.Deref(strategy.BackoffLimitCount, 3) {
		wait := int64(ptr.Deref(strategy.BackoffBaseSeconds, 60)) << min(retries, 31)
		answer.State, answer.Message = kueue.CheckStateRetry, cause+answer.Message
		answer.RequeueAfterSeconds = new(int32(max(0, min(wait, int64(ptr.Deref(strategy.BackoffMaxSeconds, 1800))))))
	}
	return answer
}

// updates steers every pod set that r covers to the nodes made for it.
func updates(want *order, r *request, config *kueue.ProvisioningRequestConfigSpec) (all []kueue.PodSetUpdate) {
	selector := map[string]string{}
	for _, term := range ptr.Deref(config.PodSetUpdates, kueue.ProvisioningRequestPodSetUpdates{}).NodeSelector {
		if value, ok := r.Status.Details[term.ValueFromProvisioningClassDetail]; ok {
			selector[term.Key] = value
		}
	}
	for _, set := range slices.Concat(want.podSets...) {
		all = append(all, kueue.PodSetUpdate{
			Name: set.Name, NodeSelector: selector,
			Annotations: map[string]string{consumeAnnotation: r.Name, classAnnotation: r.Spec.Class},
		})
	}
	return all
}
