//go:build browser

package browser

import (
	"path/filepath"
	"testing"

	"fairlead.dev/fairlead/test/harness"
)

func TestAHubLive(t *testing.T) {
	s := harness.Launch(t, filepath.Join(t.TempDir(), "sandbox"), "--clusters=2", "--nodes=2", "--no-fsync")
	e := s.Env(t, "shop")
	b := open(t, e.DashboardOf(s))
	b.has(2, "#members .badge.good")
	b.shows("#members", "member1", "2 of 2 nodes ready", "0 of 16 GPUs")
	b.shows("#figures", "Clusters ready2 of 2")

	e.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: web}, spec: {resourceSelectors: [{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet}],
  placement: {clusterAffinity: {clusterNames: [member1]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
---
{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: web}, spec: {replicas: 3, selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: web, resources: {limits: {nvidia.com/gpu: 8}}}]}}}}`)
	b.do("Page.navigate", params{"url": e.Dashboard()})
	b.shows("#waiting", "shop/web", "room for 2")
	b.click("#waiting .row", "shop/web")
	b.shows(".explanation .blocked", "Clusters")
	b.shows(".explanation", "add member2 to the clusters of PropagationPolicy web")
	b.screenshot("hub")
}
