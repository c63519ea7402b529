package fleet

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

func TestFederatedQuotaGivesMembersTheirParts(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	quota := func(parts string) string {
		return `{apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: team}, spec: {overall: {secrets: 10}, staticAssignments: [` + parts + `]}}`
	}
	const first = `{clusterName: member1, hard: {secrets: 6}}`
	if err := f.Apply(quota(first + `, {clusterName: member2, hard: {secrets: 5}}`)); err == nil || !strings.Contains(err.Error(), "spec.overall[secrets]") {
		t.Errorf("parts that exceed the whole: %v", err)
	}
	f.MustApply(quota(first + `, {clusterName: member2, hard: {secrets: 4}}`))
	for _, m := range f.Members[:2] {
		harness.Await(m.Env, "team", "to be counted", func(q *corev1.ResourceQuota) bool { return len(q.Status.Used) > 0 })
		m.MustApply(`{apiVersion: v1, kind: Secret, metadata: {name: local}}`)
	}
	harness.Await(f.Env, "team", "to add up", func(q *policy.FederatedResourceQuota) bool {
		return len(q.Status.AggregatedStatus) == 2 && q.Status.OverallUsed.Name("secrets", "").Value() == 2
	})
	propAwaitEvent(f, "SyncWorkSucceed FederatedResourceQuota/team: its parts are in force in member1, member2")
	propAwaitEvent(f, "AggregateStatusSucceed FederatedResourceQuota/team: its status adds up the use in member1, member2")
	propAwaitEvent(f, "CollectOverallStatusSucceed FederatedResourceQuota/team")
	f.MustApply(quota(first))
	harness.AwaitGone[*corev1.ResourceQuota](f.Members[1].Env, "team")
	f.Must(harness.Delete[*policy.FederatedResourceQuota](f.Env, "team"))
	harness.AwaitGone[*corev1.ResourceQuota](f.Members[0].Env, "team")
}
