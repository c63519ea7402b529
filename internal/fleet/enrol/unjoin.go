package enrol

import (
	"context"
	"errors"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// Leaving describes how a member is to leave.
type Leaving struct {
	Name string
	// Member is nil to leave the hub's accounts in the member.
	Member *Site
	// Patience is how long the hub has to withdraw what it placed there.
	Patience time.Duration
	// Force then removes the Cluster regardless.
	Force bool
}

// Unjoin removes a member and its credentials. Run again, it finishes what was interrupted.
func Unjoin(ctx context.Context, hub *Site, l Leaving) error {
	clusters := kube.ClientFor[*cluster.Cluster](hub.Cluster)
	// With the wrong kubeconfig it would seem that the member has left, and its real hub would be locked out.
	if _, err := members(ctx, clusters); err != nil {
		return err
	}
	record, err := clusters.Fetch(ctx, "", l.Name)
	if apierrors.IsNotFound(err) && l.Member != nil {
		if _, missing := kube.ClientFor[*corev1.ServiceAccount](l.Member.Cluster).Fetch(ctx, cluster.Namespace, managerAccount(l.Name)); missing == nil {
			return dismiss(ctx, l.Member.Cluster, l.Name)
		}
	}
	if err != nil {
		return err
	}
	if l.Member != nil {
		if id, err := ID(ctx, l.Member.Cluster); err != nil {
			return fmt.Errorf("the member: %w", err)
		} else if record.Spec.ID != "" && id != record.Spec.ID {
			return fmt.Errorf("--cluster-kubeconfig leads to another cluster than %s", l.Name)
		}
	}
	if err := clusters.Delete(ctx, record); err != nil {
		return err
	}
	err = wait.PollUntilContextTimeout(ctx, pollPeriod, l.Patience, true, func(context.Context) (bool, error) {
		_, err := clusters.Fetch(ctx, "", l.Name)
		return apierrors.IsNotFound(err), kube.UnlessGone(err)
	})
	if wait.Interrupted(err) && l.Force {
		err = abandon(ctx, hub.Cluster, l.Name)
	} else if wait.Interrupted(err) {
		return fmt.Errorf("%s is still leaving: Works remain in %s, or a binding still names it. Run this again, or add --force to leave its objects behind",
			l.Name, cluster.ExecutionNamespace(l.Name))
	}
	if err != nil {
		return err
	}
	// A hub need not have a garbage collector.
	if record.Spec.SyncMode == cluster.Pull {
		role := inFleetNamespace(agentRole(l.Name))
		err = errors.Join(revoke(ctx, hub.Cluster, role.Name), revokeIn(ctx, hub.Cluster, role),
			remove[*corev1.ServiceAccount](ctx, hub.Cluster, inFleetNamespace(agentAccount(l.Name))), remove[*coordinationv1.Lease](ctx, hub.Cluster, inFleetNamespace(l.Name)))
	} else {
		err = remove[*corev1.Secret](ctx, hub.Cluster, inFleetNamespace(l.Name))
	}
	err = errors.Join(err, remove[*corev1.Secret](ctx, hub.Cluster, inFleetNamespace(impersonatorSecret(l.Name))))
	if l.Member != nil {
		err = errors.Join(err, dismiss(ctx, l.Member.Cluster, l.Name))
	}
	return err
}

// abandon lets go of a Cluster and its Works without waiting for the member.
func abandon(ctx context.Context, hub *kube.Cluster, name string) error {
	works, clusters, namespace := kube.ClientFor[*work.Work](hub), kube.ClientFor[*cluster.Cluster](hub), cluster.ExecutionNamespace(name)
	if err := remove[*corev1.Namespace](ctx, hub, kube.Key{Name: namespace}); err != nil {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		left, err := works.FetchAll(ctx, namespace, metav1.ListOptions{})
		if err == nil {
			err = kube.Each(ctx, left, func(ctx context.Context, w *work.Work) error {
				return works.SetFinalizer(ctx, w, work.ExecutionFinalizer, false)
			})
		}
		if err != nil {
			return err
		}
		record, err := clusters.Fetch(ctx, "", name)
		if err == nil {
			err = clusters.SetFinalizer(ctx, record, cluster.Finalizer, false)
		}
		return kube.UnlessGone(err)
	})
}

// dismiss takes away the hub's rights in a member. The account that a second run looks for goes last.
func dismiss(ctx context.Context, member *kube.Cluster, name string) error {
	if err := errors.Join(
		revoke(ctx, member, ImpersonatorAccount), revokeIn(ctx, member, inFleetNamespace(ImpersonatorAccount)),
		remove[*corev1.ServiceAccount](ctx, member, inFleetNamespace(ImpersonatorAccount)),
		remove[*corev1.Secret](ctx, member, HubSecret), revoke(ctx, member, managerRole(name)),
	); err != nil {
		return fmt.Errorf("the member: %w", err)
	}
	return remove[*corev1.ServiceAccount](ctx, member, inFleetNamespace(managerAccount(name)))
}
