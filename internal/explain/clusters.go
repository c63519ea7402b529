package explain

import (
	"fmt"
	"strings"

	"fairlead.dev/fairlead/internal/engine/assign"
)

var objections = map[assign.Reason]string{
	assign.Leaving:    "is leaving the fleet",
	assign.Unselected: "is not selected by the policy",
	assign.Ungrouped:  "has no %s to spread by",
	assign.Unserved:   "does not serve %s",
	assign.Tainted:    "has the taint %s, which is not tolerated",
	assign.Evicting:   "is being evicted from",
	assign.Apart:      "has another workload of the anti-affinity group %s",
	assign.Together:   "lacks a workload of the affinity group %s",
	assign.Away:       "is not ready",
	assign.Full:       "has no room",
	assign.Outranked:  "ranks below those that the spread constraints allow",
	assign.Unweighted: "has no static weight",
	assign.Unneeded:   "is not needed for the replicas",
}

// Objection says why a cluster gets nothing, in words that follow its name.
func Objection(o assign.Objection) string {
	return strings.Replace(objections[o.Reason], "%s", o.Detail, 1)
}

// Clusters says why a decision failed, or returns "" if it did not.
func Clusters(d assign.Decision) Text {
	f := d.Failure
	if f == nil {
		return ""
	}
	var text string
	switch f.Cause {
	case assign.NoCluster:
		text = "no cluster fits: the fleet has " + Count(len(d.Rejected), "cluster")
	case assign.TooFew:
		text = fmt.Sprintf("too few clusters fit: the spread by %s needs %s and there are %d", f.Spread, Count(f.Need, "group"), f.Have)
	case assign.NoRoom:
		text = fmt.Sprintf("waiting for room: it needs %s and the clusters have room for %d", Count(f.Need, "replica"), f.Have)
	case assign.NoFit:
		text = "waiting for room: no cluster has nodes for all its pods at once"
	}
	if d.Group != "" {
		text += "; affinity group " + d.Group
	}
	return Text(text + rejections(d.Rejected))
}

// rejections names the first cluster with each objection, and counts the others.
func rejections(all []assign.Rejection) (text string) {
	const most = 8
	var firsts []assign.Rejection
	alike := map[assign.Objection]int{}
	for _, r := range all {
		if alike[r.Objection]++; alike[r.Objection] == 1 {
			firsts = append(firsts, r)
		}
	}
	for _, r := range firsts[:min(len(firsts), most)] {
		text += fmt.Sprintf("; %s %s", r.Cluster, Objection(r.Objection))
		if others := alike[r.Objection] - 1; others > 0 {
			text += fmt.Sprintf(" (and %d more)", others)
		}
	}
	return text
}
