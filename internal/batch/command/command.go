// Package command delivers Commands to the objects that they target.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/rest"

	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

const workers = 8

// Refusal is the error of a Command that can never be carried out. It becomes
// an Event on the target, and the Command is not tried again.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Consume runs the Commands that target the kind in targets. Each is run and only
// then deleted, so a crash loses none. One target's Commands run one at a time,
// oldest first, so only the latest can come again.
//
// run gets the cached target. It is called again until it returns nil or a
// Refusal, and perhaps after a crash, so a Command that has taken effect must take none again.
func Consume[T kube.Object](c *kube.Cluster, targets *kube.Store[T], run func(context.Context, T, *busv1alpha1.Command) error) {
	k := &consumer[T]{
		cluster: c, commands: kube.Watch[*busv1alpha1.Command](c), targets: targets, run: run,
		kind: c.KindOf(kube.New[T]()).GroupKind(),
	}
	k.addressedTo = k.commands.Index("target/"+k.kind.String(), func(command *busv1alpha1.Command) []string {
		if key, ok := k.targetOf(command); ok {
			return []string{key.String()}
		}
		return nil
	})
	controller := kube.NewController(c, targets.Name()+"-commands", workers, k.drain)
	k.commands.OnChange(func(_, command *busv1alpha1.Command) {
		if key, ok := k.targetOf(command); ok {
			controller.Enqueue(key)
		}
	})
}

type consumer[T kube.Object] struct {
	cluster     *kube.Cluster
	commands    *kube.Store[*busv1alpha1.Command]
	targets     *kube.Store[T]
	kind        schema.GroupKind
	addressedTo func(key string) []*busv1alpha1.Command
	run         func(context.Context, T, *busv1alpha1.Command) error
	begun       sync.Map // of *delivery, by the target's key
}

// delivery keeps a Command first in line until it is deleted.
type delivery struct {
	command *busv1alpha1.Command
	ran     bool
}

func (k *consumer[T]) targetOf(command *busv1alpha1.Command) (kube.Key, bool) {
	if command == nil || command.Target == nil || schema.FromAPIVersionAndKind(command.Target.APIVersion, command.Target.Kind).GroupKind() != k.kind {
		return kube.Key{}, false
	}
	if _, clusterScoped := kube.Object(kube.New[T]()).(*schedulingv1beta1.Queue); clusterScoped {
		return kube.Key{Name: command.Target.Name}, true
	}
	return kube.Key{Namespace: command.Namespace, Name: command.Target.Name}, true
}

func (k *consumer[T]) drain(ctx context.Context, key kube.Key) error {
	for d := k.next(key); d != nil; d = k.next(key) {
		if cached, stands := k.commands.Get(kube.KeyOf(d.command)); !d.ran && stands && cached.UID == d.command.UID {
			if err := k.deliver(ctx, key, d); err != nil {
				return err
			}
			d.ran = true
		}
		if err := k.commands.Delete(ctx, d.command); err != nil {
			return err
		}
		k.begun.Delete(key)
	}
	return nil
}

func (k *consumer[T]) next(key kube.Key) *delivery {
	if d, ok := k.begun.Load(key); ok {
		return d.(*delivery)
	}
	waiting := slices.DeleteFunc(k.addressedTo(key.String()), k.commands.Deleting)
	if len(waiting) == 0 {
		return nil
	}
	d := &delivery{command: slices.MinFunc(waiting, byAge)}
	k.begun.Store(key, d)
	return d
}

// byAge falls back on resource versions, since timestamps count whole seconds.
func byAge(a, b *busv1alpha1.Command) int {
	order, _ := resourceversion.CompareResourceVersion(a.ResourceVersion, b.ResourceVersion)
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), order)
}

func (k *consumer[T]) deliver(ctx context.Context, key kube.Key, d *delivery) error {
	target, found, err := k.find(ctx, key, d.command)
	if err != nil {
		return err
	}
	if !found {
		k.cluster.Warn(d.command, "CommandIgnored", fmt.Sprintf("There is no %s %s with UID %q", k.kind.Kind, key, d.command.Target.UID))
		return nil
	}
	err = k.run(ctx, target, d.command)
	if _, refused := errors.AsType[Refusal](err); refused {
		k.cluster.Warn(target, "CommandIgnored", fmt.Sprintf("Command %s: %v", d.command.Name, err))
		return nil
	}
	return err
}

// find asks the API server before it gives up, because a Command can reach the
// cache ahead of its target.
func (k *consumer[T]) find(ctx context.Context, key kube.Key, command *busv1alpha1.Command) (target T, found bool, err error) {
	if target, found = k.targets.Get(key); found && target.GetUID() == command.Target.UID {
		return target, true, nil
	}
	if key.Name == "" || len(rest.IsValidPathSegmentName(key.Name)) > 0 {
		return target, false, nil
	}
	target, err = k.targets.Fetch(ctx, key.Namespace, key.Name)
	switch {
	case apierrors.IsNotFound(err), err == nil && target.GetUID() != command.Target.UID:
		return target, false, nil
	case err == nil:
		err = apierrors.NewConflict(schema.GroupResource{Group: k.kind.Group, Resource: k.targets.Name()}, key.Name, errors.New("not yet cached"))
	}
	return target, false, err
}
