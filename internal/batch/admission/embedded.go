package admission

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// CheckEmbedded checks a Job's spec that another kind holds at path, for Jobs
// with names like the given one. It changes nothing, and leaves out the state
// of the queue, which counts only when a Job is created.
func CheckEmbedded(name string, spec *batchv1alpha1.JobSpec, path *field.Path) field.ErrorList {
	job := &batchv1alpha1.Job{Spec: *spec.DeepCopy()}
	job.Name = name
	problems := checkJob(webhook.Request[*batchv1alpha1.Job]{Object: job})
	for _, problem := range problems {
		if rest, inSpec := strings.CutPrefix(problem.Field, specPath.String()); inSpec {
			problem.Field = path.String() + rest
		}
	}
	return problems
}
