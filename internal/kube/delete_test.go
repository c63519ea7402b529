package kube

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

func TestADeletionThatTimesOutIsReadBack(t *testing.T) {
	for name, landsAfter := range map[string]int32{"at once": 1, "late": 2, "never": 100} {
		t.Run(name, func(t *testing.T) {
			var deletions atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch w.Header().Set("Content-Type", "application/json"); {
				case r.Method == http.MethodDelete:
					deletions.Add(1)
					w.WriteHeader(http.StatusGatewayTimeout)
				case deletions.Load() >= landsAfter:
					w.WriteHeader(http.StatusNotFound)
				default:
					fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "uid": "1"}}`)
				}
			}))
			defer server.Close()
			c := must(Connect("test", &rest.Config{Host: server.URL}, scheme.Scheme))
			taken, err := ClientFor[*corev1.Pod](c).Take(t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: "p", UID: "1"}})
			if want := name != "never"; taken != want || (err == nil) != want {
				t.Errorf("got %t, %v", taken, err)
			}
		})
	}
}
