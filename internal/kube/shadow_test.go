package kube

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

func TestAShadowThatIsNotReadForgetsWhatCameAndWent(t *testing.T) {
	c := must(Connect("test", &rest.Config{}, scheme.Scheme))
	shadow := must(c.Shadow())
	seen, origin := Watch[*corev1.Pod](shadow.Cluster), feed[*corev1.Pod]{Watch[*corev1.Pod](c)}
	pod := func(name, version string) *corev1.Pod {
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, ResourceVersion: version}}
	}
	must(0, origin.Replace([]any{pod("stays", "1"), pod("goes", "2"), pod("returns", "3")}, "3"))
	must(0, origin.Replace([]any{pod("stays", "1")}, "4"))
	if left := shadow.Prune(); left != 1 {
		t.Errorf("%d pods are kept for it", left)
	}
	must(0, origin.Replace([]any{pod("stays", "1"), pod("returns", "5")}, "5"))
	if shadow.CatchUp(); len(seen.List()) != 2 {
		t.Errorf("it sees %v", seen.List())
	}
}
