// Package launch starts a pod's containers in order of priority. Each container
// reads a key of a ConfigMap, so the kubelet holds it back until the key is there.
package launch

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"

	"fairlead.dev/fairlead/internal/apps/podhook"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	orderKey      = "apps.kruise.io/container-launch-priority"
	completedKey  = "apps.kruise.io/container-launch-priority-completed"
	ordered       = "Ordered"
	priorityEnv   = "KRUISE_CONTAINER_PRIORITY"
	barrierEnv    = "KRUISE_CONTAINER_BARRIER"
	barrierSuffix = "-barrier"
	keyPrefix     = "p_"
)

// AddStep has new pods that ask for an order made to wait for their barrier.
func AddStep(c *kube.Cluster) {
	hook := podhook.For(c)
	hook.Select(fmt.Sprintf("object.metadata.?annotations[?%q].orValue('') == %q || "+
		"object.spec.?containers.orValue([]).exists(c, has(c.env) && c.env.exists(e, e.name == %q))", orderKey, ordered, priorityEnv))
	hook.Add(podhook.LaunchPriority, func(_ context.Context, request podhook.Request) error {
		if problem := bar(request.Pod); problem != nil {
			return apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, request.Pod.Name, field.ErrorList{problem})
		}
		return nil
	})
}

func bar(pod *corev1.Pod) *field.Error {
	priorities, problem := asked(pod)
	if problem != nil || len(priorities) == 0 || slices.Min(priorities) == slices.Max(priorities) {
		return problem
	}
	if pod.Name == "" && pod.GenerateName != "" {
		pod.Name = names.SimpleNameGenerator.GenerateName(pod.GenerateName)
	}
	if limit := validation.DNS1123SubdomainMaxLength - len(barrierSuffix); len(pod.Name) > limit {
		return field.TooLong(field.NewPath("metadata", "name"), pod.Name, limit)
	}
	// A copy of another pod brings that pod's barrier and its progress.
	delete(pod.Annotations, completedKey)
	for i, priority := range priorities {
		c := &pod.Spec.Containers[i]
		c.Env = append(slices.DeleteFunc(c.Env, func(e corev1.EnvVar) bool { return e.Name == barrierEnv }), corev1.EnvVar{
			Name: barrierEnv, ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: pod.Name + barrierSuffix}, Key: keyPrefix + strconv.Itoa(priority),
			}},
		})
	}
	return nil
}

func asked(pod *corev1.Pod) ([]int, *field.Error) {
	priorities := make([]int, len(pod.Spec.Containers))
	for i, c := range pod.Spec.Containers {
		if pod.Annotations[orderKey] == ordered {
			priorities[i] = -i
			continue
		}
		for j, e := range c.Env {
			if e.Name != priorityEnv {
				continue
			}
			var err error
			if priorities[i], err = strconv.Atoi(e.Value); err != nil {
				return nil, field.Invalid(field.NewPath("spec", "containers").Index(i).Child("env").Index(j).Child("value"), e.Value, priorityEnv+" must be an integer")
			}
		}
	}
	return priorities, nil
}

// Priority returns the priority at which a container of a stored pod starts, if it has one.
func Priority(c *corev1.Container) (int, bool) {
	for _, e := range c.Env {
		if e.Name == barrierEnv && e.ValueFrom != nil && e.ValueFrom.ConfigMapKeyRef != nil {
			priority, err := strconv.Atoi(strings.TrimPrefix(e.ValueFrom.ConfigMapKeyRef.Key, keyPrefix))
			return priority, err == nil
		}
	}
	return 0, false
}
