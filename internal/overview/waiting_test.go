package overview

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

func TestAStatefulSetWaitsUnderItsOwnName(t *testing.T) {
	objects := Objects{Workloads: []*kueue.Workload{{ObjectMeta: metav1.ObjectMeta{
		Name: "statefulset-db-1a2b3", Annotations: map[string]string{kueue.IsGroupWorkloadAnnotation: "true"},
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "StatefulSet", Name: "db"}},
	}}}}
	if got := objects.Waiting(); len(got) != 1 || got[0].Kind != "StatefulSet" || got[0].Name != "db" {
		t.Errorf("got %+v", got)
	}
}
