package kube

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

// refuser is an API server that calls meanwhile, and then refuses.
type refuser struct{ meanwhile func() }

func (r *refuser) RoundTrip(*http.Request) (*http.Response, error) {
	r.meanwhile()
	return &http.Response{StatusCode: http.StatusForbidden, Body: io.NopCloser(strings.NewReader(""))}, nil
}

func TestARefusedDeletionIsRetractedIfAnyoneCountedOnIt(t *testing.T) {
	server := &refuser{}
	c := must(Connect("test", &rest.Config{Transport: server}, scheme.Scheme))
	store, pod := Watch[*corev1.Pod](c), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "a", UID: "1", ResourceVersion: "1"}}
	must(0, feed[*corev1.Pod]{store}.Replace([]any{pod}, "1"))
	var leaving bool // as a controller has it that reads a pod only when it hears of it
	heard := 0
	store.OnChange(func(_, current *corev1.Pod) { leaving, heard = store.Deleting(current), heard+1 })

	synctest.Test(t, func(t *testing.T) {
		for _, read := range []bool{false, true} {
			server.meanwhile, heard = func() { leaving = read && store.Deleting(pod) }, 0
			if err := store.Delete(t.Context(), pod); err == nil || leaving != read {
				t.Fatalf("the deletion ended with %v, and leaving=%t", err, leaving)
			}
			<-time.After(retractionDelay) // on the bubble's clock
			synctest.Wait()
			if leaving || (heard == 1) != read {
				t.Errorf("with read=%t, the pod was heard of %d times, and leaving=%t", read, heard, leaving)
			}
		}
	})
}
