package claim

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
)

func TestNames(t *testing.T) {
	job := schema.GroupKind{Group: "batch", Kind: "Job"}
	// printf 'Job\nbatch\ntrain\nu' | sha1sum
	if got := Name(job, "train", "u"); got != "job-train-e479b" {
		t.Errorf("got %s", got)
	}
	for _, name := range []string{strings.Repeat("a", 253), strings.Repeat("a", 242) + ".b"} {
		if complaints := validation.IsDNS1123Subdomain(Name(job, name, "u")); len(complaints) > 0 {
			t.Errorf("%s: %v", name, complaints)
		}
	}
}
