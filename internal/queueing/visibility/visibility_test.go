package visibility

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOwnersAreOnlyNamed(t *testing.T) {
	cached := []metav1.OwnerReference{{Kind: "Job", Name: "j", UID: "u", Controller: new(true), BlockOwnerDeletion: new(true)}}
	if got, want := named(cached)[0], (metav1.OwnerReference{Kind: "Job", Name: "j", UID: "u"}); got != want || cached[0].Controller == nil {
		t.Errorf("got %v from %v, want %v", got, cached, want)
	}
}
