package upstream

import (
	"cmp"
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// KeepLabel marks what an upstream installed and Fairlead needs. An object that has it cannot be deleted.
const KeepLabel = "fairlead.dev/keep"

// HoldAnnotation, on a system's Anchor, keeps managers from serving its API. Its value says why.
const HoldAnnotation = "fairlead.dev/held"

// The values of HoldAnnotation.
const (
	TakingOver = "takeover"
	HandedBack = "handback"
)

// Cause is why an API must be left alone.
type Cause int

// The causes.
const (
	None Cause = iota
	// Held is by a takeover that has yet to end, or by a handback.
	Held
	// Foreign CRDs were installed by something else.
	Foreign
	// Active controllers run, or are about to.
	Active
)

// Obstacle is what keeps Fairlead from serving an API. The zero value is none.
type Obstacle struct {
	Cause Cause
	Why   string
}

// Obstacle reads from the API server whether Fairlead may serve the system's API.
func (s System) Obstacle(ctx context.Context, c *kube.Cluster) (Obstacle, error) {
	anchor, err := kube.ClientFor[*apiextensionsv1.CustomResourceDefinition](c).Fetch(ctx, "", s.Anchor)
	switch {
	case err != nil:
		return Obstacle{}, kube.UnlessGone(err) // without its kinds it can do nothing
	case anchor.Annotations[HoldAnnotation] == HandedBack:
		return Obstacle{Held, "it was handed back to " + s.Title}, nil
	case anchor.Annotations[HoldAnnotation] != "":
		return Obstacle{Held, "its takeover has not ended"}, nil
	case anchor.Labels[webhook.OwnerLabel] != webhook.OwnerName:
		return Obstacle{Foreign, fmt.Sprintf("the CRD %s belongs to another installation", s.Anchor)}, nil
	}
	if s.Selector != "" {
		deployments, err := kube.ClientFor[*appsv1.Deployment](c).FetchAll(ctx, "", metav1.ListOptions{LabelSelector: s.Selector})
		if err != nil {
			return Obstacle{}, fmt.Errorf("looking for %s's Deployments: %w", s.Title, err)
		}
		for _, d := range deployments {
			if *d.Spec.Replicas == 0 && d.Status.Replicas == 0 {
				continue
			}
			if controls, err := s.Controls(ctx, c, d.Namespace, &d.Spec.Template.Spec); controls || err != nil {
				return Obstacle{Active, fmt.Sprintf("%s runs, as the Deployment %s", s.Title, kube.KeyOf(d))}, err
			}
		}
	}
	leases, err := s.HeldLeases(ctx, c)
	if len(leases) > 0 {
		return Obstacle{Active, fmt.Sprintf("%s runs, and holds the Lease %s", s.Title, kube.KeyOf(leases[0]))}, err
	}
	return Obstacle{}, err
}

// Controls reports whether a pod is one of the system's controllers. Anyone can
// name an image, so it must also have a controller's rights in all namespaces.
func (s System) Controls(ctx context.Context, c *kube.Cluster, namespace string, pod *corev1.PodSpec) (bool, error) {
	if program, container := s.Identify(pod); container == nil || program.Role != Controller {
		return false, nil
	}
	return webhook.Allowed(ctx, c, authenticationv1.UserInfo{
		Username: serviceaccount.MakeUsername(namespace, cmp.Or(pod.ServiceAccountName, "default")), Groups: serviceaccount.MakeGroupNames(namespace),
	}, s.control())
}

// HeldLeases returns those of the system's Leases that a controller is renewing.
func (s System) HeldLeases(ctx context.Context, c *kube.Cluster) (held []*coordinationv1.Lease, err error) {
	for _, name := range s.Leases {
		lease, err := kube.ClientFor[*coordinationv1.Lease](c).Fetch(ctx, s.Namespace, name)
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("reading the Lease %s: %w", s.lease(name), err)
		}
		if spec := lease.Spec; *cmp.Or(spec.HolderIdentity, new("")) != "" && spec.RenewTime != nil && spec.LeaseDurationSeconds != nil &&
			time.Since(spec.RenewTime.Time) < time.Duration(*spec.LeaseDurationSeconds)*time.Second {
			held = append(held, lease)
		}
	}
	return held, nil
}
