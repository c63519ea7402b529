package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	trainerGroup = "trainer.kubeflow.org"
	// patchManager owns the entry of runtimePatches that steers the job.
	patchManager = "kueue.x-k8s.io/manager"

	runtimePatches Path = "spec.runtimePatches"
	patchedJobs    Path = "trainingRuntimeSpec.template.spec.replicatedJobs"
)

var (
	clusterRuntime = schema.GroupVersionKind{Group: trainerGroup, Version: "v1alpha1", Kind: "ClusterTrainingRuntime"}
	localRuntime   = schema.GroupVersionKind{Group: trainerGroup, Version: "v1alpha1", Kind: "TrainingRuntime"}
)

var trainJob = Row{
	APIVersion: trainerGroup + "/v1alpha1", Kind: "TrainJob", Suspend: "spec.suspend",
	Active: is("status.jobsStatus[*].active"), Succeeded: isTrue("Complete"), Failed: isTrue("Failed"),
	Reads: []schema.GroupVersionKind{clusterRuntime, localRuntime}, SteeredApart: true,
	code: countingJobs("status.jobsStatus", code{read: readTrainJob, steer: steerTrainJob, unsteer: func(obj Object) {
		patchedJobs.Set(ownPatch(obj), nil)
	}}),
}

// readTrainJob renders the JobSet that the job's runtime describes.
func readTrainJob(obj Object, lookup Lookup) ([]PodSet, error) {
	kind, namespace, name := clusterRuntime, "", Path("spec.runtimeRef.name").text(obj)
	if Path("spec.runtimeRef.kind").text(obj) == localRuntime.Kind {
		kind, namespace = localRuntime, Path("metadata.namespace").text(obj)
	}
	runtime := lookup(kind, namespace, name)
	if runtime == nil {
		return nil, fmt.Errorf("the %s %q %w", kind.Kind, name, ErrMissing)
	}
	sets, err := readSets(runtime, "spec.template", replicatedJobs)
	if err != nil {
		return nil, fmt.Errorf("the %s %q: %s", kind.Kind, name, err.Error()) // the field is not the job's
	}
	for i := range sets {
		if err := cmp.Or(sizeTrainer(obj, runtime, &sets[i]), patchTrainer(obj, &sets[i])); err != nil {
			return nil, err
		}
		sets[i].Path = "spec.runtimeRef"
	}
	return sets, nil
}

// sizeTrainer applies the numbers and resources that the job and its runtime's policy set.
func sizeTrainer(obj, runtime Object, set *PodSet) error {
	trainer := child(set.at.join("template.metadata.labels").Get(runtime), trainerGroup+"/trainjob-ancestor-step") == "trainer"
	mpi, launcherWorks := Path("spec.mlPolicy.mpi").Get(runtime) != nil, Path("spec.mlPolicy.mpi.runLauncherAsNode").Get(runtime) == true
	size, times := set.size, set.times
	if trainer {
		size, times = max(Path("spec.mlPolicy.numNodes").tally(runtime), 1), 1
	}
	nodes, err := Path("spec.trainer.numNodes").count(obj, -1)
	switch {
	case err != nil:
		return err
	case nodes < 0:
	case mpi && set.Name == "node" && launcherWorks:
		size = max(nodes-1, 1)
	case mpi && set.Name == "node", !mpi && trainer:
		size = nodes
	}
	const perNode Path = "spec.trainer.resourcesPerNode"
	containers := set.Template.Spec.Containers
	i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == "node" })
	if i >= 0 && perNode.Get(obj) != nil && (trainer || launcherWorks && set.Name == "node") {
		containers[i].Resources = corev1.ResourceRequirements{}
		err = convert(perNode.Get(obj), &containers[i].Resources, perNode)
	}
	return cmp.Or(err, set.resize(size, times))
}

func patchTrainer(obj Object, set *PodSet) error {
	for _, job := range runtimePatches.join("*").join(patchedJobs).join("*").matches(obj) {
		if !strings.EqualFold(Path("name").text(job.value), set.Name) {
			continue
		}
		var patch corev1.PodTemplateSpec
		at := job.path.join("template.spec.template")
		if err := convert(at.Get(obj), &patch, at); err != nil {
			return err
		}
		spec := &set.Template.Spec
		if patch.Spec.Tolerations != nil {
			spec.Tolerations = nil // a patch replaces the list
		}
		spec.Affinity = cmp.Or(patch.Spec.Affinity, spec.Affinity)
		DirectivesOf(&set.Template).Overlay(DirectivesOf(&patch)).Store(&set.Template)
	}
	return nil
}

func ownPatch(obj Object) Object {
	for _, patch := range runtimePatches.list(obj) {
		if child(patch, "manager") == patchManager {
			return patch.(Object)
		}
	}
	return nil
}

// steerTrainJob puts its patch last, where no other can undo it.
func steerTrainJob(obj Object, sets []PodSet, want []Directives) {
	patch := ownPatch(obj)
	if patch == nil {
		patch = Object{"manager": patchManager}
	}
	jobs := make([]any, len(sets))
	for i, set := range sets {
		job := Object{"name": set.Name}
		write(job, "template.spec.template", inTemplate, Directives{}, want[i])
		jobs[i] = job
	}
	patchedJobs.Set(patch, jobs)
	others := slices.DeleteFunc(runtimePatches.list(obj), func(other any) bool { return child(other, "manager") == patchManager })
	runtimePatches.Set(obj, append(others, patch))
}
