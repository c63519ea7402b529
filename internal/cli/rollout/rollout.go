// Package rollout is the command that watches and steers the rollouts of OpenKruise's workloads.
package rollout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	restartAnnotation = "kubectl.kubernetes.io/restartedAt"
	restartVariable   = "RESTARTED_AT"
)

// Command returns "fairlead rollout".
func Command(env *kit.Env) *cobra.Command {
	return kit.Group("rollout", "Watch and steer the rollout of a CloneSet, StatefulSet, DaemonSet, SidecarSet or UnitedDeployment",
		statusCommand(env), historyCommand(env), undoCommand(env), promoteCommand(env),
		editCommand(env, "pause", "Start no further update", "paused", func(k *kind, obj fields) error { return k.pause(obj, true) }),
		editCommand(env, "resume", "Go on with a paused rollout", "resumed", func(k *kind, obj fields) error { return k.pause(obj, false) }),
		editCommand(env, "restart", "Replace every pod, within the update strategy", "restarted", func(k *kind, obj fields) error { return k.restart(obj, time.Now()) }),
	)
}

func verb(env *kit.Env, name, short string, run func(context.Context, target) error) *cobra.Command {
	return &cobra.Command{Use: name + " KIND/NAME", Short: short, Args: cobra.RangeArgs(1, 2), RunE: func(cmd *cobra.Command, args []string) error {
		t, err := find(env, args)
		if err != nil {
			return err
		}
		return run(cmd.Context(), t)
	}}
}

func editCommand(env *kit.Env, name, short, done string, change func(*kind, fields) error) *cobra.Command {
	return verb(env, name, short, func(ctx context.Context, t target) error {
		return t.steer(ctx, env, done, func(obj *kube.Unstructured) error { return change(t.kind, obj.Object) })
	})
}

// steer edits the object and says what came of it.
func (t target) steer(ctx context.Context, env *kit.Env, done string, change func(*kube.Unstructured) error) error {
	changed, err := t.edit(ctx, change)
	if err != nil {
		return fmt.Errorf("%s: %w", t, err)
	} else if !changed {
		done = "unchanged"
	}
	_, err = fmt.Fprintln(env.Out, t, done)
	return err
}

func promoteCommand(env *kit.Env) *cobra.Command {
	var partition string
	cmd := editCommand(env, "promote", "Let the update reach the pods that a partition, a selector or a pause holds back", "promoted",
		func(k *kind, obj fields) error { return k.promote(obj, intstr.Parse(partition)) })
	cmd.Flags().StringVar(&partition, "partition", "0", "how many pods, or what percentage, still stay on the old revision")
	return cmd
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
