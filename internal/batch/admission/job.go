package admission

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// The size of the largest Job.
const (
	MaxTasks    = 1000
	MaxReplicas = 50_000 // over all tasks
	MaxVolumes  = 100
)

// maxName is the longest label value and host name, which Job and pod names become.
const maxName = 63

var (
	tasksPath   = specPath.Child("tasks")
	volumesPath = specPath.Child("volumes")
)

func (a admitter) job(ctx context.Context, request webhook.Request[*batchv1alpha1.Job]) (field.ErrorList, error) {
	problems := checkJob(request)
	if request.Old != nil {
		return problems, nil
	}
	refusal, err := a.checkQueue(ctx, cmp.Or(request.Object.Spec.Queue, schedulingv1beta1.DefaultQueue))
	return append(problems, refusal...), err
}

// checkJob defaults the Job, and covers all that does not depend on the cluster.
func checkJob(request webhook.Request[*batchv1alpha1.Job]) field.ErrorList {
	if problem := checkSize(&request.Object.Spec); problem != nil {
		return field.ErrorList{problem}
	}
	request.Object.Default()
	if request.Old != nil {
		request.Old.Default()
		keepClaimNames(request.Old.Spec.Volumes, request.Object.Spec.Volumes)
	}

	// The API server generates a name only after admission, so check one like it.
	job, namePath := new(*request.Object), field.NewPath("metadata", "name")
	if job.Name == "" && job.GenerateName != "" {
		job.Name, namePath = names.SimpleNameGenerator.GenerateName(job.GenerateName), field.NewPath("metadata", "generateName")
	}
	if problems := invalid(namePath, job.Name, slices.Concat(content.IsDNS1123Subdomain(job.Name), content.IsLabelValue(job.Name))); len(problems) > 0 {
		return problems
	}

	if problems := checkHostLists(job); len(problems) > 0 {
		return problems
	}
	set, problems := plugins.Parse(job)
	problems = slices.Concat(problems, checkCounts(job), checkExpectedRuntime(job, metadataPath))
	if name := job.Spec.PriorityClassName; name != "" {
		problems = append(problems, invalid(specPath.Child("priorityClassName"), name, content.IsDNS1123Subdomain(name))...)
	}
	if request.Old != nil {
		return append(problems, checkUpdate(request.Old.Spec, job.Spec)...)
	}
	problems = append(problems, checkFixedFields(&job.Spec)...)
	// Pods are built only from a Job that is otherwise sound.
	if len(problems) == 0 {
		problems = checkTemplates(job, set)
	}
	return problems
}

// checkSize comes before all else, which may then loop over replicas and add them up.
func checkSize(spec *batchv1alpha1.JobSpec) *field.Error {
	switch {
	case len(spec.Tasks) == 0:
		return field.Required(tasksPath, "a Job needs at least one task")
	case len(spec.Tasks) > MaxTasks:
		return field.TooMany(tasksPath, len(spec.Tasks), MaxTasks)
	case len(spec.Volumes) > MaxVolumes:
		return field.TooMany(volumesPath, len(spec.Volumes), MaxVolumes)
	}
	var total int64
	for i := range spec.Tasks {
		replicas := spec.Tasks[i].Replicas
		if total += int64(replicas); replicas < 0 {
			return field.Invalid(tasksPath.Index(i).Child("replicas"), replicas, "must not be negative")
		} else if total > MaxReplicas {
			return field.Invalid(tasksPath.Index(i).Child("replicas"), replicas, fmt.Sprintf("a Job may have at most %d replicas over all its tasks", MaxReplicas))
		}
	}
	return nil
}

// checkCounts covers what scaling can break.
func checkCounts(job *batchv1alpha1.Job) (problems field.ErrorList) {
	var total int32
	for i := range job.Spec.Tasks {
		task, path := &job.Spec.Tasks[i], tasksPath.Index(i)
		total += task.Replicas
		problems = append(problems, checkMinimum(*task.MinAvailable, task.Replicas, "task", path)...)
		problems = append(problems, checkPartitions(task, path)...)
		if last := job.Name + "-" + task.Name + "-" + strconv.Itoa(int(max(task.Replicas-1, 0))); len(last) > maxName {
			problems = append(problems, field.Invalid(path.Child("name"), task.Name,
				fmt.Sprintf("the pod name %s would have %d characters, and the limit is %d", last, len(last), maxName)))
		}
	}
	if len(problems) > 0 {
		return problems // the Job's minimum may be the mere sum of those at fault
	}
	return checkMinimum(job.Spec.MinAvailable, total, "Job", specPath)
}

func checkMinimum(minimum, replicas int32, of string, parent *field.Path) field.ErrorList {
	path := parent.Child("minAvailable")
	if minimum > replicas {
		return field.ErrorList{field.Invalid(path, minimum, fmt.Sprintf("must not be greater than the %s's %d replicas", of, replicas))}
	}
	return validation.ValidateNonnegativeField(int64(minimum), path)
}

// checkFixedFields covers what no update can change, apart from the templates.
func checkFixedFields(spec *batchv1alpha1.JobSpec) field.ErrorList {
	problems := slices.Concat(
		invalid(specPath.Child("queue"), spec.Queue, content.IsLabelValue(spec.Queue)), // pods carry it as a label
		invalid(specPath.Child("schedulerName"), spec.SchedulerName, content.IsDNS1123Subdomain(spec.SchedulerName)),
		checkPolicies(spec.Policies, specPath.Child("policies")),
		checkNetworkTopology(spec.NetworkTopology, specPath.Child("networkTopology")),
		checkVolumes(spec.Volumes),
	)
	positions := make(map[string]int, len(spec.Tasks))
	for i := range spec.Tasks {
		task, path := &spec.Tasks[i], tasksPath.Index(i)
		if _, taken := positions[task.Name]; taken {
			problems = append(problems, field.Duplicate(path.Child("name"), task.Name))
		}
		positions[task.Name] = i
		problems = append(problems, invalid(path.Child("name"), task.Name, content.IsDNS1123Subdomain(task.Name))...)
		problems = append(problems, checkPolicies(task.Policies, path.Child("policies"))...)
		problems = append(problems, checkWholeCPUs(task, path)...)
		problems = append(problems, checkExpectedRuntime(&task.Template, path.Child("template", "metadata"))...)
	}
	return append(problems, checkDependencies(spec.Tasks, positions)...)
}

func checkUpdate(old, spec batchv1alpha1.JobSpec) (problems field.ErrorList) {
	const why = "only replicas, minAvailable and priorityClassName can change once a Job exists"
	if len(old.Tasks) == len(spec.Tasks) {
		for i, task := range spec.Tasks {
			task.Replicas, task.MinAvailable = old.Tasks[i].Replicas, old.Tasks[i].MinAvailable
			problems = append(problems, forbidChanges(old.Tasks[i], task, tasksPath.Index(i), why)...)
		}
		spec.Tasks = old.Tasks
	}
	spec.MinAvailable, spec.PriorityClassName = old.MinAvailable, old.PriorityClassName
	return append(problems, forbidChanges(old, spec, specPath, why)...)
}
