// Package rollouts reads and steers the rollouts of OpenKruise's workloads, from outside the manager.
package rollouts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	restartAnnotation = "kubectl.kubernetes.io/restartedAt"
	restartVariable   = "RESTARTED_AT"
)

// Pause starts no further update or, with false, goes on. Like the other verbs, it reports whether it changed the object.
func (t Target) Pause(ctx context.Context, paused bool) (bool, error) {
	return t.edit(ctx, func(obj *kube.Unstructured) error { return t.pause(obj.Object, paused) })
}

// Promote lets the update reach all pods but those of a partition.
func (t Target) Promote(ctx context.Context, partition intstr.IntOrString) (bool, error) {
	return t.edit(ctx, func(obj *kube.Unstructured) error { return t.promote(obj.Object, partition) })
}

// Restart has every pod replaced.
func (t Target) Restart(ctx context.Context) (bool, error) {
	return t.edit(ctx, func(obj *kube.Unstructured) error { return t.restart(obj.Object, time.Now()) })
}

// manual reports whether a workload leaves it to others to replace its pods.
func manual(workload fields) bool {
	return slices.Contains([]string{"OnDelete", "NotUpdate"}, workload.text("spec.updateStrategy.type"))
}

var errManual = errors.New("its spec.updateStrategy.type updates a pod only when someone deletes it")

func (k *kind) paused(obj fields) bool {
	workload, k := k.workload(obj)
	return workload.get(k.pace+".paused") == true
}

func (k *kind) pause(obj fields, paused bool) error {
	if k.paused(obj) == paused {
		return nil
	}
	switch workload, k := k.workload(obj); {
	case !paused:
		return workload.set(k.pace+".paused", nil)
	case manual(workload):
		return errManual
	case k.pace == "":
		return errors.New("its subsets are of a kind that cannot be paused")
	default:
		return workload.set(k.pace+".paused", true)
	}
}

func (k *kind) promote(obj fields, partition intstr.IntOrString) error {
	if workload, _ := k.workload(obj); manual(workload) {
		return errManual
	} else if err := k.pause(obj, false); err != nil {
		return err
	}
	var value any = partition.StrVal
	if partition.Type == intstr.Int {
		value = int64(partition.IntVal)
	} else if k == statefulSets {
		return errors.New("--partition must be a number of pods")
	}
	if k == unitedDeployments {
		if value != int64(0) {
			return errors.New("--partition does not apply; edit spec.updateStrategy.manualUpdate.partitions")
		}
		if workload, k := k.workload(obj); workload.get(k.pace+".partition") != nil {
			return errors.Join(workload.set(k.pace+".partition", value), obj.set("spec.updateStrategy.manualUpdate", nil))
		}
		return obj.set("spec.updateStrategy.manualUpdate", nil)
	}
	return errors.Join(obj.set(k.pace+".partition", value), obj.set(k.pace+".selector", nil))
}

func (k *kind) restart(obj fields, now time.Time) error {
	if k == sidecarSets {
		return errors.New("its pods belong to other workloads; restart those")
	} else if k.paused(obj) {
		return errors.New("it is paused; resume it first")
	}
	workload, k := k.workload(obj)
	stamp := now.UTC().Format(time.RFC3339Nano)
	switch containers := workload.objects("spec.template.spec.containers"); v1beta1.PodUpdateStrategyType(workload.text(k.style)) {
	case v1beta1.InPlaceOnlyPodUpdateStrategyType:
		return fmt.Errorf("its %s is InPlaceOnly, which forbids replacing pods", k.style)
	case v1beta1.InPlaceIfPossiblePodUpdateStrategyType:
		// An annotation alone would be copied to the running pods, and restart nothing.
		for _, container := range containers[:min(1, len(containers))] {
			variables, _ := container["env"].([]any)
			variables = slices.DeleteFunc(variables, func(v any) bool { variable, _ := v.(map[string]any); return variable["name"] == restartVariable })
			container["env"] = append(variables, map[string]any{"name": restartVariable, "value": stamp})
		}
	}
	annotations := workload.object("spec.template.metadata.annotations")
	if annotations == nil {
		annotations = fields{}
	}
	annotations[restartAnnotation] = stamp
	return workload.set("spec.template.metadata.annotations", map[string]any(annotations))
}
