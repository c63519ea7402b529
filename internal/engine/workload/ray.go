package workload

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var (
	rayClusterKind = schema.GroupVersionKind{Group: "ray.io", Version: "v1", Kind: "RayCluster"}
	rayGroups      = []PodSetRule{
		{At: "headGroupSpec", Name: "head", Template: "template"},
		{At: "workerGroupSpecs[*]", NameFrom: "groupName", Template: "template", Count: "replicas"},
	}
)

var rayCluster = Row{
	APIVersion: "ray.io/v1", Kind: "RayCluster", Suspend: "spec.suspend", Elastic: true,
	Active: is("status.state", "ready"), PodsReady: is("status.state", "ready"),
	code: ray{spec: "spec"}.code(),
}

var rayService = Row{
	APIVersion: "ray.io/v1", Kind: "RayService", Suspend: "spec.rayClusterConfig.suspend", Elastic: true,
	Active: isTrue("Ready"), PodsReady: isTrue("Ready"),
	Reads: []schema.GroupVersionKind{rayClusterKind},
	code:  ray{spec: "spec.rayClusterConfig", child: "status.activeServiceStatus.rayClusterName"}.code(),
}

const rayJobPhase = "status.jobDeploymentStatus"

var (
	rayJobCluster = ray{spec: "spec.rayClusterSpec", child: "status.rayClusterName"}
	rayJobEnded   = is(rayJobPhase, "Complete", "Failed")
	rayJobWon     = is("status.jobStatus", "SUCCEEDED")
)

var rayJob = Row{
	APIVersion: "ray.io/v1", Kind: "RayJob", Suspend: "spec.suspend", Elastic: true,
	Active:    &Test{All: []Test{{Path: rayJobPhase}, {Not: is(rayJobPhase, "Suspended", "ValidationFailed")}}},
	PodsReady: is("status.rayClusterStatus.state", "ready"),
	Succeeded: &Test{All: []Test{*rayJobEnded, *rayJobWon}},
	Failed:    &Test{All: []Test{*rayJobEnded, {Not: rayJobWon}}},
	Message:   "status.message",
	Paused:    is(rayJobPhase, "ValidationFailed"),
	Ignored:   &Test{All: []Test{{Path: "spec.clusterSelector"}, {Not: is("spec.rayClusterSpec")}}},
	Reads:     []schema.GroupVersionKind{rayClusterKind},
	code:      code{read: readRayJob, steer: steerRayJob, check: checkRayJob},
}

// ray says where a kind describes its Ray cluster, and where it names the RayCluster made from that.
type ray struct{ spec, child Path }

func (r ray) code() code { return code{read: r.read, check: r.check} }

func (r ray) autoscales(obj Object) bool {
	return r.spec.join("enableInTreeAutoscaling").Get(obj) == true
}

func (r ray) read(obj Object, lookup Lookup) ([]PodSet, error) {
	if head := r.spec.join("headGroupSpec"); head.Get(obj) == nil {
		return nil, field.Required(head.Field(), "")
	}
	sets, err := readSets(obj, r.spec, rayGroups...)
	if err != nil {
		return nil, err
	}
	var scaled []any // the autoscaler edits the RayCluster, not its owner
	if name := r.child.text(obj); name != "" && r.autoscales(obj) {
		scaled = Path("spec.workerGroupSpecs").list(lookup(rayClusterKind, Path("metadata.namespace").text(obj), name))
	}
	for i := 1; i < len(sets); i++ {
		set, group := &sets[i], sets[i].at.Get(obj)
		for _, live := range scaled {
			if strings.EqualFold(Path("groupName").text(live), set.Name) && child(live, "replicas") != nil {
				set.size = Path("replicas").tally(live)
			}
		}
		if err := set.resize(max(set.size, Path("minReplicas").tally(group)), max(Path("numOfHosts").tally(group), 1)); err != nil {
			return nil, err
		}
	}
	if r.autoscales(obj) {
		sidecar := corev1.Container{Name: "autoscaler", Resources: corev1.ResourceRequirements{Requests: amounts("500m", "512Mi"), Limits: amounts("500m", "512Mi")}}
		if own := r.spec.join("autoscalerOptions.resources"); own.Get(obj) != nil {
			sidecar.Resources = corev1.ResourceRequirements{}
			err = convert(own.Get(obj), &sidecar.Resources, own)
		}
		sets[0].Template.Spec.Containers = append(sets[0].Template.Spec.Containers, sidecar)
	}
	return sets, err
}

func (r ray) check(obj Object, elastic bool) field.ErrorList {
	if r.autoscales(obj) && !elastic {
		return field.ErrorList{field.Invalid(r.spec.join("enableInTreeAutoscaling").Field(), true, "only an elastic job may scale beyond what was admitted")}
	}
	return nil
}

func amounts(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}

const submitterTemplate Path = "spec.submitterPodTemplate"

func readRayJob(obj Object, lookup Lookup) ([]PodSet, error) {
	sets, err := rayJobCluster.read(obj, lookup)
	if err != nil {
		return nil, err
	}
	head := &sets[0].Template.Spec
	submitter := corev1.Container{Name: "ray-job-submitter", Resources: corev1.ResourceRequirements{Requests: amounts("500m", "200Mi"), Limits: amounts("1", "1Gi")}}
	if len(head.Containers) > 0 {
		submitter.Image = head.Containers[0].Image
	}
	switch cmp.Or(Path("spec.submissionMode").text(obj), "K8sJobMode") {
	case "SidecarMode":
		head.Containers = append(head.Containers, submitter)
	case "K8sJobMode":
		set := PodSet{Name: "submitter", Count: 1, Path: submitterTemplate}
		if own := submitterTemplate.Get(obj); own != nil {
			err = convert(own, &set.Template, submitterTemplate)
		} else {
			set.Template.Spec = corev1.PodSpec{Containers: []corev1.Container{submitter}, RestartPolicy: corev1.RestartPolicyNever}
		}
		sets = append(sets, set)
	}
	return sets, err
}

// steerRayJob spells out the default submitter, since there is nowhere else to steer it.
func steerRayJob(obj Object, sets []PodSet, want []Directives) {
	i := slices.IndexFunc(sets, func(set PodSet) bool { return set.Path == submitterTemplate })
	if i >= 0 && submitterTemplate.Get(obj) == nil && !want[i].Equal(Directives{}) {
		submitterTemplate.Set(obj, tree(sets[i].Template))
	}
	steerTemplates(obj, sets, want)
}

func checkRayJob(obj Object, elastic bool) field.ErrorList {
	problems := rayJobCluster.check(obj, elastic)
	if selector := Path("spec.clusterSelector"); is(selector).Holds(obj) {
		problems = append(problems, field.Forbidden(selector.Field(), "a queued RayJob either selects a cluster or describes one"))
	}
	if shutdown := Path("spec.shutdownAfterJobFinishes"); shutdown.Get(obj) != true {
		problems = append(problems, field.Invalid(shutdown.Field(), false, "must be true, or the cluster would outlive its quota"))
	}
	return problems
}
