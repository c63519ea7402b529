package conversion

import (
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"

	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
)

const stored = `{"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding", "metadata": {"name": "web-deployment"},
"spec": {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web", "uid": "1"}, "replicas": 3, "propagateDeps": true,
  "replicaRequirements": {"resourceRequest": {"cpu": "1"}, "nodeClaim": {"nodeSelector": {"a": "b"}}}, "components": [{"name": "a", "replicas": 1}],
  "clusters": [{"name": "one", "replicas": 3}], "placement": {}, "gracefulEvictionTasks": [{"fromCluster": "two", "reason": "r", "producer": "p"}],
  "requiredBy": [{"name": "x"}], "schedulerName": "s", "failover": {}, "conflictResolution": "Overwrite", "rescheduleTriggeredAt": "2026-01-01T00:00:00Z",
  "suspension": {"scheduling": true}, "preserveResourcesOnDeletion": true, "schedulePriority": {"priority": 1}, "workloadAffinityGroups": {"affinityGroup": "a=b"}},
"status": {"schedulerObservedGeneration": 2, "schedulerObservingAffinityName": "a", "lastScheduledTime": "2026-01-01T00:00:00Z",
  "aggregatedStatus": [{"clusterName": "one", "applied": true, "health": "Healthy"}]}}`

func TestATripThroughTheOldVersionLosesNothing(t *testing.T) {
	down, err := Group.Convert(json.RawMessage(stored), v1alpha1.SchemeGroupVersion.String())
	if err != nil {
		t.Fatal(err)
	}
	var old v1alpha1.ResourceBinding
	if unknown, err := kube.DecodeStrict(down, &old); err != nil || len(unknown) > 0 {
		t.Fatal(err, unknown)
	}
	if r := old.Spec.Resource; r.Replicas != 3 || r.ReplicaResourceRequirements.Cpu().Value() != 1 {
		t.Errorf("the old version says %+v", r)
	}
	up, err := Group.Convert(json.RawMessage(strings.Replace(string(down), `"one"`, `"three"`, 1)), v1alpha2.SchemeGroupVersion.String())
	if err != nil {
		t.Fatal(err)
	}
	var got, want v1alpha2.ResourceBinding
	if kube.Decode(up, &got) != nil || kube.Decode([]byte(stored), &want) != nil {
		t.Fatalf("cannot read %s", up)
	}
	if want.Spec.Clusters[0].Name = "three"; !equality.Semantic.DeepEqual(got, want) {
		t.Errorf("it came back as %s", up)
	}
}
