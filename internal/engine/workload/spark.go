package workload

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	sparkState    Path = "status.applicationState.state"
	sparkSelector Path = "spec.nodeSelector"
)

var sparkApplication = Row{
	APIVersion: "sparkoperator.k8s.io/v1beta2", Kind: "SparkApplication", Suspend: "spec.suspend",
	Active:    is(sparkState, "SUBMITTED", "RUNNING", "SUSPENDING"),
	Succeeded: is(sparkState, "COMPLETED"), Failed: is(sparkState, "FAILED", "SUBMISSION_FAILED"),
	Message: "status.applicationState.errorMessage",
	code:    code{read: readSpark, steer: steerSpark, ready: sparkReady, check: checkSpark},
}

// sparkRole is the part of spec.driver or spec.executor that bears on quota and placement.
type sparkRole struct {
	Directives
	Template          corev1.PodTemplateSpec `json:"template"`
	Affinity          *corev1.Affinity       `json:"affinity"`
	PriorityClassName string                 `json:"priorityClassName"`
	InitContainers    []corev1.Container     `json:"initContainers"`
	Sidecars          []corev1.Container     `json:"sidecars"`
	Cores             *resource.Quantity     `json:"cores"`
	CoreRequest       *resource.Quantity     `json:"coreRequest"`
	CoreLimit         *resource.Quantity     `json:"coreLimit"`
	Memory            string                 `json:"memory"`
	MemoryLimit       string                 `json:"memoryLimit"`
	GPU               struct {
		Name     corev1.ResourceName `json:"name"`
		Quantity resource.Quantity   `json:"quantity"`
	} `json:"gpu"`
}

func readSpark(obj Object, _ Lookup) ([]PodSet, error) {
	executors, err := Path("spec.executor.instances").count(obj, 0)
	sets := []PodSet{{Name: "driver", Count: 1, Path: "spec.driver"}, {Name: "executor", Count: executors, Path: "spec.executor"}}
	return sets, cmp.Or(err, readSparkRole(obj, &sets[0]), readSparkRole(obj, &sets[1]))
}

func readSparkRole(obj Object, set *PodSet) error {
	var role sparkRole
	var shared Directives
	if err := cmp.Or(convert(set.Path.Get(obj), &role, set.Path), convert(sparkSelector.Get(obj), &shared.NodeSelector, sparkSelector)); err != nil {
		return err
	}
	set.Template = role.Template
	DirectivesOf(&set.Template).Overlay(shared).Overlay(role.Directives).Store(&set.Template)
	spec := &set.Template.Spec
	spec.Affinity, spec.PriorityClassName = cmp.Or(role.Affinity, spec.Affinity), cmp.Or(role.PriorityClassName, spec.PriorityClassName)
	if len(spec.Containers) == 0 {
		spec.Containers = []corev1.Container{{Name: sparkContainer(set.Name)}}
	}
	spec.InitContainers, spec.Containers = append(spec.InitContainers, role.InitContainers...), append(spec.Containers, role.Sidecars...)

	memory, err := javaSize(role.Memory, set.Path.join("memory"))
	memoryLimit, limitErr := javaSize(role.MemoryLimit, set.Path.join("memoryLimit"))
	main := &spec.Containers[max(slices.IndexFunc(spec.Containers, func(c corev1.Container) bool { return c.Name == sparkContainer(set.Name) }), 0)].Resources
	put := func(list *corev1.ResourceList, name corev1.ResourceName, amount *resource.Quantity) {
		if amount == nil || amount.IsZero() || name == "" {
			return
		} else if *list == nil {
			*list = corev1.ResourceList{}
		}
		(*list)[name] = *amount
	}
	put(&main.Requests, corev1.ResourceCPU, cmp.Or(role.CoreRequest, role.Cores))
	put(&main.Limits, corev1.ResourceCPU, role.CoreLimit)
	put(&main.Requests, corev1.ResourceMemory, memory)
	put(&main.Limits, corev1.ResourceMemory, memoryLimit)
	put(&main.Limits, role.GPU.Name, &role.GPU.Quantity)
	return cmp.Or(err, limitErr)
}

func sparkContainer(role string) string { return "spark-kubernetes-" + role }

var javaSizes = regexp.MustCompile(`^([0-9]{1,15})(?:([kmgtp])i?b?|(b))?$`)

// javaSize reads sizes such as 512m, whose units are binary. Spark's default unit is the mebibyte.
func javaSize(text string, path Path) (*resource.Quantity, error) {
	if text == "" {
		return nil, nil
	}
	parts := javaSizes.FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return nil, field.Invalid(path.Field(), text, "must be a size such as 512m or 2g")
	}
	if parts[3] != "" {
		bytes, err := strconv.ParseInt(parts[1], 10, 64)
		return resource.NewQuantity(bytes, resource.BinarySI), err
	}
	return new(resource.MustParse(parts[1] + strings.ToUpper(cmp.Or(parts[2], "m")) + "i")), nil
}

var inSparkRole = map[string]Path{
	"labels": "labels", "annotations": "annotations", "nodeSelector": "nodeSelector", "tolerations": "tolerations",
	"schedulingGates": "template.spec.schedulingGates",
}

func steerSpark(obj Object, sets []PodSet, want []Directives) {
	// The operator refuses a selector for all roles beside one for each.
	shared := sparkSelector.Get(obj) != nil
	sparkSelector.Set(obj, nil)
	for i, set := range sets {
		have := DirectivesOf(&set.Template)
		if shared {
			have.NodeSelector = nil
		}
		if containers := set.Path.join("template.spec.containers"); len(want[i].SchedulingGates) > 0 && containers.Get(obj) == nil {
			containers.Set(obj, []any{Object{"name": sparkContainer(set.Name)}})
		}
		write(obj, set.Path, inSparkRole, have, want[i])
	}
}

func sparkReady(obj Object, sets []PodSet) bool {
	up := slices.DeleteFunc(Path("status.executorState.*").matches(obj), func(m match) bool { return m.value != "RUNNING" && m.value != "COMPLETED" })
	return sparkState.text(obj) == "RUNNING" && len(up) >= int(sets[1].Count)
}

func checkSpark(obj Object, _ bool) (problems field.ErrorList) {
	if mode := Path("spec.mode"); cmp.Or(mode.text(obj), "cluster") != "cluster" {
		problems = append(problems, field.NotSupported(mode.Field(), mode.text(obj), []string{"cluster"}))
	}
	if dynamic := Path("spec.dynamicAllocation.enabled"); dynamic.Get(obj) == true {
		problems = append(problems, field.Invalid(dynamic.Field(), true, "a queued application cannot grow beyond what was admitted"))
	}
	return problems
}
