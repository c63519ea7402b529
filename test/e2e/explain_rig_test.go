package e2e

import (
	"os"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/test/harness"
)

var (
	explainGangJob  = schema.GroupKind{Group: "batch.volcano.sh", Kind: "Job"}
	explainBatchJob = schema.GroupKind{Group: "batch", Kind: "Job"}
	explainGroup    = schema.GroupKind{Group: "scheduling.volcano.sh", Kind: "PodGroup"}
	explainWorkload = schema.GroupKind{Group: "kueue.x-k8s.io", Kind: "Workload"}
	explainPod      = schema.GroupKind{Kind: "Pod"}
)

func explainRuns(a answer.Answer) bool { return a.State == answer.Running }

func explainWant(e *harness.Env, text string, parts ...string) {
	e.T.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			e.T.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func explainRead(e *harness.Env, path string) string {
	e.T.Helper()
	text, err := os.ReadFile(path)
	e.Must(err)
	return string(text)
}
