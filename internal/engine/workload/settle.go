package workload

import (
	"cmp"
	"maps"
	"slices"
)

// The parts of merged statuses that follow rules of their own.

// settleRevisions names the revisions of a copy that is still rolling out, if there is one. Tools compare the two.
func settleRevisions(_, status Object, reports []Report) {
	const current, update Path = "currentRevision", "updateRevision"
	if i := slices.IndexFunc(reports, func(r Report) bool { return current.text(r.Status) != update.text(r.Status) }); i >= 0 {
		reports = reports[i : i+1]
	}
	current.Set(status, first(current, reports))
	update.Set(status, first(update, reports))
}

func settleService(template, status Object, _ []Report) {
	if !loadBalanced.Holds(template) { // only an override made the copies so
		addresses[0].at.Set(status, nil)
	}
}

// conditionsOf returns copies of the reported conditions of a type, whose messages name their clusters.
func conditionsOf(reports []Report, kind string) (found []Object) {
	for _, r := range reports {
		for _, item := range Path("conditions").list(r.Status) {
			if c, _ := item.(Object); c["type"] == kind {
				c = maps.Clone(c)
				c["message"] = "In " + r.Cluster + ": " + cmp.Or(Path("message").text(c), Path("reason").text(c), kind)
				found = append(found, c)
			}
		}
	}
	return found
}

func holds(c Object) bool { return c["status"] == "True" }

// inSome returns a condition that is True in some cluster, or nil.
func inSome(reports []Report, kind string) Object {
	found := conditionsOf(reports, kind)
	if i := slices.IndexFunc(found, holds); i >= 0 {
		return found[i]
	}
	return nil
}

// inAll returns the condition of a cluster where it is not True; or else, once
// all have reported, that of the last in which it became so.
func inAll(reports []Report, kind string) Object {
	found := conditionsOf(reports, kind)
	if i := slices.IndexFunc(found, func(c Object) bool { return !holds(c) }); i >= 0 {
		return found[i]
	} else if len(found) == 0 || len(found) < len(reports) {
		return nil
	}
	const changed Path = "lastTransitionTime"
	last := slices.MaxFunc(found, func(a, b Object) int { return cmp.Compare(changed.text(a), changed.text(b)) })
	last["message"] = "In every cluster"
	return last
}

func setConditions(status Object, conditions ...Object) {
	var list []any
	for _, c := range conditions {
		if c != nil {
			list = append(list, c)
		}
	}
	Path("conditions").Set(status, orNil(list))
}

func settleDeployment(_, status Object, reports []Report) {
	progressing := inAll(reports, "Progressing")
	for _, c := range conditionsOf(reports, "Progressing") {
		if holds(progressing) && c["reason"] != "NewReplicaSetAvailable" {
			progressing = c // the condition is True both during a rollout and after it
		}
	}
	setConditions(status, inAll(reports, "Available"), progressing, inSome(reports, "ReplicaFailure"))
}

// settleJob keeps to the API server's rules: counts never fall, the start never
// moves, and an end comes with its interim condition and with no active pod.
func settleJob(template, status Object, reports []Report) {
	for _, counter := range []Path{"succeeded", "failed"} {
		counter.Set(status, int64(max(counter.tally(status), counter.tally(template["status"]))))
	}
	end, interim := inSome(reports, "Failed"), "FailureTarget"
	if complete := inAll(reports, "Complete"); end == nil && holds(complete) {
		end, interim = complete, "SuccessCriteriaMet"
	}
	const start, completion Path = "startTime", "completionTime"
	if starts := texts(start, reports); start.Get(status) == nil && len(starts) > 0 && (len(starts) == len(reports) || end != nil) {
		start.Set(status, starts[0])
	}
	if end == nil {
		return
	}
	before := maps.Clone(end)
	before["type"] = interim
	setConditions(status, before, end)
	delete(status, "active")
	if ended, _ := latest(completion, reports).(string); end["type"] == "Complete" {
		completion.Set(status, max(ended, start.text(status)))
	}
}
