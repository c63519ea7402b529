package recreate

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestASilentNodeEndsARequestButNotThePodsOwn(t *testing.T) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: "u"}, Spec: corev1.PodSpec{NodeName: "n"}}
	r := &request{ObjectMeta: metav1.ObjectMeta{
		Labels: map[string]string{podUIDKey: "u"}, CreationTimestamp: metav1.NewTime(time.Now().Add(-2 * agentSilence)),
	}}
	if got := new(controller).hopeless(r, pod); got != "no agent on node n answered within 1m0s" {
		t.Errorf("a user's request: %q", got)
	}
	r.OwnerReferences = []metav1.OwnerReference{{UID: "u", Controller: new(true)}}
	if got := new(controller).hopeless(r, pod); got != "" {
		t.Errorf("the request that ends sidecars: %q", got)
	}
}
