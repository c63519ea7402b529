package jobs

import (
	"context"
	"fmt"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/queueing/claim"
)

// What is particular to batch/v1 Jobs: partial admission, and the API server's rules for their templates.

const (
	parallelism workload.Path = "spec.parallelism"
	completions workload.Path = "spec.completions"
)

func (v *view) isBatchJob() bool { return v.reader.Name() == workload.BatchJob }

// identityLabels tie a template to its one Job. They must stay there, and stay out of a Workload.
func (v *view) identityLabels() []string {
	if !v.isBatchJob() {
		return nil
	}
	return []string{"job-name", "controller-uid", batchv1.ControllerUidLabel}
}

// minParallelism returns 0 unless the job accepts fewer pods than it asks for.
func (v *view) minParallelism() int32 {
	least, err := strconv.ParseInt(v.object.GetAnnotations()[kueue.JobMinParallelismAnnotation], 10, 32)
	if err != nil || !v.isBatchJob() {
		return 0
	}
	return int32(least)
}

func (v *view) completionsFollow() bool {
	follow, _ := strconv.ParseBool(v.object.GetAnnotations()[kueue.JobCompletionsEqualParallelAnnotation])
	return follow
}

// setParallelism sizes a Job whose Workload allows partial admission.
func (v *view) setParallelism(edited workload.Object, wl *kueue.Workload, count func(*kueue.PodSet) int32) {
	set := podSetIn(wl, v.sets[0].Name)
	if !v.isBatchJob() || set == nil || set.MinCount == nil || !v.fits(wl) || count(set) == v.sets[0].Count {
		return
	}
	parallelism.Set(edited, int64(count(set)))
	if v.completionsFollow() {
		completions.Set(edited, int64(count(set)))
	}
}

// admittedSize is the parallelism that a Job starts with. Pods that are done were
// not asked for, so a grant of all the others is a grant in full.
func (v *view) admittedSize(wl *kueue.Workload, set *kueue.PodSet) int32 {
	own, pods := v.sets[0], granted(wl, set)
	if own.Count == set.Count && own.Count-max(0, v.reader.Reclaimable(v.tree, own)) <= pods {
		return set.Count
	}
	return pods
}

// clearStartTime reports whether it had to. Before Kubernetes 1.36, nothing else
// does, and the template of a Job that has a start time cannot change.
func (j *job) clearStartTime(ctx context.Context) (bool, error) {
	if typed, ok := j.object.(*batchv1.Job); !ok || typed.Status.StartTime == nil {
		return false, nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"status":{"startTime":null}}`, j.object.GetResourceVersion())
	return true, j.source.patch(ctx, j.object, types.MergePatchType, patch, "status")
}

// checkPartialAdmission covers a job and, unless old is nil, its change.
func (v *view) checkPartialAdmission(old *view) (problems field.ErrorList) {
	leastPath, followPath := claim.AnnotationPath(kueue.JobMinParallelismAnnotation), claim.AnnotationPath(kueue.JobCompletionsEqualParallelAnnotation)
	least, partial := v.object.GetAnnotations()[kueue.JobMinParallelismAnnotation]
	if !v.isBatchJob() {
		if partial {
			problems = append(problems, field.Forbidden(leastPath, "only a batch/v1 Job can be admitted in part"))
		}
		return problems
	}
	// An admitted Job may have been cut down to its minimum.
	if fresh := old == nil || old.minParallelism() != v.minParallelism() || old.minParallelism() == 0; partial && fresh {
		if v.minParallelism() <= 0 || v.minParallelism() >= v.sets[0].Count {
			problems = append(problems, field.Invalid(leastPath, least, fmt.Sprintf("must be above 0 and below the Job's %d pods", v.sets[0].Count)))
		}
	}
	if partial && claim.Elastic(v.object) {
		problems = append(problems, field.Forbidden(leastPath, "an elastic Job cannot be admitted in part"))
	}
	if text, set := v.object.GetAnnotations()[kueue.JobCompletionsEqualParallelAnnotation]; set {
		switch follow, err := strconv.ParseBool(text); {
		case err != nil:
			problems = append(problems, field.Invalid(followPath, text, "must be true or false"))
		case follow && workload.Path("spec.completionMode").Get(v.tree) != string(batchv1.IndexedCompletion):
			problems = append(problems, field.Invalid(followPath, text, "only an Indexed Job can change its completions"))
		case follow && parallelism.Get(v.tree) != completions.Get(v.tree):
			problems = append(problems, field.Invalid(completions.Field(), completions.Get(v.tree), "must equal parallelism, as "+kueue.JobCompletionsEqualParallelAnnotation+" says"))
		}
	}
	if old == nil || old.suspended() {
		return problems
	}
	if old.minParallelism() > 0 && parallelism.Get(old.tree) != parallelism.Get(v.tree) {
		problems = append(problems, field.Forbidden(parallelism.Field(), "cannot change while a Job that allows partial admission runs"))
	}
	if old.completionsFollow() != v.completionsFollow() {
		problems = append(problems, field.Forbidden(followPath, "cannot change unless the job is suspended"))
	}
	return problems
}
