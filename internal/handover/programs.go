package handover

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/kube"
)

// stoppedLabel is on no node, so a DaemonSet that selects it has no pods.
const stoppedLabel = "fairlead.dev/taken-over"

const deploymentKind, daemonSetKind = "Deployment", "DaemonSet"

// running is the Deployment or DaemonSet of one of the upstream's programs.
type running struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Replicas is what a Deployment had before it was stopped.
	Replicas int32 `json:"replicas,omitempty"`

	upstream.Program `json:"-"`
	active           bool
	meta             *metav1.ObjectMeta
	selector         *metav1.LabelSelector
	pod              *corev1.PodSpec
	container        *corev1.Container
}

func (r *running) key() kube.Key { return kube.Key{Namespace: r.Namespace, Name: r.Name} }

func (r *running) String() string { return r.Kind + " " + r.key().String() }

// keeper names the GitOps tool that manages it, if any does.
func (r *running) keeper() string {
	for key := range merged(r.meta.Labels, r.meta.Annotations) {
		if strings.HasPrefix(key, "argocd.argoproj.io/") {
			return "Argo CD"
		} else if strings.Contains(key, ".toolkit.fluxcd.io/") {
			return "Flux"
		}
	}
	return ""
}

// findPrograms makes the record's programs those that exist now.
func (h *Handover) findPrograms(ctx context.Context) error {
	if h.host == nil {
		if len(h.record.Programs) > 0 {
			return fmt.Errorf("an earlier run found the %s: name its cluster again, with --host-kubeconfig or --host-context", h.record.Programs[0])
		}
		return nil
	}
	scope, homes := "", map[string]bool{}
	if h.Host != nil {
		scope, homes[h.HostNamespace] = h.HostNamespace, true
	}
	deployments, err := kube.ClientFor[*appsv1.Deployment](h.host).FetchAll(ctx, scope, metav1.ListOptions{})
	if err != nil {
		return err
	}
	daemons, err := kube.ClientFor[*appsv1.DaemonSet](h.host).FetchAll(ctx, scope, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var all []*running
	for _, d := range deployments {
		all = append(all, &running{Kind: deploymentKind, Replicas: *d.Spec.Replicas, active: *d.Spec.Replicas > 0, meta: &d.ObjectMeta, selector: d.Spec.Selector, pod: &d.Spec.Template.Spec})
		if h.Host != nil {
			continue
		}
		if controls, err := h.system.Controls(ctx, h.cluster, d.Namespace, &d.Spec.Template.Spec); err != nil {
			return err
		} else if controls {
			homes[d.Namespace], h.record.Home = true, d.Namespace
		}
	}
	for _, d := range daemons {
		all = append(all, &running{Kind: daemonSetKind, active: d.Spec.Template.Spec.NodeSelector[stoppedLabel] == "", meta: &d.ObjectMeta, selector: d.Spec.Selector, pod: &d.Spec.Template.Spec})
	}
	earlier := h.record.Programs
	h.record.Programs = slices.DeleteFunc(all, func(r *running) bool {
		r.Namespace, r.Name = r.meta.Namespace, r.meta.Name
		r.Program, r.container = h.system.Identify(r.pod)
		if at := slices.IndexFunc(earlier, func(e *running) bool { return e.String() == r.String() }); at >= 0 {
			r.Replicas = cmp.Or(r.Replicas, earlier[at].Replicas)
		}
		return r.container == nil || !homes[r.Namespace]
	})
	return nil
}

// programOf returns the first that runs an image, or nil.
func (h *Handover) programOf(image string) *running {
	if at := slices.IndexFunc(h.record.Programs, func(r *running) bool { return r.Image == image }); at >= 0 {
		return h.record.Programs[at]
	}
	return nil
}

func (h *Handover) turn(ctx context.Context, r *running, on bool) error {
	if r.Kind == deploymentKind {
		return change(ctx, kube.ClientFor[*appsv1.Deployment](h.host), r.key(), func(d *appsv1.Deployment) {
			if d.Spec.Replicas = new(int32(0)); on {
				d.Spec.Replicas = new(max(r.Replicas, 1)) // with none, its webhooks would refuse for good
			}
		})
	}
	return change(ctx, kube.ClientFor[*appsv1.DaemonSet](h.host), r.key(), func(d *appsv1.DaemonSet) {
		pod := &d.Spec.Template.Spec
		if pod.NodeSelector = merged(pod.NodeSelector, map[string]string{stoppedLabel: "true"}); on {
			delete(pod.NodeSelector, stoppedLabel)
		}
	})
}

// stop returns once the programs of a role have no pods.
func (h *Handover) stop(ctx context.Context, role upstream.Role) error {
	programs := slices.DeleteFunc(slices.Clone(h.record.Programs), func(r *running) bool { return r.Role != role })
	if err := kube.Each(ctx, programs, func(ctx context.Context, r *running) error { return h.turn(ctx, r, false) }); err != nil {
		return err
	}
	for _, r := range programs {
		// A daemon acts on its own node alone, so one on a lost node must not hold up the rest.
		if r.Kind == daemonSetKind {
			continue
		}
		if err := h.await(ctx, func(ctx context.Context) error { return h.checkStopped(ctx, r) }); err != nil {
			return err
		}
	}
	if role != upstream.Controller || len(programs) == 0 {
		return nil
	}
	// Managers would wait for these to expire. A holder that is alive after all makes its Lease again.
	held, err := h.system.HeldLeases(ctx, h.cluster)
	if err != nil {
		return err
	}
	return kube.Each(ctx, held, kube.ClientFor[*coordinationv1.Lease](h.cluster).Delete)
}

func (h *Handover) checkStopped(ctx context.Context, r *running) error {
	pods, err := kube.ClientFor[*corev1.Pod](h.host).FetchAll(ctx, r.Namespace, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(r.selector)})
	for _, pod := range pods {
		if !podutil.IsPodTerminal(pod) {
			return fmt.Errorf("the %s still has the pod %s; if a GitOps tool scales it up, suspend that", r, pod.Name)
		}
	}
	return err
}

// start returns once every Deployment has an available pod.
func (h *Handover) start(ctx context.Context) error {
	if !h.restartable() {
		return nil
	}
	programs := slices.DeleteFunc(slices.Clone(h.record.Programs), func(r *running) bool { return r.Role == upstream.Extra })
	if err := kube.Each(ctx, programs, func(ctx context.Context, r *running) error {
		if err := h.turn(ctx, r, true); err != nil {
			return err
		}
		return h.disown(ctx, appsv1.SchemeGroupVersion.WithKind(r.Kind), r.key())
	}); err != nil {
		return err
	}
	return h.await(ctx, func(ctx context.Context) error {
		for _, r := range programs {
			if r.Kind != deploymentKind {
				continue
			}
			if d, err := kube.ClientFor[*appsv1.Deployment](h.host).Fetch(ctx, r.Namespace, r.Name); err != nil {
				return err
			} else if d.Status.ObservedGeneration < d.Generation || d.Status.AvailableReplicas == 0 {
				return fmt.Errorf("the %s has no available pod", r)
			}
		}
		return nil
	})
}
