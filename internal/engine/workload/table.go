package workload

import (
	"slices"
	"strconv"
	"strings"
)

// The names of rows that others treat specially.
const (
	BatchJob   = "batch/job"
	VolcanoJob = "batch.volcano.sh/job"
)

// Builtin returns the rows that need no configuration.
func Builtin() []Row {
	return []Row{
		batchJob, jobSet,
		mpiJob(),
		pyTorchJob,
		kubeflow("v1", "XGBoostJob", "xgb", "Master", "Worker"),
		kubeflow("v1", "PaddleJob", "paddle", "Master", "Worker"),
		kubeflow("v1", "JAXJob", "jax", "Worker"),
		kubeflow("v1", "TFJob", "tf", "Chief", "Master", "PS", "Worker", "Evaluator"),
		trainJob, rayCluster, rayJob, rayService, appWrapper, sparkApplication, volcanoJob,
	}
}

func isTrue(condition string) *Test { return &Test{Condition: condition} }

func is(path Path, values ...string) *Test { return &Test{Path: path, In: values} }

const completionIndex = "batch.kubernetes.io/job-completion-index"

var batchJob = Row{
	APIVersion: "batch/v1", Kind: "Job", Suspend: "spec.suspend", Elastic: true,
	PodSets: []PodSetRule{{At: "spec", Name: "main", Template: "template", Count: "parallelism", AtMost: "completions", IndexLabel: completionIndex}},
	Active:  is("status.active"), Succeeded: isTrue("Complete"), Failed: isTrue("Failed"),
	code: code{
		ready: func(obj Object, sets []PodSet) bool {
			uncounted := len(Path("status.uncountedTerminatedPods.succeeded").list(obj))
			return int(Path("status.ready").tally(obj))+batchJobDone(obj)+uncounted >= int(sets[0].Count)
		},
		reclaimable: func(obj Object, set PodSet) int32 {
			completions, _ := Path("spec.completions").count(obj, set.Count) // Read has checked it
			return set.Count - int32(max(int(completions)-batchJobDone(obj), 0))
		},
	},
}

// batchJobDone counts the completions that need no further pod.
func batchJobDone(obj Object) int {
	done := int(Path("status.succeeded").tally(obj))
	for span := range strings.SplitSeq(Path("status.failedIndexes").text(obj), ",") {
		ends := strings.Split(span, "-")
		first, err := strconv.Atoi(ends[0])
		if last, _ := strconv.Atoi(ends[len(ends)-1]); err == nil {
			done += max(last-first+1, 0)
		}
	}
	return done
}

var replicatedJobs = PodSetRule{
	At: "spec.replicatedJobs[*]", NameFrom: "name", Template: "template.spec.template",
	Count: "template.spec.parallelism", AtMost: "template.spec.completions", Times: "replicas",
	IndexLabel: completionIndex, GroupLabel: "jobset.sigs.k8s.io/job-index",
}

var jobSet = Row{
	APIVersion: "jobset.x-k8s.io/v1alpha2", Kind: "JobSet", Suspend: "spec.suspend",
	PodSets: []PodSetRule{replicatedJobs},
	Active:  is("status.replicatedJobsStatus[*].active"), Succeeded: isTrue("Completed"), Failed: isTrue("Failed"),
	code: countingJobs("status.replicatedJobsStatus", code{}),
}

// countingJobs completes the code of a kind whose status counts child Jobs by pod set.
func countingJobs(statuses Path, c code) code {
	jobs := func(obj Object, set PodSet, state Path) int32 {
		for _, status := range statuses.list(obj) {
			if strings.EqualFold(Path("name").text(status), set.Name) {
				return min(state.tally(status), set.times)
			}
		}
		return 0
	}
	c.ready = func(obj Object, sets []PodSet) bool {
		return !slices.ContainsFunc(sets, func(set PodSet) bool { return jobs(obj, set, "ready") < set.times-jobs(obj, set, "succeeded") })
	}
	c.reclaimable = func(obj Object, set PodSet) int32 { return jobs(obj, set, "succeeded") * set.size }
	return c
}

var pyTorchJob = kubeflow("v1", "PyTorchJob", "pytorch", "Master", "Worker")

func kubeflow(version, kind, prefix string, roles ...string) Row {
	row := Row{
		APIVersion: "kubeflow.org/" + version, Kind: kind,
		Suspend: "spec.runPolicy.suspend", PriorityClass: "spec.runPolicy.schedulingPolicy.priorityClass",
		Active: is("status.replicaStatuses.*.active"), PodsReady: isTrue("Running"), Succeeded: isTrue("Succeeded"), Failed: isTrue("Failed"),
	}
	for _, role := range roles {
		row.PodSets = append(row.PodSets, PodSetRule{
			At: Path("spec." + prefix + "ReplicaSpecs." + role), Template: "template", Count: "replicas", IndexLabel: "training.kubeflow.org/replica-index",
		})
	}
	return row
}

func mpiJob() Row {
	row := kubeflow("v2beta1", "MPIJob", "mpi", "Launcher", "Worker")
	row.read = func(obj Object, _ Lookup) ([]PodSet, error) {
		sets, err := readSets(obj, "", row.PodSets...)
		if len(sets) == 2 && Path("spec.runLauncherAsWorker").Get(obj) == true {
			sets[1].Ranks.First = 1 // the launcher is number 0
		}
		return sets, err
	}
	return row
}

// A Volcano Job has no switch. Its controller notes an admission in the status
// before it makes a pod, and takes the note back once they are all gone.
var volcanoJob = Row{
	APIVersion: "batch.volcano.sh/v1alpha1", Kind: "Job", PriorityClass: "spec.priorityClassName",
	Active:    is("status.progress.workload"),
	PodsReady: is("status.state.phase", "Running", "Completing"),
	Paused:    is("status.state.phase", "Aborted"),
	Succeeded: is("status.state.phase", "Completed"), Failed: is("status.state.phase", "Failed", "Terminated"),
	Message: "status.state.message",
	code: code{
		read: func(obj Object, _ Lookup) ([]PodSet, error) {
			sets, err := readSets(obj, "", PodSetRule{At: "spec.tasks[*]", NameFrom: "name", Template: "template", Count: "replicas", IndexLabel: "volcano.sh/task-index"})
			for i := range sets {
				if sets[i].at.join("replicas").Get(obj) == nil {
					sets[i].Count = 0 // here a missing count is none
				}
			}
			spareTasks(obj, sets)
			return sets, err
		},
		reclaimable: func(obj Object, set PodSet) int32 {
			return Path("phase.Succeeded").tally(child(Path("status.taskStatusCount").Get(obj), set.Name))
		},
	},
}

// spareTasks marks the pods beyond each task's minAvailable. Where the job's
// own asks for more than those add up to, the first tasks make up the rest.
func spareTasks(job Object, sets []PodSet) {
	lacking := int64(max(Path("spec.minAvailable").tally(job), 1))
	for i, set := range sets {
		if least := set.at.join("minAvailable"); least.Get(job) != nil {
			sets[i].Spare = max(set.Count-least.tally(job), 0)
		}
		lacking -= int64(set.Count - sets[i].Spare)
	}
	for i := range sets {
		needed := min(max(lacking, 0), int64(sets[i].Spare))
		sets[i].Spare, lacking = sets[i].Spare-int32(needed), lacking-needed
	}
}
