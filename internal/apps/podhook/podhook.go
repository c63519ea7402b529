// Package podhook is the one place where OpenKruise's kinds change a pod that is
// being created. The API server calls it only for the pods that some policy
// selects, so all others are created while Fairlead is down. The pods that the
// manager creates take the same steps inside kube.Client.Create, with no call.
package podhook

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// Stage is a step's place in the order.
type Stage int

// The stages, in order.
const (
	Spread Stage = iota
	Sidecars
	LaunchPriority
	PersistentState
	Probes
	stages
)

// Request is a pod that is being created. It may have only a generateName, and
// if the manager creates it, it lacks the API server's defaults.
type Request struct {
	Pod    *corev1.Pod
	DryRun bool
}

// Step edits the pod, or refuses it with an error. It is also given pods that are
// none of its business, and may be given a pod that it has already edited.
type Step func(context.Context, Request) error

// Hook holds the steps and their policies. Declare them, on every replica, before calling Webhook.
type Hook struct {
	cluster    *kube.Cluster
	steps      [stages][]Step
	conditions []string
	policies   map[string]policies
	reach      *webhook.Reach
	announced  announcements
	spared     []string
}

// For returns the cluster's one Hook.
func For(c *kube.Cluster) *Hook {
	return kube.Shared(c, func() *Hook {
		h := &Hook{cluster: c, policies: map[string]policies{}}
		h.reach = webhook.NewReach("pod-policies", h.needed)
		h.reach.Coarsen = wholeNamespace
		return h
	})
}

// Add declares a step. Follow and Select say which pods the API server must send for it.
func (h *Hook) Add(stage Stage, step Step) { h.steps[stage] = append(h.steps[stage], step) }

// Select has the API server send the pods, named object, of which a CEL expression holds.
func (h *Hook) Select(expression string) { h.conditions = append(h.conditions, expression) }

// Spares reports whether the pods of a namespace are never touched.
func (h *Hook) Spares(namespace string) bool { return slices.Contains(h.spared, namespace) }

// Webhook puts the steps in force, except in kube-system and in the manager's
// namespace, whose pods must be able to start without the manager.
func (h *Hook) Webhook(managerNamespace string) webhook.Hook {
	h.spared = []string{metav1.NamespaceSystem, managerNamespace}
	kube.BeforeCreate(h.cluster, func(ctx context.Context, pod *corev1.Pod) error { return h.admit(ctx, Request{Pod: pod}) })
	hook := webhook.For(h.cluster, func(ctx context.Context, in webhook.Request[*corev1.Pod]) (field.ErrorList, error) {
		return nil, h.admit(ctx, Request{Pod: in.Object, DryRun: in.DryRun})
	}, webhook.Create)
	// Kubernetes mounts a token into every added container, which would count as a change and double the calls.
	hook.Name, hook.Reach, hook.Scopes, hook.Once = "new-pods.kruise", h.reach, h.scopes, true
	return hook
}

func (h *Hook) admit(ctx context.Context, request Request) error {
	if _, mirror := request.Pod.Annotations[corev1.MirrorPodAnnotationKey]; mirror || h.Spares(request.Pod.Namespace) {
		return nil
	}
	if err := h.catchUp(ctx, request.Pod.Namespace); err != nil {
		return err
	}
	for _, stage := range h.steps {
		for _, step := range stage {
			if err := step(ctx, request); err != nil {
				return err
			}
		}
	}
	return nil
}
