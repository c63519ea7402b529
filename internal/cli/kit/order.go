package kit

import (
	"context"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

const orderTimeout = 30 * time.Second

// Order creates a Command for target in namespace, and returns the target once
// done is true of it. A script's next line can then rely on the effect.
func Order[T kube.Object](ctx context.Context, c *kube.Cluster, namespace string, target T, action busv1alpha1.Action, done func(T) bool) (T, error) {
	apiVersion, kind := c.KindOf(target).ToAPIVersionAndKind()
	ref := metav1.OwnerReference{APIVersion: apiVersion, Kind: kind, Name: target.GetName(), UID: target.GetUID()}
	command, err := kube.ClientFor[*busv1alpha1.Command](c).Create(ctx, &busv1alpha1.Command{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, GenerateName: strings.ToLower(string(action)) + "-",
			OwnerReferences: []metav1.OwnerReference{ref},
		},
		Action: action, Target: &ref,
	})
	if err != nil {
		return target, err
	}
	targets, key := kube.ClientFor[T](c), kube.KeyOf(target)
	err = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, orderTimeout, true, func(ctx context.Context) (bool, error) {
		target, err = targets.Fetch(ctx, key.Namespace, key.Name)
		return err == nil && done(target), err
	})
	if err != nil {
		return target, fmt.Errorf("sent Command %s, but did not see it take effect on %s %s (its Events may say why): %w", command.Name, kind, key, err)
	}
	return target, nil
}
